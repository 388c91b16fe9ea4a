"""Sharing something among the servers, one at a time, so that each gets as much of its time."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class FairQueue:
    """The next turn goes to the waiting server that has had the least time.

    Counting turns instead would let one server's long turns starve another's many short ones.
    """

    def __init__(self) -> None:
        self._holder: int | None = None
        self._waiting: dict[int, deque[asyncio.Future[None]]] = {}
        self._used: dict[int, float] = {}  # Seconds, since the queue was last empty.
        self._least = 0.0  # Where a newcomer starts, so that no server can save up time.

    def has(self, guild: int) -> bool:
        return guild == self._holder or guild in self._waiting

    @asynccontextmanager
    async def turn(self, guild: int) -> AsyncIterator[None]:
        await self._wait(guild)
        start = time.perf_counter()
        try:
            yield
        finally:
            self._used[guild] += time.perf_counter() - start
            self._pass_on()

    async def _wait(self, guild: int) -> None:
        self._used[guild] = max(self._used.get(guild, 0), self._least)
        if self._holder is None:
            self._holder = guild
            return
        called = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(guild, deque()).append(called)
        try:
            await called
        except asyncio.CancelledError:
            if not called.cancelled():  # Its turn had just come.
                self._pass_on()
            raise

    def _pass_on(self) -> None:
        while self._waiting:
            guild = min(self._waiting, key=self._used.__getitem__)
            called = self._waiting[guild].popleft()
            if not self._waiting[guild]:
                del self._waiting[guild]
            if not called.cancelled():
                self._holder, self._least = guild, self._used[guild]
                called.set_result(None)
                return
        self._holder, self._used, self._least = None, {}, 0.0
