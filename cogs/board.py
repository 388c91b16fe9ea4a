"""`/board`, and its own buttons."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import notice
from bot.cards.views import board as views
from bot.cards.views import sheets
from bot.game.actions import board
from bot.interactions import board_message
from bot.interactions.answers import show
from bot.interactions.controls import handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import guarded, perform, view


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
            await board_message.take_down(interaction.client, old)

    @handles(views.MySheet)
    async def my_sheet(self, interaction: Interaction, _: views.MySheet) -> None:
        await view(interaction, lambda unit: sheets.show(unit, unit.viewer, None))

    @handles(views.StatusPage)
    async def turn_page(self, interaction: Interaction, control: views.StatusPage) -> None:
        await view(
            interaction,
            lambda unit: views.status(unit, unit.viewer, control.page, control.character),
        )
