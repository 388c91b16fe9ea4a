"""A poison's stat block."""

import math
from fractions import Fraction
from typing import Annotated

from msgspec import Meta

from bot.engine.basics import Count, Name, Number, Record, Refusal, Text
from bot.engine.levels import Level
from bot.engine.span import HOUR, Span

MOST_ACTIVE_RESISTS = 100


class Effect(Record, frozen=True):
    resist_poison: Number = 0
    all_resists: Number = 0
    damage: Count = 0
    red: Count = 0
    text: Text = ""
    asks_damage: bool = False  # It hurts, but the GM gives the number.


class Lasting(Record, frozen=True):
    every: Span = Span(HOUR)
    damage: Count = 0
    all_resists: Number = 0
    text: Text = ""


NO_EFFECT = Effect()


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

    def __post_init__(self) -> None:
        if not (self.duration and self.lasting.every):
            raise ValueError("a poison needs time between its rolls")

    @property
    def can_kill(self) -> bool:
        deals_red = self.first_effect.red or self.each_failure.red
        return self.max_effect >= Level.POSSIBLY_FATAL or bool(deals_red)

    def servings_in(self, grams: float) -> int:
        if self.serving_grams is None:
            raise Refusal(f"{self.name} lists no grams for a serving. Give servings instead.")
        if not 0 < grams <= 1e9:
            raise Refusal(f"Grams must be above 0 and at most a billion, not {grams:g}.")
        # As decimals: in binary, 2.1 g of 0.3 g servings would round up to eight.
        return math.ceil(Fraction(str(grams)) / Fraction(str(self.serving_grams)))
