"""`/campaign`: settings, GMs, and whole campaigns."""

import asyncio
from typing import Literal

import discord
from discord import app_commands

from bot.cards.kit.card import Card
from bot.cards.views import campaigns as cards
from bot.game.actions import archive
from bot.game.actions import campaigns as campaigning
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.options import CampaignName
from bot.interactions.origin import Interaction, place
from bot.interactions.replies import defer, download, guarded, perform, respond, show
from bot.store.records import Mode

group = app_commands.Group(name="campaign", description="Settings, GMs and whole campaigns")

_ANOTHER = "Another campaign, such as one whose channel is gone (Manage Server)"
Scope = discord.TextChannel | discord.CategoryChannel | discord.ForumChannel | discord.VoiceChannel


@group.command(description="Give a channel or category a campaign of its own (Manage Server)")
@app_commands.describe(name="Its name; otherwise the channel's", where="Otherwise this channel")
async def create(
    interaction: Interaction, name: str | None = None, where: Scope | None = None
) -> None:
    here = interaction.channel
    scope = where or (here.parent or here if isinstance(here, discord.Thread) else here)
    id, title = place(scope)[0], name or getattr(scope, "name", "Campaign")[:80]
    await respond(interaction, lambda t: cards.created(t, campaigning.create(t, id, title)))


@group.command(description="Show the settings, or change them (GM)")
@app_commands.describe(
    rolls="ask: the player, or the bot after the wait; auto: the bot; manual: always a person",
    wait="Real time before the bot rolls for a player, such as 10 minutes",
    round_length="Game time in a round, such as 10 seconds",
    typed_dice="Whether real dice can be typed in",
    felt_only="Post only what is felt or asked",
    gm_channel="Where secret poisonings are reported",
    no_gm_channel="Report secrets by DM again",
)
@app_commands.rename(
    round_length="round-length",
    typed_dice="typed-dice",
    felt_only="felt-only",
    gm_channel="gm-channel",
    no_gm_channel="no-gm-channel",
)
async def settings(
    interaction: Interaction,
    rolls: Literal["ask", "auto", "manual"] | None = None,
    wait: str | None = None,
    round_length: str | None = None,
    typed_dice: bool | None = None,
    felt_only: bool | None = None,
    gm_channel: discord.TextChannel | None = None,
    no_gm_channel: bool = False,
) -> None:
    channel = gm_channel.id if gm_channel else 0 if no_gm_channel else None
    mode = Mode(rolls) if rolls else None
    changes = campaigning.Changes(mode, wait, round_length, typed_dice, felt_only, channel)
    readers = _readers(gm_channel) if gm_channel else {}

    def work(unit: UnitOfWork) -> Card:
        campaigning.change_settings(unit, changes)
        gms = (*unit.campaign.gms, unit.actor.id)
        return cards.settings(unit, [name for id, name in readers.items() if id not in gms])

    await respond(interaction, work)


def _readers(channel: discord.TextChannel) -> dict[int, str]:
    """The roles and members that can read a channel without having Manage Server."""
    guild = channel.guild
    roles = [role for role in guild.roles if not (role.permissions.manage_guild or role.managed)]
    readers = {
        role.id: role.name
        for role in roles
        if channel.permissions_for(role).view_channel and not role.permissions.administrator
    }
    if guild.id in readers:
        return {guild.id: "everyone"}
    return readers | {
        who.id: "a member with an exception"
        for who, overwrite in channel.overwrites.items()
        if overwrite.view_channel and not guild.get_role(who.id) and who.id != guild.me.id
    }


@group.command(description="Show the GMs, or name one (Manage Server)")
@app_commands.describe(who="A member or a role", remove="Take them off the list instead")
async def gm(
    interaction: Interaction,
    who: discord.Member | discord.User | discord.Role | None = None,
    remove: bool = False,
) -> None:
    roles = {role.id for role in interaction.guild.roles} if interaction.guild else set()

    def work(unit: UnitOfWork) -> Card:
        if who:
            campaigning.name_gm(unit, who.id, remove=remove)
        return cards.gms(unit, roles)

    await respond(interaction, work)


@group.command(description="Download the whole campaign, secrets included (GM)")
@app_commands.describe(campaign=_ANOTHER)
async def export(interaction: Interaction, campaign: CampaignName | None = None) -> None:
    async with guarded(interaction):
        exported = await perform(
            interaction, lambda t: archive.export(campaigning.named(t, campaign))
        )
        await defer(interaction)
        await show(interaction, cards.exported(*await asyncio.to_thread(archive.write, exported)))


@group.command(name="import", description="Replace this campaign with an export (Manage Server)")
@app_commands.describe(file="A file from /campaign export")
async def import_(interaction: Interaction, file: discord.Attachment) -> None:
    async with guarded(interaction):
        await perform(interaction, archive.check_import)
        archive.check_size(file.size)
        found = await asyncio.to_thread(
            archive.read, file.filename, await download(interaction, file)
        )
        await respond(
            interaction, lambda t: cards.confirm_import(t, found, archive.stage(t, found))
        )


@group.command(description="Delete this campaign, after asking (Manage Server)")
@app_commands.describe(campaign=_ANOTHER)
async def delete(interaction: Interaction, campaign: CampaignName | None = None) -> None:
    def work(unit: UnitOfWork) -> Card:
        return cards.confirm_delete(campaigning.check_delete(campaigning.named(unit, campaign)))

    await respond(interaction, work)
