"""Records of format 1, made into those of format 2 where a new field's default is not enough.

The database and an imported file go through the same functions.
"""

import re
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar

from msgspec import DecodeError, convert, json
from msgspec.structs import replace

from bot.engine.events import Noted
from bot.store.entries import Entry
from bot.store.notices import Renamed
from bot.store.records import Campaign, Character

T = TypeVar("T")

HIDDEN_CHANNEL = "___hidden___"  # Discord's name for any channel that the bot cannot view.

_WAS_CALLED = re.compile(r"Was called (.{1,80})\.")


def entry(old: Entry) -> Entry:
    """A rename was a sentence, in which erasure could not tell the name."""
    match old.events:
        case (Noted(text),) if old.character and (found := _WAS_CALLED.fullmatch(text)):
            return replace(old, events=(Renamed(found[1]),))
    return old


def former_names(history: Iterable[Entry]) -> dict[int, tuple[str, ...]]:
    """By character, from upgraded entries."""
    found: dict[int, tuple[str, ...]] = {}
    for each in history:
        for event in each.events:
            if isinstance(event, Renamed) and event.old not in found.get(each.character, ()):
                found[each.character] = (*found.get(each.character, ()), event.old)
    return found


def character(old: Character, names: dict[int, tuple[str, ...]]) -> Character:
    return replace(old, former_names=names.get(old.id, ()))


def campaign(old: Campaign) -> Campaign:
    # Any change of the clock ended a stopped jump, so the clock was last read where it stopped.
    jump = old.jump and replace(old.jump, until=old.clock.game // 1000 + old.jump.left)
    name = f"Campaign {old.id}" if old.name == HIDDEN_CHANNEL else old.name
    return replace(old, name=name, jump=jump)


def database(db: sqlite3.Connection, format: int) -> None:
    """Upgrade the records, inside the transaction of the migration to that format."""
    if format != 2:
        return
    renames: list[Entry] = []

    def rename(old: Entry) -> Entry:
        renames.append(entry(old))
        return renames[-1]

    _rewrite(db, "history", "instr(doc, CAST('Was called ' AS BLOB))", Entry, rename)
    names = former_names(renames)

    def action(old: dict[str, Any]) -> dict[str, Any]:
        before = convert(old.get("characters", {}), dict[str, Character | None])
        return old | {"characters": {id: c and character(c, names) for id, c in before.items()}}

    _rewrite(db, "characters", "true", Character, lambda old: character(old, names))
    _rewrite(db, "campaigns", "true", Campaign, campaign)
    _rewrite(db, "actions", "true", dict[str, Any], action)


def _rewrite(
    db: sqlite3.Connection, table: str, where: str, kind: type[T], upgrade: Callable[[T], T]
) -> None:
    """A record that cannot be read is left as it is: it must not keep the other campaigns shut."""
    for (row,) in db.execute(f"SELECT rowid FROM {table} WHERE {where}").fetchall():
        (old,) = db.execute(f"SELECT doc FROM {table} WHERE rowid = ?", (row,)).fetchone()
        with suppress(DecodeError):
            new = json.encode(upgrade(json.decode(old, type=kind)))
            if new != old:
                db.execute(f"UPDATE {table} SET doc = ? WHERE rowid = ?", (new, row))
