"""The commands that stand alone: `/undo`, `/history`, `/help` and `/privacy`."""

from typing import Any

from discord import app_commands
from discord.app_commands import Choice

from bot.cards.views import campaigns, help
from bot.cards.views import history as cards
from bot.game.actions import privacy, undo
from bot.game.core import roster
from bot.interactions.options import AnyCharacter
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond, show


@app_commands.command(name="undo", description="Take back an action, after showing what goes (GM)")
async def undo_(interaction: Interaction) -> None:
    await respond(interaction, lambda unit: cards.undo_preview(unit, undo.plan(unit, None)))


@app_commands.command(description="What has happened, with each roll's sum")
@app_commands.describe(character="Only this character")
async def history(interaction: Interaction, character: AnyCharacter | None = None) -> None:
    await respond(
        interaction, lambda t: cards.page(t, 0, roster.named(t, character).id if character else 0)
    )


@app_commands.command(name="help", description="How to start, and every rule and ruling")
@app_commands.describe(topic="A part of the rules")
@app_commands.choices(topic=[Choice(name=t.title, value=name) for name, t in help.TOPICS.items()])
async def help_(interaction: Interaction, topic: str | None = None) -> None:
    await show(interaction, help.card(topic))


@app_commands.command(name="privacy", description="See or erase what the bot keeps about you")
async def privacy_(interaction: Interaction) -> None:
    await respond(interaction, lambda unit: campaigns.privacy(unit, privacy.holdings(unit)))


commands: tuple[app_commands.Command[Any, ..., None], ...] = (undo_, history, help_, privacy_)
