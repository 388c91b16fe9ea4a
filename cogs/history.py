"""Looking back: `/history`, and the sums and the course behind a message."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.posts import controls
from bot.cards.views import history as views
from bot.cards.views import odds
from bot.game.actions import forecast
from bot.game.core import roster
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.answers import defer, show
from bot.interactions.controls import handles, track
from bot.interactions.options import AnyCharacter
from bot.interactions.origin import Interaction
from bot.interactions.replies import guarded, perform, view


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

    @handles(controls.ShowSums)
    async def sums(self, interaction: Interaction, control: controls.ShowSums) -> None:
        await view(interaction, lambda unit: views.sums(unit, control))

    @handles(controls.ShowCourse)
    async def course(self, interaction: Interaction, control: controls.ShowCourse) -> None:
        def work(unit: UnitOfWork) -> tuple[int, forecast.Course]:
            return unit.campaign.guild, forecast.course(track(unit, control), control.poison_tag)

        async with guarded(interaction):
            guild, found = await perform(interaction, work)
            await defer(interaction)
            picture = await interaction.client.forecaster.course(guild, found.rolls, found.ahead)
            await show(interaction, odds.course(found.name, found.poison, *picture))
