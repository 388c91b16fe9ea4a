"""Asking Discord who a typed name or mention is. Searching by name needs no privileged intent."""

import asyncio
from contextlib import suppress

import discord

from bot.engine.basics import Refusal
from bot.game.core import groups, roster
from bot.game.core.people import Actor
from bot.interactions import origin
from bot.interactions.answers import defer_if_slow
from bot.interactions.origin import Interaction
from bot.interactions.replies import look

_MOST_SEARCHES = 10  # They go over the gateway, which takes 120 commands a minute for all servers.
_MOST_FOUND = 10
_PATIENCE = 1.0  # Seconds.


async def starting_with(interaction: Interaction, typed: str) -> list[discord.Member]:
    guild, query, found = interaction.guild, typed.strip().removeprefix("@")[:32], []
    if guild and query:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                found = await guild.query_members(query, limit=_MOST_FOUND, cache=False)
    return [member for member in found if not member.bot]


async def _mentioned(interaction: Interaction, user: int) -> list[discord.Member]:
    with suppress(discord.HTTPException):
        if interaction.guild and not (member := await interaction.guild.fetch_member(user)).bot:
            return [member]
    return []


async def named_in(interaction: Interaction, typed: str) -> list[groups.Member]:
    """The members whom a list may name, where a name in it is no character's."""
    names = await look(interaction, lambda unit: groups.strangers(unit, typed))
    mentions = [match for name in names if (match := roster.MENTION.fullmatch(name))]
    plain = [name for name in names if not roster.MENTION.fullmatch(name)]
    plain.sort(key=lambda name: not name.startswith("@"))
    searches = asyncio.gather(
        *(_mentioned(interaction, int(mention[1])) for mention in mentions),
        *(starting_with(interaction, name) for name in plain[:_MOST_SEARCHES]),
    )
    found = {m.id: m for members in await defer_if_slow(interaction, searches) for m in members}
    return [
        groups.Member(origin.actor(m), tuple(filter(None, (m.nick, m.global_name, m.name))))
        for m in found.values()
    ]


def person(user: discord.Member | discord.User, refusal: str) -> Actor:
    if user.bot or not isinstance(user, discord.Member):
        raise Refusal(refusal)
    return origin.actor(user)
