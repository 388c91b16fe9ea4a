"""What autocomplete offers. It shows no more than the person could see and use."""

from collections.abc import Iterable

from bot.engine import names
from bot.game import access, cast, penalties, quiet, sight
from bot.game.patient import tracks
from bot.game.table import Table
from bot.store import campaigns as stored_campaigns

MOST = 25


def _matching(typed: str, candidates: Iterable[str]) -> list[str]:
    """Those that start with what is typed, then those that contain it."""
    key = names.key(typed)
    found = sorted(
        {(not k.startswith(key), k, c) for c in candidates if key in (k := names.key(c))}
    )
    return [candidate for _, _, candidate in found[:MOST]]


def poisons(table: Table, typed: str) -> list[str]:
    known, key = sight.poisons(table).values(), names.key(typed)
    by_alias = [p.name for p in known if key and any(key in names.key(a) for a in p.aliases)]
    return list(dict.fromkeys(_matching(typed, (p.name for p in known)) + by_alias))[:MOST]


def homebrew(table: Table, typed: str) -> list[str]:
    shelf = sight.homebrew(table) if access.is_gm(table) else []
    own = (b.poison.name for b in shelf if table.actor.manager or b.author == table.actor.id)
    return _matching(typed, own)


def characters(table: Table, typed: str) -> list[str]:
    return _matching(typed, (each.name for each in sight.roster(table)))


def controlled(table: Table, typed: str) -> list[str]:
    gm, roster = access.is_gm(table), sight.roster(table)
    return _matching(typed, (each.name for each in roster if gm or each.owner == table.actor.id))


def character_lists(table: Table, typed: str) -> list[str]:
    """Completes the last name of a list."""
    *earlier, last = (name.strip() for name in typed.split(","))
    taken = set(map(names.key, earlier))
    fresh = (name for name in controlled(table, last) if names.key(name) not in taken)
    return [joined for name in fresh if len(joined := ", ".join([*earlier, name])) <= 100]


def running(table: Table, typed: str) -> list[str]:
    found: list[str] = []
    for character in sight.characters(table) if access.is_gm(table) else ():
        found += [each.poison.name for each in character.open.body.poisonings]
        found += [track.poison for track in character.secrets.values()]
    return _matching(typed, found)


def standing(table: Table, typed: str, character: str) -> list[str]:
    found = cast.lookup(sight.roster(table), character) if access.is_gm(table) else None
    patients = tracks(table, found.id) if found else []
    return _matching(typed, (name for each in patients for name in penalties.liftable(each)))


def campaigns(table: Table, typed: str) -> list[str]:
    found = stored_campaigns.of_guild(table.db, table.campaign.guild) if table.actor.manager else []
    return _matching(typed, (each.name for each in found if each.name))


def time_zones(typed: str) -> list[str]:
    return _matching(typed, quiet.zones().values())
