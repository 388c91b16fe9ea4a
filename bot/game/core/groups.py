"""A list of characters as typed: names, members, `party`, `npcs`, `everyone` and `Bandit*`."""

import re
from collections.abc import Callable, Sequence

from bot.engine import names
from bot.engine.basics import Record, Refusal, within
from bot.game.core import limits, roster, visibility
from bot.game.core.people import Actor
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.characters import Listed

_SEPARATOR = re.compile(
    r"(\s*[,;]\s*(?:and\s+)?|\s+(?:and|&)\s+|\s+(?=@)|(?=<@)|(?<=[0-9]>))", re.I
)
_MOST_PIECES_IN_A_NAME = 8
_MOST_PIECES = 4 * limits.DOSED_AT_ONCE


class Member(Record, frozen=True):
    """Someone in the server whom a list may name."""

    actor: Actor
    names: tuple[str, ...]

    def is_called(self, typed: str) -> bool:
        mention = roster.MENTION.fullmatch(typed)
        if mention:
            return int(mention[1]) == self.actor.id
        return names.search_key(typed.removeprefix("@")) in map(names.search_key, self.names)


class Selection(Record, frozen=True, kw_only=True):
    """What a list is for, which decides whom its groups hold."""

    secret: bool = False  # They hold the hidden too.
    anyones: bool = False  # They hold those for whom the actor cannot act, too.
    unplayed: bool = False  # `everyone` holds a player's other characters too.
    fits: Callable[[TrackRef], bool] = lambda ref: not ref.body.dead
    members: Sequence[Member] = ()


class Found(Record, frozen=True):
    refs: list[TrackRef]
    unknown: list[str]


def split(typed: str, listed: list[Listed]) -> list[str]:
    """A name that is known stays whole, though it has a comma or an “and” in it."""
    # Even items are pieces of names, and odd ones the separators between them.
    parts = _SEPARATOR.split(typed.strip(), maxsplit=_MOST_PIECES)
    known, found, start = {names.search_key(each.name) for each in listed}, [], 0
    while start < len(parts):
        ends = range(min(len(parts), start + 2 * _MOST_PIECES_IN_A_NAME - 1), start, -2)
        end = next(
            (e for e in ends if names.search_key("".join(parts[start:e])) in known), start + 1
        )
        found.append("".join(parts[start:end]).strip())
        start = end + 1
    return list({names.key(name): name for name in found if names.key(name)}.values())


def is_group(name: str) -> bool:
    return roster.is_group_word(name) or name.endswith("*")


def strangers(unit: UnitOfWork, typed: str) -> list[str]:
    """The names in a list that may be members', and so are worth asking Discord about."""
    listed = visibility.roster(unit, unit.viewer)
    wanted = split(typed, listed)[: limits.DOSED_AT_ONCE] if unit.actor_is_gm else []
    return [name for name in wanted if not (is_group(name) or _named(listed, name, exactly=True))]


def find(unit: UnitOfWork, typed: str, selection: Selection) -> Found:
    """A member who has no character gets one, if a GM has named them."""
    listed = visibility.roster(unit, unit.viewer)
    ids, unknown = [], []
    for name in split(typed, listed):
        members = [each.actor for each in selection.members if each.is_called(name)]
        if len(members) > 1:
            raise Refusal(f"Several members are called {name}. Pick one with an @mention.")
        if found := _named(listed, name, exactly=bool(members) or is_group(name)):
            ids.append(found.id)
        elif is_group(name):
            ids += _group(unit, listed, name, selection)
        elif members:
            ids.append(roster.played_by(unit, members[0], secretly=selection.secret).id)
        elif roster.MENTION.fullmatch(name) or name.startswith("@"):
            raise Refusal("Someone that you mention has no character, and I cannot make them one.")
        else:
            unknown.append(name)
    ids = list(dict.fromkeys(ids))
    within("The number of characters", len(ids) + len(unknown), 1, limits.DOSED_AT_ONCE)
    return Found([TrackRef(unit, id) for id in ids], unknown)


def existing(unit: UnitOfWork, typed: str | None, selection: Selection) -> list[TrackRef]:
    """With nothing typed, the character whom the actor plays."""
    if not typed:
        return [roster.played_by(unit, unit.actor)]
    found = find(unit, typed, selection)
    if found.unknown:
        raise unknown(unit, found.unknown[0])
    return found.refs


def unknown(unit: UnitOfWork, name: str) -> Refusal:
    return names.unknown("character", name, [c.name for c in visibility.roster(unit, unit.viewer)])


def _named(listed: list[Listed], name: str, *, exactly: bool) -> Listed | None:
    found = roster.lookup(listed, name)
    is_exact = found and (names.key(found.name) == names.key(name) or roster.MENTION.match(name))
    return found if is_exact or not exactly else None


def _group(unit: UnitOfWork, listed: list[Listed], name: str, selection: Selection) -> list[int]:
    seen = [each for each in listed if selection.secret or not each.hidden]
    party = {roster.owned(seen, each.owner)[0].id for each in seen if each.owner}
    npcs = {each.id for each in seen if not each.owner}
    start = names.search_key(name.removesuffix("*"))
    everyone = {each.id for each in seen} if selection.unplayed else party | npcs
    held = {"party": party, "npcs": npcs, "everyone": everyone}.get(names.key(name))
    if held is None:
        held = {each.id for each in seen if names.search_key(each.name).startswith(start)}
    if not (unit.actor_is_gm or selection.anyones):
        held &= {each.id for each in seen if each.owner == unit.actor.id}
    ids = [id for id in sorted(held) if selection.fits(TrackRef(unit, id))]
    if not ids:
        raise Refusal(f"There is nobody in “{names.shorten(name, 80)}” for whom that can be done.")
    return ids
