"""The end of every action and tick: ask, save, log, record for undo, queue and schedule."""

from bot.game import undo_records
from bot.game.core import idling, pacing, schedule, turns
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import posting
from bot.game.delivery.posting import Reply, Told
from bot.store import boards, campaigns, characters, history

_BOARD_DELAY = 1000  # So that the action's own posts go first.


def finish(unit: UnitOfWork, reply: Reply | None) -> Told:
    """End a person's action: make the bot's rolls that it has made due, and save."""
    changed = unit.characters.to_review() or unit.output.entries or unit.campaign != unit.original
    if unit.is_deleted or not changed:
        return Told()
    turns.play(unit, unit.now)
    return save(unit, reply, late=False)


def save(unit: UnitOfWork, reply: Reply | None, *, late: bool) -> Told:
    db, id = unit.db, unit.campaign.id
    schedule.review(unit)
    characters.save(db, unit.characters.changed())
    number = unit.campaign.actions + 1
    entries = [p.entry for p in unit.output.entries if p.entry.events and p.report.logged]
    history.append(db, id, number, entries)
    undo_records.keep(unit, number, len(entries))
    told = posting.queue(unit, reply, late=late)
    idling.note_activity(unit)
    _check_board_soon(unit)
    unit.update_campaign(actions=number, seen=unit.now_ms)
    wake_at = pacing.next_tick(unit)
    if wake_at is not None:
        unit.output.wake_scheduler(wake_at)
    campaigns.save(db, unit.campaign, wake_at)
    return told


def _check_board_soon(unit: UnitOfWork) -> None:
    """Never for a secret alone: the time of an edit must tell the players nothing."""
    campaign, original, at_ms = unit.campaign, unit.original, unit.now_ms + _BOARD_DELAY
    clock_changed = (campaign.clock, campaign.fight) != (original.clock, original.fight)
    changed = clock_changed or unit.characters.changed_in_the_open()
    if changed and boards.check_by(unit.db, campaign.id, at_ms):
        unit.output.wake_board(at_ms)
