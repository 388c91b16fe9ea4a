"""A poison's stat block."""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter
from typing import Annotated

from msgspec import Meta

from bot.engine.basics import Count, Name, Number, Record, Refusal, Text, bounded
from bot.engine.dice import Amount
from bot.engine.levels import Level
from bot.engine.names import key
from bot.engine.sheet import Resist
from bot.engine.span import HOUR, Span

MOST_ACTIVE_RESISTS = 100
MOST_SERVINGS = 1000
MOST_REMEDIES = 10
MOST_FORMER_NAMES = 10

RESIST_FIELDS = {resist: f"resist_{resist.replace('-', '_')}" for resist in Resist}
PERCENTAGES = ("all_resists", *RESIST_FIELDS.values())
_percentages = attrgetter(*PERCENTAGES)


class Effect(Record, frozen=True):
    resist_poison: Number = 0
    all_resists: Number = 0
    damage: Amount = 0
    red: Count = 0
    text: Text = ""
    asks_damage: bool = False  # It hurts, but the GM gives the number.
    resist_knockout: Number = 0
    resist_primal_nature: Number = 0
    resist_stun: Number = 0
    resist_distraction: Number = 0
    resist_magic: Number = 0
    conditions: tuple[Name, ...] = ()  # Keys of `menus.CONDITIONS`.

    def on(self, resist: Resist) -> int:
        """The percentage that it adds to one resist."""
        own: int = getattr(self, RESIST_FIELDS[resist])
        return self.all_resists + own

    @property
    def has_percentages(self) -> bool:
        return any(_percentages(self))


NO_EFFECT = Effect()


def percentages_of(effects: Sequence[Effect]) -> Effect:
    """One effect with the percentages of them all, and nothing else."""
    totals = [bounded(sum(column)) for column in zip(*map(_percentages, effects), strict=True)]
    return Effect(**dict(zip(PERCENTAGES, totals, strict=False)))  # type: ignore[arg-type]


class Lasting(Record, frozen=True):
    every: Span = Span(HOUR)
    damage: Amount = 0
    all_resists: Number = 0
    text: Text = ""
    red: Count = 0


class Remedy(Record, frozen=True):
    name: Name
    cures: bool = False
    levels: Annotated[int, Meta(ge=-9, le=9)] = 0
    modifier: Number = 0


class Poison(Record, frozen=True):
    name: Name
    immediate_effect: Level
    resist_penalty: Number
    active_resists: Annotated[int, Meta(ge=1, le=MOST_ACTIVE_RESISTS)]
    duration: Span
    max_effect: Level = Level.LETHAL
    serving_grams: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    onset: Span | None = None
    first_effect: Effect = NO_EFFECT
    each_failure: Effect = NO_EFFECT
    each_level: Effect = NO_EFFECT
    lasting: Lasting = Lasting()
    aliases: tuple[Name, ...] = ()
    description: Text = ""
    source: Text = ""
    notes: Text = ""  # What an import could not turn into numbers.
    levels: tuple[tuple[Level, Effect], ...] = ()  # The mildest first. Pairs keep it hashable.
    overdose_servings: Annotated[int, Meta(ge=1, le=MOST_SERVINGS)] | None = None
    remedies: Annotated[tuple[Remedy, ...], Meta(max_length=MOST_REMEDIES)] = ()
    # Renamed homebrew is still the poison that sheets and running poisonings name.
    former_names: Annotated[tuple[Name, ...], Meta(max_length=MOST_FORMER_NAMES)] = ()

    def __post_init__(self) -> None:
        if not (self.duration and self.lasting.every):
            raise ValueError("a poison needs time between its rolls")
        if self.duration.dice or self.lasting.every.dice:
            raise ValueError("the time between a poison's rolls cannot be dice")
        below = Level.NO_EFFECT
        for level, _ in self.levels:
            if not below < level <= self.max_effect:
                raise ValueError("a poison's levels must rise from Minor to its Max Effect at most")
            below = level

    @property
    def can_kill(self) -> bool:
        effects = [self.first_effect, self.each_failure, *(effect for _, effect in self.levels)]
        deals_red = self.lasting.red or any(effect.red for effect in effects)
        return self.max_effect >= Level.POSSIBLY_FATAL or bool(deals_red)

    def is_called(self, name: str) -> bool:
        """Whether that is its name, or was before a rename."""
        return key(name) in map(key, (self.name, *self.former_names))

    def entry_for(self, felt: Level) -> tuple[Level | None, Effect]:
        """The highest of its own levels at or below the one felt. None: the GM picks the tier."""
        for entry in reversed(self.levels):
            if entry[0] <= felt:
                return entry
        return None, NO_EFFECT

    def effects_up_to(self, worst: Level, *, above: Level = Level.NO_EFFECT) -> list[Effect]:
        """The effects whose percentages stand once `worst` has been felt."""
        entries = [effect for level, effect in self.levels if above < level <= worst]
        return entries + [self.each_level] * (worst - above) * self.each_level.has_percentages

    def overdose_steps(self, servings: int) -> int:
        return max(0, servings - 1) // self.overdose_servings if self.overdose_servings else 0

    def remedy(self, name: str) -> Remedy | None:
        return next((each for each in self.remedies if key(each.name) == key(name)), None)

    def servings_in(self, grams: float) -> int:
        if self.serving_grams is None:
            raise Refusal(f"{self.name} lists no grams for a serving. Give servings instead.")
        if not 0 < grams <= 1e9:
            raise Refusal(f"Grams must be above 0 and at most a billion, not {grams:g}.")
        # As decimals: in binary, 2.1 g of 0.3 g servings would round up to eight.
        return math.ceil(Fraction(str(grams)) / Fraction(str(self.serving_grams)))
