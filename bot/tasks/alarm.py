"""The bot's one clock, and sleeping by it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord

Idle = Callable[[Awaitable[Any]], Awaitable[Any]]

_ROUNDING = 0.0003  # `now` rounds to the millisecond, so waking this early is on time.


def now() -> int:
    """Real time, in milliseconds."""
    return round(discord.utils.utcnow().timestamp() * 1000)


def back_off(tries: int, first: int, longest: int) -> int:
    """When to try again."""
    return now() + min(first << min(tries - 1, 30), longest)


class Alarm:
    def __init__(self, idle: Idle | None) -> None:
        self._idle = idle
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def sleep(self, until: int | None, *, check_every: float = 55) -> None:
        """Until that real time, or until rung.

        A timer stands still while the host is suspended, so the clock is read again every
        `check_every` seconds.
        """
        waiting = self._wait(until, check_every)
        await (self._idle(waiting) if self._idle else waiting)
        self._rung.clear()

    async def _wait(self, until: int | None, check_every: float) -> None:
        if until is None:
            await self._rung.wait()
            return
        while not self._rung.is_set():
            seconds = until / 1000 - discord.utils.utcnow().timestamp() - _ROUNDING
            with suppress(TimeoutError):
                async with asyncio.timeout(min(seconds, check_every)):
                    await self._rung.wait()
            if now() >= until:
                return
