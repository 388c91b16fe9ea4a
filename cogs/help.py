"""`/help`."""

from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cards.views import help as views
from bot.interactions.controls import chosen, handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import show

_TOPICS = [Choice(name=topic.title, value=name) for name, topic in views.TOPICS.items()]


class Help(commands.Cog):
    @app_commands.command(description="How to start, and every rule and ruling")
    @app_commands.describe(topic="A part of the rules")
    @app_commands.choices(topic=_TOPICS)
    async def help(self, interaction: Interaction, topic: str | None = None) -> None:
        await show(interaction, views.card(topic))

    @handles(views.HelpTopic)
    async def open_topic(self, interaction: Interaction, _: views.HelpTopic) -> None:
        await show(interaction, views.card("".join(chosen(interaction))))
