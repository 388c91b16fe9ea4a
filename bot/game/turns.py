"""Making the rolls that have fallen due, in time order across all victims."""

import heapq
from collections.abc import Container
from typing import Any

from bot.engine import poisoning, targets
from bot.engine.resolve import resolve
from bot.engine.roll import Roll
from bot.game import asks, limits
from bot.game.patient import Patient, tracks
from bot.game.table import News, Table
from bot.store.records import OPEN, Campaign, Mode

LATE = 60_000  # A roll this many real milliseconds overdue fell due while the bot was away.


def make(patient: Patient, roll: Roll, die: int | None, **marks: Any) -> News:
    """The one way in which any roll is made, whoever makes it."""
    ask = patient.track.ask
    step = resolve(patient.victim, roll, die)
    news = patient.take(step, None if roll.plain else roll.poison, at=roll.at, **marks)
    if ask and ask.roll and not roll.plain and ask.roll.is_same(roll):
        asks.withdraw(patient)
        news.replaces = ask.token
    return news


def play(table: Table, until: int, unasked: Container[int] = (), *, halts: bool = False) -> int:
    """Make the bot's rolls up to `until`, and for the `unasked` characters also those that it
    would ask for. With `halts`, stop at one that needs a person. Returns the time reached.
    """
    queue: list[tuple[int, int, int]] = []

    def enqueue(patient: Patient) -> None:
        due = targets.next_due(patient.victim)
        if due is not None and due <= until:
            heapq.heappush(queue, (due, patient.id, patient.secret))

    for id in table.stirred:
        for patient in tracks(table, id):
            enqueue(patient)
    while queue and queue[0][0] <= until:
        at, id, secret = heapq.heappop(queue)
        if table.rolls >= limits.ROLLS_AT_ONCE:
            return max(table.now, at - 1)
        patient = Patient(table, id, secret)
        roll = targets.next_roll(patient.victim)
        if roll is None:  # The character is dying, which stops their secret rolls too.
            continue
        if asks.needs_person(patient, roll):
            if halts and secret == OPEN:
                until = max(at, table.now)
            continue
        ours = id in unasked or asks.mode(patient) is Mode.AUTO
        if ours and not asks.was_undone(patient, roll):
            table.rolls += 1
            make(patient, roll, table.dice(), by=0)
            enqueue(patient)
    return until


def release_holds(patient: Patient, stepping_from: int | None = None) -> None:
    if any(each.holds for each in patient.body.poisonings):
        patient.become(poisoning.release(patient.victim, stepping_from))


def wake_time(campaign: Campaign) -> int | None:
    """The real time at which the campaign next has something to do by itself."""
    clock = campaign.clock
    if clock.paused:
        return None
    rolls = [due for due, _ in campaign.agenda.values() if due is not None]
    waits = [deadline for _, deadline in campaign.agenda.values() if deadline is not None]
    if not waits:
        return clock.when_game(min(rolls)) if rolls else None
    wait = clock.when_run(min(waits))
    return min(wait, clock.when_game(min(rolls))) if rolls else wait


def catch_up(table: Table, wake_at: int) -> None:
    """What the passing of time does: the rolls now due, and those that nobody answered."""
    now, running_time = table.now, table.running_time
    table.late = table.digest = table.real - wake_at > LATE
    unasked = set()
    for id, (due, deadline) in table.campaign.agenda.items():
        if not (_passed(due, now) or _passed(deadline, running_time)):
            continue
        table.stirred.add(id)
        if (character := table.find(id)) is None:
            continue
        ask, held_until = character.open.ask, character.held_until
        missed = _passed(ask.deadline, running_time) if ask else table.late
        if missed:
            unasked.add(id)
        if _passed(held_until, running_time) or (table.late and held_until is None):
            release_holds(Patient(table, id))
    play(table, now, unasked)


def settle(table: Table) -> None:
    """End any action: ask for the rolls that wait, and note when each character is next due."""
    agenda = dict(table.campaign.agenda)
    unfinished = table.rolls >= limits.ROLLS_AT_ONCE
    for id in sorted(table.stirred):
        agenda.pop(id, None)
        patients = tracks(table, id)
        if not patients:
            continue
        # Rolls that did not fit in this action are made in the next, not asked for.
        dues = [_unmade(each) if unfinished else asks.review(each) for each in patients]
        asks.review_hold(patients[0])
        character = table.character(id)
        due, waiting, waits = _earliest(dues), character.asks, [character.held_until]
        for ask in waiting:
            waits += [ask.deadline, ask.remind_at]
        if waiting or due is not None or character.held_until is not None:
            agenda[id] = (due, _earliest(waits))
    table.update(agenda=agenda)


def _unmade(patient: Patient) -> int | None:
    roll = targets.next_roll(patient.victim)
    if roll is None or asks.needs_person(patient, roll):
        return asks.review(patient)
    return roll.at


def _passed(time: int | None, now: int) -> bool:
    return time is not None and time <= now


def _earliest(times: list[int | None]) -> int | None:
    known = [time for time in times if time is not None]
    return min(known) if known else None
