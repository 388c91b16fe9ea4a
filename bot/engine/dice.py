"""Dice for damage and one-off times, such as `1d6+2`. The caller brings the randomness."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated

from msgspec import Meta

from bot.engine.basics import LARGEST, Count, Record, Refusal
from bot.engine.names import DASHES, printable, shorten

RollDie = Callable[[int], int]  # Takes a number of sides, and gives a face from 1 to that.

MOST_DICE = 20
MOST_SIDES = 100
PATTERN = r"[0-9]{0,9} ?d[0-9]{1,9}(?: ?[+-] ?[0-9]{1,9})?"


class Dice(Record, frozen=True):
    count: Annotated[int, Meta(ge=1, le=MOST_DICE)]
    sides: Annotated[int, Meta(ge=2, le=MOST_SIDES)]
    plus: int = 0

    def __post_init__(self) -> None:
        # A total cut off at 0 would not have the average that the odds use.
        if self.lowest < 0 or self.highest > LARGEST:
            raise ValueError(f"dice must give from 0 to {LARGEST}")

    @property
    def lowest(self) -> int:
        return self.count + self.plus

    @property
    def highest(self) -> int:
        return self.count * self.sides + self.plus

    def roll(self, roll_die: RollDie) -> int:
        return sum(roll_die(self.sides) for _ in range(self.count)) + self.plus

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}" + (f"{self.plus:+}" if self.plus else "")


Amount = Count | Dice


class Throw(Record, frozen=True):
    """Dice as they were rolled."""

    dice: Dice
    total: Count


def middle_face(sides: int) -> int:
    """A `RollDie` for a dose that is only imagined, as for the odds."""
    return (sides + 1) // 2


def average(amount: Amount) -> float:
    return (amount.lowest + amount.highest) / 2 if isinstance(amount, Dice) else amount


def throw(amounts: Iterable[Amount], roll_die: RollDie) -> tuple[int, tuple[Throw, ...]]:
    """The sum of the amounts, and what each that is dice came to."""
    fixed, throws = 0, []
    for amount in amounts:
        if isinstance(amount, Dice):
            throws.append(Throw(amount, amount.roll(roll_die)))
        else:
            fixed += amount
    return fixed + sum(each.total for each in throws), tuple(throws)


def parse(typed: str) -> Dice:
    text = printable(typed).translate(DASHES).lower()
    shown = f"“{shorten(printable(typed), 60)}”"
    if not re.fullmatch(PATTERN, text):
        raise Refusal(f"{shown} is not dice. Write them like 1d6 or 2d4+1.")
    count, sides, *plus = re.split(r"d|(?=[+-])", text.replace(" ", ""))
    if not (1 <= int(count or 1) <= MOST_DICE and 2 <= int(sides) <= MOST_SIDES):
        raise Refusal(f"{shown} must be 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides.")
    try:
        return Dice(int(count or 1), int(sides), sum(map(int, plus)))
    except ValueError:
        raise Refusal(f"{shown} must always come to between 0 and {LARGEST}.") from None


def parse_amount(typed: str) -> Amount:
    """Hitpoints as a whole number, or as dice."""
    text = printable(typed).translate(DASHES)
    if re.search(r"[0-9]d|d[0-9]", text, re.IGNORECASE):
        return parse(text)
    if re.fullmatch(r"\+?[0-9]{1,9}(\.0+)?", text) and float(text) <= LARGEST:
        return int(float(text))
    raise Refusal(
        f"It must be a whole number from 0 to {LARGEST}, or dice like 1d6+2, "
        f"not “{shorten(text, 60)}”."
    )
