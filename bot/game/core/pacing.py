"""How soon a campaign ticks again. The time of an open tick never depends on a secret."""

from msgspec.structs import replace

from bot.engine import targets
from bot.game.core import schedule
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import GMS

PACE = 2000  # Real milliseconds between a campaign's ticks, so that none floods its channel.
LATE = 60_000  # A roll this many real milliseconds overdue fell due while the bot was away.


def next_tick(unit: UnitOfWork) -> int | None:
    """After an action or a tick. A secret tick puts off further secret ticks, but no open one."""
    wake_at, paced = schedule.wake_time(unit.campaign), unit.now_ms + PACE
    if wake_at is None or wake_at >= paced:
        return wake_at
    if unit.actor.id:
        return max(wake_at, unit.now_ms)
    if any(each.entry.audience != GMS for each in unit.output.entries):
        return paced
    open_at = _open_wake_time(unit)
    if open_at is None or (open_at <= unit.now_ms and not unit.has_rolled_enough):
        return paced
    return min(paced, max(open_at, unit.now_ms))


def is_late(unit: UnitOfWork) -> bool:
    """Before a tick. An overdue secret does not make an open roll late."""
    wake_at = schedule.wake_time(unit.campaign)
    if wake_at is None or unit.now_ms - wake_at <= LATE:
        return False
    open_at = _open_wake_time(unit)
    return open_at is None or not 0 <= unit.now_ms - open_at <= LATE


def _open_wake_time(unit: UnitOfWork) -> int | None:
    agenda = {}
    for id, (_, deadline) in unit.campaign.agenda.items():
        ref = TrackRef(unit, id)
        if not ref.character.hidden:
            agenda[id] = (None if ref.track.ask else targets.next_due(ref.victim), deadline)
    return schedule.wake_time(replace(unit.campaign, agenda=agenda))
