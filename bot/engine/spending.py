"""How much Ki and Chakra can be spent on a roll."""

from bot.engine import resolve
from bot.engine.body import Victim
from bot.engine.roll import Roll
from bot.engine.sheet import Vital


def spendable(victim: Victim, roll: Roll | None, at: int) -> tuple[int, bool]:
    """Points of Ki, and whether a point of Chakra. With no `roll`, it is to undo a failed Death."""
    bars = (
        victim.penalties(at, victim.body.dying)
        if roll is None
        else resolve.penalties_on(victim, roll)
    )
    ki = 0 if roll is None or any(each.no_ki for each in bars) else victim.sheet.vital(Vital.KI)
    chakra = victim.sheet.vital(Vital.CHAKRA) > 1 and not any(each.no_chakra for each in bars)
    return min(ki, resolve.MOST_KI), chakra
