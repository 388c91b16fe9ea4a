"""Who an interaction comes from, and where, in the game's terms."""

from typing import Any

import discord

from bot.cards.kit import control
from bot.engine.basics import Refusal
from bot.game.core.people import Actor
from bot.game.core.tokens import STALE
from bot.game.delivery import absence
from bot.game.transaction import Request
from bot.store import campaigns
from bot.store.records import Place
from bot.tasks import permissions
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


def payload(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def _campaign_named(interaction: Interaction) -> int:
    """A control acts on the campaign that posted it. A command names none."""
    parts = control.split(payload(interaction).get("custom_id", ""))
    return parts[1][0] if parts else 0


class NotAMember(Exception):
    """The commands were installed in a server without the bot's user, or outlived it."""

    def __init__(self, invite_link: str) -> None:
        self.invite_link = invite_link


async def require_membership(interaction: Interaction) -> None:
    client, guild, now_ms = interaction.client, interaction.guild_id, now()
    if guild and client.get_guild(guild) is None:
        await client.database.write(lambda db: absence.put_off_erasure(db, guild, now_ms), guild)
        raise NotAMember(client.invite_link)


async def request(interaction: Interaction) -> Request:
    campaign = _campaign_named(interaction)
    guild, member, rights = interaction.guild_id, interaction.user, interaction.permissions
    where: Place = ()
    lacking: tuple[str, ...] = ()
    if guild is None:
        member = await _member_behind_dm(interaction, campaign)
        guild, rights = member.guild.id, member.guild_permissions
    else:
        where = place(interaction.channel)
        lacking = permissions.lacking(interaction.channel, interaction.app_permissions)
    return Request(
        actor=permissions.member_as_actor(member, rights),
        guild=guild,
        place=where,
        now_ms=now(),
        campaign=campaign,
        lacking=lacking,
    )


async def _member_behind_dm(interaction: Interaction, campaign: int) -> discord.Member:
    """A secret's buttons work in a DM, for as long as that person is still a GM in the server."""
    client = interaction.client
    found = await client.database.run(lambda db: campaigns.get(db, campaign))
    guild = client.get_guild(found.guild) if found else None
    if guild is None:
        raise Refusal(STALE if campaign else "Use me in a server's channel.")
    member = await permissions.find_member(guild, interaction.user.id)
    if member is None:
        raise Refusal("You are no longer in that server.")
    return member
