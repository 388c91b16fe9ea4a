"""The Discord client, with the database and the background tasks that the commands use."""

import asyncio
from contextlib import suppress
from pathlib import Path

import discord
from discord.ext import commands

from bot.engine.roll import Dice
from bot.store.database import Database
from bot.tasks.alarm import Idle
from bot.tasks.arrivals import Arrivals
from bot.tasks.boards import BoardKeeper
from bot.tasks.forecaster import Forecaster
from bot.tasks.pace import paced
from bot.tasks.scheduler import Scheduler
from bot.tasks.sender import Sender

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    pin_messages=True,
)
_GRACE = 5  # Seconds that a shutdown gives the messages on their way.


class BaseClient(commands.AutoShardedBot):
    def __init__(self, database: Path, dice: Dice, idle: Idle | None) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=discord.app_commands.AppCommandContext(guild=True),
            allowed_installs=discord.app_commands.AppInstallationType(guild=True),
            http_trace=paced(),
            max_messages=None,
            shard_count=1,
        )
        self.dice = dice
        self.database = Database(database)
        self.sender = Sender(self, self.database, idle)
        self.boards = BoardKeeper(self, self.database, idle)
        self.scheduler = Scheduler(
            self.database, dice, idle, self.sender.look_at, self.boards.expect
        )
        self.forecaster = Forecaster()
        self.arrivals = Arrivals()
        self.command_ids: dict[str, int] = {}  # By top-level name, for clickable commands.
        self._background: asyncio.Task[None] | None = None

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        await self.database
        self._background = asyncio.create_task(self._run_in_background())

    async def _run_in_background(self) -> None:
        try:
            await asyncio.gather(self.scheduler.run(), self.sender.run(), self.boards.run())
        finally:
            # Here and not in `close`, which SimCord never calls: an open connection hangs exit.
            await self.database.close()

    async def close(self) -> None:
        if background := self._background:
            self._background = None
            with suppress(TimeoutError):
                async with asyncio.timeout(_GRACE):
                    while self.sender.is_busy:
                        await asyncio.sleep(0.05)
            background.cancel()
            await asyncio.wait([background])
        await self.database.close()
        await super().close()
