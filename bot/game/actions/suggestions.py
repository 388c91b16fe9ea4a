"""What autocomplete offers. It shows no more than the person could see and use."""

from collections.abc import Iterable

from bot.engine import names
from bot.game.actions import penalties
from bot.game.core import quiet_hours, roster, visibility
from bot.game.core.track_ref import tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import campaigns as stored_campaigns

MOST = 25


def _matching(typed: str, candidates: Iterable[str]) -> list[str]:
    """Those that start with what is typed, then those that contain it."""
    key = names.key(typed)
    found = sorted(
        {(not k.startswith(key), k, c) for c in candidates if key in (k := names.key(c))}
    )
    return [candidate for _, _, candidate in found[:MOST]]


def poisons(unit: UnitOfWork, typed: str) -> list[str]:
    known, key = visibility.poisons(unit, unit.viewer).values(), names.key(typed)
    by_alias = [p.name for p in known if key and any(key in names.key(a) for a in p.aliases)]
    return list(dict.fromkeys(_matching(typed, (p.name for p in known)) + by_alias))[:MOST]


def homebrew(unit: UnitOfWork, typed: str) -> list[str]:
    stored = visibility.homebrew(unit, unit.viewer) if unit.actor_is_gm else []
    own = (b.poison.name for b in stored if unit.actor.manager or b.author == unit.actor.id)
    return _matching(typed, own)


def characters(unit: UnitOfWork, typed: str) -> list[str]:
    return _matching(typed, (each.name for each in visibility.roster(unit, unit.viewer)))


def controlled(unit: UnitOfWork, typed: str) -> list[str]:
    gm, listed = unit.actor_is_gm, visibility.roster(unit, unit.viewer)
    return _matching(typed, (each.name for each in listed if gm or each.owner == unit.actor.id))


def character_lists(unit: UnitOfWork, typed: str) -> list[str]:
    """Completes the last name of a list."""
    *earlier, last = (name.strip() for name in typed.split(","))
    taken = set(map(names.key, earlier))
    fresh = (name for name in controlled(unit, last) if names.key(name) not in taken)
    return [joined for name in fresh if len(joined := ", ".join([*earlier, name])) <= 100]


def running(unit: UnitOfWork, typed: str) -> list[str]:
    found: list[str] = []
    for character in visibility.characters(unit, unit.viewer) if unit.actor_is_gm else ():
        found += [each.poison.name for each in character.open.body.poisonings]
        found += [track.poison for track in character.secrets.values()]
    return _matching(typed, found)


def standing(unit: UnitOfWork, typed: str, character: str) -> list[str]:
    found = (
        roster.lookup(visibility.roster(unit, unit.viewer), character) if unit.actor_is_gm else None
    )
    refs = tracks(unit, found.id) if found else []
    return _matching(typed, (name for each in refs for name in penalties.liftable(each)))


def campaigns(unit: UnitOfWork, typed: str) -> list[str]:
    found = stored_campaigns.of_guild(unit.db, unit.campaign.guild) if unit.actor.manager else []
    return _matching(typed, (each.name for each in found if each.name))


def time_zones(typed: str) -> list[str]:
    return _matching(typed, quiet_hours.zones().values())
