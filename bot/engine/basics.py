"""What every part of the game is built from."""

from typing import Annotated

from msgspec import Meta, Struct

LARGEST = 999  # Of a number that a person types. No sheet comes near it; it catches a slip.
_MOST = 1_000_000
_LATEST = 10**13

# These bounds are checked whenever a record is decoded, so an imported file cannot exceed them.
Number = Annotated[int, Meta(ge=-_MOST, le=_MOST)]
Count = Annotated[int, Meta(ge=0, le=_MOST)]
Time = Annotated[int, Meta(ge=-_LATEST, le=_LATEST)]
Name = Annotated[str, Meta(max_length=100)]
Text = Annotated[str, Meta(max_length=4000)]


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A frozen record. Field names and defaults are stored data: changing one needs a migration."""


class Refusal(Exception):
    """What a person asked for cannot be done. The message names the cause, in plain text."""


def within(what: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise Refusal(f"{what} must be from {low:,} to {high:,}, not {value}.")
    return value


def bounded(number: int) -> int:
    """A sum or counter cut off where a `Number` ends, so that its record can be read back."""
    return number if -_MOST <= number <= _MOST else _MOST if number > 0 else -_MOST


def later(time: int, seconds: int) -> int:
    """The time that much later, cut off where a `Time` ends."""
    return max(-_LATEST, min(time + seconds, _LATEST))


def plural(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith("ss") else "s"
    return f"{count:,} {noun}{ending}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"
