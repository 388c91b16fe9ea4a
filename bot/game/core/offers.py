"""The choices that a roll or a wound puts before the GM."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.engine import tiers
from bot.engine.basics import Refusal
from bot.engine.body import Condition, Victim
from bot.engine.events import Agony, Became, Event, Felt, Hurt, Rolled
from bot.engine.levels import FEELINGS
from bot.engine.roll import RollKind
from bot.game.core.tokens import STALE, new_token
from bot.store.records import Offer, OfferKind, Track

SOFTEN = OfferKind("soften")
WAKE = OfferKind("wake")
CALL_KNOCKOUT = OfferKind("call-knockout")
FALL = OfferKind("fall")
START_DYING = OfferKind("dying")
RAISE_LEVEL = OfferKind("raise-level")
ADD_ROLL = OfferKind("add-roll")
PICKER = OfferKind("picker")
ASK_DAMAGE = OfferKind("ask-damage")
ASK_KNOCKOUT = OfferKind("ask-knockout")
SYMPTOMS = OfferKind("symptoms")
REVEAL = OfferKind("reveal")


def make(track: Track, kind: OfferKind, poison: str = "") -> tuple[Track, Offer]:
    """It works once, and only until the next of its kind is made."""
    token = new_token()
    return replace(track, offers=track.offers | {kind: (token, poison)}), Offer(kind, token)


def accept(track: Track, offer: Offer) -> tuple[Track, str]:
    """Use it up. Also gives the poison that it was about."""
    offers = dict(track.offers)
    token, poison = offers.pop(offer.kind, (None, ""))
    if token != offer.token:
        raise Refusal(STALE)
    return replace(track, offers=offers), poison


def after(
    track: Track, victim: Victim, events: Iterable[Event], now: int
) -> tuple[Track, list[Offer]]:
    offers: list[Offer] = []
    secret, failed = bool(track.poison), None
    for event in events:
        once: list[OfferKind] = []
        if isinstance(event, Rolled):
            failed = None if event.success else event.roll
            if failed and failed.plain and failed.kind is RollKind.DEATH:
                once = [START_DYING]
            elif failed and failed.plain and failed.kind is RollKind.KNOCKOUT:
                once = [FALL]
        elif isinstance(event, Felt):
            offers += _for_the_tier(victim, now) if event.level else []
            offers += [Offer(SYMPTOMS, 0), Offer(REVEAL, 0)] if secret else []
        elif isinstance(event, Hurt):
            if event.damage and not event.hitpoints and not victim.is_unconscious:
                once = [CALL_KNOCKOUT]
        elif isinstance(event, Agony):
            offers.append(Offer(PICKER, victim.body.failures))
        elif isinstance(event, Became) and failed:
            if secret:
                offers.append(Offer(REVEAL, 0))
            elif event.condition is Condition.UNCONSCIOUS:
                once = [SOFTEN, WAKE]
        for kind in once:
            track, offer = make(track, kind, failed.poison if failed else "")
            offers.append(offer)
    return track, offers


def _for_the_tier(victim: Victim, now: int) -> list[Offer]:
    tier = victim.body.tiers[-1]  # A tier that the failure has just opened is the last one.
    waiting = [each for each in victim.body.unchosen(now) if each.poison == tier.poison]
    wanted = {
        PICKER: waiting == [tier],  # One picker, however many tiers are open.
        ASK_DAMAGE: tier.asks_damage or FEELINGS[tier.level].offers_lethal,
        ASK_KNOCKOUT: tiers.offers_knockout(victim, tier),
    }
    return [Offer(kind, tier.failure) for kind, offered in wanted.items() if offered]
