"""Effects and remedies in words: `1d6 damage. Cannot spend Ki.`, `Sunwort: cures`."""

import re

from bot.engine import dice, names
from bot.engine.basics import Refusal
from bot.engine.menus import CONDITIONS
from bot.engine.poison import RESIST_FIELDS, Remedy

ASK = "ask"  # As damage: the GM gives the number.

PERCENTAGE_NAMES = {"all_resists": "all resists"} | {
    field: f"Resist {resist.label}" for resist, field in RESIST_FIELDS.items()
}
_RESISTS = {
    names.key(name).removeprefix("resist"): field for field, name in PERCENTAGE_NAMES.items()
} | {
    "all": "all_resists",
    "primal": "resist_primal_nature",
    "knockout/death": "resist_knockout",
}
# By the words on the tier menus. Their keys would not do: "Agony." or "Shock." is a symptom.
CONDITION_NAMES = {names.key(entry.text): name for name, entry in CONDITIONS.items()} | {
    "dizzy": "dizzy",
    "disoriented": "dizzy",
    "awkward": "awkward",
    "awkwardanddisoriented": "awkward",
    "noki": "no-ki",
    "cantspendki": "no-ki",
    "nochakra": "no-chakra",
    "cantspendchakra": "no-chakra",
    "halfpfb": "half-pfb",
}

# "For each Immediate Effect Level" is read as each failure: see the ruling on the snake bite.
_EACH_TIME = re.compile(
    r" (per|for each|on each|each) (failure|failed (check|roll)|immediate effect level)$"
)
_PERCENTAGE = re.compile(r"([+-] ?[0-9]+) ?%? ?(?:to |on )?(?:resist )?(.+)")
_AMOUNT = rf"({dice.PATTERN}|[0-9]+)"
_HARM = {
    "damage": re.compile(
        rf"(?:takes? )?{_AMOUNT} (?:(?:hitpoints? |hp )?(?:of )?damage|hp|hitpoints?)"
        r"|(?:do |does )?some damage"
    ),
    "red": re.compile(rf"(?:takes? )?{_AMOUNT} red(?: damage)?"),
}
_CLAUSE_BREAK = re.compile(r",? (?:and|but) |, ")
NOTHING = re.compile(r"(none|nothing|n/a|-)( specified)?\.?|", re.IGNORECASE)


def _plain(text: str) -> str:
    return names.printable(text).translate(names.DASHES).lower().strip(".; ")


def effect(group: str, text: str) -> dict[str, object]:
    """The fields in a line of prose. A sentence that is not wholly understood stays text."""
    numbers: dict[str, str] = {}
    conditions, unread = [], []
    for sentence in re.split(r"(?<=[.;]) ", text):
        found = _sentence(group, _plain(sentence))
        amounts = [(field, value) for field, value in found or () if field != "conditions"]
        if found is None or len(numbers | dict(amounts)) < len(numbers) + len(amounts):
            unread.append(sentence)
        else:
            numbers |= amounts
            conditions += [value for field, value in found if field == "conditions"]
    return {**numbers, "text": " ".join(unread)} | (
        {"conditions": conditions} if conditions else {}
    )


def _sentence(group: str, sentence: str) -> list[tuple[str, str]] | None:
    is_condition = names.key(sentence) in CONDITION_NAMES  # Some have an "and" or a comma.
    found = []
    for clause in [sentence] if is_condition else _CLAUSE_BREAK.split(sentence):
        if NOTHING.fullmatch(clause):
            continue
        bare = _EACH_TIME.sub("", clause)
        read = _clause(bare)
        if read is None or not _fits(group, *read, repeats=bare != clause):
            return None
        found.append(read)
    return found


def _clause(clause: str) -> tuple[str, str] | None:
    if condition := CONDITION_NAMES.get(names.key(clause)):
        return "conditions", condition
    if (found := _PERCENTAGE.fullmatch(clause)) and (field := _RESISTS.get(names.key(found[2]))):
        return field, found[1]
    for field, form in _HARM.items():
        if found := form.fullmatch(clause):
            return field, found[1] or ASK
    return None


def _fits(group: str, field: str, value: str, *, repeats: bool) -> bool:
    """Whether that part of a poison can do this, once or else at each failure."""
    match group:
        case "each_failure":
            return True
        case "first_effect":
            return not repeats
        case "each_level":
            return field in PERCENTAGE_NAMES and not repeats
        case "lasting":
            return (field in _HARM and value != ASK) or (field == "all_resists" and not repeats)
        case _:  # A level deals its damage and Red each time, and its percentages once.
            return field in _HARM or not repeats


def percentages(text: str) -> dict[str, str]:
    """The fields in a list such as `-10 all resists, -20 Resist Magic`."""
    found: dict[str, str] = {}
    for clause in filter(None, _CLAUSE_BREAK.split(_plain(re.sub(r"[\n;,]", ", ", text)))):
        field, value = _clause(clause.strip(", ")) or ("", "")
        if field not in PERCENTAGE_NAMES or field in found:
            raise Refusal(
                f"I cannot read “{names.shorten(clause, 60)}”. Give each resist once and with a "
                "sign, like -10 all resists, -20 Resist Magic."
            )
        found[field] = value
    return found


def remedy(line: str) -> dict[str, object]:
    """`Sunwort: cures` or `Hot Brine (+30, -1 level)`, as the fields of a remedy."""
    line = names.printable(line).rstrip(".")
    found = re.fullmatch(r"(.+)\(([^()]+)\)", line) or re.fullmatch(r"(.+):([^:]+)", line)
    found = found or re.fullmatch(r"(.+?) ((?:cures|[+−–-][0-9]).*)", line, re.IGNORECASE)
    refusal = Refusal(
        f"I cannot read “{names.shorten(line, 60)}”. Write a remedy like Sunwort: cures, "
        "or Hot Brine: +30, -1 level."
    )
    if not found:
        raise refusal
    fields: dict[str, object] = {}
    for clause in _CLAUSE_BREAK.split(_plain(found[2])):
        if re.fullmatch(r"cures?( it)?", clause):
            fields["cures"] = True
        elif levels := re.fullmatch(r"([+-] ?[0-9]) levels?", clause):
            fields["levels"] = levels[1]
        elif modifier := re.fullmatch(
            r"([+-] ?[0-9]+) ?%?( (to )?(its rolls|resist poison))?", clause
        ):
            fields["modifier"] = modifier[1]
        elif not NOTHING.fullmatch(clause):
            raise refusal
    return {"name": found[1].rstrip(": "), **fields}


def what_it_does(remedy: Remedy) -> str:
    """In the words that `remedy` reads."""
    parts = [
        "cures" if remedy.cures else "",
        f"{remedy.levels:+} level{'s' * (abs(remedy.levels) > 1)}" if remedy.levels else "",
        f"{remedy.modifier:+} to its rolls" if remedy.modifier else "",
    ]
    return ", ".join(filter(None, parts)) or "nothing"
