"""The one way to change state: check, roll, save, log, record for undo, schedule and queue."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec import Raw
from msgspec.structs import replace

from bot.engine.basics import Record, Refusal
from bot.engine.roll import Dice
from bot.game.core import access, limits, turns
from bot.game.core.unit_of_work import STALE, Actor, UnitOfWork
from bot.game.delivery import posting
from bot.game.delivery.posting import Reply
from bot.store import campaigns, characters, database, history
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.entries import GMS
from bot.store.records import Action, Campaign, Place

T = TypeVar("T")
log = logging.getLogger(__name__)

PACE = 2000  # Real milliseconds between a campaign's ticks, so that none floods its channel.
RETRY = 60_000
_BATCH = 1500  # Campaigns and rolls in one transaction; commands get their turn between two.


class Request(Record, frozen=True):
    actor: Actor
    guild: int
    place: Place
    real: int
    campaign: int = 0  # Named by a button; otherwise it is the one that covers the place.


@dataclass(slots=True)
class Wakeups:
    """What the background tasks must learn of. It fills up even if the action is then refused."""

    addresses: set[int] = field(default_factory=set)
    times: list[int] = field(default_factory=list)


@dataclass(slots=True)
class Outcome(Generic[T]):
    value: T
    campaign: Campaign


def act(
    db: Db,
    request: Request,
    dice: Dice,
    work: Callable[[UnitOfWork], T],
    reply: Reply | None,
    woken: Wakeups,
) -> Outcome[T]:
    """Do a person's action. If `work` returns nothing, its news is the reply."""
    found = _find(db, request)
    wake_at = found and turns.wake_time(found)
    if found and wake_at and wake_at <= request.real:
        # Time's own rolls come first, and stand even if the action is refused.
        with database.transaction(db):
            _tick(db, found.id, request.real, dice, woken)
        found = _find(db, request)
    with database.transaction(db):
        campaign = found or campaigns.add(db, _default(request))
        unit = UnitOfWork(db, campaign, request.real, dice, request.actor, request.place)
        actor = request.actor.id
        if unit.player(actor).pinged:
            unit.update_player(actor, pinged=False)
        if access.is_gm(unit):
            unit.update(last_gm=actor)
        value = work(unit)
        woken.times += unit.expiries
        for each in (unit, *unit.others):
            turns.play(each, each.now)
            _commit(each, reply if each is unit and value is None else None, woken)
        if reply and reply.post:
            reply.on_settled(unit.campaign)
    return Outcome(value, unit.campaign)


def look(db: Db, request: Request, dice: Dice, work: Callable[[UnitOfWork], T]) -> T:
    """Read without writing, or waiting for anyone who is."""
    campaign = _find(db, request) or _default(request)
    return work(UnitOfWork(db, campaign, request.real, dice, request.actor, request.place))


def tick(db: Db, due: deque[int], real: int, dice: Dice, woken: Wakeups) -> None:
    """Catch up one batch of campaigns, taken from the front of `due`."""
    work = 0
    with database.transaction(db):
        while due and work < _BATCH:
            work += 1 + _tick(db, due.popleft(), real, dice, woken)


def _tick(db: Db, id: int, real: int, dice: Dice, woken: Wakeups) -> int:
    """One campaign's failure is its own: the rest of the batch goes on."""
    try:
        with database.savepoint(db):
            campaign = campaigns.get(db, id)
            if campaign is None:  # Deleted since it fell due.
                return 0
            unit = UnitOfWork(db, campaign, real, dice)
            turns.catch_up(unit, turns.wake_time(unit.campaign) or real)
            _commit(unit, None, woken)
            return unit.rolls
    except database.Error:
        raise
    except Exception:
        log.exception("Campaign %d could not tick; it will be tried again in a minute", id)
        campaigns.postpone(db, id, real + RETRY)
        woken.times.append(real + RETRY)
        return 0


def _find(db: Db, request: Request) -> Campaign | None:
    if not request.campaign:
        return campaigns.covering(db, request.guild, request.place)
    campaign = campaigns.get(db, request.campaign)
    if campaign is None or campaign.guild != request.guild:
        raise Refusal(STALE)
    return campaign


def _default(request: Request) -> Campaign:
    return Campaign(0, request.guild, 0, Clock(request.real))


def _commit(unit: UnitOfWork, reply: Reply | None, woken: Wakeups) -> None:
    db, id = unit.db, unit.campaign.id
    # A tick always saves, as that is what moves its wake time on.
    if unit.actor.id and not (unit.stirred or unit.news) and unit.campaign == unit.found:
        woken.addresses |= unit.reached
        return
    turns.settle(unit)
    characters.save(db, filter(None, map(unit.characters.get, unit.changed)))
    number = unit.campaign.actions + 1
    entries = [each.entry for each in unit.news if each.entry.events and each.logged]
    history.append(db, id, number, [replace(e, offers=()) if e.offers else e for e in entries])
    if action := _undo_record(unit, number):
        history.record(db, id, action)
    unpruned = unit.campaign.unpruned + len(entries) + 1
    if unpruned >= limits.PRUNE_EVERY:
        history.prune(db, id, limits.HISTORY, limits.UNDO)
        unpruned = 0
    posting.queue(unit, reply)
    unit.update(actions=number, unpruned=unpruned, seen=unit.real)
    wake_at = turns.wake_time(unit.campaign)
    if wake_at is not None:
        wake_at = max(wake_at, unit.real + (0 if unit.actor.id else PACE))
        woken.times.append(wake_at)
    campaigns.save(db, unit.campaign, wake_at)
    woken.addresses |= unit.reached


def _undo_record(unit: UnitOfWork, number: int) -> Action | None:
    found, campaign = unit.found, unit.campaign
    clock = found.clock.read_at(unit.real) if campaign.clock is not found.clock else None
    settings = found.settings if campaign.settings != found.settings else None
    if not unit.undoable or not (unit.changed or clock or settings or unit.homebrew):
        return None
    return Action(
        number,
        unit.actor.id,
        {id: Raw(unit.before[id]) for id in unit.changed},
        clock,
        found.jump,
        settings,
        unit.homebrew,
        secret=bool(unit.news) and all(each.entry.audience == GMS for each in unit.news),
        reveals=unit.reveals,
    )
