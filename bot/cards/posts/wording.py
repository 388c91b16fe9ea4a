"""The small pieces that every message about a roll is made of, as markdown."""

from collections.abc import Callable, Sequence

from bot.cards.kit.text import escape, listed
from bot.engine import menus, span
from bot.engine.basics import plural, signed
from bot.engine.events import TimedPenalty
from bot.engine.levels import LEVEL_RULES, Level
from bot.engine.menus import CONDITIONS
from bot.engine.names import shorten
from bot.engine.poison import RESIST_FIELDS, Effect
from bot.engine.roll import CRITICAL_FAILURE, CRITICAL_SUCCESS, TITLES, Roll, RollKind

When = Callable[[int], str]  # A game time as "in 1 hour", or as a Discord timestamp.

_LONGEST_PROSE = 400  # Of a poison's text in a post. `/poison info` has all of it.


_DISORIENTING = {each.text for each in CONDITIONS.values() if each.disoriented}


def after(at: int, round_length: int) -> When:
    def when(due: int) -> str:
        wait = due - at
        if 0 < wait <= 5 * round_length and wait % round_length == 0 and wait < span.HOUR:
            return f"in {plural(wait // round_length, 'round')}"
        if wait >= 10 * span.MINUTE:
            wait = round(wait / span.MINUTE) * span.MINUTE
        return f"in {span.spell(wait, units=2)}" if wait > 0 else "now"

    return when


def without_repeats(penalties: Sequence[str]) -> list[str]:
    """`Dizzy and Disoriented` beside `Disoriented and Awkward` becomes one list of three."""
    alike = [text for text in penalties if text in _DISORIENTING]
    words = dict.fromkeys(word for text in alike for word in text.split(" and "))
    return ([listed(list(words))] if alike else []) + [
        text for text in penalties if text not in alike
    ]


def prose(text: str) -> str:
    return escape(shorten(text, _LONGEST_PROSE))


def number(value: int) -> str:
    """A target, with two digits as on the dice."""
    return f"{value:02}" if value >= 0 else f"−{-value}"


def turn(roll: Roll) -> str:
    """Which roll of its poisoning it is. Under a cover name, the number of them is not told."""
    if roll.plain:
        return ""
    return {
        RollKind.POISON: f"resist {roll.number}" + (f" of {roll.out_of}" if roll.out_of else ""),
        RollKind.LASTING: f"lasting check {roll.number}",
        RollKind.WAKE: f"waking try {roll.number}",
    }.get(roll.kind, "")


def addition(roll: Roll) -> str:
    """`90 Resist Poison − 30 Arsenic − 20 for 2 successes = 40`"""
    (title, base), *modifiers = roll.terms
    parts = [f"{signed(base).removeprefix('+')} {escape(title)}"]
    parts += [
        f"{'−' if value < 0 else '+'} {abs(value)} {escape(name)}" for name, value in modifiers
    ]
    fails = " (fails automatically, except on 00)" if roll.fails_automatically else ""
    return f"{' '.join(parts)} = {str(roll.target).replace('-', '−')}{fails}"


def needed(roll: Roll) -> str:
    """The highest roll that passes, which is not the target when that is off the dice."""
    target = CRITICAL_SUCCESS if roll.fails_automatically else roll.target
    return number(max(CRITICAL_SUCCESS, min(target, CRITICAL_FAILURE - 1)))


def aim(roll: Roll) -> str:
    """What a roll is for: `against Arsenic`, `to stay awake`."""
    if roll.plain:
        return f"for {TITLES[roll.kind]}"
    return {
        RollKind.POISON: f"against {escape(roll.poison)}",
        RollKind.LASTING: f"to shake off {escape(roll.poison)}",
        RollKind.KNOCKOUT: "to stay awake",
        RollKind.DEATH: "to survive",
        RollKind.WAKE: "to wake",
    }[roll.kind]


def outcome(roll: Roll, *, success: bool) -> str:
    """`resists Arsenic`, `falls unconscious`"""
    poison = escape(roll.poison)
    if roll.plain:
        return f"{'passes' if success else 'fails'} {TITLES[roll.kind]}"
    return {
        RollKind.POISON: (f"fails against {poison}", f"resists {poison}"),
        RollKind.LASTING: (f"cannot shake off {poison}", f"shakes off {poison}"),
        RollKind.KNOCKOUT: ("falls unconscious", "stays awake"),
        RollKind.DEATH: ("fails Resist Death", "survives"),
        RollKind.WAKE: ("stays unconscious", "wakes"),
    }[roll.kind][success]


def icon(roll: Roll, *, success: bool) -> str:
    if success:
        return "✅"
    grave = {RollKind.KNOCKOUT: "💤", RollKind.WAKE: "💤", RollKind.DEATH: "☠️"}
    return "❌" if roll.plain else grave.get(roll.kind, "❌")


def level_name(level: Level, marks: str = "") -> str:
    """One level is called Unconscious, though whoever feels it may well be awake."""
    name = f"{marks}{level.label}{marks}"
    return f"the “{name}” level" if level is Level.UNCONSCIOUS else name


def meter(level: Level) -> str:
    return f"{'▰' * level}{'▱' * (Level.LETHAL - level)} {level_name(level)}"


def lasting(penalty: TimedPenalty) -> str:
    length = f", for {span.spell(penalty.seconds, units=1)}" if penalty.seconds else ""
    return prose(penalty.text) + length


def percentages(own: Effect) -> str:
    parts = [f"{signed(own.all_resists)} to all resists"] if own.all_resists else []
    for resist, field in RESIST_FIELDS.items():
        if value := getattr(own, field):
            parts.append(f"{signed(value)} to Resist {resist.label}")
    return ", ".join(parts)


def effect(own: Effect) -> str:
    """All of it, as a stat block gives it."""
    harm = [f"{own.damage} damage" if own.damage else "", f"{own.red} Red" if own.red else ""]
    numbers = ", ".join(filter(None, [percentages(own), *harm]))
    conditions = [f"{escape(each.text)}." for each in menus.conditions(own.conditions)]
    asked = "The GM gives its damage." if own.asks_damage else ""
    return " ".join(filter(None, (numbers and f"{numbers}.", *conditions, asked, escape(own.text))))


def tier(level: Level) -> str:
    """`Crippling penalty for 3 hours`"""
    rules = LEVEL_RULES[level]
    lasts = (
        f"for {span.spell(rules.hours * span.HOUR)}" if rules.hours else "until the poison is gone"
    )
    return f"{rules.tier.label} penalty {lasts}" if rules.tier else "No penalty"
