"""The active resists: the one transition that play, `simulate` and `odds` all use."""

from typing import NamedTuple

from bot.engine.basics import Count, Number, Record, bounded
from bot.engine.levels import LEVEL_RULES, LEVELS, Level
from bot.engine.poison import NO_EFFECT, Effect, Poison
from bot.engine.roll import RollKind
from bot.engine.sheet import Resist

DRIFT = 10
OWN_EFFECTS = ("First Effect", "build-up", "symptoms")


class Course(Record, frozen=True):
    """Where a poisoning stands. It holds no time or text, so `odds` can merge equal ones."""

    level: Level
    drift: Number = 0
    worst: Level | None = None  # The worst level felt; None until the first failure.
    stacks: Count = 0  # How often the percentages of `each_failure` have been added.


class Hits(NamedTuple):
    """The poison's own effects that one failure brings. Those that do not hit are NO_EFFECT."""

    first_effect: Effect
    each_failure: Effect
    level: Effect

    @property
    def red(self) -> int:
        return self.first_effect.red + self.each_failure.red + self.level.red


def succeed(course: Course) -> Course:
    level = course.level
    lower = LEVELS[level - 1] if level else level
    return Course(lower, bounded(course.drift - DRIFT), course.worst, course.stacks)


def fail(poison: Poison, course: Course) -> tuple[Course, Hits]:
    """Feel the current level, then raise it."""
    felt, worst = course.level, course.worst
    hits = Hits(
        poison.first_effect if worst is None else NO_EFFECT,
        poison.each_failure if felt else NO_EFFECT,
        poison.entry_for(felt)[1],
    )
    after = Course(
        LEVELS[felt + 1] if felt < poison.max_effect else felt,
        bounded(course.drift + DRIFT),
        felt if worst is None or felt > worst else worst,
        bounded(course.stacks + hits.each_failure.has_percentages),
    )
    return after, hits


def own_penalties(poison: Poison, course: Course, resist: Resist) -> tuple[int, int, int]:
    """What each of OWN_EFFECTS adds to a resist."""
    if course.worst is None:
        return 0, 0, 0
    return (
        poison.first_effect.on(resist),
        poison.each_failure.on(resist) * course.stacks,
        sum([effect.on(resist) for effect in poison.effects_up_to(course.worst)]),
    )


def called_for(felt: Level, *, red_reaches_limit: bool) -> tuple[RollKind | None, int]:
    """The one roll that a failure calls for, with its modifier."""
    rules = LEVEL_RULES[felt]
    if red_reaches_limit and rules.roll is not RollKind.DEATH:
        return RollKind.DEATH, 0
    return rules.roll, rules.modifier
