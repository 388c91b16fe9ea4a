"""Options that several commands share, with their autocomplete."""

from collections.abc import Callable
from typing import Annotated, Any

from discord import app_commands
from discord.app_commands import Choice

from bot.engine.levels import Level
from bot.game.actions import suggestions
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.origin import Interaction
from bot.interactions.replies import look

Source = Callable[[UnitOfWork, str], list[str]]

LEVEL_CHOICES = [Choice(name=level.label, value=level.slug) for level in Level]
SHARE = "Post it for everyone, without secrets"


def choices(names: list[str]) -> list[Choice[Any]]:
    return [Choice(name=name, value=name) for name in names]


class _Suggested(app_commands.Transformer[Any]):
    """Text with autocomplete, which only suggests: the action checks what is submitted."""

    def __init__(self, source: Source) -> None:
        self._source = source

    async def transform(self, interaction: Interaction, value: str) -> str:
        return value

    async def autocomplete(self, interaction: Interaction, value: Any) -> list[Choice[Any]]:
        return choices(await look(interaction, lambda unit: self._source(unit, value)))


PoisonName = Annotated[str, _Suggested(suggestions.poisons)]
HomebrewName = Annotated[str, _Suggested(suggestions.homebrew)]
RunningPoison = Annotated[str, _Suggested(suggestions.running)]
AnyCharacter = Annotated[str, _Suggested(suggestions.characters)]
OwnCharacter = Annotated[str, _Suggested(suggestions.controlled)]
CampaignName = Annotated[str, _Suggested(suggestions.campaigns)]
CharacterList = Annotated[str, _Suggested(suggestions.character_lists)]


def viewer(unit: UnitOfWork, *, share: bool) -> Viewer:
    return PUBLIC if share else unit.viewer
