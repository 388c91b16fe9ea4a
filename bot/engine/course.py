"""The active resists: the one transition that play, `simulate` and `odds` all use."""

from bot.engine.basics import Count, Number, Record
from bot.engine.levels import FEELINGS, LEVELS, Level
from bot.engine.poison import NO_EFFECT, Effect, Poison
from bot.engine.roll import RollKind

DRIFT = 10
OWN_EFFECTS = ("First Effect", "failures felt", "worst level")


class Course(Record, frozen=True):
    """Where a poisoning stands. It holds no time or text, so `odds` can merge equal ones."""

    level: Level
    drift: Number = 0
    worst: Level | None = None  # The worst level felt; None until the first failure.
    stacks: Count = 0  # How often the penalties of `each_failure` have been added.


def succeed(course: Course) -> Course:
    level, worst = course.level, course.worst
    return Course(LEVELS[level - 1] if level else level, course.drift - DRIFT, worst, course.stacks)


def fail(poison: Poison, course: Course) -> tuple[Course, Effect, Effect]:
    """Feel the current level, then raise it. Also gives the two own effects that hit."""
    felt, worst = course.level, course.worst
    first = poison.first_effect if worst is None else NO_EFFECT
    each = poison.each_failure if felt else NO_EFFECT
    after = Course(
        LEVELS[felt + 1] if felt < poison.max_effect else felt,
        course.drift + DRIFT,
        felt if worst is None or felt > worst else worst,
        course.stacks + 1 if each.resist_poison or each.all_resists else course.stacks,
    )
    return after, first, each


def own_penalties(poison: Poison, course: Course, *, on_poison: bool) -> tuple[int, int, int]:
    """What each of OWN_EFFECTS adds to Resist Poison, or else to any other resist."""
    if course.worst is None:
        return 0, 0, 0
    first, each, by_level = poison.first_effect, poison.each_failure, poison.each_level
    return (
        first.all_resists + on_poison * first.resist_poison,
        (each.all_resists + on_poison * each.resist_poison) * course.stacks,
        (by_level.all_resists + on_poison * by_level.resist_poison) * course.worst,
    )


def called_for(felt: Level, *, red_reaches_limit: bool) -> tuple[RollKind | None, int]:
    """The one roll that a failure calls for, with its modifier."""
    feeling = FEELINGS[felt]
    if red_reaches_limit and feeling.roll is not RollKind.DEATH:
        return RollKind.DEATH, 0
    return feeling.roll, feeling.modifier
