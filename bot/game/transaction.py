"""The one way to change state: check, roll, save, log, record for undo, schedule and queue."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec import Raw
from msgspec.structs import replace

from bot.engine.basics import Record, Refusal
from bot.engine.roll import Dice
from bot.game.core import limits, turns
from bot.game.core.output import Output, Posted
from bot.game.core.people import Actor
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import Context, UnitOfWork
from bot.game.delivery import posting
from bot.game.delivery.posting import Reply, Told
from bot.store import campaigns, characters, database, history
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.entries import GMS
from bot.store.history import Action
from bot.store.records import Campaign, Place

T = TypeVar("T")
Work = Callable[[UnitOfWork], T]
log = logging.getLogger(__name__)

PACE = 2000  # Real milliseconds between a campaign's ticks, so that none floods its channel.
RETRY = 60_000
LATE = 60_000  # A roll this many real milliseconds overdue fell due while the bot was away.
_BATCH = 1500  # Campaigns and rolls in one transaction; commands get their turn between two.


class Request(Record, frozen=True, kw_only=True):
    actor: Actor
    guild: int
    place: Place
    now_ms: int
    campaign: int = 0  # Named by a button; otherwise it is the one that covers the place.
    reply: Reply | None = None


class Wakeups(Record, frozen=True):
    """What the background tasks must learn of."""

    addresses: set[int]
    times: list[int]


class Outcome(Record, Generic[T], frozen=True):
    value: T
    campaign: Campaign
    told: Told
    wakeups: Wakeups


class Overdue(Exception):
    """The campaign has rolls due. They come before the action, and stand even if it is refused."""

    def __init__(self, campaign: int) -> None:
        self.campaign = campaign


def act(
    db: Db, request: Request, dice: Dice, work: Work[T], *, unless_overdue: bool = False
) -> Outcome[T]:
    """Do a person's action."""
    found = _find(db, request)
    wake_at = turns.wake_time(found) if found and unless_overdue else None
    if found and wake_at is not None and wake_at <= request.now_ms:
        raise Overdue(found.id)
    with database.transaction(db):
        unit = _unit(db, found or campaigns.add(db, _default(request)), request, dice)
        actor = request.actor.id
        if unit.player(actor).pinged:
            unit.update_player(actor, pinged=False)
        if unit.actor_is_gm:
            unit.update_campaign(last_gm=actor)
        value = work(unit)
        told = _finish(unit, request.reply if isinstance(value, Posted) else None)
        for other in unit.others:
            _finish(other, None)
    return Outcome(value, unit.campaign, told, _wakeups(u.output for u in (unit, *unit.others)))


def look(db: Db, request: Request, dice: Dice, work: Work[T]) -> T:
    """Read without writing, or waiting for anyone who is."""
    return work(_unit(db, _find(db, request) or _default(request), request, dice))


def tick(db: Db, due: deque[int], now_ms: int, dice: Dice) -> Wakeups:
    """Catch up one batch of campaigns, taken from the front of `due`."""
    outputs, work, context = [], 0, Context(now_ms, dice)
    with database.transaction(db):
        while due and work < _BATCH:
            outputs.append(_tick(db, due.popleft(), context))
            work += 1 + outputs[-1].bot_rolls
    return _wakeups(outputs)


def _tick(db: Db, id: int, context: Context) -> Output:
    """One campaign's failure is its own: the rest of the batch goes on."""
    try:
        with database.savepoint(db):
            campaign = campaigns.get(db, id)
            if campaign is None:  # Deleted since it fell due.
                return Output()
            unit = UnitOfWork(db, campaign, context)
            late = unit.now_ms - (turns.wake_time(unit.campaign) or unit.now_ms) > LATE
            turns.catch_up(unit, late=late)
            _save(unit, None, late=late)
            return unit.output
    except database.Error:
        raise
    except Exception:
        log.exception("Campaign %d could not tick; it will be tried again in a minute", id)
        campaigns.postpone(db, id, context.now_ms + RETRY)
        output = Output()
        output.wake_scheduler(context.now_ms + RETRY)
        return output


def _unit(db: Db, campaign: Campaign, request: Request, dice: Dice) -> UnitOfWork:
    return UnitOfWork(db, campaign, Context(request.now_ms, dice, request.actor, request.place))


def _wakeups(outputs: Iterable[Output]) -> Wakeups:
    addresses, times = set[int](), list[int]()
    for output in outputs:
        addresses |= output.addresses
        times += output.wake_times
    return Wakeups(addresses, times)


def _find(db: Db, request: Request) -> Campaign | None:
    if not request.campaign:
        return campaigns.covering(db, request.guild, request.place)
    campaign = campaigns.get(db, request.campaign)
    if campaign is None or campaign.guild != request.guild:
        raise Refusal(STALE)
    return campaign


def _default(request: Request) -> Campaign:
    return Campaign(0, request.guild, 0, Clock(request.now_ms))


def _finish(unit: UnitOfWork, reply: Reply | None) -> Told:
    """End a person's action: make the bot's rolls that it has made due, and save."""
    changed = unit.characters.to_review() or unit.output.entries or unit.campaign != unit.original
    if unit.is_deleted or not changed:
        return Told()
    turns.play(unit, unit.now)
    return _save(unit, reply, late=False)


def _save(unit: UnitOfWork, reply: Reply | None, *, late: bool) -> Told:
    db, id = unit.db, unit.campaign.id
    turns.review(unit)
    characters.save(db, unit.characters.changed())
    number = unit.campaign.actions + 1
    entries = [p.entry for p in unit.output.entries if p.entry.events and p.report.logged]
    history.append(db, id, number, [replace(e, offers=()) if e.offers else e for e in entries])
    if action := _undo_record(unit, number):
        history.record(db, id, action)
    unpruned = unit.campaign.unpruned + len(entries) + 1
    if unpruned >= limits.PRUNE_EVERY:
        history.prune(db, id, limits.HISTORY, limits.UNDO)
        unpruned = 0
    told = posting.queue(unit, reply, late=late)
    unit.update_campaign(actions=number, unpruned=unpruned, seen=unit.now_ms)
    wake_at = turns.wake_time(unit.campaign)
    if wake_at is not None:
        wake_at = max(wake_at, unit.now_ms + (0 if unit.actor.id else PACE))
        unit.output.wake_scheduler(wake_at)
    campaigns.save(db, unit.campaign, wake_at)
    return told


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
