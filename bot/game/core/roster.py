"""Finding the character that someone means, and bringing new ones into the game."""

import itertools
import re

from bot.engine import names
from bot.engine.basics import Refusal
from bot.game.core import limits, visibility
from bot.game.core.output import Report
from bot.game.core.people import Actor, Viewer
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.characters import Listed
from bot.store.notices import Welcomed
from bot.store.records import Character

MENTION = re.compile(r"<@!?([1-9][0-9]{0,18})>")
GROUP_WORDS = ("party", "npcs", "everyone")


def owned(roster: list[Listed], user: int) -> list[Listed]:
    """A player's characters, the one they play first."""
    own = (each for each in roster if each.owner == user)
    return sorted(own, key=lambda each: (each.hidden, -each.chosen))


def lookup(roster: list[Listed], typed: str) -> Listed | None:
    """By name, or by a mention of the player."""
    key = names.key(typed)
    found = next((each for each in roster if names.key(each.name) == key), None)
    if found is None and (mention := MENTION.fullmatch(typed.strip())):
        return next(iter(owned(roster, int(mention[1]))), None)
    if found is None:  # Without accents or an @, if that can mean only one.
        loose = names.search_key(typed.strip().removeprefix("@"))
        alike = [each for each in roster if names.search_key(each.name) == loose]
        return alike[0] if len(alike) == 1 else None
    return found


def named(unit: UnitOfWork, typed: str, viewer: Viewer | None = None) -> TrackRef:
    """Among those whom the actor may see, or another `viewer`."""
    roster = visibility.roster(unit, viewer or unit.viewer)
    found = lookup(roster, typed)
    if found is None:
        raise names.unknown("character", typed, [each.name for each in roster])
    return TrackRef(unit, found.id)


def meant(unit: UnitOfWork, typed: str | None, *, welcome: bool = True) -> TrackRef:
    """The character named, or else the one that the actor plays."""
    return named(unit, typed) if typed else played_by(unit, unit.actor, welcome=welcome)


def played_by(
    unit: UnitOfWork, member: Actor, *, secretly: bool = False, welcome: bool = True
) -> TrackRef:
    """A member's character. One named after them is made on the spot if need be."""
    roster = [each for each in unit.characters.roster() if secretly or not each.hidden]
    own = owned(roster, member.id)
    if own:
        return TrackRef(unit, own[0].id)
    name = names.printable(member.name)[:32]
    name = free_name(roster, name if names.key(name) and not is_group_word(name) else "Player")
    ref = introduce(unit, name, member.id, hidden=secretly)
    if welcome and not secretly:
        ref.tell([Welcomed()], Report(logged=False))
    return ref


def introduce(unit: UnitOfWork, name: str, owner: int, *, hidden: bool = False) -> TrackRef:
    roster = unit.characters.roster()
    peers = [each for each in roster if bool(each.hidden) == hidden]
    if len(peers) >= limits.CHARACTERS:
        raise Refusal(f"A campaign can have {limits.CHARACTERS} characters at most.")
    own = owned(peers, owner) if owner else []
    if len(own) >= limits.CHARACTERS_EACH:
        raise Refusal(f"A player can have {limits.CHARACTERS_EACH} characters at most.")
    chosen = own[0].chosen + 1 if own else 0
    # A secret dose may have made this player's character already. It is now theirs to see.
    waiting = next((c.id for c in roster if owner and c.owner == owner and c.hidden), 0)
    claim_name(unit, name, waiting)
    if not waiting:
        character = unit.characters.add(Character(0, name, owner, hidden=hidden, chosen=chosen))
        return TrackRef(unit, character.id)
    ref = TrackRef(unit, waiting)
    ref.update_character(name=name, hidden=False, chosen=chosen)
    return ref


def is_group_word(name: str) -> bool:
    return names.key(name) in GROUP_WORDS


def new_name(typed: str) -> str:
    name = names.clean_name(typed)
    if is_group_word(name):
        raise Refusal(f"“{name}” means a group in a list of characters. Choose another name.")
    return name


def claim_name(unit: UnitOfWork, name: str, claimant: int) -> None:
    """Make sure that no one else has `name`. A hidden character gives way, or it would show."""
    roster = unit.characters.roster()
    key = names.key(name)
    for rival in roster:
        if rival.id != claimant and names.key(rival.name) == key:
            if not rival.hidden:
                raise Refusal(f"This campaign already has a character called {rival.name}.")
            TrackRef(unit, rival.id).update_character(name=free_name(roster, rival.name))


def free_name(roster: list[Listed], name: str) -> str:
    taken = {names.key(each.name) for each in roster}
    numbered = (f"{name[: names.LONGEST_NAME - 4]} {n}" for n in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if names.key(each) not in taken)
