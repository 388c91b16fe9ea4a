"""The GM's word on who is awake, unconscious, dying or dead."""

from bot.engine import condition
from bot.engine.basics import Refusal
from bot.engine.body import Call, Condition
from bot.engine.events import Noted
from bot.engine.roll import Kind
from bot.game import access, asks
from bot.game.patient import Patient, tracks
from bot.game.table import STALE
from bot.store.records import Verb


def verdict(patient: Patient, token: int, *, dead: bool) -> None:
    access.require_gm(patient.table, "confirm a death or spare the dying")
    ask = patient.track.ask
    if ask is None or ask.roll or ask.token != token:
        raise Refusal(STALE)
    decide(patient, Condition.DEAD if dead else Condition.UNCONSCIOUS)


def decide(patient: Patient, wanted: Condition, poison: str | None = None, *notes: Noted) -> None:
    access.require_gm(patient.table, "decide a character's condition")
    now, victim, body = patient.table.now, patient.victim, patient.body
    if body.condition is wanted:
        raise Refusal(f"{patient.character.name} is {wanted} already.")
    poison = body.dying.poison if body.dying else poison
    victim = victim.having(dead=False)
    if wanted is Condition.DEAD:
        for secret in tracks(patient.table, patient.id)[1:]:
            asks.withdraw(secret)
        patient.update(secrets={})
        step = condition.die(victim)
    elif wanted is Condition.DYING:
        step = condition.start_dying(victim, Call(Kind.DEATH, now))
    elif wanted is Condition.UNCONSCIOUS:
        step = condition.spare(victim, now) if body.dying else condition.knock_out(victim, now)
    else:
        step = condition.wake(condition.stop_dying(victim, now) if body.dying else victim, now)
    # Whatever else was on offer assumed the old condition.
    kept = {Verb.RAISE_LEVEL, Verb.ADD_ROLL}
    patient.change(offers={v: offer for v, offer in patient.track.offers.items() if v in kept})
    patient.take((step[0], [*notes, *step[1]]), poison, override=True)


def accept(patient: Patient, verb: Verb, token: int) -> None:
    """Take up what a failed roll, or the last hitpoint, has offered."""
    access.require_gm(patient.table, "decide that")
    poison, now = patient.accept(verb, token), patient.table.now
    current = patient.body.condition
    expected = {
        Verb.SOFTEN: [Condition.UNCONSCIOUS],
        Verb.WAKE: [Condition.UNCONSCIOUS],
        Verb.START_DYING: [Condition.AWAKE, Condition.UNCONSCIOUS],
    }.get(verb, [Condition.AWAKE])
    if current not in expected:
        raise Refusal(f"That is out of date: {patient.character.name} is {current}.")
    match verb:
        case Verb.CALL_KNOCKOUT:
            step = condition.call(patient.victim, Call(Kind.KNOCKOUT, now, poison))
            patient.take(step, poison or None, override=True)
        case Verb.SOFTEN:
            decide(patient, Condition.AWAKE, poison, Noted("Only stunned, not knocked out."))
        case Verb.WAKE:
            decide(patient, Condition.AWAKE, poison)
        case _:
            decide(patient, Condition.UNCONSCIOUS if verb is Verb.FALL else Condition.DYING)
