"""Making the rolls that have fallen due, in time order across all victims."""

import heapq
from collections.abc import Container
from typing import Any

from bot.engine import poisoning, targets
from bot.engine.resolve import resolve
from bot.engine.roll import Roll
from bot.game.core import asks, limits
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import News, UnitOfWork
from bot.store.records import OPEN, Campaign, Mode

LATE = 60_000  # A roll this many real milliseconds overdue fell due while the bot was away.


def make(ref: TrackRef, roll: Roll, die: int | None, **marks: Any) -> News:
    """The one way in which any roll is made, whoever makes it."""
    ask = ref.track.ask
    step = resolve(ref.victim, roll, die)
    news = ref.take(step, None if roll.plain else roll.poison, at=roll.at, **marks)
    if ask and ask.roll and not roll.plain and ask.roll.is_same(roll):
        asks.withdraw(ref)
        news.replaces = ask.token
    return news


def play(unit: UnitOfWork, until: int, unasked: Container[int] = (), *, halts: bool = False) -> int:
    """Make the bot's rolls up to `until`, and for the `unasked` characters also those that it
    would ask for. With `halts`, stop at one that needs a person. Returns the time reached.
    """
    queue: list[tuple[int, int, int]] = []

    def enqueue(ref: TrackRef) -> None:
        due = targets.next_due(ref.victim)
        if due is not None and due <= until:
            heapq.heappush(queue, (due, ref.id, ref.secret))

    for id in unit.stirred:
        for ref in tracks(unit, id):
            enqueue(ref)
    while queue and queue[0][0] <= until:
        at, id, secret = heapq.heappop(queue)
        if unit.rolls >= limits.ROLLS_AT_ONCE:
            return max(unit.now, at - 1)
        ref = TrackRef(unit, id, secret)
        roll = targets.next_roll(ref.victim)
        if roll is None:  # The character is dying, which stops their secret rolls too.
            continue
        if asks.needs_person(ref, roll):
            if halts and secret == OPEN:
                until = max(at, unit.now)
            continue
        ours = id in unasked or asks.mode(ref) is Mode.AUTO
        if ours and not asks.was_undone(ref, roll):
            unit.rolls += 1
            make(ref, roll, unit.dice(), by=0)
            enqueue(ref)
    return until


def release_holds(ref: TrackRef, stepping_from: int | None = None) -> None:
    if any(each.holds for each in ref.body.poisonings):
        ref.become(poisoning.release(ref.victim, stepping_from))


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


def catch_up(unit: UnitOfWork, wake_at: int) -> None:
    """What the passing of time does: the rolls now due, and those that nobody answered."""
    now, running_time = unit.now, unit.running_time
    unit.late = unit.digest = unit.real - wake_at > LATE
    unasked = set()
    for id, (due, deadline) in unit.campaign.agenda.items():
        if not (_passed(due, now) or _passed(deadline, running_time)):
            continue
        unit.stirred.add(id)
        if (character := unit.find(id)) is None:
            continue
        ask, held_until = character.open.ask, character.held_until
        missed = _passed(ask.deadline, running_time) if ask else unit.late
        if missed:
            unasked.add(id)
        if _passed(held_until, running_time) or (unit.late and held_until is None):
            release_holds(TrackRef(unit, id))
    play(unit, now, unasked)


def settle(unit: UnitOfWork) -> None:
    """End any action: ask for the rolls that wait, and note when each character is next due."""
    agenda = dict(unit.campaign.agenda)
    unfinished = unit.rolls >= limits.ROLLS_AT_ONCE
    for id in sorted(unit.stirred):
        agenda.pop(id, None)
        refs = tracks(unit, id)
        if not refs:
            continue
        # Rolls that did not fit in this action are made in the next, not asked for.
        dues = [_unmade(each) if unfinished else asks.review(each) for each in refs]
        asks.review_hold(refs[0])
        character = unit.character(id)
        due, waiting, waits = _earliest(dues), character.asks, [character.held_until]
        for ask in waiting:
            waits += [ask.deadline, ask.remind_at]
        if waiting or due is not None or character.held_until is not None:
            agenda[id] = (due, _earliest(waits))
    unit.update(agenda=agenda)


def _unmade(ref: TrackRef) -> int | None:
    roll = targets.next_roll(ref.victim)
    if roll is None or asks.needs_person(ref, roll):
        return asks.review(ref)
    return roll.at


def _passed(time: int | None, now: int) -> bool:
    return time is not None and time <= now


def _earliest(times: list[int | None]) -> int | None:
    known = [time for time in times if time is not None]
    return min(known) if known else None
