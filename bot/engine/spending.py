"""What stands in the way of spending Ki or Chakra."""

from bot.engine.body import Penalty, Victim
from bot.engine.roll import Roll, RollKind
from bot.engine.sheet import Vital

MOST_KI = 2


def spendable(victim: Victim, roll: Roll | None, at: int) -> tuple[int, bool]:
    """Points of Ki, and whether a point of Chakra. With no `roll`, it is to undo a failed Death."""
    allowed = [n for n in range(1, MOST_KI + 1) if roll and not why_no_ki(victim, roll, n)]
    return max(allowed, default=0), not why_no_chakra(victim, roll, at)


def why_no_ki(victim: Victim, roll: Roll, points: int) -> str | None:
    for penalty in _penalties(victim, roll, roll.at):
        if penalty.no_ki:
            return f"{_source(penalty)} bars Ki: {penalty.text}."
    left = victim.sheet.vital(Vital.KI)
    return f"That takes {points} Ki, and there is {left} left." if points > left else None


def why_no_chakra(victim: Victim, roll: Roll | None, at: int) -> str | None:
    for penalty in _penalties(victim, roll, at):
        if penalty.no_chakra:
            return f"{_source(penalty)} bars Chakra: {penalty.text}."
    if victim.sheet.vital(Vital.CHAKRA) <= 1:
        return "That is the last point of Chakra, and spending it would kill."
    return None


def _penalties(victim: Victim, roll: Roll | None, at: int) -> list[Penalty]:
    if roll is None:
        return victim.penalties(at, victim.body.dying)
    called = victim.body.calls and not roll.plain and roll.kind is not RollKind.WAKE
    return victim.penalties(roll.at, victim.body.calls[0] if called else None)


def _source(penalty: Penalty) -> str:
    return f"A penalty from {penalty.poison}" if penalty.poison else "A penalty"
