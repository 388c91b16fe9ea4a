"""`/privacy`."""

import asyncio

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import privacy as views
from bot.game.actions import erasure, privacy
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.answers import defer_if_slow, show
from bot.interactions.controls import handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import guarded, perform, respond, view


class Privacy(commands.Cog):
    @app_commands.command(name="privacy", description="See or erase what the bot keeps about you")
    async def summary(self, interaction: Interaction) -> None:
        async with guarded(interaction):
            campaign, held = await perform(
                interaction, lambda unit: (unit.campaign.id, privacy.personal_data(unit))
            )
            wording = asyncio.to_thread(views.summary, campaign, held)  # The history may be long.
            await show(interaction, await defer_if_slow(interaction, wording))

    @handles(views.Erase)
    async def ask_to_erase(self, interaction: Interaction, _: views.Erase) -> None:
        await view(interaction, views.confirm_erase)

    @handles(views.ConfirmErase)
    async def erase(self, interaction: Interaction, _: views.ConfirmErase) -> None:
        def work(unit: UnitOfWork) -> Card:
            erasure.erase(unit)
            return notice("Your data in this server is erased.")

        await respond(interaction, work)
