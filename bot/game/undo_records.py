"""Keeping what an action changed, as it was before, and dropping the oldest of that."""

from msgspec import Raw

from bot.game.core import limits
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import history
from bot.store.entries import GMS
from bot.store.history import Action


def keep(unit: UnitOfWork, number: int, entries: int) -> None:
    """Record action `number`, which has added so many entries to the history."""
    db, id = unit.db, unit.campaign.id
    if action := _undo_record(unit, number):
        history.record(db, id, action)
    unpruned = unit.campaign.unpruned + entries + 1
    if unpruned >= limits.PRUNE_EVERY:
        history.prune(db, id, limits.HISTORY, limits.UNDO)
        unpruned = 0
    unit.update_campaign(unpruned=unpruned)


def _undo_record(unit: UnitOfWork, number: int) -> Action | None:
    original, campaign, said = unit.original, unit.campaign, unit.output.entries
    clock = original.clock.read_at(unit.now_ms) if campaign.clock is not original.clock else None
    settings = original.settings if campaign.settings != original.settings else None
    before = unit.characters.before_changes()
    if unit.is_permanent or not (before or clock or settings or unit.homebrew):
        return None
    return Action(
        number,
        unit.actor.id,
        {id: Raw(doc) for id, doc in before.items()},
        clock,
        original.jump,
        settings,
        unit.homebrew,
        secret=bool(said) and all(each.entry.audience == GMS for each in said),
        reveals=any(each.report.reveals for each in said),
    )
