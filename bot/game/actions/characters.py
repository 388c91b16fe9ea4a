"""Making, naming, handing over and deleting characters."""

import re

from bot.engine import names
from bot.engine.basics import Record, Refusal, within
from bot.engine.span import MINUTE
from bot.game.actions import covers, remedies
from bot.game.core import access, asks, groups, limits, roster, turns, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC, Actor
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.notices import Renamed
from bot.store.records import Character, Fight

_BEFORE_A_FIGHT = 30 * MINUTE  # NPCs whom the GM handled this shortly before it are part of it.
_LOOK_BACK = 2000  # Entries of history.

TO_DELETE = Drafts("delete-characters", tuple[int, ...], most=3)


class Order(Record, frozen=True, kw_only=True):
    name: str
    npc: bool = False
    count: int | None = None
    like: str | None = None
    player: Actor | None = None


def create(unit: UnitOfWork, order: Order) -> list[TrackRef]:
    name, several = roster.new_name(order.name), order.count not in (None, 1)
    if order.player and (order.npc or several):
        raise Refusal("A character for a player is one, and no NPC. Leave out npc and count.")
    owner = 0 if order.npc or several else (order.player or unit.actor).id
    if owner != unit.actor.id:
        access.require_gm(unit, "create NPCs, or characters for others")
    count = within("The count", 1 if order.count is None else order.count, 1, limits.DOSED_AT_ONCE)
    sheet = roster.named(unit, order.like).character.sheet if order.like else None
    refs = [
        roster.introduce(unit, each, owner)
        for each in (_numbered(unit, name, count) if several else [name])
    ]
    for ref in refs:
        if sheet:
            ref.update_character(sheet=sheet)
        ref.note("Created.", Report(posted=False))
    return refs


def _numbered(unit: UnitOfWork, name: str, count: int) -> list[str]:
    """From 1, or from after the highest number that the name has already."""
    pattern = re.compile(rf"{re.escape(names.key(name))}([0-9]{{1,6}})")
    taken = (pattern.fullmatch(names.key(each.name)) for each in visibility.roster(unit, PUBLIC))
    first = max((int(found[1]) for found in taken if found), default=0) + 1
    return [names.clean_name(f"{name} {number}") for number in range(first, first + count)]


def give(unit: UnitOfWork, character: str, player: Actor | None) -> TrackRef:
    """With all that affects them. With no player, they become an NPC."""
    access.require_gm(unit, "hand over a character")
    ref, owner = roster.named(unit, character), player.id if player else 0
    if ref.character.owner == owner:
        raise Refusal(f"{ref.character.name} is {'theirs' if owner else 'an NPC'} already.")
    own = roster.owned(visibility.roster(unit, PUBLIC), owner) if owner else []
    if len(own) >= limits.CHARACTERS_EACH:
        raise Refusal(f"A player can have {limits.CHARACTERS_EACH} characters at most.")
    ref.update_character(owner=owner, chosen=own[0].chosen + 1 if own else 0, rolls=None)
    if owner:
        ref.bring_into_the_open()
        asks.withdraw(ref)  # Their new player is asked.
        asks.reopen(ref, (), rolled=False)
    else:
        turns.close_called(ref, ref.character.called)
    ref.note(
        "Has a new player." if owner else "Is now an NPC.", Report(posted=False, override=True)
    )
    return ref


def switch(unit: UnitOfWork, character: str) -> TrackRef:
    ref = roster.named(unit, character)
    if ref.character.owner != unit.actor.id:
        raise Refusal("You can only switch to one of your own characters.")
    ref.update_character(chosen=roster.owned(unit.characters.roster(), unit.actor.id)[0].chosen + 1)
    ref.note("Is now their player's active character.", Report(posted=False))
    return ref


def rename(unit: UnitOfWork, character: str | None, name: str) -> TrackRef:
    ref = roster.meant(unit, character, welcome=False)
    access.require_control(ref, "rename them")
    old, name = ref.character.name, roster.new_name(name)
    roster.claim_name(unit, name, ref.id)
    former = tuple(dict.fromkeys((*ref.character.former_names, old)))[-limits.FORMER_NAMES :]
    ref.update_character(name=name, former_names=former)
    ref.tell([Renamed(old)], Report(posted=False, override=access.is_override(ref)))
    return ref


def deletable(refs: list[TrackRef]) -> list[TrackRef]:
    for ref in refs:
        access.require_control(ref, "delete them")
        access.require_able(ref)
    return refs


def to_delete(unit: UnitOfWork, typed: str) -> list[TrackRef]:
    return deletable(groups.existing(unit, typed, groups.Selection(fits=lambda ref: True)))


def delete(refs: list[TrackRef]) -> list[str]:
    deleted = [ref.character.name for ref in deletable(refs)]
    unit, ids = refs[0].unit, {ref.id for ref in refs}
    for request in remedies.requests(unit):
        if request.character in ids:
            unit.output.withdraw(*request.offers)
    for ref in refs:
        ref.note("Deleted.", Report(posted=False, override=access.is_override(ref)))
        unit.characters.delete(ref.character)
    return deleted


def delete_listed(unit: UnitOfWork, token: int, *, after_a_fight: bool) -> list[str]:
    present = filter(None, map(unit.characters.find, TO_DELETE.take(unit, token)))
    # Since the offer, the GM may have handed one over, or given one a secret.
    refs = [TrackRef(unit, each.id) for each in present if not after_a_fight or _can_go(each)]
    if not refs:
        raise Refusal("None of those characters is left to delete.")
    return delete(refs)


def _can_go(character: Character) -> bool:
    return not (character.owner or character.secrets or covers.unrevealed(character))


def npcs_of(unit: UnitOfWork, fight: Fight) -> list[TrackRef]:
    """Those who took part in it, without any who have a secret."""
    ids = {
        entry.character
        for entry in visibility.history(unit, PUBLIC, most=_LOOK_BACK)
        if not entry.undone and entry.at >= fight.since - (_BEFORE_A_FIGHT if entry.by else 0)
    }
    found = filter(None, map(unit.characters.find, sorted(ids)))
    return [TrackRef(unit, each.id) for each in found if _can_go(each)]
