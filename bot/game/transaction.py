"""The one way to change state: check, roll, save, log, record for undo, schedule and queue."""

import logging
from collections import deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from bot.engine.basics import Record, Refusal
from bot.engine.roll import Dice
from bot.game import saving
from bot.game.core import turns
from bot.game.core.output import Output, Posted
from bot.game.core.people import Actor
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import Context, UnitOfWork
from bot.game.delivery.posting import Reply, Told
from bot.store import campaigns, database
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.records import Campaign, Place

T = TypeVar("T")
Work = Callable[[UnitOfWork], T]
log = logging.getLogger(__name__)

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
    lacking: tuple[str, ...] = ()  # The permissions that the bot would need to post there.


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
        told = saving.finish(unit, request.reply if isinstance(value, Posted) else None)
        for other in unit.others:
            saving.finish(other, None)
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
            saving.save(unit, None, late=late)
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
    context = Context(request.now_ms, dice, request.actor, request.place, request.lacking)
    return UnitOfWork(db, campaign, context)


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
