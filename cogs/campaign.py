"""`/campaign`: settings, GMs, and whole campaigns."""

import asyncio
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import campaigns as views
from bot.engine.basics import Refusal, plural
from bot.game.actions import archive, archive_file, campaigns
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions import board_message
from bot.interactions.answers import defer, defer_if_slow, show
from bot.interactions.controls import handles
from bot.interactions.options import CampaignName
from bot.interactions.origin import Interaction, place
from bot.interactions.replies import download, guarded, perform, respond, view
from bot.store.records import Mode, Style
from bot.tasks import permissions

_ANOTHER = "Another campaign, such as one whose channel is gone (Manage Server)"
Scope = discord.TextChannel | discord.CategoryChannel | discord.ForumChannel | discord.VoiceChannel


async def _inspect(channel: discord.TextChannel | None) -> campaigns.GmChannel | None:
    if channel is None:
        return None
    return campaigns.GmChannel(
        id=channel.id,
        readers=await permissions.readers(channel),
        lacking=permissions.lacking_in(channel),
    )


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
        # The cache has no name for a channel that the bot cannot view, but the option has.
        channel_name = getattr(interaction.namespace.where or scope, "name", "")

        def work(unit: UnitOfWork) -> Card:
            title = name or campaigns.name_after_channel(unit, channel_name)
            return views.created(unit, campaigns.create(unit, place(scope)[0], title))

        await respond(interaction, work)

    @app_commands.command(description="Show the settings, or change them (GM)")
    @app_commands.describe(
        style="always-on; live: the clock pauses when you leave; play-by-post: a day for each roll",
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
        style: Literal["always-on", "live", "play-by-post"] | None = None,
        rolls: Literal["ask", "auto", "manual"] | None = None,
        wait: str | None = None,
        round_length: str | None = None,
        typed_dice: bool | None = None,
        felt_only: bool | None = None,
        gm_channel: discord.TextChannel | None = None,
        no_gm_channel: bool = False,
    ) -> None:
        async with guarded(interaction):
            changes = campaigns.Changes(
                style=Style(style) if style else None,
                rolls=Mode(rolls) if rolls else None,
                wait=wait,
                round_length=round_length,
                typed_dice=typed_dice,
                felt_only=felt_only,
                gm_channel=await defer_if_slow(interaction, _inspect(gm_channel)),
                no_gm_channel=no_gm_channel,
            )

            def work(unit: UnitOfWork) -> Card:
                campaigns.change_settings(unit, changes)
                return views.settings(unit)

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
            elif remove:
                raise Refusal("Say whom to take off the list, with who.")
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
                interaction, views.exported(*await asyncio.to_thread(archive_file.write, exported))
            )

    @app_commands.command(
        name="import", description="Replace this campaign with an export (Manage Server)"
    )
    @app_commands.describe(file="A file from /campaign export")
    async def import_(self, interaction: Interaction, file: discord.Attachment) -> None:
        async with guarded(interaction):
            await perform(interaction, archive.check_import, salvage=True)
            archive_file.check_size(file.size)
            found = await asyncio.to_thread(
                archive.read, file.filename, await download(interaction, file)
            )

            def work(unit: UnitOfWork) -> Card:
                return views.confirm_import(unit, archive.stage(unit, found))

            await view(interaction, work, salvage=True)

    @app_commands.command(description="Delete this campaign, after asking (Manage Server)")
    @app_commands.describe(campaign=_ANOTHER)
    async def delete(self, interaction: Interaction, campaign: CampaignName | None = None) -> None:
        def work(unit: UnitOfWork) -> Card:
            return views.confirm_delete(campaigns.check_delete(campaigns.named(unit, campaign)))

        await view(interaction, work, salvage=True)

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

        await respond(interaction, work, salvage=True)

    @handles(views.DeleteCampaign)
    async def confirm_delete(self, interaction: Interaction, _: views.DeleteCampaign) -> None:
        async with guarded(interaction):
            board = await perform(interaction, campaigns.delete, salvage=True)
            await show(interaction, notice("The campaign is deleted."))
            await board_message.take_down(interaction.client, board)
