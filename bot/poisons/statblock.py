"""Stat blocks as the book prints them: `Name: Arsenic`, `Immediate Effect: Lethal` and so on."""

import re
from dataclasses import dataclass

from bot.engine import names, span
from bot.engine.basics import Refusal
from bot.poisons.fields import ASK, DASHES, LONGEST_TEXT, REQUIRED

_LABELS = {
    names.key(label): field
    for field, labels in {
        "name": "Name",
        "immediate_effect": "Immediate Effect|Immediate Effects|Immediate Effect Level",
        "max_effect": "Max Effect|Maximum Effect",
        "resist_penalty": "Resist Penalty|Base Penalty",
        "active_resists": "Active Resists|Active Resist",
        "duration": "Duration",
        "onset": "Onset",
        "serving_grams": "Serving|Servings",
        "first_effect": "First Effect|First Effects",
        "each_failure": "Penalties|Penalty",
        "lasting": "Lasting Effect|Lasting Effects",
        "aliases": "Aliases|Alias",
        "description": "Description",
        "source": "Source",
    }.items()
    for label in labels.split("|")
}
_LABELLED = re.compile(r"[-•*#> ]*([^\W\d][\w. ]{0,30}?)[* ]*:[* ]*(.*)")
_NOTHING = re.compile(r"(none|nothing|n/a|-)( specified)?\.?|", re.IGNORECASE)
_WEIGHT = re.compile(r"[0-9.,]+ ?(mg|kg|g|grams?)?\.?", re.IGNORECASE)
_PROSE = ("first_effect", "each_failure", "lasting", "description")

# "For each Immediate Effect Level" is read as each failure: see the ruling on the snake bite.
_EACH_TIME = re.compile(r" (per|for each|on each|each) (failure|immediate effect level)$")
_CLAUSES = {
    "resist_poison": re.compile(r"([+-] ?[0-9]+) ?%? (?:to |on )?resist poison"),
    "all_resists": re.compile(r"([+-] ?[0-9]+) ?%? (?:to |on )?all resists"),
    "damage": re.compile(r"([0-9]+) (?:hitpoints? |hp )?(?:of )?damage|(?:do |does )?some damage"),
    "red": re.compile(r"([0-9]+) red(?: damage)?"),
}


@dataclass
class _Line:
    number: int
    field: str
    value: str


def read(text: str) -> tuple[list[dict[str, object]], list[str]]:
    """Each block's values, and the lines that belong to no block."""
    paragraphs, skipped = _paragraphs(text)
    blocks: list[list[_Line]] = []
    taken: set[str] = set()
    for paragraph in paragraphs:
        for piece in _split_at_repeats(paragraph):
            if not blocks or _fields(piece) & taken:
                blocks.append([])
                taken.clear()
            blocks[-1] += piece
            taken |= _fields(piece)
    return [_values(block) for block in blocks], skipped


def _fields(lines: list[_Line]) -> set[str]:
    return {line.field for line in lines} - {"notes"}


def _paragraphs(text: str) -> tuple[list[list[_Line]], list[str]]:
    paragraphs: list[list[_Line]] = [[]]
    skipped = []
    for number, raw in enumerate(text.splitlines(), 1):
        line, current = names.printable(raw), paragraphs[-1]
        labelled = _LABELLED.fullmatch(line)
        field = labelled and _LABELS.get(names.key(labelled[1].replace(".", "")))
        if labelled and field:
            current.append(_Line(number, field, labelled[2]))
        elif not line.strip("-=_*~` "):
            if current:
                paragraphs.append([])
        elif current and not labelled and (current[-1].field in _PROSE or not current[-1].value):
            current[-1].value = f"{current[-1].value} {line}".lstrip()  # A wrapped line.
            if len(current[-1].value) > 2 * LONGEST_TEXT:
                raise Refusal(f"The field that starts on line {current[-1].number} is too long.")
        elif current or (labelled and len(paragraphs) > 1):
            current.append(_Line(number, "notes", line))
        else:
            skipped.append(line)
    return [paragraph for paragraph in paragraphs if paragraph], skipped


def _split_at_repeats(paragraph: list[_Line]) -> list[list[_Line]]:
    pieces: list[list[_Line]] = [[]]
    seen: set[str] = set()
    for line in paragraph:
        if line.field in seen:
            last = pieces[-1][-1]
            if line.field != pieces[-1][0].field and last.field not in REQUIRED:
                raise Refusal(
                    f"Line {line.number} gives {line.field} again. If a new poison starts near "
                    "there, put a blank line before it."
                )
            pieces.append([])
            seen.clear()
        pieces[-1].append(line)
        seen |= _fields([line])
    return pieces


def _values(block: list[_Line]) -> dict[str, object]:
    values: dict[str, object] = {}
    notes = []
    for line in block:
        field, value = line.field, line.value
        if field != "name" and _NOTHING.fullmatch(value):
            values |= {field: 0} if field == "resist_penalty" and value else {}
        elif field == "notes":
            notes.append(value)
        elif field == "serving_grams" and not _WEIGHT.fullmatch(value):
            notes.append(f"Serving: {value}")
        elif field in ("first_effect", "each_failure", "lasting"):
            values |= {f"{field}.{name}": part for name, part in _effect(field, value).items()}
        else:
            values[field] = value
    return values | {"notes": " ".join(notes)}


def _effect(field: str, text: str) -> dict[str, str]:
    """The numbers in a line of prose. A sentence that is not wholly understood stays text."""
    found: dict[str, str] = {}
    if field == "lasting":
        first, *rest = re.split(r"[,;:]|\.(?= |$)", text, maxsplit=1)
        try:
            found["every"] = str(span.parse(re.sub("(?i)^(every|each) ", "", first)))
            text = "".join(rest).strip()
        except Refusal:
            pass
    unread = []
    for sentence in re.split(r"(?<=[.;]) ", text):
        numbers = _numbers(field, sentence)
        if numbers is None or numbers.keys() & found.keys():
            unread.append(sentence)
        else:
            found |= numbers
    return found | {"text": " ".join(unread)}


def _numbers(field: str, sentence: str) -> dict[str, str] | None:
    numbers: dict[str, str] = {}
    plain = sentence.translate(DASHES).lower().strip(".; ")
    for clause in re.split(r",? (?:and|but) |, ", plain):
        if _NOTHING.fullmatch(clause):
            continue
        bare = _EACH_TIME.sub("", clause)
        matches = [(name, m) for name, form in _CLAUSES.items() if (m := form.fullmatch(bare))]
        if not matches or matches[0][0] in numbers:
            return None
        name, value = matches[0][0], matches[0][1][1] or ASK
        repeats = bare != clause
        if field == "first_effect" and repeats:
            return None
        # The lasting effect has only damage for each failure, and one standing penalty.
        fits_lasting = (name == "damage" and value != ASK) or (
            name == "all_resists" and not repeats
        )
        if field == "lasting" and not fits_lasting:
            return None
        numbers[name] = value
    return numbers
