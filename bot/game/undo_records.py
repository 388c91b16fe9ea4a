"""Keeping what an action changed, as it was before, and dropping the oldest of that."""

from collections.abc import Iterator

from msgspec import Raw
from msgspec.structs import replace

from bot.game.core import idling, limits
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import history, stretches
from bot.store.database import Db
from bot.store.entries import GMS
from bot.store.history import Action
from bot.store.stretches import Stretch

MOST_BYTES = 32_000_000  # Of one campaign's undo records.
# The rest is room for one merged record of a stretch, and for what comes before the next pruning.
_BYTES_AFTER_PRUNING = MOST_BYTES // 2
_BYTES_OF_A_ROW = MOST_BYTES // 8 // limits.PRUNE_EVERY  # So large records are pruned sooner.


def keep(unit: UnitOfWork, number: int, entries: int) -> None:
    """Record action `number`, which has added so many entries to the history."""
    db, id = unit.db, unit.campaign.id
    unpruned = unit.campaign.unpruned + entries + 1
    if action := _undo_record(unit, number, entries):
        if not unit.keeps_no_undo:
            unpruned += history.record(db, id, action) // _BYTES_OF_A_ROW
        if action.person:
            _start_stretch(unit, number)
    if unpruned >= limits.PRUNE_EVERY:
        history.prune(db, id, limits.HISTORY)
        _prune_records(db, id)
        unpruned = 0
    unit.update_campaign(unpruned=unpruned)


def _undo_record(unit: UnitOfWork, number: int, entries: int) -> Action | None:
    original, campaign, said = unit.original, unit.campaign, unit.output.entries
    # A live game's clock may be pausing as of an earlier moment.
    until_ms = min(unit.now_ms, idling.pauses_at(original) or unit.now_ms)
    clock = original.clock.read_at(until_ms) if campaign.clock is not original.clock else None
    settings = original.settings if campaign.settings != original.settings else None
    before = unit.characters.before_changes()
    if not (before or clock or settings or unit.homebrew or entries):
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
        fight=original.fight,
    )


def _start_stretch(unit: UnitOfWork, number: int) -> None:
    """A person's action ends one stretch in which nobody acted, and may begin the next."""
    db, id = unit.db, unit.campaign.id
    for current in stretches.kept(db, id)[:1]:
        ended = replace(current, last=number - 1, until_ms=unit.now_ms)
        if stretches.can_be_undone(db, id, ended, unit.now_ms):
            stretches.save(db, id, ended)
    stretches.save(db, id, Stretch(number + 1, unit.campaign.clock.read_at(unit.now_ms)))


def _prune_records(db: Db, campaign: int) -> None:
    """The oldest ticks of a stretch are merged, not dropped, so it can still be undone whole."""
    last = history.last_that_overflows(db, campaign, limits.UNDO, _BYTES_AFTER_PRUNING)
    if last is None:
        return
    merged = [
        _merged(history.actions_between(db, campaign, stretch.first, last))
        for stretch in stretches.kept(db, campaign)
        if stretch.holds(last)
    ]
    history.forget_up_to(db, campaign, last)
    for action in merged:
        history.record(db, campaign, action)


def _merged(ticks: Iterator[Action]) -> Action:
    """The first tick, with each character as it was before any of them."""
    first = next(ticks)
    characters, secret = first.characters, first.secret
    for tick in ticks:
        characters, secret = tick.characters | characters, secret and tick.secret
    return replace(first, characters=characters, clock=None, secret=secret)
