"""Stat blocks as the book prints them: `Name: Arsenic`, `Immediate Effect: Lethal` and so on."""

import re
from dataclasses import dataclass, field

from bot.engine import names, span
from bot.engine.basics import Refusal
from bot.poisons import fields, layout, phrases
from bot.poisons.values import LONGEST_TEXT

_OTHER_LABELS = {
    "immediate_effect": "Immediate Effects|Immediate Effect Level|Effect",
    "max_effect": "Maximum Effect",
    "resist_penalty": "Base Penalty",
    "active_resists": "Active Resist",
    "serving_grams": "Servings",
    "first_effect": "First Effects",
    "each_failure": "Penalties|Penalty",
    "each_level": "Each level",
    "lasting": "Lasting Effects",
    "aliases": "Aliases|Alias|Also called",
    "remedies": "Remedy",
}
_LABELS = {
    names.key(label): path
    for path in (*(path for path in fields.FIELDS if "." not in path), *fields.GROUPS)
    for label in (fields.label(path), *_OTHER_LABELS.get(path, "").split("|"))
    if label
}
_LABELLED = re.compile(r"[-•*#> ]*([^\W\d][\w. -]{0,30}?)[* ]*:+[* ]*(.*)")
_WEIGHT = re.compile(r"[0-9.,]+ ?(mg|kg|g|grams?)?\.?", re.IGNORECASE)
_PROSE = (*fields.GROUPS, "description")
_REPEATABLE = {"notes", "remedies"}
_ADVERBS = {"hourly": "1 hour", "daily": "1 day", "nightly": "1 day", "weekly": "1 week"}


@dataclass
class _Line:
    number: int
    field: str
    value: str
    label: str = ""
    heading: str = ""  # The one above it, which names a block that has no Name.


@dataclass
class Block:
    values: dict[str, object] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # As they were typed, by field.

    def word(self, path: str) -> str:
        """What this block calls a field, for an error."""
        group = path.rpartition(".")[0]
        if group in self.labels:
            return f"{self.labels[group]} ({fields.FIELDS[path].label.lower()})"
        return self.labels.get(path) or fields.label(path)


def read(text: str) -> tuple[list[Block], list[str]]:
    """The blocks, and the lines that belong to none."""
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
    found = [_block(lines) for lines in blocks]
    headings = {block.values.get("name") for block in found}
    return found, [line for line in skipped if line not in headings]


def _fields(lines: list[_Line]) -> set[str]:
    return {line.field for line in lines} - _REPEATABLE


def _field_of(label: str) -> str | None:
    return _LABELS.get(names.key(label.replace(".", "").rstrip(": ")))


def _paragraphs(text: str) -> tuple[list[list[_Line]], list[str]]:
    paragraphs: list[list[_Line]] = [[]]
    skipped: list[str] = []
    heading, last = "", None
    for number, raw, is_heading, is_outside in layout.lines(
        text, lambda label: bool(_field_of(label))
    ):
        line, current = names.printable(raw), paragraphs[-1]
        # `### Notes` is a field with its text below, unless it is the title of the whole note.
        if is_heading and _field_of(line) and (last or _field_of(line) not in _REPEATABLE):
            line = f"{line.rstrip(':')}:"
        labelled = _LABELLED.fullmatch(line)
        if is_outside:
            skipped += [line] if line else []
        elif labelled and (path := _field_of(labelled[1])):
            last = _Line(number, path, labelled[2], labelled[1], heading)
            current.append(last)
        elif is_heading or not line.strip("-=_*~` ") or names.key(line) == "levels:":
            if current:
                paragraphs.append([])
            if is_heading:
                skipped.append(line)
                heading, last = line, None
        elif last and _continues_a_list(last, in_paragraph=bool(current)):
            last.value += f"\n{line}"
        elif last and not labelled and (not last.value or (current and last.field in _PROSE)):
            last.value = f"{last.value} {line}".lstrip()  # A wrapped line.
        elif current or (labelled and len(paragraphs) > 1):
            last = _Line(number, "notes", line)
            current.append(last)
        else:
            skipped.append(line)
        if last and len(last.value) > 2 * LONGEST_TEXT:
            raise Refusal(f"The field that starts on line {last.number} is too long.")
    return [paragraph for paragraph in paragraphs if paragraph], skipped


def _continues_a_list(last: _Line, *, in_paragraph: bool) -> bool:
    """Remedies can be listed one on each line, below a label with nothing after it."""
    is_open = not last.value or (in_paragraph and last.value.startswith("\n"))
    return last.field == "remedies" and is_open


def _split_at_repeats(paragraph: list[_Line]) -> list[list[_Line]]:
    pieces: list[list[_Line]] = [[]]
    seen: set[str] = set()
    for line in paragraph:
        if line.field in seen:
            last = pieces[-1][-1]
            if line.field != pieces[-1][0].field and last.field not in fields.REQUIRED:
                raise Refusal(
                    f"Line {line.number} gives {line.label} again. If a new poison starts near "
                    "there, put a blank line before it."
                )
            pieces.append([])
            seen.clear()
        pieces[-1].append(line)
        seen |= _fields([line])
    return pieces


def _block(lines: list[_Line]) -> Block:
    block = Block({"name": lines[0].heading})
    notes, remedies = [], []
    for line in lines:
        path, value = line.field, line.value
        block.labels[path] = line.label
        if path != "name" and phrases.NOTHING.fullmatch(value):
            block.values |= {path: 0} if path == "resist_penalty" and value else {}
        elif path == "notes":
            notes.append(value)
        elif path == "remedies":
            remedies.append(re.sub(r";|(?<=\)),", "\n", value))
        elif path == "serving_grams" and not _WEIGHT.fullmatch(value):
            notes.append(f"Serving: {value}")
        elif path in fields.GROUPS:
            found = _lasting(value) if path == "lasting" else phrases.effect(path, value)
            if path == "each_level" and (unread := found.pop("text")):
                notes.append(f"{line.label}: {unread}")
            block.values |= {f"{path}.{name}": part for name, part in found.items()}
        else:
            block.values[path] = value
    block.values |= {"notes": " ".join(notes), "remedies": "\n".join(remedies)}
    return block


def _lasting(text: str) -> dict[str, object]:
    """The time between its checks comes first, if it is given."""
    first, *rest = re.split(r"[,;:]|\.(?= |$)", text, maxsplit=1)
    every = re.sub("^(checks? )?(every|each|once an?) ", "", first.lower())
    every = _ADVERBS.get(every, every)
    try:
        span.parse_one_off(every)  # Dice are a time too, and are refused as one later.
    except Refusal:
        return phrases.effect("lasting", text)
    return {"every": every} | phrases.effect("lasting", "".join(rest).strip())
