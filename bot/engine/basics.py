"""What every part of the game is built from."""

from typing import Annotated

from msgspec import Meta, Struct

# These bounds are checked whenever a record is decoded, so an imported file cannot exceed them.
Number = Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Time = Annotated[int, Meta(ge=-(10**13), le=10**13)]
Name = Annotated[str, Meta(max_length=100)]
Text = Annotated[str, Meta(max_length=4000)]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """A frozen record. Field names and defaults are stored data: changing one needs a migration."""


class Refusal(Exception):
    """What a person asked for cannot be done. The message names the cause, in plain text."""


def within(what: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}, not {value}.")
    return value


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
