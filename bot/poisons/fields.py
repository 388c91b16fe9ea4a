"""The poison format's fields. Files, stat blocks and forms are all read through `build`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import to_builtins

from bot.engine import names
from bot.engine.basics import Refusal
from bot.engine.dice import Dice
from bot.engine.levels import LEVELS, Level
from bot.engine.poison import (
    MOST_ACTIVE_RESISTS,
    MOST_SERVINGS,
    NO_EFFECT,
    Effect,
    Lasting,
    Poison,
)
from bot.engine.span import Span
from bot.poisons import values
from bot.poisons.phrases import ASK, PERCENTAGE_NAMES


@dataclass(frozen=True, slots=True)
class Field:
    label: str  # As forms and stat blocks have it.
    read: Callable[[object], Any]
    hint: str = ""
    page: str = ""  # The form that a field outside the groups is on.


BASICS, LIMITS, ABOUT, REMEDIES = "Basics", "Limits and levels", "About", "Remedies"
_DICE = "Hitpoints, such as 2 or 1d6+1"

# An export lists the fields in this order.
_OWN = {
    "name": Field("Name", values.name, page=BASICS),
    "immediate_effect": Field("Immediate Effect", values.level, "The level it starts at", BASICS),
    "max_effect": Field("Max Effect", values.level, "The level never goes above this", LIMITS),
    "resist_penalty": Field("Resist Penalty", values.percentage, "Such as 0, -10 or -30", BASICS),
    "active_resists": Field(
        "Active Resists",
        partial(values.whole, 1, MOST_ACTIVE_RESISTS, "resists?|rolls?"),
        "How many rolls: 1 to 100",
        BASICS,
    ),
    "duration": Field(
        "Duration", values.interval, "Between rolls, such as 1 round, 10 minutes or 1 day", BASICS
    ),
    "onset": Field(
        "Onset", values.one_off_time, "Before the first roll: 10 minutes, or 1d4 hours", LIMITS
    ),
    "serving_grams": Field("Serving", values.grams, "In grams, such as 1 or 0.5", LIMITS),
    "overdose_servings": Field(
        "Overdose",
        partial(values.whole, 1, MOST_SERVINGS, "(?:more |extra )?servings?"),
        "Each this many servings after the first add a level and a roll",
        LIMITS,
    ),
    "aliases": Field("Other names", values.aliases, "Separated by commas", ABOUT),
    "description": Field("Description", values.text, page=ABOUT),
    "source": Field("Source", values.text, page=ABOUT),
    "notes": Field("Notes", values.text, "Shown, not automated", ABOUT),
    "remedies": Field(
        "Remedies",
        values.remedies,
        "One on each line, like Sunwort: cures, or Hot Brine: +30, -1 level",
        REMEDIES,
    ),
}
_PERCENTAGES = {
    name: Field(PERCENTAGE_NAMES[name], values.percentage)
    for name in ("resist_poison", *PERCENTAGE_NAMES)
}
_EFFECT = {
    **_PERCENTAGES,
    "damage": Field("Damage", values.damage_or_ask, f"{_DICE}; or ask, to leave it to the GM"),
    "red": Field("Red", values.red, "0 to 20"),
    "text": Field("Symptoms", values.text, "What the table is told"),
    "conditions": Field("Conditions", values.conditions),
}
_LASTING = {
    "every": Field("Time between checks", values.interval, "Such as 1 hour or 1 day"),
    "damage": Field("Damage for each failed check", values.damage, _DICE),
    "red": Field("Red for each failed check", values.red, "0 to 20"),
    "all_resists": Field("All resists while it lasts", values.percentage, "Such as -10"),
    "text": _EFFECT["text"],
}
LEVEL_GROUPS = {level: f"levels.{level.slug}" for level in LEVELS[1:]}
# The tables inside a poison, each with its label and its fields.
GROUPS = {
    "first_effect": ("First Effect", _EFFECT),
    "each_failure": ("Each failure", _EFFECT),
    "each_level": ("Each level felt", _PERCENTAGES),
    "lasting": ("Lasting effect", _LASTING),
    **{group: (level.label, _EFFECT) for level, group in LEVEL_GROUPS.items()},
}
FIELDS = _OWN | {
    f"{group}.{name}": field
    for group, (_, inner) in GROUPS.items()
    for name, field in inner.items()
}
REQUIRED = ("name", "immediate_effect", "resist_penalty", "active_resists", "duration")
_PATHS = {names.key(path): path for path in FIELDS}


def label(path: str) -> str:
    """A field's or a group's path in the words of the forms."""
    if path in GROUPS:
        return GROUPS[path][0]
    group = path.rpartition(".")[0]
    return f"{label(group)}, {FIELDS[path].label}" if group else FIELDS[path].label


def build(
    typed: Mapping[str, object], unnamed: str = "The poison", word: Callable[[str], str] = str
) -> Poison:
    """A poison from values under paths like `lasting.every`. A blank value is no value.

    `word` turns a path into what the user knows it as, for errors.
    """
    name = next((value for path, value in typed.items() if names.key(path) == "name"), "")
    title = names.shorten(names.printable(str(name)), names.LONGEST_NAME) or unnamed
    read: dict[str, Any] = {}
    faults = []
    for spelling, value in typed.items():
        path = _PATHS.get(names.key(spelling))
        if path is None:
            raise Refusal(f"{title}: {_unknown(spelling)}")
        if path in read:
            raise Refusal(f"{title}: {word(path)} is given twice.")
        if str(value).strip():
            try:
                read[path] = FIELDS[path].read(value)
            except Refusal as refusal:
                faults.append(f"{title}, {word(path)}: {refusal}")
    if faults:
        raise Refusal(" ".join(faults[:5]))
    if missing := [word(path) for path in REQUIRED if path not in read]:
        needed = ", ".join(map(word, REQUIRED))
        raise Refusal(f"{title} has no {', '.join(missing)}. A poison needs {needed}.")

    groups: dict[str, dict[str, Any]] = {group: {} for group in ("", *GROUPS)}
    for path, value in read.items():
        group, _, inner = path.rpartition(".")
        groups[group][inner] = value
    entries = [(level, _effect(groups[group])) for level, group in LEVEL_GROUPS.items()]
    levels = tuple(entry for entry in entries if entry[1] != NO_EFFECT)
    highest = read.get("max_effect", Level.LETHAL)
    used = {"immediate_effect": read["immediate_effect"]} | {
        LEVEL_GROUPS[lv]: lv for lv, _ in levels
    }
    for path, level in used.items():
        if level > highest:
            raise Refusal(
                f"{title}: {word(path)} cannot be above {word('max_effect')}, "
                f"which is {highest.label}."
            )
    return Poison(
        **groups[""],
        first_effect=_effect(groups["first_effect"]),
        each_failure=_effect(groups["each_failure"]),
        each_level=_effect(groups["each_level"]),
        lasting=Lasting(**groups["lasting"]),
        levels=levels,
    )


def _unknown(spelling: str) -> str:
    """That there is no such field, and which there are in its place."""
    inside = names.key(spelling.rpartition(".")[0])
    known = {names.key(group): list(inner) for group, (_, inner) in GROUPS.items()}.get(inside)
    if known:
        there = f"The fields there are {', '.join(known)}."
    elif names.key(spelling).startswith("levels"):
        slugs = ", ".join(level.slug for level in LEVEL_GROUPS)
        there = f"Under levels go the tables {slugs}, like [poison.levels.minor]."
    else:
        tables = dict.fromkeys(group.partition(".")[0] for group in GROUPS)
        there = f"The fields are {', '.join(_OWN)}, and the tables {', '.join(tables)}."
    return f"{names.unknown('field', spelling, FIELDS)} {there}"


def _effect(read: dict[str, Any]) -> Effect:
    asks: dict[str, Any] = {"damage": 0, "asks_damage": True} if read.get("damage") == ASK else {}
    return Effect(**(read | asks))


def flatten(poison: Poison) -> dict[str, Any]:
    """The values from which `build` makes this poison again."""
    owners: dict[str, object] = {"": poison}
    owners |= {group: getattr(poison, group) for group in GROUPS if "." not in group}
    owners |= {LEVEL_GROUPS[level]: effect for level, effect in poison.levels}
    flat: dict[str, Any] = {}
    for group, owner in owners.items():
        for name in GROUPS[group][1] if group else _OWN:
            path, value = f"{group}.{name}".lstrip("."), getattr(owner, name)
            if name == "damage" and isinstance(owner, Effect) and owner.asks_damage:
                flat[path] = ASK
            elif isinstance(value, Level):
                flat[path] = value.slug
            elif isinstance(value, Span | Dice):
                flat[path] = str(value)
            elif value or path in REQUIRED:
                flat[path] = list(to_builtins(value)) if isinstance(value, tuple) else value
    return flat
