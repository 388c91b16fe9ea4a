"""The GM's word on who is awake, unconscious, dying or dead."""

from bot.engine import condition
from bot.engine.basics import Refusal
from bot.engine.body import Call, Condition
from bot.engine.events import Noted
from bot.engine.roll import RollKind
from bot.game.core import access, asks
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import STALE
from bot.store.records import Verb


def verdict(ref: TrackRef, token: int, *, dead: bool) -> None:
    access.require_gm(ref.unit, "confirm a death or spare the dying")
    ask = ref.track.ask
    if ask is None or ask.roll or ask.token != token:
        raise Refusal(STALE)
    decide(ref, Condition.DEAD if dead else Condition.UNCONSCIOUS)


def decide(ref: TrackRef, wanted: Condition, poison: str | None = None, *notes: Noted) -> None:
    access.require_gm(ref.unit, "decide a character's condition")
    now, victim, body = ref.unit.now, ref.victim, ref.body
    if body.condition is wanted:
        raise Refusal(f"{ref.character.name} is {wanted} already.")
    poison = body.dying.poison if body.dying else poison
    victim = victim.with_body(dead=False)
    if wanted is Condition.DEAD:
        for secret in tracks(ref.unit, ref.id)[1:]:
            asks.withdraw(secret)
        ref.update(secrets={})
        step = condition.die(victim)
    elif wanted is Condition.DYING:
        step = condition.start_dying(victim, Call(RollKind.DEATH, now))
    elif wanted is Condition.UNCONSCIOUS:
        step = condition.spare(victim, now) if body.dying else condition.knock_out(victim, now)
    else:
        step = condition.wake(condition.stop_dying(victim, now) if body.dying else victim, now)
    # Whatever else was on offer assumed the old condition.
    kept = {Verb.RAISE_LEVEL, Verb.ADD_ROLL}
    ref.change(offers={v: offer for v, offer in ref.track.offers.items() if v in kept})
    ref.take((step[0], [*notes, *step[1]]), poison, override=True)


def accept(ref: TrackRef, verb: Verb, token: int) -> None:
    """Take up what a failed roll, or the last hitpoint, has offered."""
    access.require_gm(ref.unit, "decide that")
    poison, now = ref.accept(verb, token), ref.unit.now
    current = ref.body.condition
    expected = {
        Verb.SOFTEN: [Condition.UNCONSCIOUS],
        Verb.WAKE: [Condition.UNCONSCIOUS],
        Verb.START_DYING: [Condition.AWAKE, Condition.UNCONSCIOUS],
    }.get(verb, [Condition.AWAKE])
    if current not in expected:
        raise Refusal(f"That is out of date: {ref.character.name} is {current}.")
    match verb:
        case Verb.CALL_KNOCKOUT:
            step = condition.call(ref.victim, Call(RollKind.KNOCKOUT, now, poison))
            ref.take(step, poison or None, override=True)
        case Verb.SOFTEN:
            decide(ref, Condition.AWAKE, poison, Noted("Only stunned, not knocked out."))
        case Verb.WAKE:
            decide(ref, Condition.AWAKE, poison)
        case _:
            decide(ref, Condition.UNCONSCIOUS if verb is Verb.FALL else Condition.DYING)
