"""Calling for a resist that belongs to no poisoning."""

from collections.abc import Sequence

from bot.dice import roll_die
from bot.engine import names, targets
from bot.engine.basics import Record, Refusal, within
from bot.engine.resolve import resolve
from bot.engine.roll import RollKind, Term, modifier_term
from bot.engine.sheet import LARGEST
from bot.game.core import access, asks, groups, limits, turns
from bot.game.core.output import Report
from bot.game.core.tokens import new_token
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.notices import CalledFor
from bot.store.records import Ask, Mode


class Order(Record, frozen=True, kw_only=True):
    kind: RollKind
    characters: str
    modifier: int = 0
    reason: str = ""
    secret: bool = False


def _can_roll(ref: TrackRef) -> bool:
    return not (ref.body.dead or ref.body.dying)


def _is_alert(ref: TrackRef) -> bool:
    return _can_roll(ref) and not ref.body.unconscious


def call(unit: UnitOfWork, order: Order, members: Sequence[groups.Member] = ()) -> None:
    access.require_gm(unit, "call for a resist")
    if not order.secret:
        access.require_posting(unit)
    modifier = within("A modifier", order.modifier, -LARGEST, LARGEST)
    reason = names.clean("A reason", order.reason, limits.TEXT)
    fits = _is_alert if order.kind in (RollKind.STUN, RollKind.DISTRACTION) else _can_roll
    selection = groups.Selection(secret=order.secret, fits=fits, members=members)
    refs = groups.existing(unit, order.characters, selection)
    for ref in refs:
        if not _can_roll(ref):
            raise Refusal(f"{ref.character.name} is {ref.body.condition} and cannot roll.")
        if not order.secret and len(ref.character.called) >= limits.CALLED:
            raise Refusal(f"{ref.character.name} has {limits.CALLED} calls to answer already.")
    unit.tell(CalledFor(order.kind, modifier, reason), Report(secret=order.secret, first=True))
    for ref in refs:
        if order.secret:
            _roll_in_secret(ref, order.kind, ("modifier", modifier))
        else:
            _ask(ref, order.kind, ("modifier", modifier), optional=False)


def offer_stun(ref: TrackRef, red: int) -> None:
    """The roll for a blow that deals Red. Not all Red is from one, so nobody has to make it."""
    if red and _is_alert(ref) and len(ref.character.called) < limits.CALLED:
        _ask(ref, RollKind.STUN, modifier_term("Red from the hit", red), optional=True)


def _ask(ref: TrackRef, kind: RollKind, term: Term, *, optional: bool) -> None:
    unit = ref.unit
    ref.bring_into_the_open()
    roll = targets.plain_roll(ref.victim, kind, unit.now).plus(term)
    if optional or asks.mode(ref) is not Mode.AUTO or asks.needs_person(ref, roll):
        asks.call(
            ref, Ask(new_token(), roll, modifiers=(term,), place=unit.place, optional=optional)
        )
    else:
        turns.make(ref, roll, unit.dice(), Report(by_bot=True))


def _roll_in_secret(ref: TrackRef, kind: RollKind, term: Term) -> None:
    """Nothing that follows from it is kept, as that would show on the sheet."""
    roll = targets.plain_roll(ref.victim, kind, ref.unit.now).plus(term)
    _, events = resolve(ref.victim, roll, ref.unit.dice(), roll_die)
    ref.tell(events[:1], Report(by_bot=True, secret=True))
