"""The character sheet: stats, resists and vitals."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

import data
from bot.engine.basics import Name, Number, Record, within
from bot.engine.names import key

BASE_RESIST = 50
BASE_STAT = 5
BASE_RED_LIMIT = 6
BASE_CHAKRA = 4
LARGEST = 999  # No sheet comes near it; it catches a slip of the finger.


class LabelledEnum(StrEnum):
    """One of the book's terms."""

    @property
    def label(self) -> str:
        return self.replace("-", " ").title()


class Stat(LabelledEnum):
    FORTITUDE = "fortitude"
    STAMINA = "stamina"
    AGILITY = "agility"
    INTELLIGENCE = "intelligence"
    WISDOM = "wisdom"


class Resist(LabelledEnum):
    POISON = "poison"
    KNOCKOUT = "knockout"  # One number serves both Knockout and Death.
    STUN = "stun"
    DISTRACTION = "distraction"
    MAGIC = "magic"
    PRIMAL_NATURE = "primal-nature"


class Vital(LabelledEnum):
    HITPOINTS = "hitpoints"
    RED_LIMIT = "red-limit"
    KI = "ki"
    CHAKRA = "chakra"


SUPPORTING_STAT = {
    Resist(resist): Stat(stat) for resist, stat in data.read("tables")["supporting_stat"].items()
}
_RED_LIMIT_BY_FORTITUDE: list[int] = data.read("tables")["red_limit"]


def stat_bonus(score: int) -> int:
    return (score - BASE_STAT) * (4 if score > BASE_STAT else 5)


class Sheet(Record, frozen=True):
    """A typed-in number is kept as its difference from what the stats give, so it follows them."""

    stats: dict[Stat, Annotated[int, Meta(ge=1, le=20)]] = {}
    bonuses: dict[Resist, Number] = {}
    vitals: dict[Vital, Number] = {}
    tolerances: tuple[Name, ...] = ()

    def stat(self, stat: Stat) -> int:
        return self.stats.get(stat, BASE_STAT)

    def resist(self, resist: Resist) -> int:
        supporting = self.stat(SUPPORTING_STAT[resist])
        return BASE_RESIST + stat_bonus(supporting) + self.bonuses.get(resist, 0)

    def vital(self, vital: Vital) -> int:
        return max(0, self._from_stats(vital) + self.vitals.get(vital, 0))

    def _from_stats(self, vital: Vital) -> int:
        match vital:
            case Vital.HITPOINTS:
                return 3 * self.stat(Stat.STAMINA)
            case Vital.RED_LIMIT:
                return BASE_RED_LIMIT + _RED_LIMIT_BY_FORTITUDE[self.stat(Stat.FORTITUDE) - 1]
            case Vital.KI:
                return self.stat(Stat.FORTITUDE)
            case Vital.CHAKRA:
                return BASE_CHAKRA

    def tolerates(self, poison: str) -> bool:
        return bool(self.tolerances) and key(poison) in map(key, self.tolerances)

    def with_stat(self, stat: Stat, score: int) -> "Sheet":
        return replace(self, stats={**self.stats, stat: within(stat.label, score, 1, 20)})

    def with_bonus(self, resist: Resist, bonus: int) -> "Sheet":
        return replace(self, bonuses={**self.bonuses, resist: bonus})

    def with_resist(self, resist: Resist, value: int) -> "Sheet":
        within(f"Resist {resist.label}", value, -LARGEST, LARGEST)
        return self.with_bonus(resist, self.bonuses.get(resist, 0) + value - self.resist(resist))

    def with_vital(self, vital: Vital, value: int) -> "Sheet":
        within(vital.label, value, 0 if vital is Vital.KI else 1, LARGEST)
        return replace(self, vitals={**self.vitals, vital: value - self._from_stats(vital)})

    def spending(self, vital: Vital, points: int) -> "Sheet":
        return replace(self, vitals={**self.vitals, vital: self.vitals.get(vital, 0) - points})

    def with_tolerance(self, poison: str, tolerant: bool) -> "Sheet":
        others = tuple(name for name in self.tolerances if key(name) != key(poison))
        return replace(self, tolerances=(*others, poison) if tolerant else others)
