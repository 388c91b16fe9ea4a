"""The rolls that people make: `/resist`, the buttons on a tick, and reviving someone."""

from msgspec.structs import replace

from bot.engine import resolve, span, targets
from bot.engine.basics import Record, Refusal, within
from bot.engine.events import Noted
from bot.engine.roll import ANSWERED_BY, TITLES, Kind, Roll, Term, listed
from bot.engine.sheet import LARGEST
from bot.game import access, cast, sight, turns
from bot.game.patient import Patient, tracks
from bot.game.table import News, Table


class Attempt(Record, frozen=True):
    """All that a person brings to a roll."""

    modifier: int = 0
    die: int | None = None
    ki: int = 0
    chakra: bool = False
    private: bool = False
    plain: bool = False
    circumstances: dict[str, int] = {}  # Listed modifiers, with how often each applies.
    after_stun: bool = True


def resist(table: Table, kind: Kind, character: str | None, attempt: Attempt) -> None:
    patient = cast.meant(table, character)
    access.require_control(patient, "roll for them")
    waiting = None if attempt.plain else _waiting(patient, kind, named=bool(character))
    if waiting:
        _make(*waiting, attempt)
        return
    body = patient.body
    if body.dying and attempt.chakra and kind is Kind.DEATH:
        patient.take(resolve.cheat_death(patient.victim, table.now), body.dying.poison)
        return
    if body.dead or body.dying:
        last_hope = " Only Chakra, on /resist death, or the GM can help." if body.dying else ""
        raise Refusal(f"{patient.character.name} is {body.condition} and cannot roll.{last_hope}")
    roll = targets.plain_roll(patient.victim, kind, table.now, after_stun=attempt.after_stun)
    news = _make(patient, roll, attempt)
    if body.poisonings and kind in (Kind.POISON, Kind.PRIMAL_NATURE, Kind.KNOCKOUT, Kind.DEATH):
        news.entry = replace(news.entry, events=(*news.entry.events, _did_not_count(patient)))


def _waiting(patient: Patient, kind: Kind, *, named: bool) -> tuple[Patient, Roll] | None:
    """The oldest due roll that this `/resist` answers."""
    table = patient.table
    candidates = tracks(table, patient.id) if sight.sees_secrets(table) and named else [patient]
    if not named:
        others = cast.owned(sight.roster(table), table.actor.id)
        candidates += [Patient(table, each.id) for each in others if each.id != patient.id]
    for candidate in candidates:
        for turn, roll in enumerate(targets.due_rolls(candidate.victim, table.now)):
            if ANSWERED_BY[roll.kind] is kind and not (turn and roll.kind is Kind.WAKE):
                return candidate, roll
    return None


def _did_not_count(patient: Patient) -> Noted:
    table, roll = patient.table, targets.next_roll(patient.victim)
    if roll is None:
        return Noted(
            "This did not count for the poisoning, which waits for the GM to set the pace."
        )
    wait = roll.at - table.now
    when = f"is due in {span.spell(wait, units=2)}" if wait > 0 else "is waiting now"
    return Noted(
        f"This did not count for the poisoning. The next roll, {TITLES[roll.kind]}, {when}."
    )


def answer(patient: Patient, token: int, attempt: Attempt) -> None:
    """Press a button on a tick."""
    access.require_control(patient, "roll for them")
    ask, dying = patient.track.ask, patient.body.dying
    if ask is None or ask.token != token:
        raise Refusal("That roll is done already, or is no longer needed.")
    if ask.roll:
        _make(patient, targets.next_roll(patient.victim) or ask.roll, attempt)
    elif dying and attempt.chakra:
        step = resolve.cheat_death(patient.victim, patient.table.now)
        patient.take(step, dying.poison).replaces = token
    else:
        raise Refusal("The dying cannot roll.")


def revive(table: Table, character: str, attempt: Attempt) -> None:
    patient = cast.named(table, character)
    roster = sight.roster(table)
    companions = [each for each in cast.owned(roster, table.actor.id) if each.id != patient.id]
    if not (access.is_override(patient) or access.is_gm(table) or companions):
        raise Refusal(
            "Someone else has to revive them. They also try to wake by themselves hourly."
        )
    if attempt.die is not None:
        access.require_control(patient, "type in their dice")
    victim, roll = resolve.revival(patient.victim, table.now)
    patient.become(victim)
    _make(patient, roll, attempt)


def _make(patient: Patient, roll: Roll, attempt: Attempt) -> News:
    table = patient.table
    if attempt.die is not None:
        within("A roll", attempt.die, 0, 99)
        if not table.campaign.settings.typed_dice:
            raise Refusal("This campaign does not take typed-in dice. Leave out roll.")
    if attempt.chakra and (attempt.ki or attempt.die is not None):
        raise Refusal("Chakra passes the roll outright, so leave out ki and roll.")
    if patient.secret and (attempt.ki or attempt.chakra):
        raise Refusal("Ki or Chakra would show on the sheet. Reveal the poison first.")
    victim, roll = resolve.spend_ki(patient.victim, roll.plus(*_terms(roll, attempt)), attempt.ki)
    if attempt.ki:
        patient.become(victim)
    die = None if attempt.chakra else table.dice() if attempt.die is None else attempt.die
    return turns.make(patient, roll, die, entered=attempt.die is not None, private=attempt.private)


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
