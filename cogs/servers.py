"""What Discord tells of the servers: joining, leaving, and changes that may let a post through."""

import discord
from discord.ext import commands

from bot.game.core import limits
from bot.store import upkeep
from bot.store.database import Db
from bot.tasks.alarm import now
from bot.tasks.base_client import BaseClient


class Servers(commands.Cog):
    def __init__(self, host: BaseClient) -> None:
        self._host = host

    @commands.Cog.listener("on_ready")
    @commands.Cog.listener("on_resumed")
    async def take_stock(self) -> None:
        """A removal while the bot was offline raises no event. One in an outage is still listed."""
        if not self._host.is_ready():
            return
        present, erase_at = {guild.id for guild in self._host.guilds}, self._erase_at()

        def compare(db: Db) -> None:
            upkeep.note_returns(db, upkeep.departed(db) & present)
            upkeep.note_departures(db, upkeep.known_guilds(db) - present, erase_at)

        await self._host.database.write(compare)
        self._host.scheduler.may_erase = True
        self._host.scheduler.expect([now()])

    @commands.Cog.listener()
    async def on_disconnect(self) -> None:
        self._host.scheduler.may_erase = False

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        erase_at = self._erase_at()
        await self._host.database.write(lambda db: upkeep.note_departures(db, [guild.id], erase_at))
        self._host.scheduler.expect([erase_at])

    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_available")
    async def returned(self, guild: discord.Guild) -> None:
        if self._host.is_ready():
            await self._host.database.write(lambda db: upkeep.note_returns(db, [guild.id]))
            self._host.sender.reconsider(guild.id)

    @commands.Cog.listener("on_guild_channel_update")
    @commands.Cog.listener("on_guild_role_update")
    @commands.Cog.listener("on_thread_update")
    @commands.Cog.listener("on_thread_join")
    async def changed(self, *things: discord.abc.GuildChannel | discord.Role) -> None:
        self._host.sender.reconsider(things[-1].guild.id)

    @staticmethod
    def _erase_at() -> int:
        return now() + limits.AFTER_LEAVING * 1000
