"""A resist roll: a sum of named terms against two d10."""

from collections.abc import Callable
from operator import attrgetter
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

import data
from bot.engine.basics import Count, Name, Number, Record, Time
from bot.engine.sheet import LabelledEnum, Resist

Dice = Callable[[], int]
Term = tuple[Name, Number]

CRITICAL_SUCCESS = 0
CRITICAL_FAILURE = 99
MODIFIERS: dict[str, int] = data.read("tables")["modifiers"]


class RollKind(LabelledEnum):
    POISON = "poison"
    KNOCKOUT = "knockout"
    DEATH = "death"
    STUN = "stun"
    DISTRACTION = "distraction"
    MAGIC = "magic"
    PRIMAL_NATURE = "primal-nature"
    LASTING = "lasting"
    WAKE = "wake"


# The `/resist` that answers each kind of roll, and the number on the sheet that it starts from.
ANSWERED_BY = {kind: kind for kind in RollKind} | {
    RollKind.LASTING: RollKind.PRIMAL_NATURE,
    RollKind.WAKE: RollKind.KNOCKOUT,
}
RESIST_OF = {
    kind: Resist.KNOCKOUT if answer is RollKind.DEATH else Resist(answer.value)
    for kind, answer in ANSWERED_BY.items()
}
TITLES = {kind: f"Resist {answer.label}" for kind, answer in ANSWERED_BY.items()}


def modifier_term(name: str, times: int = 1) -> Term:
    return name, MODIFIERS[name] * times


def passing_faces(target: int) -> int:
    """How many of the hundred results succeed: those at or under it, always 00, never 99."""
    return min(max(target + 1, CRITICAL_SUCCESS + 1), CRITICAL_FAILURE)


class Roll(Record, frozen=True):
    kind: RollKind
    at: Time
    terms: Annotated[tuple[Term, ...], Meta(min_length=1)]
    poison: Name = ""
    number: Count = 0
    out_of: Count = 0  # 0 under a cover name, where players are not told.
    fails_automatically: bool = field(default=False, name="doomed")  # Unless the dice show 00.
    plain: bool = False  # Nothing called for it, and nothing follows from it.

    @property
    def target(self) -> int:
        return sum(value for _, value in self.terms)

    def passes(self, die: int) -> bool:
        return (
            die == CRITICAL_SUCCESS
            if self.fails_automatically
            else die < passing_faces(self.target)
        )

    def plus(self, *terms: Term) -> "Roll":
        return replace(self, terms=self.terms + tuple(term for term in terms if term[1]))

    def is_same(self, other: "Roll") -> bool:
        """Whether both are the same turn to roll, whatever has changed in the sum."""
        turn = attrgetter("kind", "at", "poison", "number")
        return bool(turn(self) == turn(other))
