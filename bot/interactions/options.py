"""Options that several commands share, with their autocomplete."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from discord import app_commands
from discord.app_commands import Choice

from bot.engine.levels import Level
from bot.game.actions import suggestions
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions import members
from bot.interactions.origin import Interaction
from bot.interactions.replies import look

Source = Callable[[UnitOfWork, str], list[str]]

LEVEL_CHOICES = [Choice(name=level.label, value=level.slug) for level in Level]
GROUPS = "party, npcs, everyone or Bandit*"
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


class _WithMembers(_Suggested):
    """A list of characters that may also name members who have none yet."""

    def __init__(self) -> None:
        super().__init__(suggestions.character_lists)

    async def autocomplete(self, interaction: Interaction, value: Any) -> list[Choice[Any]]:
        last = value.rpartition(",")[2]
        wanted = await look(interaction, lambda unit: suggestions.may_be_a_member(unit, last))
        found = await members.starting_with(interaction, last) if wanted else []
        names = [member.display_name for member in found]
        return choices(
            await look(interaction, lambda unit: suggestions.character_lists(unit, value, names))
        )


PoisonName = Annotated[str, _Suggested(suggestions.poisons)]
HomebrewName = Annotated[str, _Suggested(suggestions.homebrew)]
RunningPoison = Annotated[str, _Suggested(suggestions.running)]
AnyCharacter = Annotated[str, _Suggested(suggestions.characters)]
OwnCharacter = Annotated[str, _Suggested(suggestions.controlled)]
CampaignName = Annotated[str, _Suggested(suggestions.campaigns)]
CharacterList = Annotated[str, _Suggested(suggestions.character_lists)]
AnyCharacterList = Annotated[str, _Suggested(partial(suggestions.character_lists, anyones=True))]
MemberList = Annotated[str, _WithMembers()]
PublicPoison = Annotated[str, _Suggested(suggestions.public_poisons)]
RemedyName = Annotated[str, _Suggested(suggestions.remedies)]


def viewer(unit: UnitOfWork, *, share: bool) -> Viewer:
    return PUBLIC if share else unit.viewer
