"""`/history`."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.views import history as views
from bot.game.core import roster
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import handles
from bot.interactions.options import AnyCharacter
from bot.interactions.origin import Interaction
from bot.interactions.replies import view


class History(commands.Cog):
    @app_commands.command(description="What has happened, with each roll's sum")
    @app_commands.describe(character="Only this character")
    async def history(
        self, interaction: Interaction, character: AnyCharacter | None = None
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            return views.page(unit, 0, roster.named(unit, character).id if character else 0)

        await view(interaction, work)

    @handles(views.HistoryPage)
    async def turn_page(self, interaction: Interaction, control: views.HistoryPage) -> None:
        await view(interaction, lambda unit: views.page(unit, control.page, control.character))
