"""Who may receive what is for the GMs. It is asked again whenever such a post is sent or edited."""

from collections.abc import AsyncIterator

import discord

from bot.game.delivery.outcomes import Recipient
from bot.store.outbox import Post, Trouble
from bot.store.records import Campaign
from bot.tasks import permissions


async def channel_trouble(guild: discord.Guild, campaign: Campaign, id: int) -> Trouble | None:
    """What keeps a secret out of a channel, if anything does."""
    channel = guild.get_channel(id)
    if channel is None:
        return Trouble.GONE
    if permissions.lacking_in(channel):
        return Trouble.FORBIDDEN
    if not all(reader.is_gm(campaign.gms) for reader in await permissions.readers(channel)):
        return Trouble.NOT_PRIVATE
    return None


async def _is_gm(guild: discord.Guild, campaign: Campaign, user: int) -> bool:
    member = await permissions.find_member(guild, user)
    if member is None or member.bot:
        return False
    return permissions.member_as_actor(member, member.guild_permissions).is_gm(campaign.gms)


async def may_edit(guild: discord.Guild, campaign: Campaign, post: Post) -> bool:
    """Whether the message that shows a secret is still read by GMs alone."""
    if post.direct:
        return await _is_gm(guild, campaign, post.address)
    return await channel_trouble(guild, campaign, post.address) is None


async def gms(guild: discord.Guild, campaign: Campaign, post: Post) -> AsyncIterator[Recipient]:
    """Whose DMs to try: the GM who gave the secret, then the one who last used the bot.

    Only if neither is a GM any more does it go to a named GM or the owner, who may be playing.
    """
    found = False
    for user in dict.fromkeys((post.gm_id, campaign.last_gm)):
        if user and await _is_gm(guild, campaign, user):
            found = True
            yield Recipient(user, direct=True)
    for other in () if found else (*campaign.gms, guild.owner_id):
        if other and not guild.get_role(other) and await _is_gm(guild, campaign, other):
            yield Recipient(other, direct=True)
            return
