"""The commands that stand alone: `/undo`, `/history`, `/help` and `/privacy`."""

from typing import Any

from discord import app_commands
from discord.app_commands import Choice

from bot.cards import campaigns, help
from bot.cards import history as cards
from bot.game import cast, privacy, undo
from cogs.options import AnyCharacter
from cogs.origin import Interaction
from cogs.replies import respond, show


@app_commands.command(name="undo", description="Take back an action, after showing what goes (GM)")
async def undo_(interaction: Interaction) -> None:
    await respond(interaction, lambda table: cards.undo_preview(table, undo.plan(table, None)))


@app_commands.command(description="What has happened, with each roll's sum")
@app_commands.describe(character="Only this character")
async def history(interaction: Interaction, character: AnyCharacter | None = None) -> None:
    await respond(
        interaction, lambda t: cards.page(t, 0, cast.named(t, character).id if character else 0)
    )


@app_commands.command(name="help", description="How to start, and every rule and ruling")
@app_commands.describe(topic="A part of the rules")
@app_commands.choices(topic=[Choice(name=t.title, value=name) for name, t in help.TOPICS.items()])
async def help_(interaction: Interaction, topic: str | None = None) -> None:
    await show(interaction, help.card(topic))


@app_commands.command(name="privacy", description="See or erase what the bot keeps about you")
async def privacy_(interaction: Interaction) -> None:
    await respond(interaction, lambda table: campaigns.privacy(table, privacy.holdings(table)))


commands: tuple[app_commands.Command[Any, ..., None], ...] = (undo_, history, help_, privacy_)
