"""The real bot in a browser page, on SimCord's offline Discord."""

import asyncio
import tempfile
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import discord
import simcord
from simcord.preview import Preview

from bot.cli.service import on_stop_signal
from bot.client import create_bot
from bot.engine.basics import Refusal
from bot.engine.roll import Dice

SPEED = 360  # A game hour in ten seconds.
WAIT = "20 seconds"
_BEAT = 0.25

WELCOME = f"""## Welcome to the Mithridate playground
This is the real bot, on an offline stand-in for Discord. You are the **GM**; \
*Viewing as*, at the top, makes you **Fred** or **Mira**.
1. Type `/poison apply` and pick it from the list. Choose `Snake Bite` and `Fred`, and click the \
arrow to send it.
2. Press **Roll**. Here a game hour takes ten seconds, so the next tick soon comes by itself. \
After {WAIT} the bot rolls for you.
3. Try `/poison status`, `/clock pause`, `/clock advance`, `/undo`, `/poison odds` and `/help`.

-# Scroll down if an answer seems to be missing. This page cannot show DMs, so read secret ticks \
in `/history`. Nothing is kept when you stop."""


class Playground:
    """Keeps SimCord's standing clock at real time, and its page up to date."""

    def __init__(self, env: simcord.Env, preview: Preview) -> None:
        self.env, self.preview = env, preview
        self.lock = asyncio.Lock()
        self._changed = False
        env.backend.subscribers.append(self._notice)
        self._share_the_lock()

    def _notice(self, event: str, payload: Mapping[str, Any]) -> None:
        self._changed |= event.startswith("MESSAGE_")

    def _share_the_lock(self) -> None:
        """The one use of SimCord's private parts.

        It refuses a click that overlaps a beat, or that was made on a page which a tick has since
        replaced. Our buttons check for themselves whether they are stale, so let all through.
        """
        preview = self.preview
        act = preview._action

        async def patiently(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
            async with self.lock:
                if isinstance(body, Mapping) and "published_revision" in body:
                    body = {**body, "published_revision": preview._get_page(context_id).revision}
                return await act(context_id, body)

        preview._action = patiently  # type: ignore[method-assign]

    async def keep_time(self) -> None:
        last = time.monotonic()
        while True:
            await asyncio.sleep(_BEAT)
            async with self.lock:
                elapsed, last = time.monotonic() - last, time.monotonic()
                await self.env.advance_time(min(elapsed, 5))  # A sleeping laptop just pauses it.
                if self._changed:
                    self._changed = False
                    await self.preview.refresh()


@asynccontextmanager
async def opened(port: int | None = None, dice: Dice | None = None) -> AsyncIterator[Playground]:
    def idle(waiting: Awaitable[Any]) -> Awaitable[Any]:
        return env.external_wait(waiting, reason="the next tick")

    with tempfile.TemporaryDirectory(prefix="mithridate-") as folder:
        bot = create_bot(Path(folder, "playground.sqlite3"), dice=dice, idle=idle)
        env = simcord.Env(bot, settle_timeout=60)
        env.backend.bot_user.name = "Mithridate"
        env.backend.advance_clock((discord.utils.utcnow() - env.now()).total_seconds())
        await env.start()
        try:
            owner = env.create_user("GM")
            guild = env.create_guild("Playground", owner=owner)
            gm = simcord.MemberActor(env, guild, owner)
            players = [guild.add_member(env.create_user(name)) for name in ("Fred", "Mira")]
            backstage, table = map(guild.create_text_channel, ("backstage", "table"))
            await gm.slash(backstage, "clock speed", speed=SPEED)
            await gm.slash(backstage, "campaign settings", wait=WAIT)
            env.backend.create_message(table.id, env.backend.bot_user.id, WELCOME)
            async with env.preview(
                table, viewers=[gm, *players], layout="channel", port=port
            ) as page:
                yield Playground(env, page)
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
