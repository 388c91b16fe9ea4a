"""Asking people for rolls: who must roll, how long the bot waits, and when it pings."""

from collections.abc import Container

from msgspec.structs import replace

from bot.engine import spending, targets
from bot.engine.body import Victim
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


def waiting(ref: TrackRef) -> list[Ask]:
    own = [ask] if (ask := ref.track.ask) else []
    return own if ref.secret else [*own, *ref.character.called]


def roll_now(victim: Victim, ask: Ask, now: int) -> Roll | None:
    """What an ask is for, with its sum as it is now."""
    if ask.roll is None or not ask.roll.plain:
        return ask.roll and targets.next_roll(victim)
    return targets.plain_roll(victim, ask.roll.kind, now).plus(*ask.modifiers)


def review(ref: TrackRef) -> int | None:
    """Bring a track's asks in line with its state. Returns when its next unasked roll is due."""
    unit, track, victim = ref.unit, ref.track, ref.victim
    if not ref.secret and ref.character.called:
        _review_called(ref)
    due = targets.next_due(victim)
    if track.undone_until is not None and (due is None or due > track.undone_until):
        ref.update_track(undone_until=None)
    roll = targets.next_roll(victim) if due is not None and due <= unit.now else None
    verdict = track.body.dying is not None and not ref.secret
    ask = track.ask

    same_roll = ask and ask.roll and roll and ask.roll.is_same(roll)
    same_verdict = ask and not ask.roll and verdict
    if ask and (same_roll or same_verdict):
        if (fresh := _refreshed(ref, ask, roll)) != ask:
            ref.update_track(ask=fresh)
        return None
    if roll or verdict:
        ref.update_track(ask=_opened(ref, Ask(new_token(), roll, _deadline(ref, roll))))
        return None
    withdraw(ref)
    return due


def _review_called(ref: TrackRef) -> None:
    body, called = ref.body, []
    for ask in () if body.dying or body.dead else ref.character.called:
        assert ask.roll
        roll = roll_now(ref.victim, ask, ref.unit.now)
        called.append(_refreshed(ref, ask, roll and replace(roll, at=ask.roll.at)))
    if tuple(called) != ref.character.called:
        ref.update_character(called=tuple(called))


def call(ref: TrackRef, ask: Ask) -> None:
    """Ask for a roll that belongs to no poisoning."""
    waits = _wait_ends(ref) if ask.optional else _deadline(ref, ask.roll)
    ref.update_character(called=(*ref.character.called, _opened(ref, replace(ask, deadline=waits))))


def reopen(ref: TrackRef, still_waiting: Container[int], *, rolled: bool) -> None:
    """Ask again for called rolls that no message has. If `rolled`, they wait for a person."""

    def again(ask: Ask) -> Ask:
        deadline = None if rolled and not ask.optional else ask.deadline and _wait_ends(ref)
        return _opened(ref, replace(ask, token=new_token(), deadline=deadline, remind_at=None))

    if called := ref.character.called:
        asked = tuple(ask if ask.token in still_waiting else again(ask) for ask in called)
        ref.update_character(called=asked)


def withdraw(ref: TrackRef, ask: Ask | None = None) -> None:
    """The track's own ask, or one that was called for."""
    if ask and ask.roll and ask.roll.plain:
        ref.update_character(called=tuple(a for a in ref.character.called if a.token != ask.token))
    elif ref.track.ask:
        ref.update_track(ask=None)


def restart_waits(ref: TrackRef) -> None:
    def restarted(ask: Ask) -> Ask:
        if ask.deadline is None:
            return ask
        ask = replace(ask, deadline=_wait_ends(ref))
        _tell(ref, ask, Report(answers=ask.token))
        return ask

    ref.update_character(called=tuple(map(restarted, ref.character.called)))
    if ask := ref.track.ask:
        ref.update_track(ask=restarted(ask))


def _wait_ends(ref: TrackRef) -> int:
    return ref.unit.running_time + ref.unit.campaign.settings.wait * 1000


def _deadline(ref: TrackRef, roll: Roll | None) -> int | None:
    if roll is None or needs_person(ref, roll) or (not roll.plain and was_undone(ref, roll)):
        return None
    return _wait_ends(ref)


def _refreshed(ref: TrackRef, ask: Ask, roll: Roll | None) -> Ask:
    """The same roll still waits, though its sum, the mode or the wait may have changed."""
    unit = ref.unit
    if ask.remind_at is not None and ask.remind_at <= unit.running_time:
        return _opened(ref, replace(ask, token=new_token(), roll=roll, remind_at=None))
    deadline, before, settings = ask.deadline, unit.original.settings, unit.campaign.settings
    if not ask.optional:
        fresh = _deadline(ref, roll)
        # A called roll with no deadline may have been undone, so only a new setting gives it one.
        stays_open = roll is not None and roll.plain and before == settings
        if not fresh or before.wait != settings.wait or not (deadline or stays_open):
            deadline = fresh
    after = _with_spending(ref, replace(ask, roll=roll, deadline=deadline))
    if after != ask:
        _tell(ref, after, Report(answers=ask.token))
    return after


def _opened(ref: TrackRef, ask: Ask) -> Ask:
    unit, character, roll = ref.unit, ref.character, ask.roll
    owner, player = character.owner, unit.player(character.owner)
    is_players = bool(owner) and not (ref.secret or character.hidden)
    ping = False
    if roll and is_players and owner != unit.actor.id and not ask.optional:
        ping = roll.kind is RollKind.DEATH or roll.plain or not player.pinged
    if ping and (quiet_for := quiet_hours.left(player.quiet, unit.now_ms)):
        ping = False
        if ask.deadline is None:  # Otherwise the bot rolls it, and a later ask can ping.
            ask = replace(ask, remind_at=unit.running_time + quiet_for)
    if ping:
        unit.update_player(owner, pinged=True)
    gm = unit.campaign.last_gm if is_players and not roll else 0
    ask = _with_spending(ref, ask)
    _tell(ref, ask, Report(ping=ping, ping_gm=0 if gm == unit.actor.id else gm))
    return ask


def _with_spending(ref: TrackRef, ask: Ask) -> Ask:
    if ref.secret:  # Either would show on the sheet.
        return replace(ask, ki=0, chakra=False)
    ki, chakra = spending.spendable(ref.victim, ask.roll, ref.unit.now)
    return replace(ask, ki=ki, chakra=chakra)


def _tell(ref: TrackRef, ask: Ask, report: Report) -> None:
    cause = ask.roll or ref.body.dying
    place = ask.place or ref.place_of(cause.poison if cause else NO_POISON)
    ref.tell((), replace(report, place=place, by_bot=True), ask)


def review_hold(ref: TrackRef) -> None:
    """Offer the GM the pace when a fast poison starts to hold, and forget it when none does."""
    body, held_until = ref.body, ref.character.held_until
    held = next((each for each in body.poisonings if each.is_held), None)
    if held and held_until is None and not body.dying:
        until = _wait_ends(ref)
        ref.update_character(held_until=until)
        if not ref.unit.campaign.clock.paused:
            pace = (Offer(STEP, until), Offer(RUN, until))
            ref.tell((), Report(place=ref.place_of(held.poison.name), by_bot=True, offers=pace))
    elif not held and held_until is not None:
        ref.update_character(held_until=None)
