"""Effect levels, and what it means to feel each."""

from enum import IntEnum

import msgspec

import data
from bot.engine.basics import Record
from bot.engine.roll import RollKind
from bot.engine.sheet import LabelledEnum


class Level(IntEnum):
    NO_EFFECT = 0
    MINOR = 1
    SLIGHT = 2
    SOMEWHAT = 3
    CONSIDERABLE = 4
    SERIOUS = 5
    UNCONSCIOUS = 6
    DANGEROUS = 7
    POSSIBLY_FATAL = 8
    LETHAL = 9

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


class Tier(LabelledEnum):
    SMALL = "small"
    MAJOR = "major"
    EXTREME = "extreme"
    CRIPPLING = "crippling"
    LETHAL = "lethal"


class LevelRules(Record, frozen=True):
    """What the book does to a character who feels a level."""

    tier: Tier | None = None
    hours: int | None = None  # None: until the poison is gone.
    roll: RollKind | None = None
    modifier: int = 0
    offers_knockout: bool = False
    offers_lethal: bool = False


LEVELS = tuple(Level)
LEVEL_RULES = {
    level: msgspec.convert(data.read("tables")["levels"][level.slug], LevelRules) for level in Level
}
