"""Reading and writing files of poisons."""

import io
import json
import re
import tomllib
from collections.abc import Callable, Iterable
from typing import Any

import tomli_w

from bot.engine import names
from bot.engine.basics import Record, Refusal
from bot.engine.poison import Poison
from bot.poisons import fields, statblock

LARGEST_FILE = 1_000_000
MOST_POISONS = 1000
_DEEPEST = 20

_HEADER = re.compile(r"^[ \t]*\[\[?[ \t]*poisons?[ \t]*[\].]", re.IGNORECASE | re.MULTILINE)
_INLINE = re.compile(r"^[ \t]*poison[ \t]*=[ \t]*\[", re.MULTILINE)
# A key of many dotted parts takes tomllib quadratic time.
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{_DEEPEST}}}")

_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
# Outside strings and comments, a word processor's minus or space can only mean the plain one.
_PLAIN = names.DASHES | {ord("\u00a0"): " "}
_QUOTED_OR_ODD = re.compile(
    r"""(?P<quoted>("{3}|'{3})[\s\S]*?(?:\2|\Z)|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#.*)"""
    r"""|[“”„](?P<double>[^“”„\n]*+)[“”]|‘(?P<single>(?:[^‘’\n]|’(?=\w))*+)’|[^ -~\n]"""
)


class Reading(Record, frozen=True):
    poisons: list[Poison]
    skipped: list[str] = []  # Titles and prose around the poisons.


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"A poison file can have {LARGEST_FILE:,} bytes at most, not {size:,}.")


def read(content: bytes) -> Reading:
    """TOML, or the book's stat blocks."""
    check_size(len(content))
    try:
        text = _FENCE.sub("", io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read())
    except UnicodeDecodeError:
        raise Refusal("The file is not UTF-8 text. Save it as UTF-8 and try again.") from None
    start = _HEADER.search(text) or _INLINE.search(text)
    blocks: list[tuple[dict[str, object], Callable[[str], str]]]
    if start:
        tables, skipped = _read_toml(text, start.start())
        blocks = [(table, str) for table in tables]
    else:
        found, skipped = statblock.read(text)
        blocks = [(block.values, block.word) for block in found]
    if not blocks:
        raise Refusal(
            "I found no poison. Each starts with a line [[poison]] in TOML, or is a stat block "
            "with lines like “Name: Arsenic” and “Immediate Effect: Lethal”."
        )
    if len(blocks) > MOST_POISONS:
        raise Refusal(f"A file can hold {MOST_POISONS:,} poisons at most, not {len(blocks):,}.")
    poisons: dict[str, Poison] = {}
    for number, (values, word) in enumerate(blocks, 1):
        poison = fields.build(values, f"Poison {number}", word)
        if poisons.setdefault(names.key(poison.name), poison) is not poison:
            raise Refusal(f"{poison.name} is in the file twice. Rename or remove one.")
    return Reading(list(poisons.values()), skipped)


def _read_toml(text: str, start: int) -> tuple[list[dict[str, object]], list[str]]:
    above = text[:start].splitlines()
    skipped = [line.strip() for line in above if line.strip() and not line.lstrip().startswith("#")]
    for number, line in enumerate(above, 1):
        if re.match(r"\s*[\w.]+\s*=", line):
            raise Refusal(f"Line {number} sets a value above the first [[poison]]. Move it below.")
    # Blank lines stand in for a title, so that an error gives the right line number.
    text = "\n" * len(above) + text[start:]
    text = _HEADER.sub(lambda header: header[0].lower(), text)
    text = _QUOTED_OR_ODD.sub(_as_toml, text)
    try:
        if _DEEP_KEY.search(_QUOTED_OR_ODD.sub("", text)):
            raise RecursionError
        document = tomllib.loads(text)
        tables = [table for found in document.values() for table in _as_list(found)]
        if document.keys() - {"poison", "poisons"} or not all(isinstance(t, dict) for t in tables):
            raise Refusal("The file can hold only [[poison]] tables.")
        return [paths(table) for table in tables], skipped
    except RecursionError:
        raise Refusal(
            "The file is nested too deeply: a poison has only two levels of tables."
        ) from None
    except ValueError as error:
        curly = (
            " Check that each text has straight quotes at both ends."
            if re.search("[“”„]", text)
            else ""
        )
        raise Refusal(
            f"The file is not valid TOML: {names.shorten(str(error), 200)}.{curly}"
        ) from None


def _as_toml(found: re.Match[str]) -> str:
    """A word processor's quotes, minus or space as the plain ones. Strings stay as they are."""
    curly = found["double"] if found["single"] is None else found["single"]
    if curly is not None:
        return json.dumps(curly, ensure_ascii=False)
    return found["quoted"] or found[0].translate(_PLAIN)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def paths(table: dict[str, Any]) -> dict[str, object]:
    """A `[[poison]]` table with its inner tables spread out, as `fields.build` takes it."""
    flat: dict[str, object] = {}
    for name, value in table.items():
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": part for inner, part in paths(value).items()}
        else:
            flat[name] = value
    repr(flat)  # Raises now, not later, on a value too long or too deep to be named in an error.
    return flat


def write(poisons: Iterable[Poison]) -> str:
    return "\n".join(map(_table, poisons))


def _table(poison: Poison) -> str:
    """With dotted keys, so that each poison stays one block that is easy to edit."""
    flat = fields.flatten(poison)
    remedies = flat.pop("remedies", ())
    lines = [tomli_w.dumps({"_": value}).replace("_", path, 1) for path, value in flat.items()]
    lines += ["[[poison.remedies]]\n" + tomli_w.dumps(remedy) for remedy in remedies]
    return "[[poison]]\n" + "".join(lines)
