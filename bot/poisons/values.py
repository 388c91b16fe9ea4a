"""Readers for the kinds of value in a poison. Each refuses a bad one without naming the field."""

import re
from collections.abc import Mapping

from bot.engine import dice, names, span
from bot.engine.basics import Refusal, within
from bot.engine.levels import Level
from bot.engine.menus import CONDITIONS
from bot.engine.poison import MOST_REMEDIES, Remedy
from bot.poisons import phrases

LONGEST_TEXT = 1000
MOST_ALIASES = 10
_REMEDY_KEYS = ("name", "cures", "levels", "modifier")
_CONDITION_KEYS = phrases.CONDITION_NAMES | {names.key(name): name for name in CONDITIONS}


def _shown(value: object) -> str:
    return f"“{names.shorten(names.printable(str(value)), 60)}”"


def text(value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(f"It must be text, not {_shown(value)}.")
    return names.clean("It", value, LONGEST_TEXT)


def name(value: object) -> str:
    return names.clean_name(text(value))


def _listed(value: object) -> list[str]:
    parts = value if isinstance(value, list) else text(value).split(",")
    return list(filter(None, map(text, parts)))


def aliases(value: object) -> tuple[str, ...]:
    listed = _listed(value)
    within("The number of aliases", len(listed), 0, MOST_ALIASES)
    return tuple(map(name, listed))


def level(value: object) -> Level:
    for each in Level:
        if names.key(str(value).strip(". ")) == names.key(each.slug):
            return each
    raise Refusal(f"It must be one of {', '.join(lv.slug for lv in Level)}, not {_shown(value)}.")


def whole(low: int, high: int, unit: str, value: object) -> int:
    typed = names.printable(str(value)).translate(names.DASHES).lower()
    found = re.fullmatch(rf"([+-]?) ?([0-9]{{1,9}})(?:\.0+)? ?(?:{unit})?\.?", typed)
    if not found:
        raise Refusal(f"It must be a whole number from {low} to {high}, not {_shown(value)}.")
    number = int(found[1] + found[2])
    # A penalty typed as "30%" probably means -30, but that would be a guess.
    if low < 0 < number and isinstance(value, str) and not found[1]:
        raise Refusal(f"Give it a sign: -{number} for a penalty, or +{number} for a bonus.")
    return within("It", number, low, high)


def percentage(value: object) -> int:
    return whole(-200, 200, "%", value)


def red(value: object) -> int:
    return whole(0, 20, "red", value)


def damage(value: object) -> dice.Amount:
    return dice.parse_amount(re.sub(r"(?i)damage\.?$", "", str(value).strip()))


def damage_or_ask(value: object) -> dice.Amount | str:
    return phrases.ASK if names.key(str(value)) == phrases.ASK else damage(value)


def interval(value: object) -> span.Span:
    return span.parse(str(value))


def one_off_time(value: object) -> span.Span:
    return span.parse_one_off(str(value))


def grams(value: object) -> float:
    number = r"[0-9]*\.?[0-9]+(?:e-?[0-9]{1,2})?"
    typed = names.printable(str(value)).lower()[:40]
    found = re.fullmatch(rf"({number}) ?(mg|kg|g|grams?)?\.?", typed)
    weight = float(found[1]) * {"mg": 0.001, "kg": 1000}.get(found[2], 1) if found else 0
    if not 1e-6 <= weight <= 1e6:
        raise Refusal(f"It must be grams above 0, like 1 or 0.5g, not {_shown(value)}.")
    return round(weight, 9)


def conditions(value: object) -> tuple[str, ...]:
    listed = _listed(value)
    for each in listed:
        if names.key(each) not in _CONDITION_KEYS:
            raise Refusal(
                f"{names.unknown('condition', each, CONDITIONS)} The conditions are "
                f"{', '.join(CONDITIONS)}. Write damage, Red and percentages as numbers."
            )
    return tuple(dict.fromkeys(_CONDITION_KEYS[names.key(each)] for each in listed))


def remedies(value: object) -> tuple[Remedy, ...]:
    """A list of tables, or text with a remedy on each line."""
    if isinstance(value, str):
        value = [phrases.remedy(line) for line in value.splitlines() if line.strip()]
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise Refusal('It must be a list like [{ name = "Sunwort", cures = true }].')
    within("The number of remedies", len(value), 0, MOST_REMEDIES)
    found: dict[str, Remedy] = {}
    for remedy in map(_remedy, value):
        if found.setdefault(names.key(remedy.name), remedy) is not remedy:
            raise Refusal(f"{remedy.name} is listed twice.")
    return tuple(found.values())


def _remedy(table: Mapping[str, object]) -> Remedy:
    typed = {names.key(key): value for key, value in table.items()}
    if "name" not in typed or not typed.keys() <= set(_REMEDY_KEYS):
        raise Refusal("A remedy has a name, and any of cures, levels and modifier.")
    called, cures = name(typed["name"]), typed.get("cures", False)
    try:
        if not isinstance(cures, bool):
            raise Refusal(f"Its cures must be true or false, not {_shown(cures)}.")
        levels = whole(-9, 9, "levels?", typed.get("levels", 0))
        return Remedy(called, cures, levels, percentage(typed.get("modifier", 0)))
    except Refusal as refusal:
        raise Refusal(f"{called}: {refusal}") from None
