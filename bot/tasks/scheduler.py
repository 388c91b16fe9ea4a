"""Sleeps until the earliest due time in the database, then ticks a batch of campaigns."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Iterable

from bot.engine.roll import Dice
from bot.game import transaction
from bot.store import campaigns, upkeep
from bot.store.database import Database, Db
from bot.store.database import transaction as atomically
from bot.tasks.alarm import Alarm, Idle, back_off, now

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(
        self, database: Database, dice: Dice, idle: Idle | None, post: Callable[[set[int]], None]
    ) -> None:
        self._database, self._dice, self._post = database, dice, post
        self._alarm = Alarm(idle)
        self._next: int | None = 0
        self._due = deque[int]()
        self._failures = 0
        # Nothing is erased until Discord has said which servers the bot is in.
        self.may_erase = False

    def expect(self, times: Iterable[int | None]) -> None:
        """Be awake at the earliest of these real times."""
        earliest = min((at for at in (*times, self._next) if at is not None), default=None)
        if earliest != self._next:
            self._next = earliest
            self._alarm.ring()

    async def run(self) -> None:
        while True:
            if self._next is not None and self._next <= now():
                await asyncio.create_task(self._tick())  # SimCord settles when a task ends.
            else:
                await self._alarm.sleep(self._next)

    def notice(self, wakeups: transaction.Wakeups) -> None:
        """Pass on to the background tasks what a transaction has left for them."""
        self.expect(wakeups.times)
        self._post(wakeups.addresses)

    async def catch_up(self, campaign: int, now_ms: int) -> None:
        """Make one campaign's due rolls out of turn, as a person is waiting to act on it."""
        due = deque([campaign])
        self.notice(
            await self._database.run(lambda db: transaction.tick(db, due, now_ms, self._dice))
        )

    async def _tick(self) -> None:
        self._next, now_ms = None, now()
        try:
            self.notice(await self._database.run(lambda db: self._batch(db, now_ms)))
            self.expect(await self._database.run(lambda db: self._next_times(db, now_ms)))
            self._failures = 0
        except Exception:
            log.exception("The scheduler could not use the database; it will try again")
            self._failures += 1
            self._next = back_off(self._failures, 1000, 30_000)

    def _batch(self, db: Db, now_ms: int) -> transaction.Wakeups:
        # All that were due are served before any is served again, so none can starve another.
        self._due = self._due or deque(campaigns.due(db, now_ms))
        return transaction.tick(db, self._due, now_ms, self._dice)

    def _next_times(self, db: Db, now_ms: int) -> list[int | None]:
        if self._due:
            return [now_ms]
        expiry = upkeep.next_expiry(db) if self.may_erase else None
        if expiry is not None and expiry <= now_ms:
            with atomically(db):
                for guild in upkeep.expire(db, now_ms):
                    log.info("Erased the data of server %d, which the bot has left", guild)
            expiry = upkeep.next_expiry(db)
        return [campaigns.next_wake(db), expiry]
