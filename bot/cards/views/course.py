"""The course of a poisoning: its rolls so far, where it is likely to go, and both in words."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from bot.engine.basics import plural
from bot.engine.levels import LEVELS, Level
from bot.engine.odds import Odds

Rolls = Sequence[tuple[Level, bool]]  # The level that each was made at, and whether it succeeded.

_UNLIKELY = 0.1  # The share that the likely band leaves out on each side.


class Picture(NamedTuple):
    png: bytes
    alt_text: str


def level_at_share(chances: Sequence[float], share: float) -> Level:
    """The lowest level that this share of the living is at or below."""
    totals = list(accumulate(chances))
    return next(level for level in LEVELS if totals[level] >= share * totals[-1])


def median_levels(odds: Odds) -> list[Level]:
    """For each roll, the middle level among those who are not dying."""
    return [level_at_share(chances, 0.5) for chances in odds.levels if any(chances)]


def likely_band(odds: Odds | None) -> list[tuple[Level, Level]]:
    """For each roll still to come, the lowest and highest level that it is likely to be made at."""
    return [
        (level_at_share(chances, _UNLIKELY), level_at_share(chances, 1 - _UNLIKELY))
        for chances in (odds.levels[:-1] if odds else ())
        if any(chances)
    ]


def alt_text(rolls: Rolls, odds: Odds | None) -> str:
    said = ["Chart of a poisoning's level, roll by roll."]
    if rolls:
        failed = [level for level, success in rolls if not success]
        said.append(
            f"{plural(len(rolls), 'roll')} made, {len(failed)} failed. "
            f"The first was at {rolls[0][0].label}, and the latest at {rolls[-1][0].label}."
        )
        if failed:
            said.append(f"The worst level felt is {max(failed).label}.")
    else:
        said.append("No roll has been made yet.")
    if band := likely_band(odds):
        low, high = band[-1]
        where = low.label if low is high else f"{low.label} to {high.label}"
        said.append(f"{plural(len(band), 'roll')} to come; the last is likely to be at {where}.")
    return " ".join(said)
