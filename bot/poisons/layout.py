"""A Markdown note or a spreadsheet's cells, as the plain lines of stat blocks."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from bot.engine import names
from bot.engine.basics import Refusal

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

IsLabel = Callable[[str], bool]
_Row = tuple[int, list[str]]

_FIRST_CELL = re.compile(r'^[\t,; "*]*+([^\W\d][\w. ]{0,30}):?[ "*]*([\t,;])', re.MULTILINE)


class Line(NamedTuple):
    number: int
    text: str  # Empty between paragraphs.
    is_heading: bool = False
    is_outside: bool = False  # It stands above a table's header, and is no field.


def lines(text: str, is_label: IsLabel) -> Iterator[Line]:
    """`is_label` tells a field's label, by which a table's shape is known."""
    separators = [found[2] for found in _FIRST_CELL.finditer(text) if is_label(found[1])]
    # Prose can start with a label and a comma. A sheet's labels have no colon after them then.
    is_sheet = "\t" in separators or (separators and not re.search(r"(?i)effect\W*:\s*\w", text))
    if is_sheet:
        return _spreadsheet(text, max(set(separators), key=separators.count), is_label)
    return _markdown(text.replace("\0", ""), is_label)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Only an import of stat blocks pays for this.

    # In a pasted note, indentation is not code, and a rule under a block is not a heading.
    return MarkdownIt("js-default").disable(["code", "lheading", "reference"])


def _inline(token: "Token") -> list[str]:
    """Its lines, without their formatting."""
    parts = [
        "\n" if child.type in ("softbreak", "hardbreak") else child.content
        for child in token.children or ()
    ]
    return re.split(r"\n|<br ?/?>", "".join(parts))


def _markdown(text: str, is_label: IsLabel) -> Iterator[Line]:
    rows: list[_Row] = []
    opener, end = "", 0
    for token in _parser().parse(text):
        if token.type == "tr_open" and token.map:
            rows.append((token.map[0] + 1, []))
        elif token.type == "table_close":
            yield from _table(rows, is_label)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1][1].append(" ".join(_inline(token)))
        elif token.type in ("inline", "fence") and token.map:
            if token.map[0] > end:
                yield Line(token.map[0], "")
            sources = token.content.splitlines()
            texts = _inline(token) if token.type == "inline" else sources
            for offset, line in enumerate(texts):
                is_bold = sources[offset : offset + 1] == [f"**{line}**"]
                yield Line(token.map[0] + 1 + offset, line, is_bold or opener == "heading_open")
            end = token.map[1]
        opener = token.type


def _spreadsheet(text: str, separator: str, is_label: IsLabel) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    try:
        rows = [(reader.line_num, list(map(_cell, cells))) for cells in reader]
    except csv.Error:
        raise Refusal(f"A cell near line {reader.line_num} is too long.") from None
    return _table(rows, is_label)


def _cell(text: str) -> str:
    return " ".join(_inline(_parser().parseInline(text)[0])) if "*" in text else text


def _table(rows: list[_Row], is_label: IsLabel) -> Iterator[Line]:
    """Labels across a row with a poison in each row below, or down a column with one beside."""
    rows = [(number, list(map(names.printable, cells))) for number, cells in rows]
    for index, (_, header) in enumerate(rows):
        if sum(map(is_label, header)) >= 4:
            yield from (
                Line(number, " ".join(cells).strip(), is_outside=True)
                for number, cells in rows[:index]
            )
            for number, cells in rows[index + 1 :]:
                yield Line(number, "")
                if cells != header:
                    pairs = zip_longest(header, cells, fillvalue="")
                    yield from (_labelled(number, *pair) for pair in pairs if pair[1])
            return
    for filled, run in groupby(rows, key=lambda row: any(row[1])):
        if filled:
            yield from _columns(list(run), is_label)


def _columns(rows: list[_Row], is_label: IsLabel) -> Iterator[Line]:
    first = min(next(n for n, cell in enumerate(cells) if cell) for _, cells in rows)
    rows = [(number, cells[first:]) for number, cells in rows]
    # A header such as `Field | Value` is no field.
    if len(rows) > 1 and not is_label(rows[0][1][0].partition(":")[0]):
        number, cells = rows.pop(0)
        yield Line(number, " ".join(cells).strip(), is_outside=True)
    columns = {n for _, cells in rows for n, cell in enumerate(cells) if n and cell}
    if len(columns) * len(rows) > 1_000_000:
        raise Refusal("That table has too many cells.")
    for column in sorted(columns) or [1]:
        yield Line(rows[0][0], "")
        for number, cells in rows:
            if not any(cells[1:]):
                yield Line(number, f"{cells[0].rstrip(':')}:" if is_label(cells[0]) else cells[0])
            elif value := "".join(cells[column : column + 1]):
                yield _labelled(number, cells[0], value)


def _labelled(number: int, label: str, value: str) -> Line:
    return Line(number, f"{label.rstrip(': ')}: {value}" if label else value)
