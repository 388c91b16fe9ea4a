"""Lengths of game time."""

import re
from typing import Annotated

import pytimeparse2
from msgspec import Meta

from bot.engine import dice
from bot.engine.basics import Record, Refusal, plural
from bot.engine.dice import Dice, RollDie
from bot.engine.names import DASHES, shorten

ROUND = 10  # Ruling: the book gives a round no length.
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST = 365 * DAY

_UNITS = (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1))
# A `d` straight before a number is dice, except in a time like `1d12h` with its one-letter unit.
_HAS_DICE = re.compile(r"(?<![a-z])d(?![0-9.]+[hms](?![a-z]))[0-9]")


class Span(Record, frozen=True):
    """Seconds, or rounds, whose length is the campaign's to set."""

    seconds: Annotated[int, Meta(ge=0, le=LONGEST)] = 0
    rounds: Annotated[int, Meta(ge=0, le=LONGEST // ROUND)] = 0
    dice: Dice | None = None  # For a one-off time: it is this many times as long, once rolled.

    def __post_init__(self) -> None:
        if self.dice and (self.dice.lowest < 1 or self.dice.highest * self._unit > LONGEST):
            raise ValueError("a time must be from 1 second to 365 days")

    @property
    def _unit(self) -> int:
        return self.seconds + self.rounds * ROUND

    def length(self, round_length: int) -> int:
        assert self.dice is None, "a time with dice is rolled first"
        return self.seconds + self.rounds * round_length

    def rolled(self, roll_die: RollDie) -> "Span":
        times = self.dice.roll(roll_die) if self.dice else 1
        return Span(self.seconds * times, self.rounds * times)

    def __bool__(self) -> bool:
        return bool(self.seconds or self.rounds)

    def __str__(self) -> str:
        text = plural(self.rounds, "round").replace(",", "") if self.rounds else spell(self.seconds)
        if self.dice is None:
            return text
        # The one unit that can be typed and that `spell` does not use.
        unit = "week" if self.seconds == 7 * DAY else text.removeprefix("1 ")
        return f"{self.dice} {unit}s"


def spell(seconds: int, *, units: int = len(_UNITS)) -> str:
    """`1 hour 30 minutes`; fewer `units` leave out the small change."""
    parts = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(plural(count, unit))
    return " ".join(parts[:units]) or "0 seconds"


def parse(typed: str) -> Span:
    """A time that is used again and again, and so cannot be dice."""
    if _HAS_DICE.search(typed.lower()):
        raise Refusal(
            f"“{shorten(typed, 60)}” has dice, which only a time that is used once can have, "
            "such as an onset or a delay. Give a fixed time, like 1 round, 90 min or 2 days."
        )
    return _parse_fixed(typed)


def parse_one_off(typed: str) -> Span:
    """A time that is used once, and may be dice: `1d4 hours`. See `Span.rolled`."""
    text = " ".join(typed.lower().translate(DASHES).split()).rstrip(".")
    if not _HAS_DICE.search(text):
        return _parse_fixed(typed)
    refusal = Refusal(
        f"“{shorten(typed, 60)}” is not dice that always come to a time from 1 second to 365 days. "
        "Write it like 1d4 hours or 2d6+1 rounds."
    )
    found = re.fullmatch(rf"({dice.PATTERN}) ?([a-z]+)", text)
    if not found:
        raise refusal
    times = dice.parse(found[1])
    try:
        unit = _parse_fixed(found[2])
        return Span(unit.seconds, unit.rounds, times)
    except (Refusal, ValueError):
        raise refusal from None


def _parse_fixed(typed: str) -> Span:
    text = " ".join(typed.lower().replace(" and ", " ").split()).rstrip(".")
    text = re.sub(r"^(an? |one |(?=[a-z]+$))", "1 ", text)
    if rounds := re.fullmatch(r"([0-9]{1,7}) ?(r|rds?|rounds?)", text):
        if 0 < int(rounds[1]) <= LONGEST // ROUND:
            return Span(rounds=int(rounds[1]))
    # A bare `5` or `1:30` could mean several things, so each number needs its unit.
    elif len(text) < 60 and re.fullmatch(r"([0-9]*\.?[0-9]+ ?[a-z]+,? ?)+", text):
        seconds = pytimeparse2.parse(text)
        if isinstance(seconds, int) and 0 < seconds <= LONGEST:
            return Span(seconds)
    raise Refusal(
        f"“{shorten(typed, 60)}” is not a time from 1 second to 365 days. "
        "Write it like 1 round, 90 min, 1h30m or 2 days."
    )
