"""`/call`."""

from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.engine.roll import ANSWERED_BY, RollKind
from bot.game.actions import calls
from bot.interactions import members
from bot.interactions.options import GROUPS, MemberList
from bot.interactions.origin import Interaction
from bot.interactions.replies import post

_RESISTS = [Choice(name=k.value, value=k.value) for k in dict.fromkeys(ANSWERED_BY.values())]


class Calls(commands.Cog):
    @app_commands.command(description="Ask characters for any resist (GM)")
    @app_commands.describe(
        resist="Which resist",
        characters=f"Names, or {GROUPS}",
        modifier="Added to each roll, such as -20",
        reason="What it is against; shown with the call",
        secret="Rolled by the bot and told only to the GM",
    )
    @app_commands.choices(resist=_RESISTS)
    async def call(
        self,
        interaction: Interaction,
        resist: str,
        characters: MemberList,
        modifier: int = 0,
        reason: str = "",
        secret: bool = False,
    ) -> None:
        order = calls.Order(
            kind=RollKind(resist),
            characters=characters,
            modifier=modifier,
            reason=reason,
            secret=secret,
        )
        named = await members.named_in(interaction, characters)
        await post(interaction, lambda unit: calls.call(unit, order, named))
