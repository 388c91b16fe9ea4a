"""Events in words, as markdown. Messages, the history and `simulate` all use these."""

import re
from collections.abc import Callable, Sequence
from typing import assert_never

from bot.cards.kit.text import bold, dotted, escape
from bot.engine import events as ev
from bot.engine import span
from bot.engine.basics import plural, signed
from bot.engine.body import Condition
from bot.engine.levels import FEELINGS, Level
from bot.engine.poison import Effect
from bot.engine.roll import CRITICAL_FAILURE, CRITICAL_SUCCESS, TITLES, Roll, RollKind

When = Callable[[int], str]  # A game time as "in 1 hour", or as a Discord timestamp.

_CONDITIONS = {
    Condition.AWAKE: "**Is awake.**",
    Condition.UNCONSCIOUS: "**Falls unconscious.**",
    Condition.DYING: "**Is dying.**",
    Condition.DEAD: "**Is dead.**",
}


def after(at: int, round_length: int) -> When:
    def when(due: int) -> str:
        wait = due - at
        if 0 < wait <= 5 * round_length and wait % round_length == 0 and wait < span.HOUR:
            return f"in {plural(wait // round_length, 'round')}"
        return f"in {span.spell(wait, units=2)}" if wait > 0 else "now"

    return when


def heading(name: str, roll: Roll) -> str:
    turn = {
        RollKind.POISON: f"resist {roll.number} of {roll.out_of}",
        RollKind.LASTING: f"lasting check {roll.number}",
        RollKind.WAKE: f"waking try {roll.number}",
    }
    what = TITLES[roll.kind] if roll.plain else turn.get(roll.kind, TITLES[roll.kind])
    return bold(dotted(name, roll.poison, what))


def number(value: int) -> str:
    return str(value).replace("-", "−")


def addition(roll: Roll) -> str:
    """`90 Resist Poison − 30 Arsenic − 20 drift = 40`"""
    (title, base), *modifiers = roll.terms
    parts = [f"{number(base)} {escape(title)}"]
    parts += [
        f"{'−' if value < 0 else '+'} {abs(value)} {escape(name)}" for name, value in modifiers
    ]
    doomed = " (fails automatically, except on 00)" if roll.doomed else ""
    return f"{' '.join(parts)} = {number(roll.target)}{doomed}"


def result(rolled: ev.Rolled, entered: bool = False) -> str:
    if rolled.die is None:
        return "**spends Chakra: success**"
    critical = "critical " if rolled.die in (CRITICAL_SUCCESS, CRITICAL_FAILURE) else ""
    missed = rolled.die - rolled.roll.target
    shows_margin = rolled.roll.kind is RollKind.KNOCKOUT and not rolled.success and missed > 0
    outcome = "success" if rolled.success else "failure" + (f" by {missed}" if shows_margin else "")
    return f"**rolled {rolled.die:02}: {critical}{outcome}**" + (" (entered)" if entered else "")


def meter(level: Level) -> str:
    return f"{'▰' * level}{'▱' * (Level.LETHAL - level)} {level.label}"


def effect(own: Effect) -> str:
    parts = [
        f"{signed(own.resist_poison)} to Resist Poison" if own.resist_poison else "",
        f"{signed(own.all_resists)} to all resists" if own.all_resists else "",
        f"{own.damage} damage" if own.damage else "",
        f"{own.red} Red" if own.red else "",
    ]
    numbers = ", ".join(filter(None, parts))
    asked = "The GM gives its damage." if own.asks_damage else ""
    return " ".join(filter(None, (numbers and f"{numbers}.", asked, escape(own.text))))


def feeling(level: Level) -> str:
    tier, hours = FEELINGS[level].tier, FEELINGS[level].hours
    if tier is None:
        return "At No Effect, nothing is felt."
    lasts = f"for {span.spell(hours * span.HOUR)}" if hours else "until the poison is gone"
    lethal = " Red damage is due at once." if FEELINGS[level].offers_lethal else ""
    return f"Feels **{level.label}**: {tier.label} penalty {lasts}.{lethal}"


def lines(events: Sequence[ev.Event], when: When | None, *, entered: bool = False) -> list[str]:
    """Without `when`, nothing is said of the next roll."""
    said: list[str] = []
    kind, feels = RollKind.POISON, False
    for event in events:
        match event:
            case ev.Rolled():
                kind = event.roll.kind
                said.append(f"{addition(event.roll)} · {result(event, entered)}")
            case ev.Continues():
                said += [next_roll(event, kind, when)] if when else []
            case ev.Struck() | ev.Hurt() | ev.Called() if feels:
                said[-1] += f" {_sentence(event, when)}"  # All that one failure brings is one line.
            case _:
                said.append(_sentence(event, when))
                feels = isinstance(event, ev.Felt | ev.Hurt)
    return said


def next_roll(event: ev.Continues, kind: RollKind, when: When) -> str:
    if event.level is not None:
        return f"Level {meter(event.level)} · next resist {when(event.due)}"
    return f"Next {'try' if kind is RollKind.WAKE else 'lasting check'} {when(event.due)}."


def _sentence(
    event: ev.Exposed | ev.Felt | ev.Struck | ev.Hurt | ev.Called | ev.Lingers | ev.Gone
    | ev.Became | ev.Agony | ev.Noted,
    when: When | None,
) -> str:  # fmt: skip
    match event:
        case ev.Exposed(joined=True):
            return f"Takes more {bold(event.poison)}: now {plural(event.servings, 'serving')}."
        case ev.Exposed():
            servings = f", {event.servings} servings" if event.servings > 1 else ""
            every = re.sub(r"every 1 (\w+)$", r"each \1", f"every {event.duration}")
            resists = plural(event.active_resists, "resist")
            said = f"Takes {bold(event.poison)}{servings}: {resists}, one {every}."
            if when is None:
                return said
            start = f" · first resist {when(event.due)}" if when(event.due) != "now" else ""
            return f"{said}\nLevel {meter(event.level)}{start}"
        case ev.Felt():
            return feeling(event.level)
        case ev.Struck():
            label = "First Effect: " if event.first else "Each failure: "
            only_asks = event.effect == Effect(asks_damage=True)
            return effect(event.effect) if only_asks else label + effect(event.effect)
        case ev.Hurt():
            damage = f"{event.damage} damage ({plural(event.hitpoints, 'hitpoint')} left)"
            red = f"{event.red} Red ({event.total_red} of a limit of {event.red_limit})"
            taken = [said for said, amount in ((damage, event.damage), (red, event.red)) if amount]
            return f"Takes {' and '.join(taken)}."
        case ev.Called():
            modifier = f" at {signed(event.modifier)}" if event.modifier else ""
            return f"{TITLES[event.kind]}{modifier}."
        case ev.Lingers():
            aftermath = effect(Effect(all_resists=event.all_resists, text=event.text))
            return f"The active resists are over, and the poison lingers. {aftermath}".rstrip()
        case ev.Gone():
            return f"**All clear:** {escape(event.poison)} is gone."
        case ev.Became():
            return _CONDITIONS[event.condition]
        case ev.Agony():
            return "Wakes to a Crippling penalty."
        case ev.Noted():
            return escape(event.text)
    assert_never(event)
