"""Asking people for rolls: who must roll, how long the bot waits, and when it pings."""

from msgspec.structs import replace

from bot.engine import targets
from bot.engine.roll import Roll, RollKind
from bot.game.core import quiet_hours
from bot.game.core.output import Report
from bot.game.core.tokens import new_token
from bot.game.core.track_ref import NO_POISON, TrackRef
from bot.store.records import Ask, Mode, Offer, OfferKind

STEP, RUN = OfferKind("step"), OfferKind("run")


def mode(ref: TrackRef) -> Mode:
    character = ref.character
    if ref.secret or not character.owner:
        return Mode.AUTO
    return character.rolls or ref.unit.campaign.settings.rolls


def needs_person(ref: TrackRef, roll: Roll) -> bool:
    """Whether the bot never makes this roll, however long it has waited."""
    if ref.secret:
        return roll.kind in (RollKind.KNOCKOUT, RollKind.DEATH)
    return mode(ref) is Mode.MANUAL or (roll.kind is RollKind.DEATH and ref.character.owner > 0)


def was_undone(ref: TrackRef, roll: Roll) -> bool:
    undone_until = ref.track.undone_until
    return undone_until is not None and roll.at <= undone_until


def review(ref: TrackRef) -> int | None:
    """Bring a track's ask in line with its state. Returns when its next unasked roll is due."""
    unit, track, victim = ref.unit, ref.track, ref.victim
    due = targets.next_due(victim)
    if track.undone_until is not None and (due is None or due > track.undone_until):
        ref.update_track(undone_until=None)
    roll = targets.next_roll(victim) if due is not None and due <= unit.now else None
    verdict = track.body.dying is not None and not ref.secret
    ask = track.ask

    if ask and (ask.roll.is_same(roll) if ask.roll and roll else verdict and not ask.roll):
        _refresh(ref, ask, roll)
        return None
    withdraw(ref)
    if roll or verdict:
        _open(ref, Ask(new_token(), roll, _deadline(ref, roll)))
        return None
    return due


def withdraw(ref: TrackRef) -> None:
    if ask := ref.track.ask:
        ref.unit.output.close_ask(ask.token)
        ref.update_track(ask=None)


def _deadline(ref: TrackRef, roll: Roll | None) -> int | None:
    if roll is None or needs_person(ref, roll) or was_undone(ref, roll):
        return None
    return ref.unit.running_time + ref.unit.campaign.settings.wait * 1000


def _refresh(ref: TrackRef, ask: Ask, roll: Roll | None) -> None:
    """The same roll still waits, though its sum or the campaign's mode may have changed."""
    unit = ref.unit
    if ask.remind_at is not None and ask.remind_at <= unit.running_time:
        withdraw(ref)
        _open(ref, Ask(new_token(), roll, ask.deadline))
        return
    deadline = _deadline(ref, roll)
    fresh = replace(ask, roll=roll, deadline=deadline and (ask.deadline or deadline))
    if fresh != ask:
        ref.update_track(ask=fresh)
        place = ref.place_of(roll.poison if roll else NO_POISON)
        ref.tell((), Report(place=place, by_bot=True, answers=ask.token), fresh)


def _open(ref: TrackRef, ask: Ask) -> None:
    unit, owner, roll = ref.unit, ref.character.owner, ask.roll
    player = unit.player(owner)
    ping = False
    if roll and owner not in (0, unit.actor.id) and not (ref.secret or ref.character.hidden):
        ping = roll.kind is RollKind.DEATH or not player.pinged
    if ping and (quiet_for := quiet_hours.left(player.quiet, unit.now_ms)):
        ping = False
        if ask.deadline is None:  # Otherwise the bot rolls it, and a later ask can ping.
            ask = replace(ask, remind_at=unit.running_time + quiet_for)
    if ping:
        unit.update_player(owner, pinged=True)
    ref.update_track(ask=ask)
    cause = roll or ref.body.dying
    place = ref.place_of(cause.poison if cause else NO_POISON)
    ref.tell((), Report(place=place, by_bot=True, ping=ping), ask)


def review_hold(ref: TrackRef) -> None:
    """Offer the GM the pace when a fast poison starts to hold, and forget it when none does."""
    unit, body = ref.unit, ref.body
    held = next((each for each in body.poisonings if each.is_held), None)
    if held and ref.character.held_until is None and not body.dying:
        until = unit.running_time + unit.campaign.settings.wait * 1000
        ref.update_character(held_until=until)
        if not unit.campaign.clock.paused:
            pace = (Offer(STEP, until), Offer(RUN, until))
            ref.tell((), Report(place=ref.place_of(held.poison.name), by_bot=True, offers=pace))
    elif not held and ref.character.held_until is not None:
        ref.update_character(held_until=None)
        unit.output.close_hold(ref.id)
