"""Exact odds: every course that a poisoning can take, each with its chance."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from bot.engine import dice, targets
from bot.engine.basics import Record, Refusal
from bot.engine.body import Call, Poisoning, Victim
from bot.engine.course import Course, called_for, fail, own_penalties, succeed
from bot.engine.levels import LEVELS, Level
from bot.engine.poison import Poison
from bot.engine.roll import CRITICAL_SUCCESS, MODIFIERS, RollKind, passing_faces
from bot.engine.sheet import Resist

# A course less likely than this is dropped. That bounds the work, and all of them together stay
# far below the ninth decimal place.
NEGLIGIBLE = 1e-17
# The most states that one calculation goes through, counting each again at every roll.
MOST_STATES = 1_000_000
_PER_RED = MODIFIERS["Red"]


class OddsInput(Record, frozen=True):
    """All that the odds depend on. The targets leave out drift, own effects and Red."""

    poison: Poison
    course: Course
    rolls_left: int
    lasting_failures: int
    resist_poison: int | None  # None: it fails automatically.
    resist_knockout: int | None
    resist_primal: int
    red: int
    red_limit: int
    awake: bool
    call: tuple[RollKind, int] | None  # A Knockout or Death that is waiting, with its modifier.
    lasting_interval: int


class Odds(Record, frozen=True):
    never_fails: float
    knocked_out: float
    dying: float
    worst_felt: tuple[float, ...]  # By level; those who never fail are left out.
    lasting_seconds: float
    lasting_damage: float
    damage: float  # Hitpoints in all, the lasting damage included.
    levels: tuple[tuple[float, ...], ...]  # Before the first roll and after each, among the living.


def input_for(victim: Victim, poisoning: Poisoning, at: int) -> OddsInput:
    """The character as they are now: standing penalties are taken to last, and none to be added."""
    fresh = replace(
        poisoning, course=Course(poisoning.course.level), rolled=0, active_resists=1, due=at
    )
    bare = victim.with_poisoning(poisoning, fresh).with_body(red=0)
    poison = targets.roll_for(bare, at, fresh)
    knockout = targets.roll_for(bare, at, Call(RollKind.KNOCKOUT, at))
    primal = targets.plain_roll(bare, RollKind.PRIMAL_NATURE, at)
    calls = [call for call in victim.body.calls if call.poison == poisoning.poison.name]
    return OddsInput(
        poisoning.poison,
        poisoning.course,
        rolls_left=poisoning.active_resists - poisoning.rolled,
        lasting_failures=poisoning.lasting_failures,
        resist_poison=None if poison.fails_automatically else poison.target,
        resist_knockout=None if knockout.fails_automatically else knockout.target,
        resist_primal=primal.plus(*targets.treatment_terms(poisoning)).target,
        red=victim.body.red,
        red_limit=victim.red_limit(at) - bare.red,
        awake=not victim.is_unconscious,
        call=(calls[0].kind, calls[0].modifier) if calls else None,
        lasting_interval=poisoning.poison.lasting.every.length(victim.round_length),
    )


@dataclass(slots=True, eq=False)
class _Node:
    """A state, with the chance of being in it: at all, and never yet knocked out."""

    course: Course
    red: int
    alive: float = 0.0
    awake: float = 0.0
    # The chance of success and where it leads; where failure leads, its chances of a failed Death
    # and a failed Knockout, and its damage. Worked out once, however often the state comes up.
    fork: "tuple[float, _Node, _Node, float, float, float] | None" = None


class _Walk:
    def __init__(self, given: OddsInput) -> None:
        self.given = given
        self.nodes: dict[tuple[Course, int], _Node] = {}

    def node(self, course: Course, red: int) -> _Node:
        return self.nodes.get((course, red)) or self.nodes.setdefault(
            (course, red), _Node(course, red)
        )

    def fork(self, node: _Node) -> tuple[float, _Node, _Node, float, float, float]:
        given, course = self.given, node.course
        modifier = course.drift + self.penalty(course, node.red, Resist.POISON)
        after, hits = fail(given.poison, course)
        red = node.red + hits.red
        failed = self.node(after, red)
        call = called_for(course.level, red_reaches_limit=node.red < red >= given.red_limit)
        node.fork = (
            _chance(given.resist_poison, modifier),
            self.node(succeed(course), node.red),
            failed,
            *self.risks(failed, *call),
            sum(dice.average(hit.damage) for hit in hits),
        )
        return node.fork

    def penalty(self, course: Course, red: int, resist: Resist) -> int:
        return sum(own_penalties(self.given.poison, course, resist)) + _PER_RED * red

    def risks(self, node: _Node, kind: RollKind | None, modifier: int) -> tuple[float, float]:
        """The chances that a called roll is a failed Death, and a failed Knockout."""
        if kind is None:
            return 0.0, 0.0
        modifier += self.penalty(node.course, node.red, Resist.KNOCKOUT)
        risk = 1 - _chance(self.given.resist_knockout, modifier)
        return (risk, 0.0) if kind is RollKind.DEATH else (0.0, risk)


def _chance(target: int | None, modifier: int) -> float:
    return passing_faces(CRITICAL_SUCCESS if target is None else target + modifier) / 100


def calculate(given: OddsInput) -> Odds:
    """Waking needs no model: Knockout is counted once, and nothing else depends on being awake."""
    walk = _Walk(given)
    start = walk.node(given.course, given.red)
    dying, knocked_out = walk.risks(start, *(given.call or (None, 0)))
    knocked_out *= given.awake
    worst_felt = [0.0] * len(LEVELS)
    worst_felt[given.course.worst or 0] = dying
    damage = 0.0
    living = [(start, 1 - dying, given.awake * (1 - dying - knocked_out))]
    levels = []

    states = 0
    for _ in range(given.rolls_left):
        states += len(living)
        if states > MOST_STATES:
            raise Refusal(
                f"Exact odds go through {MOST_STATES:,} states at most, and this poison has more. "
                "Fewer Active Resists, or Red at fewer of its levels, would do."
            )
        reached: list[_Node] = []
        by_level = [0.0] * len(LEVELS)
        for node, alive, awake in living:
            by_level[node.course.level] += alive
            chance, passed, failed, death, knockout, hit = node.fork or walk.fork(node)
            if not passed.alive:
                reached.append(passed)
            passed.alive += alive * chance
            passed.awake += awake * chance
            alive *= 1 - chance
            awake *= 1 - chance
            if hit:
                damage += alive * hit
            if death:
                dying += alive * death
                worst_felt[failed.course.worst or 0] += alive * death
                alive *= 1 - death
                awake *= 1 - death
            elif knockout:
                knocked_out += awake * knockout
                awake *= 1 - knockout
            if not failed.alive:
                reached.append(failed)
            failed.alive += alive
            failed.awake += awake
        levels.append(tuple(by_level))
        living = [(node, node.alive, node.awake) for node in reached if node.alive > NEGLIGIBLE]
        for node in reached:
            node.alive = node.awake = 0.0

    never_fails = lasting_rolls = survivors = 0.0
    at_end: dict[Level, float] = defaultdict(float)
    for node, alive, _ in living:
        at_end[node.course.level] += alive
        if node.course.worst is None:
            never_fails += alive
            continue
        worst_felt[node.course.worst] += alive
        survivors += alive
        target = given.resist_primal + walk.penalty(node.course, node.red, Resist.PRIMAL_NATURE)
        lasting_rolls += alive * _expected_lasting_rolls(target, given.lasting_failures)
    lasting_damage = (lasting_rolls - survivors) * dice.average(given.poison.lasting.damage)
    return Odds(
        never_fails,
        knocked_out,
        dying,
        tuple(worst_felt),
        lasting_rolls * given.lasting_interval,
        lasting_damage,
        damage + lasting_damage,
        (*levels, tuple(at_end[level] for level in LEVELS)),
    )


@lru_cache(maxsize=4096)
def _expected_lasting_rolls(target: int, failures: int) -> float:
    expected, still_poisoned = 0.0, 1.0
    while still_poisoned > NEGLIGIBLE:
        expected += still_poisoned
        still_poisoned *= 1 - _chance(target, targets.lasting_bonus(failures)[1])
        failures += 1
    return expected
