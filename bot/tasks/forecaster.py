"""Works out odds and draws charts off the event loop, taking servers in turn."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from bot.engine.basics import Refusal
from bot.engine.odds import Odds, OddsInput, calculate

T = TypeVar("T")

MOST_WAITING = 10  # For each server.

_odds = lru_cache(maxsize=256)(calculate)


@lru_cache(maxsize=16)
def _chart(stakes: OddsInput) -> bytes:
    from bot.cards.views import chart  # matplotlib is large, and many hosts never need it.

    return chart.draw(_odds(stakes))


class Forecaster:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "odds")
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._waiting = Counter[int]()

    async def odds(self, guild: int, stakes: OddsInput) -> Odds:
        return await self._in_turn(guild, _odds, stakes)

    async def chart(self, guild: int, stakes: OddsInput) -> bytes:
        return await self._in_turn(guild, _chart, stakes)

    async def _in_turn(self, guild: int, job: Callable[[OddsInput], T], stakes: OddsInput) -> T:
        """A server has one job in the worker's queue at most, so none can fill it."""
        if self._waiting[guild] >= MOST_WAITING:
            raise Refusal(f"This server has {MOST_WAITING} odds waiting. Try again in a moment.")
        self._waiting[guild] += 1
        try:
            async with self._turns[guild]:
                return await asyncio.get_running_loop().run_in_executor(self._worker, job, stakes)
        finally:
            self._waiting -= Counter([guild])
            if guild not in self._waiting:
                del self._turns[guild]

    def close(self) -> None:
        self._worker.shutdown(wait=False, cancel_futures=True)
