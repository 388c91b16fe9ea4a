"""Gets odds and charts from the worker process, taking servers in turn."""

import asyncio
import atexit
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from bot.cards.views.course import Picture, Rolls
from bot.engine.basics import Refusal
from bot.engine.odds import Odds, OddsInput
from bot.tasks import forecast_jobs
from bot.tasks.worker import Worker

T = TypeVar("T")

MOST_WAITING = 10  # For each server.

# All the bots in a process share these. Neither starts before the first job.
_worker = Worker(idle_seconds=600)
_thread = ThreadPoolExecutor(1, "odds")
atexit.register(_worker.stop)


class Forecaster:
    def __init__(self) -> None:
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._waiting = Counter[int]()

    async def odds(self, guild: int, inputs: OddsInput) -> Odds:
        return await self._in_turn(guild, partial(forecast_jobs.odds, inputs))

    async def chart(self, guild: int, inputs: OddsInput) -> bytes:
        return await self._in_turn(guild, partial(forecast_jobs.chart, inputs))

    async def course(self, guild: int, rolls: Rolls, inputs: OddsInput | None) -> Picture:
        """Without `inputs`, the picture tells nothing of the rolls to come."""
        return await self._in_turn(guild, partial(forecast_jobs.course, rolls, inputs))

    async def _in_turn(self, guild: int, job: Callable[[], T]) -> T:
        """A server has one job in the worker's queue at most, so none can fill it."""
        if self._waiting[guild] >= MOST_WAITING:
            raise Refusal(f"This server has {MOST_WAITING} odds waiting. Try again in a moment.")
        self._waiting[guild] += 1
        try:
            async with self._turns[guild]:
                return await asyncio.get_running_loop().run_in_executor(_thread, _worker.run, job)
        finally:
            self._waiting -= Counter([guild])
            if guild not in self._waiting:
                del self._turns[guild]
