"""The choices that a roll or a wound puts before the GM."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine.basics import Refusal
from bot.engine.body import Condition
from bot.engine.events import Became, Event, Felt, Hurt, OwnEffect, Rolled, WokeCrippled
from bot.engine.roll import RollKind
from bot.game.core.tokens import STALE, new_token
from bot.store.notices import Notice
from bot.store.records import Offer, OfferKind, Track

SOFTEN = OfferKind("soften")
WAKE = OfferKind("wake")
CALL_KNOCKOUT = OfferKind("call-knockout")
FALL = OfferKind("fall")
START_DYING = OfferKind("dying")
RAISE_LEVEL = OfferKind("raise-level")
ADD_ROLL = OfferKind("add-roll")

_AFTER_A_PLAIN_FAILURE = {RollKind.DEATH: START_DYING, RollKind.KNOCKOUT: FALL}
# The condition that each offer assumes.
_ASSUMES = {
    SOFTEN: [Condition.UNCONSCIOUS],
    WAKE: [Condition.UNCONSCIOUS],
    CALL_KNOCKOUT: [Condition.AWAKE],
    FALL: [Condition.AWAKE],
    START_DYING: [Condition.AWAKE, Condition.UNCONSCIOUS],
}


def standing(track: Track) -> list[Offer]:
    """Those that still make sense."""

    def stands(kind: OfferKind, poison: str) -> bool:
        if kind in _ASSUMES:
            return track.body.condition in _ASSUMES[kind]
        running = track.body.poisoning(poison)
        if running is None or running.is_lasting:
            return False
        return kind == ADD_ROLL or running.course.level < running.poison.max_effect

    return [Offer(k, token) for k, (token, poison) in track.offers.items() if stands(k, poison)]


def make(track: Track, kind: OfferKind, poison: str) -> Track:
    """It works once, and only until the next of its kind is made."""
    return replace(track, offers=track.offers | {kind: (new_token(), poison)})


def accept(track: Track, offer: Offer) -> tuple[Track, str]:
    """Use it up. Also gives the poison that it was about."""
    if offer not in standing(track):
        raise Refusal(STALE)
    offers = dict(track.offers)
    _, poison = offers.pop(offer.kind)
    return replace(track, offers=offers), poison


def after(track: Track, events: Iterable[Event | Notice]) -> tuple[Track, bool]:
    """The track with the offers that these events make, and whether the GM has any new choice."""
    failed, for_gm = None, False
    for event in events:
        kinds: list[OfferKind] = []
        if isinstance(event, Rolled):
            failed = None if event.success else event.roll
            if failed and failed.plain and failed.kind in _AFTER_A_PLAIN_FAILURE:
                kinds = [_AFTER_A_PLAIN_FAILURE[failed.kind]]
        elif isinstance(event, Felt):
            for_gm = for_gm or bool(event.level)
        elif isinstance(event, OwnEffect):
            for_gm = for_gm or event.effect.asks_damage
        elif isinstance(event, WokeCrippled):
            for_gm = True
        elif isinstance(event, Hurt):
            if event.damage and not event.hitpoints and not track.body.unconscious:
                kinds = [CALL_KNOCKOUT]
        elif isinstance(event, Became):
            # All that was on offer assumed the old condition.
            track = replace(
                track, offers={k: v for k, v in track.offers.items() if k not in _ASSUMES}
            )
            if failed and event.condition is Condition.UNCONSCIOUS and not track.poison:
                kinds = [SOFTEN, WAKE]
        for kind in kinds:
            track, for_gm = make(track, kind, failed.poison if failed else ""), True
    return track, for_gm
