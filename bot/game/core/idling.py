"""A live game's clock pauses by itself once the table has gone home."""

from msgspec.structs import replace

from bot.engine.body import Condition
from bot.engine.sheet import Vital
from bot.engine.span import MINUTE
from bot.game.core import visibility
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import EVERYONE
from bot.store.notices import Idled, Stands
from bot.store.records import Campaign, Offer, OfferKind, Style

IDLE_MINUTES = 90
RESUME = OfferKind("resume")


def note_activity(unit: UnitOfWork) -> None:
    """Only what everyone can see counts, or the time of the pause would betray a secret."""
    if unit.actor.id and any(each.entry.audience == EVERYONE for each in unit.output.entries):
        behind_the_screen = unit.channel in (0, unit.campaign.gm_channel)
        channel = unit.campaign.acted_in if behind_the_screen else unit.channel
        unit.update_campaign(acted_ms=unit.now_ms, acted_in=channel or unit.channel)


def pauses_at(campaign: Campaign) -> int | None:
    if campaign.settings.style is not Style.LIVE or campaign.clock.paused:
        return None
    return max(campaign.acted_ms, campaign.clock.read_ms) + IDLE_MINUTES * MINUTE * 1000


def pause_if_idle(unit: UnitOfWork) -> bool:
    """Pause as of the last idle minute, however long ago that was."""
    at_ms = pauses_at(unit.campaign)
    if at_ms is None or at_ms > unit.now_ms:
        return False
    clock = unit.campaign.clock.read_at(at_ms)
    unit.update_campaign(clock=replace(clock, paused=True, read_ms=unit.now_ms))
    return True


def announce(unit: UnitOfWork) -> None:
    place = (unit.campaign.acted_in,)
    unit.tell(Idled(), Report(place=place, offers=(Offer(RESUME, unit.now),), first=True))
    for character in visibility.characters(unit, PUBLIC):
        ref = TrackRef(unit, character.id)
        victim, body = ref.victim, ref.body
        if body.poisonings or body.condition in (Condition.UNCONSCIOUS, Condition.DYING):
            poisons = tuple((p.poison.name, p.rolled, p.known_resists) for p in body.poisonings)
            full = character.sheet.vital(Vital.HITPOINTS)
            stands = Stands(poisons, victim.hitpoints, full, victim.red, body.condition)
            ref.tell([stands], Report(place=place, logged=False))
