"""The entries of the penalty tiers, and those of them that a poison can give as conditions."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

import data
from bot.engine.body import Penalty, Victim
from bot.engine.levels import Tier
from bot.engine.sheet import SUPPORTING_STAT, Resist

MENUS = msgspec.convert(data.read("penalties"), dict[Tier, dict[str, Penalty]])

_IN_THE_ODDS = (Resist.POISON, Resist.KNOCKOUT, Resist.PRIMAL_NATURE)


def _leaves_the_odds_alone(entry: Penalty) -> bool:
    deals = entry.damage or entry.red or entry.slow_red
    changes = entry.all_resists or any(
        resist in entry.fails or SUPPORTING_STAT[resist] in entry.lowers for resist in _IN_THE_ODDS
    )
    return not (deals or changes)


CONDITIONS = {
    name: replace(entry, condition=name)
    for menu in MENUS.values()
    for name, entry in menu.items()
    if _leaves_the_odds_alone(entry)
}


def conditions(names: Iterable[str]) -> list[Penalty]:
    return [CONDITIONS[name] for name in names if name in CONDITIONS]


def give_condition(victim: Victim, new: Penalty, at: int) -> tuple[Victim, bool]:
    """Add a condition, or renew the one that stands. Also returns whether it is newly gained."""
    penalties = victim.body.penalties
    for old in penalties:
        if (old.condition, old.poison) == (new.condition, new.poison) and old.stands(at):
            renewed = _renewed(old, new)
            if renewed != old:
                penalties = tuple(renewed if each is old else each for each in penalties)
            return victim.with_body(penalties=penalties), False
    return victim.with_body(penalties=(*penalties, new)), True


def _renewed(old: Penalty, new: Penalty) -> Penalty:
    """It lasts until both would have ended."""
    times = (old.until, old.at_least_until, new.until, new.at_least_until)
    latest = max((time for time in times if time is not None), default=None)
    if old.until is None or new.until is None:
        return replace(new, until=None, at_least_until=latest)
    return replace(new, until=latest)
