"""The one way to change state: check, roll, save, log, record for undo, schedule and queue."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from msgspec.structs import replace

from bot.engine.basics import Record, Refusal
from bot.engine.roll import Dice
from bot.game import saving
from bot.game.core import limits, pacing, schedule
from bot.game.core.output import Posted
from bot.game.core.people import Actor
from bot.game.core.slices import Sliced
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import Context, UnitOfWork
from bot.game.delivery.posting import Reply, Told
from bot.store import campaigns, database, outbox
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.records import Campaign, Place

T = TypeVar("T")
Work = Callable[[UnitOfWork], T]

_BATCH = 1000  # Campaigns and rolls in one transaction; commands get their turn between two.


class Request(Record, frozen=True, kw_only=True):
    actor: Actor
    guild: int
    place: Place
    now_ms: int
    campaign: int = 0  # Named by a button; otherwise it is the one that covers the place.
    reply: Reply | None = None
    lacking: tuple[str, ...] = ()  # The permissions that the bot would need to post there.
    # For deleting or replacing a campaign, even a damaged one: its own unit is not saved.
    salvage: bool = False
    unless_overdue: bool = False  # Raise `Overdue` if the campaign has rolls due.


class Wakeups(Record, frozen=True):
    """What the background tasks must learn of."""

    addresses: dict[int, int]  # Each with its server.
    times: list[int]
    board_times: list[int]


class Outcome(Record, Generic[T], frozen=True):
    value: T
    campaign: Campaign
    told: Told
    wakeups: Wakeups
    dms_are_closed: bool  # The actor is a GM, and one to them has been refused.


class Overdue(Exception):
    """The campaign has rolls due. They come before the action, and stand even if it is refused."""

    def __init__(self, campaign: int) -> None:
        self.campaign = campaign


def act(db: Db, request: Request, dice: Dice, work: Work[T]) -> Outcome[T]:
    """Do a person's action."""
    found = _find(db, request)
    with database.transaction(db):
        unit = _begin(db, found or campaigns.add(db, _default(request)), request, dice)
        return _end(unit, request, work(unit))


class LongAction:
    """An action that is worked out in memory, slice by slice, and then saved in one transaction."""

    def __init__(self, request: Request, dice: Dice, work: Work[Sliced[None]]) -> None:
        self._request, self._dice, self._work = request, dice, work
        self._slices: Sliced[None] | None = None
        self.outcome: Outcome[Posted] | None = None  # Stays None if the campaign has changed.

    def step(self, db: Db, now_ms: int) -> bool:
        """Returns whether there is more to do."""
        self._slices = self._slices or self._run(db, replace(self._request, now_ms=now_ms))
        return next(self._slices, False) is None

    def _run(self, db: Db, request: Request) -> Sliced[None]:
        if found := _find(db, request):
            unit = _begin(db, found, request, self._dice)
            yield from self._work(unit)
            with database.transaction(db):
                if campaigns.get(db, found.id) == found:  # Any saved action changes its count.
                    self.outcome = _end(unit, request, Posted())


def _begin(db: Db, campaign: Campaign, request: Request, dice: Dice) -> UnitOfWork:
    unit, actor = _unit(db, campaign, request, dice), request.actor.id
    if unit.player(actor).pinged:
        unit.update_player(actor, pinged=False)
    if unit.actor_is_gm:
        unit.update_campaign(last_gm=actor)
    return unit


def _end(unit: UnitOfWork, request: Request, value: T) -> Outcome[T]:
    reply = request.reply if isinstance(value, Posted) else None
    told = Told() if request.salvage else saving.finish(unit, reply)
    for other in unit.others:
        saving.finish(other, None)
    closed = unit.actor_is_gm and bool(outbox.refusal(unit.db, request.guild, unit.actor.id))
    return Outcome(value, unit.campaign, told, _wakeups([unit, *unit.others]), closed)


def look(db: Db, request: Request, dice: Dice, work: Work[T]) -> T:
    """Read without writing, or waiting for anyone who is."""
    return work(_unit(db, _find(db, request) or _default(request), request, dice))


class Pass:
    """One turn for each campaign that is due, until its server has had its share of the pass."""

    def __init__(self) -> None:
        self.due = deque[int]()
        self._passed_over: list[int] = []
        self._work = Counter[int]()  # By server.

    def begin(self, due: list[int]) -> None:
        """Those that the last pass left out go first."""
        still_due = set(due)
        first = [id for id in self._passed_over if id in still_due]
        self.due = deque(dict.fromkeys([*first, *due]))
        self._passed_over, self._work = [], Counter()

    def admits(self, campaign: Campaign) -> bool:
        if self._work[campaign.guild] >= limits.ROLLS_IN_A_TICK:
            self._passed_over.append(campaign.id)
            return False
        return True

    def charge(self, guild: int, work: int) -> None:
        self._work[guild] += work


class Batch(Record, frozen=True):
    wakeups: Wakeups
    ticked: list[int]
    failed: dict[int, Exception]
    has_left_rolls: bool = False


def tick(db: Db, current: Pass, now_ms: int, dice: Dice) -> Batch:
    """Catch up one batch of campaigns. One's failure is its own: the others go on."""
    context = Context(now_ms, dice, most_rolls=limits.ROLLS_IN_A_TICK)
    units, work = list[UnitOfWork](), 0
    failed: dict[int, Exception] = {}
    with database.transaction(db):
        while current.due and work < _BATCH:
            id = current.due.popleft()
            try:
                with database.savepoint(db):
                    unit = _tick(db, id, current, context)
            except database.Error as error:
                if not database.is_damage(error):
                    raise
                db.rollback()  # SQLite commits nothing once it has met a damaged page.
                current.due.extendleft(each.campaign.id for each in reversed(units))
                return Batch(_wakeups([]), [], failed | {id: error})
            except Exception as error:
                failed[id] = error
                continue
            if unit:
                units.append(unit)
                current.charge(unit.campaign.guild, 1 + unit.output.bot_rolls)
                work += 1 + unit.output.bot_rolls
    ticked = [unit.campaign.id for unit in units]
    return Batch(_wakeups(units), ticked, failed, any(unit.has_rolled_enough for unit in units))


def _tick(db: Db, id: int, current: Pass, context: Context) -> UnitOfWork | None:
    campaign = campaigns.get_if_scheduled(db, id)  # It may have changed since it fell due.
    if campaign is None or not current.admits(campaign):
        return None
    unit = UnitOfWork(db, campaign, context)
    late = pacing.is_late(unit)
    schedule.catch_up(unit, late=late)
    saving.save(unit, None, late=late)
    return unit


def _unit(db: Db, campaign: Campaign, request: Request, dice: Dice) -> UnitOfWork:
    context = Context(request.now_ms, dice, request.actor, request.place, request.lacking)
    return UnitOfWork(db, campaign, context)


def _wakeups(units: Iterable[UnitOfWork]) -> Wakeups:
    wakeups = Wakeups({}, [], [])
    for unit in units:
        wakeups.addresses.update(dict.fromkeys(unit.output.addresses, unit.campaign.guild))
        wakeups.times.extend(unit.output.wake_times)
        wakeups.board_times.extend(unit.output.board_times)
    return wakeups


def _find(db: Db, request: Request) -> Campaign | None:
    id = request.campaign or campaigns.covering_id(db, request.guild, request.place)
    campaign = campaigns.get_or_blank(db, id) if request.salvage else campaigns.get(db, id)
    if request.campaign and (campaign is None or campaign.guild != request.guild):
        raise Refusal(STALE)
    wake_at = schedule.wake_time(campaign) if campaign and request.unless_overdue else None
    if wake_at is not None and wake_at <= request.now_ms:
        raise Overdue(id)
    return campaign


def _default(request: Request) -> Campaign:
    return Campaign(0, request.guild, 0, Clock(request.now_ms))
