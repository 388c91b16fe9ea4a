"""The button that reopens a refused form."""

from discord.ext import commands

from bot.cards.kit.form import ReopenForm
from bot.interactions import forms
from bot.interactions.controls import handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import view


class Forms(commands.Cog):
    @handles(ReopenForm)
    async def reopen(self, interaction: Interaction, control: ReopenForm) -> None:
        await view(interaction, lambda unit: forms.reopened(unit, control.token))
