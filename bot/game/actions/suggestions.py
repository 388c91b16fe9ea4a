"""What autocomplete offers. It shows no more than the person could see and use."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bot.engine import names
from bot.engine.basics import Refusal
from bot.game.actions import covers, penalties
from bot.game.core import quiet_hours, roster, visibility
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.track_ref import tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import campaigns as stored_campaigns
from bot.store.characters import Listed

MOST = 25


def _matching(typed: str, candidates: Iterable[str]) -> list[str]:
    """Those that start with what is typed, then those that contain it."""
    key = names.search_key(typed)
    found = sorted(
        {(not k.startswith(key), k, c) for c in candidates if key in (k := names.search_key(c))}
    )
    return [candidate for _, _, candidate in found[:MOST]]


def public_poisons(unit: UnitOfWork, typed: str) -> list[str]:
    return poisons(unit, typed, PUBLIC)


def remedies(unit: UnitOfWork, typed: str) -> list[str]:
    """Those of the poisons that can be looked up, whatever anyone has."""
    known = visibility.poisons(unit, unit.viewer).values()
    return _matching(typed, (remedy.name for poison in known for remedy in poison.remedies))


def poisons(unit: UnitOfWork, typed: str, viewer: Viewer | None = None) -> list[str]:
    known, key = visibility.poisons(unit, viewer or unit.viewer).values(), names.key(typed)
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


def character_lists(
    unit: UnitOfWork, typed: str, members: Sequence[str] = (), *, anyones: bool = False
) -> list[str]:
    """Completes the last name of a list, with groups, characters and `members`."""
    head, _, last = typed.rpartition(",")
    listed = visibility.roster(unit, unit.viewer)
    usable = [c for c in listed if anyones or unit.actor_is_gm or c.owner == unit.actor.id]
    offered = [*_matching(last, _groups(usable)), *_matching(last, (c.name for c in usable))]
    if unit.actor_is_gm:
        offered += [f"@{name}" for name in members]
    taken = {names.key(name) for name in head.split(",")}
    start = f"{head.strip()}, " if head.strip() else ""
    fresh = (start + name for name in offered if names.key(name) not in taken)
    return [each for each in dict.fromkeys(fresh) if len(each) <= 100][:MOST]


def may_be_a_member(unit: UnitOfWork, typed: str) -> bool:
    """Whether Discord is worth asking, which it is not while a character's name fits."""
    name = typed.strip()
    return unit.actor_is_gm and len(name) > 1 and (name[0] == "@" or not characters(unit, name))


def _groups(listed: list[Listed]) -> list[str]:
    """Those that hold more than one."""
    seen = [each for each in listed if not each.hidden]
    players, npcs = len({c.owner for c in seen} - {0}), sum(not c.owner for c in seen)
    stems = Counter(found[1] for c in seen if (found := re.fullmatch(r"(.*\S) [0-9]+", c.name)))
    sizes = {"party": players, "npcs": npcs, "everyone": players and npcs and players + npcs}
    sizes |= {f"{stem}*": count for stem, count in stems.items()}
    return [group for group, size in sizes.items() if size > 1]


def running(unit: UnitOfWork, typed: str) -> list[str]:
    found: list[str] = []
    for character in visibility.characters(unit, unit.viewer) if unit.actor_is_gm else ():
        found += [each.poison.name for each in character.open.body.poisonings]
        found += [each.known_as for each in covers.unrevealed(character)]
        found += [track.poison for track in character.secrets.values()]
    return _matching(typed, found)


def penalties_to_lift(unit: UnitOfWork, typed: str, character: str) -> list[str]:
    found = (
        roster.lookup(visibility.roster(unit, unit.viewer), character) if unit.actor_is_gm else None
    )
    refs = tracks(unit, found.id) if found else []
    return _matching(typed, (name for each in refs for name in penalties.liftable(each)))


def campaigns(unit: UnitOfWork, typed: str) -> list[str]:
    found = stored_campaigns.of_guild(unit.db, unit.campaign.guild) if unit.actor.manager else []
    return _matching(typed, (each.name for each in found if each.name))


def time_zones(typed: str) -> list[str]:
    """What is typed comes first if it is a zone already, such as GMT-5."""
    found = _matching(typed, quiet_hours.zones().values())
    with suppress(Refusal):
        found.insert(0, quiet_hours.zone(typed))
    return list(dict.fromkeys(found))[:MOST]
