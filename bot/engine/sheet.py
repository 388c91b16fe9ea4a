"""The character sheet: stats, resists and vitals."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

import data
from bot.engine.basics import LARGEST as LARGEST
from bot.engine.basics import Count, Name, Number, Record, bounded, within
from bot.engine.names import key

BASE_RESIST = 50
BASE_STAT = 5
BASE_RED_LIMIT = 6
BASE_CHAKRA = 4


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
_VITALS_OF = {Stat.STAMINA: (Vital.HITPOINTS,), Stat.FORTITUDE: (Vital.RED_LIMIT, Vital.KI)}
_RED_LIMIT_BY_FORTITUDE: list[int] = data.read("tables")["red_limit"]


def stat_bonus(score: int) -> int:
    return (score - BASE_STAT) * (4 if score > BASE_STAT else 5)


class Sheet(Record, frozen=True):
    """A typed-in number is kept as its difference from what the stats give, so it follows them."""

    stats: dict[Stat, Annotated[int, Meta(ge=1, le=20)]] = {}
    typed: dict[Resist, Number] = field(default_factory=dict, name="bonuses")
    vitals: dict[Vital, Number] = {}  # For Ki and Chakra, of the points that are left.
    tolerances: tuple[Name, ...] = ()
    bonuses: dict[Resist, Number] = field(default_factory=dict, name="other_bonuses")
    extra_ki: Count | None = None  # How far full Ki is above Fortitude; None if it was never typed.
    hitpoints_implied: bool = False  # The maximum was taken from the hitpoints that were typed.

    def stat(self, stat: Stat) -> int:
        return self.stats.get(stat, BASE_STAT)

    def resist(self, resist: Resist) -> int:
        supporting = self.stat(SUPPORTING_STAT[resist])
        extra = self.typed.get(resist, 0) + self.bonuses.get(resist, 0)
        return BASE_RESIST + stat_bonus(supporting) + extra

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

    @property
    def full_ki(self) -> int:
        return max(self.stat(Stat.FORTITUDE) + (self.extra_ki or 0), self.vital(Vital.KI))

    def is_typed(self, vital: Vital) -> bool:
        if vital is Vital.KI:  # Spending also leaves a difference, but never one above 0.
            return self.extra_ki is not None or self.vitals.get(vital, 0) > 0
        return vital in self.vitals

    @property
    def has_typed_maximum(self) -> bool:
        """Whether the maximum of hitpoints was ever typed as such."""
        return self.is_typed(Vital.HITPOINTS) and not self.hitpoints_implied

    def typed_numbers(self, stat: Stat) -> list[Resist | Vital]:
        """The typed-in numbers that go by a stat."""
        resists = [resist for resist in self.typed if SUPPORTING_STAT[resist] is stat]
        return [*resists, *filter(self.is_typed, _VITALS_OF.get(stat, ()))]

    def tolerates(self, poison: str) -> bool:
        return bool(self.tolerances) and key(poison) in map(key, self.tolerances)

    def with_score(self, stat: Stat, score: int) -> "Sheet":
        """The stat changed, and all that goes by it moved by the difference."""
        return replace(self, stats={**self.stats, stat: within(stat.label, score, 1, 20)})

    def with_stat(self, stat: Stat, score: int) -> "Sheet":
        """Type a stat. The first time, the typed-in numbers include it already, and stay."""
        sheet = self.with_score(stat, score)
        for number in () if stat in self.stats else self.typed_numbers(stat):
            if isinstance(number, Resist):
                sheet = sheet._with_resist(number, self.resist(number))
            else:
                sheet = sheet._with_vital(number, self.vital(number))
            if number is Vital.KI:
                sheet = sheet._with_full_ki(self.full_ki)
        return sheet

    def with_bonus(self, resist: Resist, bonus: int) -> "Sheet":
        """Set the resist's other bonus, which counts on top of a typed-in number."""
        return replace(self, bonuses={**self.bonuses, resist: bounded(bonus)})

    def with_resist(self, resist: Resist, value: int) -> "Sheet":
        return self._with_resist(resist, within(f"Resist {resist.label}", value, -LARGEST, LARGEST))

    def with_vital(self, vital: Vital, value: int) -> "Sheet":
        within(vital.label, value, 0 if vital is Vital.KI else 1, LARGEST)
        sheet = self._with_vital(vital, value)
        if vital is Vital.HITPOINTS:
            return replace(sheet, hitpoints_implied=False)
        if vital is Vital.KI:
            # With none spent, a number from Fortitude up corrects the maximum. Any other is what
            # is left.
            corrects = self.vital(vital) == self.full_ki and value >= self.stat(Stat.FORTITUDE)
            return sheet._with_full_ki(value if corrects else max(value, self.full_ki))
        return sheet

    def spending(self, vital: Vital, points: int) -> "Sheet":
        sheet = self._with_full_ki(self.full_ki) if self.is_typed(Vital.KI) else self
        return sheet._with_vital(vital, self.vital(vital) - points)

    def with_ki_restored(self, points: int) -> "Sheet":
        return self.spending(Vital.KI, -min(points, self.full_ki - self.vital(Vital.KI)))

    def _with_resist(self, resist: Resist, value: int) -> "Sheet":
        difference = bounded(self.typed.get(resist, 0) + value - self.resist(resist))
        return replace(self, typed={**self.typed, resist: difference})

    def _with_vital(self, vital: Vital, value: int) -> "Sheet":
        difference = bounded(value - self._from_stats(vital))
        return replace(self, vitals={**self.vitals, vital: difference})

    def _with_full_ki(self, points: int) -> "Sheet":
        return replace(self, extra_ki=bounded(max(0, points - self.stat(Stat.FORTITUDE))))

    def with_tolerance(self, poison: str, tolerant: bool) -> "Sheet":
        others = tuple(name for name in self.tolerances if key(name) != key(poison))
        return replace(self, tolerances=(*others, poison) if tolerant else others)
