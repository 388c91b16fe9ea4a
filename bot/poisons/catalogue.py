"""The built-in poisons, and finding a poison by what someone typed."""

from collections.abc import Iterable
from functools import cache

import data
from bot.engine import names
from bot.engine.poison import Poison
from bot.poisons import fields, files


@cache
def built_in() -> dict[str, Poison]:
    poisons = (fields.build(files.paths(table)) for table in data.read("poisons")["poison"])
    return {names.key(poison.name): poison for poison in poisons}


def with_homebrew(homebrew: Iterable[Poison]) -> dict[str, Poison]:
    """Homebrew comes first, and takes the place of a built-in poison of the same name."""
    own = {names.key(poison.name): poison for poison in homebrew}
    return own | {key: poison for key, poison in built_in().items() if key not in own}


def find(typed: str, poisons: dict[str, Poison]) -> Poison:
    key = names.key(typed)
    if key in poisons:
        return poisons[key]
    for poison in poisons.values():
        if key in map(names.key, poison.aliases + poison.former_names):
            return poison
    raise names.unknown("poison", typed, [poison.name for poison in poisons.values()])
