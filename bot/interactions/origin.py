"""Who an interaction comes from, and where, in the game's terms."""

import discord

from bot.engine.basics import Refusal
from bot.game.core.unit_of_work import STALE, Actor
from bot.game.transaction import Request
from bot.store import campaigns
from bot.store.records import Place
from bot.tasks.alarm import now
from bot.tasks.base_client import BaseClient

Interaction = discord.Interaction[BaseClient]


def actor(member: discord.Member | discord.User) -> Actor:
    return Actor(member.id, member.display_name)


def place(channel: object) -> Place:
    """A thread, its channel and their category, as far as they go."""
    ids = [getattr(channel, "id", None)]
    if isinstance(channel, discord.Thread):
        ids.append(channel.parent_id)
        channel = channel.parent
    return tuple(filter(None, [*ids, getattr(channel, "category_id", None)]))


async def request(interaction: Interaction, campaign: int) -> Request:
    guild, member, permissions = interaction.guild_id, interaction.user, interaction.permissions
    where = place(interaction.channel) if guild else ()
    if guild is None:
        member = await _member_behind_dm(interaction, campaign)
        guild, permissions = member.guild.id, member.guild_permissions
    roles = frozenset(role.id for role in getattr(member, "roles", ()))
    manager = permissions.manage_guild or permissions.administrator
    return Request(
        Actor(member.id, member.display_name, roles, manager), guild, where, now(), campaign
    )


async def _member_behind_dm(interaction: Interaction, campaign: int) -> discord.Member:
    """A secret's buttons work in a DM, for as long as that person is still a GM in the server."""
    host = interaction.client
    found = await host.database.run(lambda db: campaigns.get(db, campaign))
    guild = host.get_guild(found.guild) if found else None
    if guild is None:
        raise Refusal(STALE if campaign else "Use me in a server's channel.")
    try:
        return await guild.fetch_member(interaction.user.id)
    except discord.NotFound:
        raise Refusal("You are no longer in that server.") from None
