"""`/undo`."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import undo as views
from bot.game.actions import undo, undo_plan
from bot.game.actions.undo_plan import Choice
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import chosen, handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond, view


class Undo(commands.Cog):
    @app_commands.command(
        name="undo", description="Take back an action, after showing what goes (GM)"
    )
    async def preview(self, interaction: Interaction) -> None:
        await view(interaction, lambda unit: views.preview(unit, undo_plan.plan(unit, None)))

    @handles(views.PreviewUndo)
    async def preview_another(self, interaction: Interaction, control: views.PreviewUndo) -> None:
        def work(unit: UnitOfWork) -> Card:
            plan = undo_plan.plan(unit, control.choice(chosen(interaction)))
            return views.preview(unit, plan, page=control.page)

        await view(interaction, work)

    @handles(views.Undo)
    async def confirm(self, interaction: Interaction, control: views.Undo) -> None:
        def work(unit: UnitOfWork) -> Card:
            plan = undo_plan.plan(unit, Choice(control.action, whole_stretch=bool(control.stretch)))
            if plan.last_entry != control.last_entry:
                return views.preview(unit, plan, heading=views.GROWN)
            undo.undo(unit, plan)
            return notice("Undone.")

        await respond(interaction, work)
