"""What Discord's permissions mean here: who is a manager, who can read, where the bot can post."""

import discord

from bot.game.core.people import Actor


def member_as_actor(member: discord.Member | discord.User, rights: discord.Permissions) -> Actor:
    roles = frozenset(role.id for role in getattr(member, "roles", ()))
    return Actor(member.id, member.display_name, roles, _manages(rights))


def _manages(rights: discord.Permissions) -> bool:
    return rights.manage_guild or rights.administrator


async def find_member(guild: discord.Guild, user: int) -> discord.Member | None:
    """Asked of Discord each time, since the bot is not told when a member's roles change."""
    try:
        return await guild.fetch_member(user)
    except discord.NotFound:
        return None


async def readers(channel: discord.abc.GuildChannel) -> list[Actor]:
    """Each role, and each member with an exception, that can read a channel. Bots are left out."""
    guild = channel.guild
    if channel.permissions_for(guild.default_role).view_channel:
        return [Actor(guild.id, "everyone", manager=_manages(guild.default_role.permissions))]
    found = [
        Actor(role.id, role.name, manager=_manages(role.permissions))
        for role in guild.roles
        if channel.permissions_for(role).view_channel and not role.is_bot_managed()
    ]
    for who, overwrite in channel.overwrites.items():
        if overwrite.view_channel and not guild.get_role(who.id) and who.id != guild.me.id:
            member = await find_member(guild, who.id)
            if member and not member.bot:
                found.append(member_as_actor(member, member.guild_permissions))
    return found


def lacking(channel: object, rights: discord.Permissions) -> tuple[str, ...]:
    """The permissions that posting in a channel needs, and that are not among `rights`."""
    needed = {"View Channel": rights.view_channel}
    if isinstance(channel, discord.Thread):
        needed["Send Messages in Threads"] = rights.send_messages_in_threads
        needed["Manage Threads (this one is locked)"] = rights.manage_threads or not channel.locked
    else:
        needed["Send Messages"] = rights.send_messages
    return tuple(name for name, held in needed.items() if not (held or rights.administrator))


def lacking_in(channel: discord.abc.GuildChannel) -> tuple[str, ...]:
    return lacking(channel, channel.permissions_for(channel.guild.me))
