"""Sleeps until the earliest due time in the database, then ticks a batch of campaigns."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.engine.roll import Dice
from bot.game import transaction
from bot.game.core import limits
from bot.game.delivery import outcomes
from bot.game.transaction import Batch, Pass, Wakeups
from bot.store import campaigns, database, outbox, upkeep
from bot.store.database import Database, Db
from bot.store.outbox import Problem, Trouble
from bot.tasks.alarm import Alarm, Idle, back_off, now

log = logging.getLogger(__name__)

_AFTER_A_FAILURE = (60_000, 3_600_000)  # A campaign's first and longest wait, in milliseconds.
_HOUR = 3600


class _Stop(NamedTuple):
    """Kept in memory, since a damaged campaign's row may not be writable."""

    tries: int
    until: int


class Scheduler:
    def __init__(
        self,
        database: Database,
        dice: Dice,
        idle: Idle | None,
        post: Callable[[Mapping[int, int]], None],
        check_boards: Callable[[list[int]], None],
    ) -> None:
        self._check_boards = check_boards
        self._database, self._dice, self._post = database, dice, post
        self._alarm = Alarm(idle)
        self._next: int | None = 0
        self._rolls_ahead = True  # Otherwise only old data is waiting to be erased.
        self._pass = Pass()
        self._failures = 0
        self._stopped: dict[int, _Stop] = {}
        # Nothing is erased until Discord has said which servers the bot is in.
        self.may_erase = False

    def expect(self, times: Iterable[int | None]) -> None:
        """Be awake at the earliest of these real times."""
        earliest = min((at for at in (*times, self._next) if at is not None), default=None)
        if earliest is not None and (earliest != self._next or earliest <= now()):
            self._next = earliest
            self._alarm.ring()

    async def run(self) -> None:
        while True:
            if self._next is not None and self._next <= now():
                await asyncio.create_task(self._tick())  # SimCord settles when a task ends.
            elif self._rolls_ahead:
                await self._alarm.sleep(self._next)
            else:
                await self._alarm.sleep(self._next, check_every=_HOUR)

    def notice(self, wakeups: Wakeups) -> None:
        """Pass on to the background tasks what a transaction has left for them."""
        if wakeups.times and not self._rolls_ahead:
            self._rolls_ahead = True
            self._alarm.ring()
        self.expect(wakeups.times)
        self._post(wakeups.addresses)
        self._check_boards(wakeups.board_times)

    async def catch_up(self, guild: int, campaign: int) -> None:
        """Make one campaign's due rolls out of turn, as a person is waiting to act on it."""
        only = Pass()
        for _ in range(limits.ROLLS_AT_ONCE // limits.ROLLS_IN_A_TICK):
            only.begin([campaign])
            if not (await self._run_batch(only, guild)).has_left_rolls:
                return

    async def _tick(self) -> None:
        self._next, now_ms = None, now()
        try:
            if not self._pass.due:
                await self._begin_pass(now_ms)
            if self._pass.due:
                await self._run_batch(self._pass)
                self.expect([now_ms])
            else:
                await self._plan(now_ms)
            self._failures = 0
        except Exception:
            log.exception("The scheduler could not use the database; it will try again")
            self._failures += 1
            self._next = back_off(self._failures, 1000, 30_000)

    async def _begin_pass(self, now_ms: int) -> None:
        due = await self._database.run(lambda db: campaigns.due(db, now_ms))
        self._stopped = {id: self._stopped[id] for id in due if id in self._stopped}
        resting = {id for id, stop in self._stopped.items() if stop.until > now_ms}
        self._pass.begin([id for id in due if id not in resting])

    async def _run_batch(self, current: Pass, guild: int = 0) -> Batch:
        batch = await self._database.run_timed(
            lambda db, now_ms: transaction.tick(db, current, now_ms, self._dice), now, guild
        )
        self.notice(batch.wakeups)
        for id in batch.ticked:
            self._stopped.pop(id, None)
        for id, error in batch.failed.items():
            await self._stop(id, error)
        return batch

    async def _stop(self, campaign: int, error: Exception) -> None:
        tries = self._stopped[campaign].tries + 1 if campaign in self._stopped else 1
        self._stopped[campaign] = _Stop(tries, back_off(tries, *_AFTER_A_FAILURE))
        self.expect([self._stopped[campaign].until])
        if not database.is_damage(error):
            log.error(
                "Campaign %d could not tick; it will be tried again", campaign, exc_info=error
            )
        elif tries == 1:
            log.error("Campaign %d has stopped: %s", campaign, database.explain_damage(error))
            tell = partial(outcomes.tell_gms, campaign=campaign, problem=Problem(Trouble.DAMAGED))
            with suppress(database.Error):  # Then the GM's next command says so.
                await self._database.write(tell)
                self._post({outbox.gm_queue(campaign): 0})

    async def _plan(self, now_ms: int) -> None:
        """Nothing is due: erase what has expired, and find out when to wake."""
        self._rolls_ahead = False  # Before the query, so that no action's news is overwritten.
        next_roll, expiry = await self._database.run(lambda db: self._next_times(db, now_ms))
        self._rolls_ahead |= next_roll is not None
        self.expect([next_roll, expiry, *(stop.until for stop in self._stopped.values())])

    def _next_times(self, db: Db, now_ms: int) -> tuple[int | None, int | None]:
        expiry = upkeep.next_expiry(db) if self.may_erase else None
        if expiry is not None and expiry <= now_ms:
            with database.transaction(db):
                for guild in upkeep.expire(db, now_ms):
                    log.info("Erased the data of server %d, which the bot has left", guild)
            expiry = upkeep.next_expiry(db)
        return campaigns.next_wake(db, after=now_ms), expiry
