"""When a campaign next has something to do by itself, and what the passing of time does."""

from bot.engine import targets
from bot.game.core import asks, idling, turns
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Campaign, Style


def wake_time(campaign: Campaign) -> int | None:
    clock = campaign.clock
    if clock.paused:
        return None
    times = [idling.pauses_at(campaign)]
    if dues := [due for due, _ in campaign.agenda.values() if due is not None]:
        times.append(clock.when_game(min(dues)))
    if deadlines := [each for _, each in campaign.agenda.values() if each is not None]:
        times.append(clock.when_run(min(deadlines)))
    return _earliest(times)


def catch_up(unit: UnitOfWork, *, late: bool) -> None:
    """Make the rolls now due, and those that nobody answered. If `late`, the bot has been away."""
    idled = idling.pause_if_idle(unit)
    now, running_time = unit.now, unit.running_time
    # In play by post, time in which nobody could answer does not count as waiting.
    waits_again = late and unit.campaign.settings.style is Style.PLAY_BY_POST
    unasked = {}
    for id, (due, deadline) in unit.campaign.agenda.items():
        if not (_passed(due, now) or _passed(deadline, running_time)):
            continue
        unit.characters.mark_for_review([id])
        ref = TrackRef(unit, id)
        if waits_again:
            asks.restart_waits(ref)
        character = ref.character
        ask, held_until = character.open.ask, character.held_until
        wait_is_over = ask is not None and _passed(ask.deadline, running_time)
        missed_while_away = ask is None and late and not waits_again
        if wait_is_over or missed_while_away:
            unasked[id] = now
        if character.called:
            turns.close_called(
                ref, [a for a in character.called if _passed(a.deadline, running_time)]
            )
        if _passed(held_until, running_time) or (late and held_until is None):
            turns.release_holds(ref)
    turns.play(unit, now, turns.Sweep(unasked=unasked, in_digest=late))
    if idled:
        idling.announce(unit)


def review(unit: UnitOfWork) -> None:
    """End any action: ask for the rolls that wait, and note when each character is next due."""
    agenda = dict(unit.campaign.agenda)
    unfinished = unit.has_rolled_enough
    for id in unit.characters.to_review():
        agenda.pop(id, None)
        refs = tracks(unit, id)
        if not refs:
            continue
        # Rolls that did not fit in this action are made in the next, not asked for.
        due = _earliest([_unmade(each) if unfinished else asks.review(each) for each in refs])
        asks.review_hold(refs[0])
        character = refs[0].character
        waiting, waits = character.asks, [character.held_until]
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
