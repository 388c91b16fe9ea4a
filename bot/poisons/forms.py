"""A poison's fields as pages of five boxes, which is the most that a form in Discord holds."""

from collections.abc import Mapping
from functools import cache

import data
from bot.engine.basics import Refusal
from bot.engine.levels import Level
from bot.engine.poison import PERCENTAGES, Effect, Poison
from bot.poisons import fields, files, phrases, values

# One box stands for all of an effect's percentages, under this name in place of a field's.
_ALL_PERCENTAGES = "percentages"
_PERCENTAGES_HINT = "With signs, like -10 all resists, -20 Resist Magic"

Page = dict[str, fields.Field]  # By the box's name.


def _own(title: str) -> tuple[str, Page]:
    return title, {path: field for path, field in fields.FIELDS.items() if field.page == title}


def _percentages_box(group: str, label: str) -> Page:
    return {f"{group}.{_ALL_PERCENTAGES}": fields.Field(label, values.text, _PERCENTAGES_HINT)}


def _group(group: str) -> tuple[str, Page]:
    title, inner = fields.GROUPS[group]
    merged = PERCENTAGES if inner.keys() >= set(PERCENTAGES) else ()
    symptoms_first = sorted(inner, key=lambda name: name not in ("text", "conditions"))
    page = {f"{group}.{name}": inner[name] for name in symptoms_first if name not in merged}
    return title, page | (_percentages_box(group, "Percentages") if merged else {})


# A page's number is in buttons already sent, so a new one goes at the end.
PAGES = [
    _own(fields.BASICS),
    (
        fields.LIMITS,
        _own(fields.LIMITS)[1]
        | _percentages_box("each_level", "Percentages, times the worst level felt"),
    ),
    _group("first_effect"),
    _group("each_failure"),
    _group("lasting"),
    _own(fields.ABOUT),
    _own(fields.REMEDIES),
    *map(_group, fields.LEVEL_GROUPS.values()),
]
PAGE_OF_LEVEL = {
    level: number
    for number, (title, _) in enumerate(PAGES)
    for level in fields.LEVEL_GROUPS
    if title == level.label
}


def filled_in(poison: Poison) -> dict[str, str]:
    """What each box shows for a poison. Saving that changes nothing."""
    boxes: dict[str, str] = {}
    percentages: dict[str, list[str]] = {}
    for path, value in fields.flatten(poison).items():
        group, _, name = path.rpartition(".")
        if fields.FIELDS[path].read is values.percentage and value:
            boxes[path] = f"{value:+}"
            if group:
                said = f"{value:+} {phrases.PERCENTAGE_NAMES[name]}"
                percentages.setdefault(f"{group}.{_ALL_PERCENTAGES}", []).append(said)
        elif path == "remedies":
            lines = (f"{each.name}: {phrases.what_it_does(each)}" for each in poison.remedies)
            boxes[path] = "\n".join(lines)
        else:
            boxes[path] = ", ".join(value) if isinstance(value, list) else str(value)
    return boxes | {box: ", ".join(said) for box, said in percentages.items()}


def read(typed: Mapping[str, str], earlier: Poison | None = None) -> Poison:
    """The poison that a filled page makes, or makes of an earlier one."""
    changes: dict[str, object] = {}
    for box, text in typed.items():
        group, _, name = box.rpartition(".")
        if name == _ALL_PERCENTAGES and group in fields.GROUPS:
            try:
                found = phrases.percentages(text)
            except Refusal as refusal:
                raise Refusal(f"{fields.label(group)}, Percentages: {refusal}") from None
            changes |= {f"{group}.{each}": found.get(each, "") for each in PERCENTAGES}
        else:
            changes[box] = text
    if earlier is None:
        return fields.build(changes, word=fields.label)
    # Typical levels that nobody has changed give way to a lower Max Effect.
    lowered = {level.slug: level for level in Level}.get(typed.get("max_effect", ""), Level.LETHAL)
    dropped = tuple(
        f"{fields.LEVEL_GROUPS[level]}."
        for level, effect in earlier.levels
        if level > lowered and effect == typical_levels()[level]
    )
    kept = {path: v for path, v in fields.flatten(earlier).items() if not path.startswith(dropped)}
    return fields.build(kept | changes, word=fields.label)


@cache
def typical_levels() -> dict[Level, Effect]:
    required = dict(zip(fields.REQUIRED, ("Typical", "minor", 0, 1, "1 hour"), strict=True))
    return dict(fields.build(required | files.paths(data.read("typical_levels"))).levels)
