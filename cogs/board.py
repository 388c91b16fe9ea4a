"""`/board`, and its own buttons."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import notice
from bot.cards.views import board as views
from bot.cards.views import sheets
from bot.game.actions import board
from bot.interactions.controls import handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import guarded, perform, show, view


class Board(commands.Cog):
    @app_commands.command(
        description="Post who has what, in a message that keeps itself current (GM)"
    )
    async def board(self, interaction: Interaction) -> None:
        async with guarded(interaction):
            old = await perform(interaction, board.put_up)
            await show(
                interaction, notice("The board is going up here. Delete it to be rid of it.")
            )
            if old and old.message:
                channel = interaction.client.get_partial_messageable(old.channel)
                with suppress(discord.HTTPException):  # Someone may have deleted it already.
                    await channel.get_partial_message(old.message).delete()

    @handles(views.MySheet)
    async def my_sheet(self, interaction: Interaction, _: views.MySheet) -> None:
        await view(interaction, lambda unit: sheets.show(unit, unit.viewer, None))

    @handles(views.StatusPage)
    async def turn_page(self, interaction: Interaction, control: views.StatusPage) -> None:
        await view(
            interaction,
            lambda unit: views.status(unit, unit.viewer, control.page, control.character),
        )
