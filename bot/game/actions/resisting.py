"""The rolls that people make: `/resist`, the buttons on a tick, and reviving someone."""

from collections.abc import Sequence

from bot.engine import resolve, span, targets
from bot.engine.basics import Record, Refusal, within
from bot.engine.events import Noted
from bot.engine.roll import ANSWERED_BY, TITLES, Roll, RollKind, Term, listed
from bot.engine.sheet import LARGEST
from bot.game.core import access, roster, turns, visibility
from bot.game.core.output import Report
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork

_A_POISONING_ASKS_FOR = (RollKind.POISON, RollKind.PRIMAL_NATURE, RollKind.KNOCKOUT, RollKind.DEATH)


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
        _make(*waiting, attempt)
        return
    body = ref.body
    if body.dying and attempt.chakra and kind is RollKind.DEATH:
        step = resolve.cheat_death(ref.victim, unit.now)
        ref.apply_step(step, Report(place=ref.place_of(body.dying.poison)))
        return
    if body.dead or body.dying:
        last_hope = " Only Chakra, on /resist death, or the GM can help." if body.dying else ""
        raise Refusal(f"{ref.character.name} is {body.condition} and cannot roll.{last_hope}")
    roll = targets.plain_roll(ref.victim, kind, unit.now, after_stun=attempt.after_stun)
    could_count = body.poisonings and kind in _A_POISONING_ASKS_FOR
    _make(ref, roll, attempt, [_did_not_count(ref)] if could_count else [])


def _waiting(ref: TrackRef, kind: RollKind, *, named: bool) -> tuple[TrackRef, Roll] | None:
    """The oldest due roll that this `/resist` answers."""
    unit = ref.unit
    candidates = tracks(unit, ref.id) if unit.actor_is_gm and named else [ref]
    if not named:
        others = roster.owned(visibility.roster(unit, unit.viewer), unit.actor.id)
        candidates += [TrackRef(unit, each.id) for each in others if each.id != ref.id]
    for candidate in candidates:
        for turn, roll in enumerate(targets.due_rolls(candidate.victim, unit.now)):
            if ANSWERED_BY[roll.kind] is kind and not (turn and roll.kind is RollKind.WAKE):
                return candidate, roll
    return None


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


def answer(ref: TrackRef, token: int, attempt: Attempt) -> None:
    """Press a button on a tick."""
    access.require_control(ref, "roll for them")
    ask, dying = ref.track.ask, ref.body.dying
    if ask is None or ask.token != token:
        raise Refusal("That roll is done already, or is no longer needed.")
    if ask.roll:
        _make(ref, targets.next_roll(ref.victim) or ask.roll, attempt)
    elif dying and attempt.chakra:
        step = resolve.cheat_death(ref.victim, ref.unit.now)
        ref.apply_step(step, Report(place=ref.place_of(dying.poison), answers=token))
    else:
        raise Refusal("The dying cannot roll.")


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


def _make(ref: TrackRef, roll: Roll, attempt: Attempt, remarks: Sequence[Noted] = ()) -> None:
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
    turns.make(ref, roll, die, report, remarks)


def _terms(roll: Roll, attempt: Attempt) -> list[Term]:
    counted = {name for name, _ in roll.terms}  # Being Disoriented twice is no worse than once.
    return [
        *(
            listed(name, within(name.capitalize(), times, 0, 20))
            for name, times in attempt.circumstances.items()
            if name not in counted
        ),
        ("modifier", within("A modifier", attempt.modifier, -LARGEST, LARGEST)),
    ]
