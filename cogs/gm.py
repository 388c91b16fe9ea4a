"""`/gm`, and the GM button on a post."""

from discord import app_commands
from discord.ext import commands

from bot.cards.posts import controls
from bot.cards.views import gm as views
from bot.interactions.controls import chosen_number, handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import view


class Gm(commands.Cog):
    @app_commands.command(description="All that waits for you, with its buttons (GM)")
    async def gm(self, interaction: Interaction) -> None:
        await view(interaction, views.panel)

    @handles(controls.OpenGmPanel)
    async def open_panel(self, interaction: Interaction, control: controls.OpenGmPanel) -> None:
        await view(interaction, lambda unit: views.panel(unit, control.character))

    @handles(views.PickCharacter)
    async def pick_character(self, interaction: Interaction, _: views.PickCharacter) -> None:
        await view(interaction, lambda unit: views.panel(unit, chosen_number(interaction)))
