"""What Discord tells of the servers: joining, leaving, and changes that may let a post through."""

import logging
from collections.abc import Collection

import discord
from discord.ext import commands

from bot.cards.kit import message
from bot.cards.views import help
from bot.game.delivery import absence
from bot.store import upkeep
from bot.store.database import Db
from bot.tasks import courier, pace, permissions
from bot.tasks.alarm import now
from bot.tasks.base_client import BaseClient

log = logging.getLogger(__name__)


class Servers(commands.Cog):
    def __init__(self, client: BaseClient) -> None:
        self._client = client

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_resumed")
    async def take_stock(self) -> None:
        """A removal while the bot was offline raises no event. One in an outage is still listed."""
        if not self._client.is_ready():
            return
        present, now_ms = {guild.id for guild in self._client.guilds}, now()

        def compare(db: Db) -> None:
            absence.end(db, upkeep.departed(db) & present, now_ms)
            absence.begin(db, upkeep.known_guilds(db) - present, now_ms)

        await self._client.database.write(compare)
        self._client.scheduler.may_erase = True
        self._wake(present)

    @commands.Cog.listener()
    async def on_disconnect(self) -> None:
        self._client.scheduler.may_erase = False

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        now_ms = now()
        await self._client.database.write(lambda db: absence.begin(db, [guild.id], now_ms))
        self._wake([])

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def returned(self, guild: discord.Guild) -> None:
        if self._client.is_ready():
            now_ms = now()
            await self._client.database.write(lambda db: absence.end(db, [guild.id], now_ms))
            self._wake([guild.id])

    @commands.Cog.listener("on_guild_join")
    async def welcome(self, guild: discord.Guild) -> None:
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        channel = next((each for each in channels if not permissions.lacking_in(each)), None)
        if channel is None:
            return
        try:
            with pace.on_behalf_of(guild.id):
                await channel.send(**message.to_send(help.welcome(self._client.command_ids)))
        except Exception as error:
            if not courier.is_transient(error):
                raise
            log.warning("Could not welcome server %d: %s", guild.id, courier.describe(error))

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_thread_update")
    @commands.Cog.listener("on_thread_join")
    async def changed(self, *things: discord.abc.GuildChannel | discord.Role) -> None:
        self._client.sender.reconsider(things[-1].guild.id)

    def _wake(self, guilds: Collection[int]) -> None:
        self._client.scheduler.expect([now()])
        for guild in guilds:
            self._client.sender.reconsider(guild)
