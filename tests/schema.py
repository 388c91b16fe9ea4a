"""The stored schema, free of Python's names. `python -m tests.schema` writes today's snapshot."""

import json
import re
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import inspect

from bot.engine.poison import Poison
from bot.game.actions.archive_file import Archive, upgraded
from bot.game.actions.dosing import GroupDose
from bot.game.actions.remedies import Request
from bot.interactions.forms import FormId
from bot.store import database
from bot.store.entries import Entry
from bot.store.history import Action
from bot.store.homebrew import Homebrew
from bot.store.outbox import Post
from bot.store.records import Campaign, Character
from bot.store.stretches import Stretch

# The record in each table's `doc`; for a draft, by its purpose.
RECORDS = {
    "characters": Character,
    "campaigns": Campaign,
    "history": Entry,
    "outbox": Post,
    "homebrew": Homebrew,
    "actions": Action,
    "stretches": Stretch,
    "export": Archive,
    "drafts/serve": GroupDose,
    "drafts/create-npcs": GroupDose,
    "drafts/import-campaign": Archive,
    "drafts/import-homebrew": list[Poison],
    "drafts/reopen-form": tuple[FormId, dict[str, str]],
    "drafts/remedy": Request,
    "drafts/delete-characters": tuple[int, ...],
}
FORMAT = len(database.migrations())
RELEASED_FORMATS = {1, 2}
SNAPSHOT = Path(__file__).parent / "released" / f"schema-{FORMAT}.json"


def rewritten(name, doc):
    """A stored doc as today's record of that name reads it and would write it again."""
    record = msgspec.json.decode(doc, type=RECORDS[name])
    return json.loads(msgspec.json.encode(upgraded(record) if name == "export" else record))


def tables():
    """The SQL of each table and index, without its comments and layout."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(database.connect(Path(folder) / "empty.sqlite3")) as db,
    ):
        found = db.execute("SELECT name, sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name")
        return {name: " ".join(re.sub("--.*", "", sql).split()) for name, sql in found}


def _described(kind):
    """A type as a line of text, and the types inside it by the step of the path to each."""
    match kind:
        case inspect.Metadata():
            return _described(kind.type)
        case inspect.StructType():
            tag = f" with {kind.tag_field} = {kind.tag}" if kind.tag else ""
            names = [field.encode_name for field in kind.fields]
            shape = f"array of {names}" if kind.array_like else "object"
            return shape + tag, {f".{field.encode_name}": field for field in kind.fields}
        case inspect.Field():
            text, inner = _described(kind.type)
            if kind.required:
                return f"{text}; required", inner
            factory = kind.default_factory
            default = kind.default if factory is msgspec.NODEFAULT else factory()
            return f"{text}; default {msgspec.json.encode(default).decode()}", inner
        case inspect.UnionType():
            members = [(each, *_described(each)) for each in kind.types]
            inner = {
                (f"<{each.tag}>" if getattr(each, "tag", None) else "") + step: part
                for each, _, parts in members
                for step, part in parts.items()
            }
            return " or ".join(sorted(text for _, text, _ in members)), inner
        case inspect.EnumType():
            return f"one of {sorted(member.value for member in kind.cls)}", {}
        case inspect.DictType():
            return "map", {"{key}": kind.key_type, "{value}": kind.value_type}
        case inspect.NamedTupleType():
            return "array", {f"[{index}]": field.type for index, field in enumerate(kind.fields)}
        case inspect.TupleType():
            return "array", {f"[{index}]": item for index, item in enumerate(kind.item_types)}
    facts = msgspec.structs.asdict(kind)
    item = facts.pop("item_type", None)
    name = "list" if item else type(kind).__name__.removesuffix("Type").lower()
    bounds = [f"{bound}={value}" for bound, value in facts.items() if value is not None]
    return " ".join([name, *bounds]), {"[]": item} if item else {}


def _tree(kind):
    text, inner = _described(kind)
    return text, tuple((step, _tree(inner[step])) for step in sorted(inner))


def records():
    """A line for each path into a stored record. What is met again points to its first path."""
    lines, first_paths = {}, {}

    def add(path, text, inner):
        if len(inner) > 1 and first_paths.setdefault(inner, path) != path:
            lines[path] = f"{text}; inside as {first_paths[inner]}"
            return
        lines[path] = text
        for step, tree in inner:
            add(path + step, *tree)

    for name, record in RECORDS.items():
        add(name, *_tree(inspect.type_info(record)))
    return lines


def today():
    return tables() | {f"doc of {path}": text for path, text in records().items()}


def main():
    if FORMAT in RELEASED_FORMATS and SNAPSHOT.exists():
        sys.exit(f"Format {FORMAT} is released, so its snapshot stays. Add a migration first.")
    SNAPSHOT.write_text(json.dumps(today(), indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
