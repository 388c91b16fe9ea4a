"""The rolls that people make: `/resist`, the buttons on a tick, and reviving someone."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine import resolve, span, targets
from bot.engine.basics import Record, Refusal, within
from bot.engine.events import Noted
from bot.engine.roll import ANSWERED_BY, TITLES, Roll, RollKind, Term, modifier_term
from bot.engine.sheet import LARGEST
from bot.game.actions.choosing import Waiting
from bot.game.core import access, asks, limits, roster, turns, visibility
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Ask, Style

_A_POISONING_ASKS_FOR = (RollKind.POISON, RollKind.PRIMAL_NATURE, RollKind.KNOCKOUT, RollKind.DEATH)
_LOOK_BACK = 5  # Entries of history.
_JUST = 5 * span.MINUTE


class Attempt(Record, frozen=True, kw_only=True):
    """All that a person brings to a roll."""

    modifier: int = 0
    die: int | None = None
    ki: int = 0
    chakra: bool = False
    private: bool = False
    plain: bool = False
    circumstances: dict[str, int] = {}  # Listed modifiers, with how often each applies.
    after_stun: bool = True


def resist(unit: UnitOfWork, kind: RollKind, character: str | None, attempt: Attempt) -> None:
    ref = roster.meant(unit, character)
    access.require_control(ref, "roll for them")
    waiting = None if attempt.plain else _waiting(ref, kind, named=bool(character))
    if waiting:
        _make(waiting.ref, waiting.roll, attempt, called=waiting.called)
        return
    body = ref.body
    if body.dying and attempt.chakra and kind is RollKind.DEATH:
        _cheat_death(ref)
        return
    if body.dead or body.dying:
        last_hope = " Only Chakra, on /resist death, or the GM can help." if body.dying else ""
        raise Refusal(f"{ref.character.name} is {body.condition} and cannot roll.{last_hope}")
    could_count = bool(body.poisonings) and kind in _A_POISONING_ASKS_FOR
    spends = (attempt.ki or attempt.chakra) and not attempt.plain
    if spends and (could_count or _bot_has_just_rolled(ref, kind)):
        raise Refusal(
            f"No {TITLES[kind]} is waiting, so this roll would not count, and nothing was spent. "
            "Add plain:True to spend it anyway."
        )
    roll = targets.plain_roll(ref.victim, kind, unit.now, after_stun=attempt.after_stun)
    _make(ref, roll, attempt, remarks=[_did_not_count(ref)] if could_count else [])


class _Due(NamedTuple):
    ref: TrackRef
    roll: Roll
    since: int
    called: Ask | None = None


def _waiting(ref: TrackRef, kind: RollKind, *, named: bool) -> _Due | None:
    """The oldest roll that this `/resist` answers."""
    unit = ref.unit
    candidates = tracks(unit, ref.id) if unit.actor_is_gm and named else [ref]
    if not named:
        others = roster.owned(visibility.roster(unit, unit.viewer), unit.actor.id)
        candidates += [TrackRef(unit, each.id) for each in others if each.id != ref.id]
    for each in candidates:
        found = [
            _Due(each, roll, roll.at)
            for turn, roll in enumerate(targets.due_rolls(each.victim, unit.now))
            if not (turn and roll.kind is RollKind.WAKE)
        ]
        for ask in () if each.secret else each.character.called:
            if ask.roll and (roll := asks.roll_now(each.victim, ask, unit.now)):
                found.append(_Due(each, roll, ask.roll.at, ask))
        if matching := [one for one in found if ANSWERED_BY[one.roll.kind] is kind]:
            return min(matching, key=lambda one: one.since)
    return None


def _bot_has_just_rolled(ref: TrackRef, kind: RollKind) -> bool:
    """As when the wait ran out while the player was typing."""
    unit = ref.unit
    settings, speed = unit.campaign.settings, unit.campaign.clock.speed
    for entry in visibility.history(unit, PUBLIC, character=ref.id, most=_LOOK_BACK):
        if entry.rolled and ANSWERED_BY[entry.rolled.roll.kind] is kind and not entry.undone:
            # An entry is dated when its roll fell due, which is one wait before the bot made it.
            return not entry.by and unit.now - entry.at <= (settings.wait + _JUST) * speed
    return False


def _did_not_count(ref: TrackRef) -> Noted:
    unit, roll = ref.unit, targets.next_roll(ref.victim)
    if roll is None:
        return Noted(
            "This did not count for the poisoning, which waits for the GM to set the pace."
        )
    wait = roll.at - unit.now
    when = f"is due in {span.spell(wait, units=2)}" if wait > 0 else "is waiting now"
    return Noted(
        f"This did not count for the poisoning. The next roll, {TITLES[roll.kind]}, {when}."
    )


def asked(ref: TrackRef, token: int) -> Ask:
    access.require_control(ref, "roll for them")
    for ask in asks.waiting(ref):
        if ask.token == token:
            return ask
    raise Refusal("That roll is done already, or is no longer needed.")


def answer(ref: TrackRef, token: int, attempt: Attempt) -> None:
    """Press a button on an ask."""
    ask = asked(ref, token)
    if ask.roll is None:
        if not attempt.chakra:
            raise Refusal("The dying cannot roll.")
        _cheat_death(ref)
        return
    roll = asks.roll_now(ref.victim, ask, ref.unit.now) or ask.roll
    _make(ref, roll, attempt, called=ask if roll.plain else None)
    by_post = ref.unit.campaign.settings.style is Style.PLAY_BY_POST
    if by_post and attempt == Attempt() and not roll.plain and not ref.secret:
        _make_overdue(ref)


def answer_all(waiting: Sequence[Waiting]) -> None:
    """But for any that an earlier one of them has put a stop to, or behind a Knockout or Death."""
    for ref, ask in waiting:
        roll = asks.roll_now(ref.victim, ask, ref.unit.now)
        stands = roll and ask.roll and (roll.plain or roll.is_same(ask.roll))
        if stands and ask in asks.waiting(ref) and not ref.body.dying:
            answer(ref, ask.token, Attempt())


def _make_overdue(ref: TrackRef) -> None:
    """All that fell due while the player was away, up to a Resist Death."""
    while (roll := targets.next_roll(ref.victim)) and roll.at <= ref.unit.now:
        if roll.kind is RollKind.DEATH or len(ref.unit.output.entries) >= limits.ROLLS_AT_ONCE:
            return
        _make(ref, roll, Attempt())


def _cheat_death(ref: TrackRef) -> None:
    dying, ask = ref.body.dying, ref.track.ask
    assert dying
    report = Report(place=ref.place_of(dying.poison), answers=ask.token if ask else 0)
    ref.apply_step(resolve.cheat_death(ref.victim, ref.unit.now), report)


def revive(unit: UnitOfWork, character: str, attempt: Attempt) -> None:
    ref = roster.named(unit, character)
    listed = visibility.roster(unit, unit.viewer)
    companions = [each for each in roster.owned(listed, unit.actor.id) if each.id != ref.id]
    if not (access.is_override(ref) or unit.actor_is_gm or companions):
        raise Refusal(
            "Someone else has to revive them. They also try to wake by themselves hourly."
        )
    if attempt.die is not None:
        access.require_control(ref, "type in their dice")
    victim, roll = resolve.revival(ref.victim, unit.now)
    ref.set_victim(victim)
    _make(ref, roll, attempt)


def _make(
    ref: TrackRef,
    roll: Roll,
    attempt: Attempt,
    *,
    called: Ask | None = None,
    remarks: Sequence[Noted] = (),
) -> None:
    unit = ref.unit
    if attempt.die is not None:
        within("A roll", attempt.die, 0, 99)
        if not unit.campaign.settings.typed_dice:
            raise Refusal("This campaign does not take typed-in dice. Leave out roll.")
    if attempt.chakra and (attempt.ki or attempt.die is not None):
        raise Refusal("Chakra passes the roll outright, so leave out ki and roll.")
    if ref.secret and (attempt.ki or attempt.chakra):
        raise Refusal("Ki or Chakra would show on the sheet. Reveal the poison first.")
    victim, roll = resolve.spend_ki(ref.victim, roll.plus(*_terms(roll, attempt)), attempt.ki)
    if attempt.ki:
        ref.set_victim(victim)
    die = None if attempt.chakra else unit.dice() if attempt.die is None else attempt.die
    report = Report(entered=attempt.die is not None, private=attempt.private)
    turns.make(ref, roll, die, report, called=called, remarks=remarks)


def _terms(roll: Roll, attempt: Attempt) -> list[Term]:
    counted = {name for name, _ in roll.terms}  # Being Disoriented twice is no worse than once.
    return [
        *(
            modifier_term(name, within(name.capitalize(), times, 0, 20))
            for name, times in attempt.circumstances.items()
            if name not in counted
        ),
        ("modifier", within("A modifier", attempt.modifier, -LARGEST, LARGEST)),
    ]
