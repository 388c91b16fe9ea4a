"""`/help`."""

from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.views import help as views
from bot.interactions.answers import show
from bot.interactions.controls import chosen, handles
from bot.interactions.origin import Interaction

_TOPICS = [Choice(name=topic.title, value=name) for name, topic in views.TOPICS.items()]


def _card(interaction: Interaction, topic: str | None) -> Card:
    client = interaction.client
    every = (each for each in client.tree.walk_commands() if isinstance(each, app_commands.Command))
    return views.card(
        topic, client.command_ids, {each.qualified_name: each.description for each in every}
    )


class Help(commands.Cog):
    @app_commands.command(description="How to start, and every rule and ruling")
    @app_commands.describe(topic="A part of the rules")
    @app_commands.choices(topic=_TOPICS)
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        await show(interaction, _card(interaction, topic))

    @handles(views.HelpTopic)
    async def open_topic(self, interaction: Interaction, _: views.HelpTopic) -> None:
        await show(interaction, _card(interaction, "".join(chosen(interaction))))
