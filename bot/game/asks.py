"""Asking people for rolls: who must roll, how long the bot waits, and when it pings."""

from msgspec.structs import replace

from bot.engine import targets
from bot.engine.roll import Kind, Roll
from bot.game import quiet
from bot.game.patient import Patient
from bot.game.table import new_token
from bot.store.records import Ask, Mode, Verb


def mode(patient: Patient) -> Mode:
    character = patient.character
    if patient.secret or not character.owner:
        return Mode.AUTO
    return character.rolls or patient.table.campaign.settings.rolls


def needs_person(patient: Patient, roll: Roll) -> bool:
    """Whether the bot never makes this roll, however long it has waited."""
    if patient.secret:
        return roll.kind in (Kind.KNOCKOUT, Kind.DEATH)
    return mode(patient) is Mode.MANUAL or (roll.kind is Kind.DEATH and patient.character.owner > 0)


def was_undone(patient: Patient, roll: Roll) -> bool:
    undone_until = patient.track.undone_until
    return undone_until is not None and roll.at <= undone_until


def review(patient: Patient) -> int | None:
    """Bring a track's ask in line with its state. Returns when its next unasked roll is due."""
    table, track, victim = patient.table, patient.track, patient.victim
    due = targets.next_due(victim)
    if track.undone_until is not None and (due is None or due > track.undone_until):
        patient.change(undone_until=None)
    roll = targets.next_roll(victim) if due is not None and due <= table.now else None
    verdict = track.body.dying is not None and not patient.secret
    ask = track.ask

    if ask and (ask.roll.is_same(roll) if ask.roll and roll else verdict and not ask.roll):
        _refresh(patient, ask, roll)
        return None
    withdraw(patient)
    if roll or verdict:
        _open(patient, Ask(new_token(), roll, _deadline(patient, roll)))
        return None
    return due


def withdraw(patient: Patient) -> None:
    if ask := patient.track.ask:
        patient.table.closed.append(ask.token)
        patient.change(ask=None)


def _deadline(patient: Patient, roll: Roll | None) -> int | None:
    if roll is None or needs_person(patient, roll) or was_undone(patient, roll):
        return None
    return patient.table.running_time + patient.table.campaign.settings.wait * 1000


def _refresh(patient: Patient, ask: Ask, roll: Roll | None) -> None:
    """The same roll still waits, though its sum or the campaign's mode may have changed."""
    table = patient.table
    if ask.remind_at is not None and ask.remind_at <= table.running_time:
        withdraw(patient)
        _open(patient, Ask(new_token(), roll, ask.deadline))
        return
    deadline = _deadline(patient, roll)
    fresh = replace(ask, roll=roll, deadline=deadline and (ask.deadline or deadline))
    if fresh != ask:
        patient.change(ask=fresh)
        patient.report(roll.poison if roll else "", ask=fresh, by=0).replaces = ask.token


def _open(patient: Patient, ask: Ask) -> None:
    table, owner, roll = patient.table, patient.character.owner, ask.roll
    player = table.player(owner)
    ping = False
    if (
        roll
        and owner not in (0, table.actor.id)
        and not (patient.secret or patient.character.hidden)
    ):
        ping = roll.kind is Kind.DEATH or not player.pinged
    if ping and (hush := quiet.left(player.quiet, table.real)):
        ping = False
        if ask.deadline is None:  # Otherwise the bot rolls it, and a later ask can ping.
            ask = replace(ask, remind_at=table.running_time + hush)
    if ping:
        table.update_player(owner, pinged=True)
    patient.change(ask=ask)
    cause = roll or patient.body.dying
    patient.report(cause.poison if cause else "", ask=ask, ping=ping, by=0)


def review_hold(patient: Patient) -> None:
    """Offer the GM the pace when a fast poison starts to hold, and forget it when none does."""
    table, body = patient.table, patient.body
    held = next((each for each in body.poisonings if each.is_held), None)
    if held and patient.character.held_until is None and not body.dying:
        until = table.running_time + table.campaign.settings.wait * 1000
        patient.update(held_until=until)
        if not table.campaign.clock.paused:
            patient.report(held.poison.name, offers=((Verb.STEP, until), (Verb.RUN, until)), by=0)
    elif not held and patient.character.held_until is not None:
        patient.update(held_until=None)
        table.closed.append(patient.id)
