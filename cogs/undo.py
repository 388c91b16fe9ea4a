"""`/undo`."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import undo as views
from bot.engine.basics import Refusal
from bot.game.actions import undo
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import chosen, handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond, view


class Undo(commands.Cog):
    @app_commands.command(
        name="undo", description="Take back an action, after showing what goes (GM)"
    )
    async def preview(self, interaction: Interaction) -> None:
        await view(interaction, lambda unit: views.preview(unit, undo.plan(unit, None)))

    @handles(views.PreviewUndo)
    async def preview_another(self, interaction: Interaction, _: views.PreviewUndo) -> None:
        number = "".join(chosen(interaction))

        def work(unit: UnitOfWork) -> Card:
            if not (number.isascii() and number.isdigit() and len(number) < 18):
                raise Refusal(STALE)
            return views.preview(unit, undo.plan(unit, int(number)))

        await view(interaction, work)

    @handles(views.Undo)
    async def confirm(self, interaction: Interaction, control: views.Undo) -> None:
        def work(unit: UnitOfWork) -> Card:
            plan = undo.plan(unit, control.action)
            if plan.last_entry != control.last_entry:
                return views.preview(unit, plan, "More has happened. This would now be undone")
            undo.undo(unit, plan)
            return notice("Undone.")

        await respond(interaction, work)
