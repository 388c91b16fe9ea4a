"""Keeps the bot under 50 requests a second, and shares them out among the servers.

Discord bans an address that keeps going over.
"""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import aiohttp

from bot.store.fair_queue import FairQueue

REQUESTS_A_SECOND = 45
_BURST = 3
_LOW_PRIORITY = -1  # In place of a server: all such requests together get one server's share.

_requester = ContextVar("requester", default=(0, False))


@contextmanager
def on_behalf_of(guild: int, *, low_priority: bool = False) -> Iterator[None]:
    """Count the requests made inside against a server's share. Low priority goes behind ticks."""
    token = _requester.set((guild, low_priority))
    try:
        yield
    finally:
        _requester.reset(token)


class Pace:
    def __init__(self) -> None:
        self._queue = FairQueue()
        self._next_slot = 0.0

    async def wait_for_a_slot(self) -> None:
        guild, low_priority = _requester.get()
        while low_priority and self._queue.has(guild):
            await asyncio.sleep(1 / REQUESTS_A_SECOND)
        async with self._queue.turn(_LOW_PRIORITY if low_priority else guild):
            now = time.monotonic()
            slot = max(self._next_slot, now - _BURST / REQUESTS_A_SECOND)
            self._next_slot = slot + 1 / REQUESTS_A_SECOND
            await asyncio.sleep(slot - now)


def paced() -> aiohttp.TraceConfig:
    """A hook on the HTTP session, so that discord.py's own retries wait their turn too."""
    pace = Pace()

    async def before(
        session: aiohttp.ClientSession, context: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        if {"interactions", "webhooks"}.isdisjoint(request.url.parts):  # Replies are exempt.
            await pace.wait_for_a_slot()

    hook = aiohttp.TraceConfig()
    hook.on_request_start.append(before)
    return hook
