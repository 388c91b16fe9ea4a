"""The GM's word on who is awake, unconscious, dying or dead."""

from bot.engine import condition
from bot.engine.basics import Refusal
from bot.engine.body import Call, Condition
from bot.engine.events import Noted
from bot.engine.roll import RollKind
from bot.game.core import access, offers
from bot.game.core.output import Report
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.store.records import Offer, Place


def verdict(ref: TrackRef, token: int, *, dead: bool) -> None:
    access.require_gm(ref.unit, "confirm a death or spare the dying")
    ask = ref.track.ask
    if ask is None or ask.roll or ask.token != token:
        raise Refusal(STALE)
    if dead:
        decide(ref, Condition.DEAD)
    else:
        decide(ref, Condition.UNCONSCIOUS, None, Noted("Spared by the GM."))


def decide(ref: TrackRef, wanted: Condition, place: Place | None = None, *notes: Noted) -> None:
    """It is told in `place`, or else where the GM is."""
    access.require_gm(ref.unit, "decide a character's condition")
    now, victim, body = ref.unit.now, ref.victim, ref.body
    if body.condition is wanted:
        raise Refusal(f"{ref.character.name} is {wanted} already.")
    place = ref.place_of(body.dying.poison) if body.dying else place
    victim = victim.with_body(dead=False)
    if wanted is Condition.DEAD:
        ref.update_character(secrets={})
        step = condition.die(victim)
    elif wanted is Condition.DYING:
        step = condition.start_dying(victim, Call(RollKind.DEATH, now))
    elif wanted is Condition.UNCONSCIOUS:
        step = condition.spare(victim, now) if body.dying else condition.knock_out(victim, now)
    else:
        step = condition.wake(condition.stop_dying(victim, now) if body.dying else victim, now)
    ref.bring_into_the_open()
    ref.apply_step((step[0], [*notes, *step[1]]), Report(place=place, override=True))


def accept(ref: TrackRef, offer: Offer) -> None:
    """Take up what a failed roll, or the last hitpoint, has offered."""
    access.require_gm(ref.unit, "decide that")
    poison, now = ref.accept(offer), ref.unit.now
    match offer.kind:
        case offers.CALL_KNOCKOUT:
            step = condition.call(ref.victim, Call(RollKind.KNOCKOUT, now, poison))
            ref.apply_step(step, ref.ruling(poison) if poison else Report(override=True))
        case offers.SOFTEN:
            decide(
                ref, Condition.AWAKE, ref.place_of(poison), Noted("Only stunned, not knocked out.")
            )
        case offers.WAKE:
            decide(ref, Condition.AWAKE, ref.place_of(poison))
        case _:
            decide(ref, Condition.UNCONSCIOUS if offer.kind == offers.FALL else Condition.DYING)
