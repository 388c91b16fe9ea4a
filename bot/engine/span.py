"""Lengths of game time."""

import re
from typing import Annotated

import pytimeparse2
from msgspec import Meta

from bot.engine.basics import Record, Refusal, plural
from bot.engine.names import shorten

ROUND = 10  # Ruling: the book gives a round no length.
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST = 365 * DAY

_UNITS = (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1))


class Span(Record, frozen=True):
    """Seconds, or rounds, whose length is the campaign's to set."""

    seconds: Annotated[int, Meta(ge=0, le=LONGEST)] = 0
    rounds: Annotated[int, Meta(ge=0, le=LONGEST // ROUND)] = 0

    def length(self, round_length: int) -> int:
        return self.seconds + self.rounds * round_length

    def __bool__(self) -> bool:
        return bool(self.seconds or self.rounds)

    def __str__(self) -> str:
        return plural(self.rounds, "round").replace(",", "") if self.rounds else spell(self.seconds)


def spell(seconds: int, *, units: int = len(_UNITS)) -> str:
    """`1 hour 30 minutes`; fewer `units` leave out the small change."""
    parts = []
    for unit, size in _UNITS:
        count, seconds = divmod(seconds, size)
        if count:
            parts.append(plural(count, unit))
    return " ".join(parts[:units]) or "0 seconds"


def parse(typed: str) -> Span:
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
