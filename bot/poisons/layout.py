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

# These keep the reading of any file to a few seconds.
_MOST_LINES = 50_000
_MOST_MARKS = 200_000
_MOST_CELLS = 100_000
_LONGEST_FORMATTED = 3000  # No field is this long, so a longer line is left as it is.
_MARKUP = re.compile(r"[*_`~\[<&\\]")
_FIRST_CELL = re.compile(r'^[\t,; "*]*+([^\W\d][\w. ]{0,30}):?[ "*]*([\t,;])', re.MULTILINE)


class Line(NamedTuple):
    number: int
    text: str  # Empty between paragraphs.
    is_heading: bool = False
    is_outside: bool = False  # It stands above a table's header, and is no field.


def lines(text: str, is_label: IsLabel) -> Iterator[Line]:
    """`is_label` tells a field's label, by which a table's shape is known."""
    if text.count("\n") > _MOST_LINES or len(_MARKUP.findall(text)) > _MOST_MARKS:
        raise Refusal(
            f"Stat blocks can have {_MOST_LINES:,} lines and {_MOST_MARKS:,} marks of formatting "
            "at most. Split the file."
        )
    separators = [found[2] for found in _FIRST_CELL.finditer(text) if is_label(found[1])]
    # Prose can start with a label and a comma. A sheet's labels have no colon after them then.
    is_sheet = "\t" in separators or (separators and not re.search(r"(?i)effect\W*:\s*\w", text))
    if is_sheet:
        return _spreadsheet(text, max(set(separators), key=separators.count), is_label)
    return _markdown(text.replace("\0", ""), is_label)


@cache
def _parser(nesting: int) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Only an import of stat blocks pays for this.

    # In a pasted note, indentation is not code, and a rule under a block is not a heading.
    parser = MarkdownIt("js-default", {"maxNesting": nesting})
    return parser.disable(["code", "lheading", "reference"])


def _blocks(text: str) -> list["Token"]:
    """Without the inline step, which takes minutes on a long paragraph full of brackets."""
    parser, tokens = _parser(nesting=20), list["Token"]()
    parser.block.parse(text, parser, {}, tokens)
    return tokens


def _unformatted(line: str) -> str:
    if len(line) > _LONGEST_FORMATTED or not _MARKUP.search(line):
        return line
    (inline,) = _parser(nesting=2).parseInline(line)
    return re.sub("<br ?/?>", " ", "".join(child.content for child in inline.children or ()))


def _markdown(text: str, is_label: IsLabel) -> Iterator[Line]:
    rows: list[_Row] = []
    opener, end = "", 0
    for token in _blocks(text):
        if token.type == "tr_open" and token.map:
            rows.append((token.map[0] + 1, []))
        elif token.type == "table_close":
            yield from _table(rows, is_label)
            rows = []
        elif token.type == "inline" and rows:
            rows[-1][1].append(_unformatted(token.content))
        elif token.type in ("inline", "fence") and token.map:
            if token.map[0] > end:
                yield Line(token.map[0], "")
            for offset, source in enumerate(token.content.splitlines()):
                line = _unformatted(source.strip().removesuffix("\\"))
                is_bold = source.strip() == f"**{line}**"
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
    return _unformatted(names.printable(text)) if "*" in text else text


def _table(rows: list[_Row], is_label: IsLabel) -> Iterator[Line]:
    """Labels across a row with a poison in each row below, or down a column with one beside."""
    if len(rows) * max((len(cells) for _, cells in rows), default=0) > _MOST_CELLS:
        raise Refusal(f"A table can have {_MOST_CELLS:,} cells at most.")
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
    alone = [not any(cells[1:]) for _, cells in rows]
    for column in sorted(columns) or [1]:
        yield Line(rows[0][0], "")
        for (number, cells), is_alone in zip(rows, alone, strict=True):
            if is_alone:
                yield Line(number, f"{cells[0].rstrip(':')}:" if is_label(cells[0]) else cells[0])
            elif value := "".join(cells[column : column + 1]):
                yield _labelled(number, cells[0], value)


def _labelled(number: int, label: str, value: str) -> Line:
    return Line(number, f"{label.rstrip(': ')}: {value}" if label else value)
