"""Making the rolls that have fallen due, in time order across all victims."""

import heapq
from collections.abc import Container, Sequence

from msgspec.structs import replace

from bot.engine import poisoning, targets
from bot.engine.basics import Record
from bot.engine.events import Event
from bot.engine.resolve import resolve
from bot.engine.roll import Roll
from bot.game.core import asks, limits
from bot.game.core.output import Report
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import OPEN, Campaign, Mode


class Sweep(Record, frozen=True, kw_only=True):
    """How the bot goes through the rolls that are due."""

    unasked: Container[int] = ()  # For these characters it also makes those that it would ask for.
    halts: bool = False  # It stops at a roll that needs a person.
    in_digest: bool = False


_USUAL = Sweep()


def make(
    ref: TrackRef, roll: Roll, die: int | None, report: Report, remarks: Sequence[Event] = ()
) -> None:
    """The one way in which any roll is made, whoever makes it."""
    ask, answered = ref.track.ask, 0
    if ask and ask.roll and not roll.plain and ask.roll.is_same(roll):
        asks.withdraw(ref)
        answered = ask.token
    victim, events = resolve(ref.victim, roll, die)
    place = None if roll.plain else ref.place_of(roll.poison)
    report = replace(report, place=place, at=roll.at, answers=answered)
    ref.apply_step((victim, [*events, *remarks]), report)


def play(unit: UnitOfWork, until: int, sweep: Sweep = _USUAL) -> int:
    """Make the bot's rolls up to the game time `until`. Returns the time reached."""
    report = Report(by_bot=True, in_digest=sweep.in_digest)
    queue: list[tuple[int, int, int]] = []

    def enqueue(ref: TrackRef) -> None:
        due = targets.next_due(ref.victim)
        if due is not None and due <= until:
            heapq.heappush(queue, (due, ref.id, ref.secret))

    for id in unit.characters.to_review():
        for ref in tracks(unit, id):
            enqueue(ref)
    while queue and queue[0][0] <= until:
        at, id, secret = heapq.heappop(queue)
        if unit.output.bot_rolls >= limits.ROLLS_AT_ONCE:
            return max(unit.now, at - 1)
        ref = TrackRef(unit, id, secret)
        roll = targets.next_roll(ref.victim)
        if roll is None:  # The character is dying, which stops their secret rolls too.
            continue
        if asks.needs_person(ref, roll):
            if sweep.halts and secret == OPEN:
                until = max(at, unit.now)
            continue
        ours = id in sweep.unasked or asks.mode(ref) is Mode.AUTO
        if ours and not asks.was_undone(ref, roll):
            make(ref, roll, unit.dice(), report)
            enqueue(ref)
    return until


def release_holds(ref: TrackRef, stepping_from: int | None = None) -> None:
    if any(each.holds for each in ref.body.poisonings):
        ref.set_victim(poisoning.release(ref.victim, stepping_from))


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


def catch_up(unit: UnitOfWork, *, late: bool) -> None:
    """What the passing of time does: the rolls now due, and those that nobody answered."""
    now, running_time = unit.now, unit.running_time
    unasked = set()
    for id, (due, deadline) in unit.campaign.agenda.items():
        if not (_passed(due, now) or _passed(deadline, running_time)):
            continue
        unit.characters.mark_for_review([id])
        character = unit.characters.get(id)
        ask, held_until = character.open.ask, character.held_until
        missed = _passed(ask.deadline, running_time) if ask else late
        if missed:
            unasked.add(id)
        if _passed(held_until, running_time) or (late and held_until is None):
            release_holds(TrackRef(unit, id))
    play(unit, now, Sweep(unasked=unasked, in_digest=late))


def review(unit: UnitOfWork) -> None:
    """End any action: ask for the rolls that wait, and note when each character is next due."""
    agenda = dict(unit.campaign.agenda)
    unfinished = unit.output.bot_rolls >= limits.ROLLS_AT_ONCE
    for id in unit.characters.to_review():
        agenda.pop(id, None)
        refs = tracks(unit, id)
        if not refs:
            continue
        # Rolls that did not fit in this action are made in the next, not asked for.
        dues = [_unmade(each) if unfinished else asks.review(each) for each in refs]
        asks.review_hold(refs[0])
        character = unit.characters.get(id)
        due, waiting, waits = _earliest(dues), character.asks, [character.held_until]
        for ask in waiting:
            waits += [ask.deadline, ask.remind_at]
        if waiting or due is not None or character.held_until is not None:
            agenda[id] = (due, _earliest(waits))
    unit.update_campaign(agenda=agenda)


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
