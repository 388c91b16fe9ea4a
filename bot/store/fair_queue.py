"""Sharing something among the servers, by giving each one place in the line for it."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class FairQueue:
    def __init__(self) -> None:
        self._locks: dict[int, asyncio.Lock] = {}
        self._users = Counter[int]()

    def has(self, guild: int) -> bool:
        return guild in self._users

    @asynccontextmanager
    async def turn(self, guild: int) -> AsyncIterator[None]:
        """Wait until the server's earlier turns are over. Other servers' turns do not count."""
        self._users[guild] += 1
        try:
            async with self._locks.setdefault(guild, asyncio.Lock()):
                yield
        finally:
            self._users[guild] -= 1
            if not self._users[guild]:
                del self._users[guild], self._locks[guild]
