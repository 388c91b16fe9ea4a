"""Exact odds: every course that a poisoning can take, each with its chance."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from bot.engine import dice, targets
from bot.engine.basics import LARGEST, Record, Refusal
from bot.engine.body import Call, Poisoning, Victim
from bot.engine.course import DRIFT, Course, called_for, fail, own_penalties, succeed
from bot.engine.levels import LEVELS, Level
from bot.engine.poison import Poison
from bot.engine.roll import CRITICAL_FAILURE, MODIFIERS, RollKind, passing_faces
from bot.engine.sheet import Resist

# A course less likely than this is dropped. That bounds the work, and all of them together stay
# far below the ninth decimal place.
NEGLIGIBLE = 1e-17
# The most states that one calculation goes through, counting each again at every roll.
MOST_STATES = 1_500_000
_COST_OF_A_FORK = 20  # Working out a new state takes as long as going through this many.
_PER_TRY = MODIFIERS["tries"]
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
    """A state apart from its drift, on which nothing depends but the next Resist Poison."""

    course: Course
    red: int
    fork: "_Fork | None" = None  # Worked out once, however often the state comes up.


class _Fork(NamedTuple):
    target: int  # Without the drift.
    passed: _Node
    failed: _Node
    death: float  # The chances that a failure brings a failed Death, and a failed Knockout.
    knockout: float
    damage: float


# By drift, the chance of being in a state (the real part), and of being in it without ever having
# been knocked out (the imaginary part). One multiplication then moves both.
_Chances = dict[int, complex]

_CHANCE = [passing_faces(target) / 100 for target in range(CRITICAL_FAILURE + 1)]
_ALWAYS_FAILS = -(10**12)


def _chance(target: int) -> float:
    return _CHANCE[min(max(target, 0), CRITICAL_FAILURE)]


class _Walk:
    def __init__(self, given: OddsInput) -> None:
        self.given = given
        self.nodes: dict[tuple[Level, Level | None, int, int], _Node] = {}
        self.penalties: dict[tuple[Level | None, int, Resist], int] = {}
        self.bases = {
            Resist.POISON: given.resist_poison,
            Resist.KNOCKOUT: given.resist_knockout,
            Resist.PRIMAL_NATURE: given.resist_primal,
        }
        self.states = 0
        self.dying = self.knocked_out = self.damage = 0.0
        self.worst_felt = [0.0] * len(LEVELS)

    def node(self, course: Course, red: int) -> _Node:
        key = course.level, course.worst, course.stacks, red
        return self.nodes.get(key) or self.nodes.setdefault(key, _Node(course, red))

    def target(self, node: _Node, resist: Resist) -> int:
        base, course = self.bases[resist], node.course
        if base is None:
            return _ALWAYS_FAILS
        key = course.worst, course.stacks, resist
        if (own := self.penalties.get(key)) is None:
            own = self.penalties[key] = sum(own_penalties(self.given.poison, course, resist))
        return base + own + _PER_RED * node.red

    def risks(self, node: _Node, kind: RollKind | None, modifier: int) -> tuple[float, float]:
        """The chances that a called roll is a failed Death, and a failed Knockout."""
        if kind is None:
            return 0.0, 0.0
        risk = 1 - _chance(self.target(node, Resist.KNOCKOUT) + modifier)
        return (risk, 0.0) if kind is RollKind.DEATH else (0.0, risk)

    def fork(self, node: _Node) -> _Fork:
        course = node.course
        after, hits = fail(self.given.poison, course)
        red = hits.red
        failed = self.node(after, min(node.red + red, LARGEST))
        at_limit = red > 0 and failed.red >= self.given.red_limit
        node.fork = _Fork(
            self.target(node, Resist.POISON),
            self.node(succeed(course), node.red),
            failed,
            *self.risks(failed, *called_for(course.level, red_reaches_limit=at_limit)),
            sum([dice.average(hit.damage) for hit in hits if hit.damage]),
        )
        return node.fork

    def roll(self, living: dict[_Node, _Chances]) -> dict[_Node, _Chances]:
        """One Resist Poison from each state, with the roll that a failure calls for."""
        reached: dict[_Node, _Chances] = defaultdict(dict)
        for node, chances in living.items():
            if not chances:
                continue
            self.count(len(chances) + (0 if node.fork else _COST_OF_A_FORK))
            target, passed, failed, death, knockout, damage = node.fork or self.fork(node)
            successes, failures, all_failing = reached[passed], reached[failed], 0j
            for drift, chance in chances.items():
                if chance.real < NEGLIGIBLE:
                    continue
                needed = target + drift  # This is `_chance`, written out for speed.
                passing = chance * _CHANCE[0 if needed < 0 else needed if needed < 99 else 99]
                failing = chance - passing
                all_failing += failing
                if death:
                    failing *= 1 - death
                elif knockout:
                    failing -= failing.imag * knockout * 1j
                down, up = drift - DRIFT, drift + DRIFT
                successes[down] = successes[down] + passing if down in successes else passing
                failures[up] = failures[up] + failing if up in failures else failing
            self.damage += all_failing.real * damage
            self.knocked_out += all_failing.imag * knockout
            if death:
                self.die(failed, all_failing.real * death)
        return reached

    def die(self, node: _Node, chance: float) -> None:
        self.dying += chance
        self.worst_felt[node.course.worst or 0] += chance

    def count(self, states: int) -> None:
        self.states += states
        if self.states > MOST_STATES:
            raise Refusal(
                f"Exact odds go through {MOST_STATES:,} states at most, and this poison has more. "
                "Give it fewer Active Resists, or Red at fewer of its levels."
            )

    def lasting(self, target: int, death_target: int, red: int) -> tuple[float, float, float]:
        """The expected numbers of lasting checks and of failed ones, and the chance of dying."""
        given, lasting = self.given, self.given.poison.lasting
        checks = failures = dying = 0.0
        still_poisoned, earlier, taken = 1.0, given.lasting_failures, 0
        while still_poisoned > NEGLIGIBLE:
            checks += still_poisoned
            still_poisoned *= 1 - _chance(target + _PER_TRY * earlier + _PER_RED * taken)
            failures += still_poisoned
            earlier, taken = earlier + 1, min(taken + lasting.red, LARGEST - red)
            if lasting.red and red + taken >= given.red_limit:
                risk = 1 - _chance(death_target + lasting.all_resists + _PER_RED * taken)
                dying += still_poisoned * risk
                still_poisoned *= 1 - risk
        self.count(earlier - given.lasting_failures)
        return checks, failures, dying


def _by_level(living: dict[_Node, _Chances]) -> tuple[float, ...]:
    totals = [0j] * len(LEVELS)
    for node, chances in living.items():
        totals[node.course.level] += sum(chances.values())
    return tuple(total.real for total in totals)


def calculate(given: OddsInput) -> Odds:
    """Waking needs no model: Knockout is counted once, and nothing else depends on being awake."""
    walk = _Walk(given)
    start = walk.node(given.course, given.red)
    death, knockout = walk.risks(start, *(given.call or (None, 0)))
    walk.die(start, death)
    walk.knocked_out = knockout * given.awake
    living = {start: {given.course.drift: complex(1 - death, given.awake * (1 - death - knockout))}}
    levels = [_by_level(living)]
    for _ in range(given.rolls_left):
        living = walk.roll(living)
        levels.append(_by_level(living))

    never_fails = checks = failed_checks = 0.0
    lasting, lasting_red = cache(walk.lasting), given.poison.lasting.red
    for node, chances in living.items():
        alive = sum(chances.values(), 0j).real
        if node.course.worst is None:
            never_fails += alive
            continue
        # Without Red in the lasting phase, the first target alone decides it.
        death_risk = (walk.target(node, Resist.KNOCKOUT), node.red) if lasting_red else (0, 0)
        made, failed, dying = lasting(walk.target(node, Resist.PRIMAL_NATURE), *death_risk)
        walk.worst_felt[node.course.worst] += alive
        walk.dying += alive * dying
        checks += alive * made
        failed_checks += alive * failed
    lasting_damage = failed_checks * dice.average(given.poison.lasting.damage)
    return Odds(
        never_fails,
        walk.knocked_out,
        walk.dying,
        tuple(walk.worst_felt),
        checks * given.lasting_interval,
        lasting_damage,
        walk.damage + lasting_damage,
        tuple(levels),
    )
