"""The GM's clock: pausing, speed, rounds and jumps."""

from typing import Any

from msgspec.structs import replace

from bot.engine import names, span, targets
from bot.engine.basics import Refusal
from bot.engine.events import Noted
from bot.game import access, limits, turns
from bot.game.patient import Offer, Patient, tracks
from bot.game.table import STALE, Table, new_token
from bot.store.clock import FASTEST, SLOWEST
from bot.store.records import Jump, Verb

_LATEST = 1000 * span.LONGEST


def reading(seconds: int) -> str:
    day, rest = divmod(seconds, span.DAY)
    return f"day {day + 1}, {rest // span.HOUR:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def _set(table: Table, **changes: Any) -> None:
    table.update(clock=replace(table.campaign.clock.read_at(table.real), **changes), jump=None)


def pause(table: Table) -> None:
    access.require_gm(table, "pause the clock")
    if table.campaign.clock.paused:
        raise Refusal("The clock is paused already.")
    _set(table, paused=True)
    table.closed += table.campaign.agenda  # That answers any offer of the pace.
    said = f"The clock is paused at {reading(table.now)}."
    table.note(said, offers=((Verb.NEXT_ROUND, table.now),))


def resume(table: Table) -> None:
    access.require_gm(table, "resume the clock")
    if not table.campaign.clock.paused:
        raise Refusal("The clock is running already.")
    _set(table, paused=False)
    table.note(f"The clock runs again from {reading(table.now)}.")
    for patient in _everyone(table):
        if patient.character.held_until is not None:
            turns.release_holds(patient)


def set_speed(table: Table, speed: float) -> None:
    access.require_gm(table, "set the clock's speed")
    if not SLOWEST <= speed <= FASTEST:
        raise Refusal(f"The speed must be from {SLOWEST:g} to {FASTEST:,.0f}, not {speed:g}.")
    _set(table, speed=speed)
    paused = " It is still paused." if table.campaign.clock.paused else ""
    hour = span.spell(round(span.HOUR / speed), units=2)
    table.note(f"The clock's speed is {speed:g}×: a game hour takes {hour}.{paused}")


def set_pace(table: Table, held_until: int, *, by_rounds: bool) -> None:
    """Answer a fast poison's offer, which is known by when it runs out."""
    access.require_gm(table, "set the pace")
    if not any(each.character.held_until == held_until for each in _everyone(table)):
        raise Refusal(STALE)
    if by_rounds:
        pause(table)
        return
    table.note("The poison runs on the clock.")
    for patient in _everyone(table):
        turns.release_holds(patient)


def next_round(table: Table, offered_at: int | None = None) -> None:
    access.require_gm(table, "step the clock")
    if offered_at is not None and (offered_at != table.now or not table.campaign.clock.paused):
        raise Refusal("That round is over. Use the newest Next round button, or /clock round.")
    _set(table, paused=True)
    patients = _sweep(table)
    turns.play(table, table.now, table.stirred)
    for patient in patients:
        turns.release_holds(patient, stepping_from=table.now)
    behind = f" Still waiting for {who} to roll." if (who := _waiting(table)) else ""
    _move_to(table, table.now + table.campaign.settings.round_length)
    table.note(f"Next round: {reading(table.now)}.{behind}", offers=((Verb.NEXT_ROUND, table.now),))


def advance(table: Table, time: str) -> None:
    access.require_gm(table, "advance the clock")
    _jump(table, span.parse(time).length(table.campaign.settings.round_length), halts=True)


def go_on(table: Table, token: int) -> None:
    access.require_gm(table, "advance the clock")
    jump = table.campaign.jump
    if jump is None or jump.token != token:
        raise Refusal(STALE)
    _jump(table, jump.left, halts=False)


def _jump(table: Table, seconds: int, *, halts: bool) -> None:
    start = table.now
    if seconds > span.LONGEST or start + seconds > _LATEST:
        raise Refusal("A jump can be 365 days at most, and a campaign's clock ends at 1,000 years.")
    news = table.note("")  # It heads the digest, but its words depend on how far the jump gets.
    for patient in _sweep(table):
        turns.release_holds(patient)
    _move_to(table, turns.play(table, start + seconds, table.stirred, halts=halts))
    passed = f"{span.spell(table.now - start)} later, it" if table.now > start else "It"
    said = f"{passed} is {reading(table.now)}."
    offers: tuple[Offer, ...] = ()
    if left := start + seconds - table.now:
        table.update(jump=(jump := Jump(new_token(), left)))
        said += f" The jump has stopped {_obstacle(table)}, with {span.spell(left)} left."
        offers = ((Verb.GO_ON, jump.token),)
    news.entry = replace(news.entry, events=(Noted(said),), offers=offers)


def _obstacle(table: Table) -> str:
    if table.rolls >= limits.ROLLS_AT_ONCE:
        return f"after {table.rolls:,} rolls"
    return f"to wait for {_waiting(table)} to roll"


def _waiting(table: Table) -> str:
    due = (p.character for p in _everyone(table) if targets.due_rolls(p.victim, table.now))
    return names.shorten(", ".join(each.name for each in due if not each.hidden), 300)


def _move_to(table: Table, seconds: int) -> None:
    clock = table.campaign.clock.read_at(table.real)
    _set(table, game=clock.game + (seconds - table.now) * 1000)


def _everyone(table: Table) -> list[Patient]:
    table.stir(table.campaign.agenda)
    return [Patient(table, id) for id in sorted(table.stirred)]


def _sweep(table: Table) -> list[Patient]:
    """Ready the table for the bot to roll all that it may, the undone rolls included."""
    table.digest = True
    patients = _everyone(table)
    for patient in patients:
        for each in tracks(table, patient.id):
            if each.track.undone_until is not None:
                each.change(undone_until=None)
    return patients
