"""`/campaign`: settings, GMs, and whole campaigns."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import campaigns as views
from bot.engine.basics import plural
from bot.game.actions import archive, campaigns
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import handles
from bot.interactions.options import CampaignName
from bot.interactions.origin import Interaction, place
from bot.interactions.replies import defer, download, guarded, perform, respond, show, view
from bot.store.records import Mode

_ANOTHER = "Another campaign, such as one whose channel is gone (Manage Server)"
Scope = discord.TextChannel | discord.CategoryChannel | discord.ForumChannel | discord.VoiceChannel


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


class Campaigns(
    commands.GroupCog, name="campaign", description="Settings, GMs and whole campaigns"
):
    @app_commands.command(
        description="Give a channel or category a campaign of its own (Manage Server)"
    )
    @app_commands.describe(name="Its name; otherwise the channel's", where="Otherwise this channel")
    async def create(
        self, interaction: Interaction, name: str | None = None, where: Scope | None = None
    ) -> None:
        here = interaction.channel
        scope = where or (here.parent or here if isinstance(here, discord.Thread) else here)
        id, title = place(scope)[0], name or getattr(scope, "name", "Campaign")[:80]
        await respond(
            interaction, lambda unit: views.created(unit, campaigns.create(unit, id, title))
        )

    @app_commands.command(description="Show the settings, or change them (GM)")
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
        self,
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
        changes = campaigns.Changes(
            rolls=mode,
            wait=wait,
            round_length=round_length,
            typed_dice=typed_dice,
            felt_only=felt_only,
            gm_channel=channel,
        )
        readers = _readers(gm_channel) if gm_channel else {}

        def work(unit: UnitOfWork) -> Card:
            campaigns.change_settings(unit, changes)
            gms = (*unit.campaign.gms, unit.actor.id)
            return views.settings(unit, [name for id, name in readers.items() if id not in gms])

        await respond(interaction, work)

    @app_commands.command(description="Show the GMs, or name one (Manage Server)")
    @app_commands.describe(who="A member or a role", remove="Take them off the list instead")
    async def gm(
        self,
        interaction: Interaction,
        who: discord.Member | discord.User | discord.Role | None = None,
        remove: bool = False,
    ) -> None:
        roles = {role.id for role in interaction.guild.roles} if interaction.guild else set()

        def work(unit: UnitOfWork) -> Card:
            if who:
                campaigns.name_gm(unit, who.id, remove=remove)
            return views.gms(unit, roles)

        await respond(interaction, work)

    @app_commands.command(description="Download the whole campaign, secrets included (GM)")
    @app_commands.describe(campaign=_ANOTHER)
    async def export(self, interaction: Interaction, campaign: CampaignName | None = None) -> None:
        async with guarded(interaction):
            exported = await perform(
                interaction, lambda unit: archive.export(campaigns.named(unit, campaign))
            )
            await defer(interaction)
            await show(
                interaction, views.exported(*await asyncio.to_thread(archive.write, exported))
            )

    @app_commands.command(
        name="import", description="Replace this campaign with an export (Manage Server)"
    )
    @app_commands.describe(file="A file from /campaign export")
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        async with guarded(interaction):
            await perform(interaction, archive.check_import)
            archive.check_size(file.size)
            found = await asyncio.to_thread(
                archive.read, file.filename, await download(interaction, file)
            )
            await respond(
                interaction,
                lambda unit: views.confirm_import(unit, found, archive.stage(unit, found)),
            )

    @app_commands.command(description="Delete this campaign, after asking (Manage Server)")
    @app_commands.describe(campaign=_ANOTHER)
    async def delete(self, interaction: Interaction, campaign: CampaignName | None = None) -> None:
        def work(unit: UnitOfWork) -> Card:
            return views.confirm_delete(campaigns.check_delete(campaigns.named(unit, campaign)))

        await view(interaction, work)

    @handles(views.MoveCharacters)
    async def move_characters(self, interaction: Interaction, _: views.MoveCharacters) -> None:
        await respond(
            interaction, lambda unit: notice(f"Moved {', '.join(campaigns.move_characters(unit))}.")
        )

    @handles(views.ImportCampaign)
    async def confirm_import(self, interaction: Interaction, control: views.ImportCampaign) -> None:
        guild = interaction.guild
        channels = {each.id for each in (*guild.channels, *guild.threads)} if guild else set()

        def work(unit: UnitOfWork) -> Card:
            found = archive.import_draft(unit, control.token, channels)
            return notice(f"Imported, with {plural(len(found.characters), 'character')}.")

        await respond(interaction, work)

    @handles(views.DeleteCampaign)
    async def confirm_delete(self, interaction: Interaction, _: views.DeleteCampaign) -> None:
        def work(unit: UnitOfWork) -> Card:
            campaigns.delete(unit)
            return notice("The campaign is deleted.")

        await respond(interaction, work)
