"""The poison format's fields. Files, stat blocks and forms are all read through `build`."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from bot.engine import names, span
from bot.engine.basics import Record, Refusal, within
from bot.engine.levels import Level
from bot.engine.poison import MOST_ACTIVE_RESISTS, Effect, Lasting, Poison

LONGEST_TEXT = 1000
MOST_ALIASES = 10
ASK = "ask"
DASHES = str.maketrans("−–—\u2010\u2011", "-----")

Reader = Callable[[object], Any]


def _shown(value: object) -> str:
    return f"“{names.shorten(names.printable(str(value)), 60)}”"


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(f"It must be text, not {_shown(value)}.")
    return names.clean("It", value, LONGEST_TEXT)


def _name(value: object) -> str:
    return names.clean_name(_text(value))


def _aliases(value: object) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else _text(value).split(",")
    within("The number of aliases", len(listed), 0, MOST_ALIASES)
    return tuple(_name(alias) for alias in listed if _text(alias))


def _level(value: object) -> Level:
    for level in Level:
        if names.key(str(value).strip(". ")) == names.key(level.slug):
            return level
    raise Refusal(f"It must be one of {', '.join(lv.slug for lv in Level)}, not {_shown(value)}.")


def whole(low: int, high: int, unit: str, value: object) -> int:
    typed = str(value).translate(DASHES).strip().lower()
    found = re.fullmatch(rf"([+-]?) ?([0-9]{{1,9}})(?:\.0+)? ?(?:{unit})?\.?", typed)
    if not found:
        raise Refusal(f"It must be a whole number from {low} to {high}, not {_shown(value)}.")
    number = int(found[1] + found[2])
    # A penalty typed as "30%" probably means -30, but that would be a guess.
    if low < 0 < number and isinstance(value, str) and not found[1]:
        raise Refusal(f"Give it a sign: -{number} for a penalty, or +{number} for a bonus.")
    return within("It", number, low, high)


def _span(value: object) -> span.Span:
    return span.parse(str(value))


def _grams(value: object) -> float:
    number = r"[0-9]*\.?[0-9]+(?:e-?[0-9]{1,2})?"
    typed = names.printable(str(value)).lower()[:40]
    found = re.fullmatch(rf"({number}) ?(mg|kg|g|grams?)?\.?", typed)
    grams = float(found[1]) * {"mg": 0.001, "kg": 1000}.get(found[2], 1) if found else 0
    if not 1e-6 <= grams <= 1e6:
        raise Refusal(f"It must be grams above 0, like 1 or 0.5g, not {_shown(value)}.")
    return round(grams, 9)


def _damage_or_ask(value: object) -> int | str:
    return ASK if names.key(str(value)) == ASK else _DAMAGE(value)


_PERCENT = partial(whole, -200, 200, "%")
_DAMAGE = partial(whole, 0, 999, "damage")
_EFFECT: dict[str, Reader] = {
    "resist_poison": _PERCENT,
    "all_resists": _PERCENT,
    "damage": _damage_or_ask,
    "red": partial(whole, 0, 20, "red"),
    "text": _text,
}
READERS: dict[str, Reader] = {
    "name": _name,
    "immediate_effect": _level,
    "max_effect": _level,
    "resist_penalty": _PERCENT,
    "active_resists": partial(whole, 1, MOST_ACTIVE_RESISTS, "resists?|rolls?"),
    "duration": _span,
    "onset": _span,
    "serving_grams": _grams,
    "aliases": _aliases,
    "description": _text,
    "source": _text,
    "notes": _text,
    **{f"first_effect.{name}": reader for name, reader in _EFFECT.items()},
    **{f"each_failure.{name}": reader for name, reader in _EFFECT.items()},
    "each_level.resist_poison": _PERCENT,
    "each_level.all_resists": _PERCENT,
    "lasting.every": _span,
    "lasting.damage": _DAMAGE,
    "lasting.all_resists": _PERCENT,
    "lasting.text": _text,
}
REQUIRED = ("name", "immediate_effect", "resist_penalty", "active_resists", "duration")
_PATHS = {names.key(path): path for path in READERS}


def build(typed: Mapping[str, object], unnamed: str = "The poison") -> Poison:
    """A poison from values under paths like `lasting.every`. A blank value is no value."""
    name = next((value for path, value in typed.items() if names.key(path) == "name"), "")
    title = names.shorten(names.printable(str(name)), names.LONGEST_NAME) or unnamed
    values: dict[str, Any] = {}
    faults = []
    for spelling, value in typed.items():
        path = _PATHS.get(names.key(spelling))
        if path is None:
            unknown = names.unknown("field", spelling, READERS)
            raise Refusal(f"{title}: {unknown} The fields are {', '.join(READERS)}.")
        if path in values:
            raise Refusal(f"{title}: {path} is given twice.")
        if str(value).strip():
            try:
                values[path] = READERS[path](value)
            except Refusal as refusal:
                faults.append(f"{title}, {path}: {refusal}")
    if faults:
        raise Refusal(" ".join(faults[:5]))
    if missing := [path for path in REQUIRED if path not in values]:
        raise Refusal(f"{title} has no {', '.join(missing)}. A poison needs {', '.join(REQUIRED)}.")
    poison = _assemble(nest(values))
    if poison.immediate_effect > poison.max_effect:
        raise Refusal(f"{title}: immediate_effect cannot be above max_effect.")
    return poison


def _assemble(values: dict[str, Any]) -> Poison:
    for name in ("first_effect", "each_failure", "each_level"):
        effect = values.get(name, {})
        if effect.get("damage") == ASK:
            effect |= {"damage": 0, "asks_damage": True}
        values[name] = Effect(**effect)
    values["lasting"] = Lasting(**values.get("lasting", {}))
    return Poison(**values)


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for path, value in flat.items():
        group, _, name = path.rpartition(".")
        (nested.setdefault(group, {}) if group else nested)[name] = value
    return nested


def flatten(poison: Poison) -> dict[str, Any]:
    """The values from which `build` makes this poison again."""
    flat: dict[str, Any] = {}
    for path in READERS:
        group, _, name = path.rpartition(".")
        owner: Record = getattr(poison, group) if group else poison
        value = getattr(owner, name)
        if name == "damage" and isinstance(owner, Effect) and owner.asks_damage:
            flat[path] = ASK
        elif isinstance(value, Level):
            flat[path] = value.slug
        elif isinstance(value, span.Span):
            flat[path] = str(value)
        elif value or path in REQUIRED:
            flat[path] = list(value) if isinstance(value, tuple) else value
    return flat
