"""Finding the character that someone means, and bringing new ones into the game."""

import itertools
import re

from bot.engine import names
from bot.engine.basics import Refusal
from bot.game import limits, sight
from bot.game.patient import Patient
from bot.game.table import Actor, Table
from bot.store.characters import Listed
from bot.store.records import Character

MENTION = re.compile(r"<@!?([1-9][0-9]{0,18})>")
WELCOME = "A new character, with every resist at 50. Change that with /character set."


def owned(roster: list[Listed], user: int) -> list[Listed]:
    """A player's characters, the one they play first."""
    return sorted((each for each in roster if each.owner == user), key=lambda c: -c.chosen)


def lookup(roster: list[Listed], typed: str) -> Listed | None:
    """By name, or by a mention of the player."""
    key = names.key(typed)
    found = next((each for each in roster if names.key(each.name) == key), None)
    if found is None and (mention := MENTION.fullmatch(typed.strip())):
        return next(iter(owned(roster, int(mention[1]))), None)
    return found


def named(table: Table, typed: str) -> Patient:
    roster = sight.roster(table)
    found = lookup(roster, typed)
    if found is None:
        raise names.unknown("character", typed, [each.name for each in roster])
    return Patient(table, found.id)


def meant(table: Table, typed: str | None) -> Patient:
    """The character named, or else the one that the actor plays."""
    return named(table, typed) if typed else played_by(table, table.actor)


def played_by(table: Table, member: Actor, *, secretly: bool = False) -> Patient:
    """A member's character. One named after them is made on the spot if need be."""
    roster = [each for each in table.roster() if secretly or not each.hidden]
    own = owned(roster, member.id)
    if own:
        return Patient(table, own[0].id)
    name = names.printable(member.name)[:32]
    name = free_name(roster, name if names.key(name) else "Player")
    patient = introduce(table, name, member.id, hidden=secretly)
    patient.note(WELCOME, post=not secretly).logged = False
    return patient


def introduce(table: Table, name: str, owner: int, *, hidden: bool = False) -> Patient:
    roster = table.roster()
    peers = [each for each in roster if bool(each.hidden) == hidden]
    if len(peers) >= limits.CHARACTERS:
        raise Refusal(f"A campaign can have {limits.CHARACTERS} characters at most.")
    own = owned(peers, owner) if owner else []
    if len(own) >= limits.CHARACTERS_EACH:
        raise Refusal(f"A player can have {limits.CHARACTERS_EACH} characters at most.")
    chosen = own[0].chosen + 1 if own else 0
    # A secret dose may have made this player's character already. It is now theirs to see.
    waiting = next((c.id for c in roster if owner and c.owner == owner and c.hidden), 0)
    claim_name(table, name, waiting)
    if not waiting:
        character = table.add(Character(0, name, owner, hidden=hidden, chosen=chosen))
        return Patient(table, character.id)
    patient = Patient(table, waiting)
    patient.update(name=name, hidden=False, chosen=chosen)
    return patient


def claim_name(table: Table, name: str, claimant: int) -> None:
    """Make sure that no one else has `name`. A hidden character gives way, or it would show."""
    roster = table.roster()
    key = names.key(name)
    for rival in roster:
        if rival.id != claimant and names.key(rival.name) == key:
            if not rival.hidden:
                raise Refusal(f"This campaign already has a character called {rival.name}.")
            Patient(table, rival.id).update(name=free_name(roster, rival.name))


def free_name(roster: list[Listed], name: str) -> str:
    taken = {names.key(each.name) for each in roster}
    numbered = (f"{name[: names.LONGEST_NAME - 4]} {n}" for n in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if names.key(each) not in taken)
