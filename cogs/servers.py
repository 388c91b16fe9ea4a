"""What Discord tells of the servers: joining, leaving, and changes that may let a post through."""

import discord
from discord.ext import commands

from bot.game.core import limits
from bot.store import upkeep
from bot.store.database import Db
from bot.tasks.alarm import now
from bot.tasks.base_client import BaseClient


class Servers(commands.Cog):
    def __init__(self, client: BaseClient) -> None:
        self._client = client

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_resumed")
    async def take_stock(self) -> None:
        """A removal while the bot was offline raises no event. One in an outage is still listed."""
        if not self._client.is_ready():
            return
        present, erase_at = {guild.id for guild in self._client.guilds}, self._erase_at()

        def compare(db: Db) -> None:
            upkeep.note_returns(db, upkeep.departed(db) & present)
            upkeep.note_departures(db, upkeep.known_guilds(db) - present, erase_at)

        await self._client.database.write(compare)
        self._client.scheduler.may_erase = True
        self._client.scheduler.expect([now()])

    @commands.Cog.listener()
    async def on_disconnect(self) -> None:
        self._client.scheduler.may_erase = False

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        erase_at = self._erase_at()
        await self._client.database.write(
            lambda db: upkeep.note_departures(db, [guild.id], erase_at)
        )
        self._client.scheduler.expect([erase_at])

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def returned(self, guild: discord.Guild) -> None:
        if self._client.is_ready():
            await self._client.database.write(lambda db: upkeep.note_returns(db, [guild.id]))
            self._client.sender.reconsider(guild.id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_thread_update")
    @commands.Cog.listener("on_thread_join")
    async def changed(self, *things: discord.abc.GuildChannel | discord.Role) -> None:
        self._client.sender.reconsider(things[-1].guild.id)

    @staticmethod
    def _erase_at() -> int:
        return now() + limits.AFTER_LEAVING * 1000
