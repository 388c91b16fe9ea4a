"""Keeps the bot under 50 requests a second. Discord bans an address that keeps going over."""

import asyncio
import time

import aiohttp

REQUESTS_A_SECOND = 45
_BURST = 3


def paced() -> aiohttp.TraceConfig:
    """A hook on the HTTP session, so that discord.py's own retries wait their turn too."""
    next_slot = 0.0

    async def wait_for_a_slot(
        session: aiohttp.ClientSession, context: object, request: aiohttp.TraceRequestStartParams
    ) -> None:
        nonlocal next_slot
        if {"interactions", "webhooks"}.isdisjoint(request.url.parts):  # Replies are exempt.
            now = time.monotonic()
            slot = max(next_slot, now - _BURST / REQUESTS_A_SECOND)
            next_slot = slot + 1 / REQUESTS_A_SECOND
            await asyncio.sleep(slot - now)

    hook = aiohttp.TraceConfig()
    hook.on_request_start.append(wait_for_a_slot)
    return hook
