"""Starts the playground, and keeps its clock running."""

import asyncio
import tempfile
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import simcord
from simcord.preview import Preview

from bot.cli.service import on_stop_signal
from bot.client import create_bot
from bot.engine.basics import Refusal
from bot.engine.roll import Dice
from bot.playground import shim
from bot.playground.guide import Guide

_BEAT = 0.25  # Seconds between moves of the clock.


class Playground:
    """Keeps SimCord's standing clock at real time, and its page up to date."""

    def __init__(self, env: simcord.Env, guide: Guide, preview: Preview) -> None:
        self.env, self.guide, self.preview = env, guide, preview
        self.lock = asyncio.Lock()
        self._changed = False
        env.backend.subscribers.append(self._notice)
        shim.install(preview, guide, self.lock)

    def _notice(self, event: str, payload: Mapping[str, Any]) -> None:
        self._changed |= event.startswith("MESSAGE_")

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(_BEAT)
            async with self.lock:
                await self.env.advance_time(_seconds_behind(self.env))
                if self._changed:
                    self._changed = False
                    await self.preview.refresh()


def _seconds_behind(env: simcord.Env) -> float:
    return max(0.0, time.time() - env.now().timestamp())


@asynccontextmanager
async def opened(port: int | None = None, dice: Dice | None = None) -> AsyncIterator[Playground]:
    def idle(waiting: Awaitable[Any]) -> Awaitable[Any]:
        return env.external_wait(waiting, reason="the next tick")

    with tempfile.TemporaryDirectory(prefix="mithridate-") as folder:
        bot = create_bot(Path(folder, "playground.sqlite3"), dice=dice, idle=idle)
        env = simcord.Env(bot, settle_timeout=60)
        env.backend.bot_user.name = "Mithridate"
        guide = Guide(env)
        env.backend.advance_clock(_seconds_behind(env))
        await env.start()
        try:
            await guide.open_the_server()
            viewers = list(guide.members.values())
            preview = env.preview(guide.table, viewers=viewers, layout="channel", port=port)
            playground = Playground(env, guide, preview)
            async with preview:
                yield playground
        finally:
            await env.shutdown()


async def run(port: int | None, *, open_browser: bool) -> None:
    try:
        async with opened(port) as playground:
            url, stop = playground.preview.url, asyncio.Event()
            on_stop_signal(stop.set)
            print(f"The playground is at {url}\nPress Ctrl-C to stop.")
            if open_browser:
                # A text-mode browser would hold this thread until it is closed.
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            ends = (playground.keep_time(), playground.preview.wait_closed(), stop.wait())
            tasks = [asyncio.create_task(each) for each in ends]
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            async with playground.lock:
                for task in tasks:
                    task.cancel()
            if done == {tasks[0]}:
                tasks[0].result()
    except (OSError, simcord.SetupError) as error:
        raise Refusal(f"Cannot start the playground: {error}") from None
