"""Character rows."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json

from bot.store import docs
from bot.store.database import Db
from bot.store.records import Character

NOBODY = b"null"
decode = json.Decoder(Character | None).decode


class Listed(NamedTuple):
    """Enough of a character to find it by."""

    id: int
    name: str
    owner: int
    hidden: bool
    chosen: int


def roster(db: Db, campaign: int) -> list[Listed]:
    query = "SELECT id, name, owner, hidden, chosen FROM characters WHERE campaign = ?"
    return list(map(Listed._make, db.execute(query, (campaign,))))


def read(db: Db, campaign: int, character: int) -> bytes:
    query = "SELECT doc FROM characters WHERE id = ? AND campaign = ?"
    row = db.execute(query, (character, campaign)).fetchone()
    return row[0] if row else NOBODY


def reserve(db: Db, campaign: int, character: int | None = None) -> int:
    """An empty row for `save` to fill: a new one, or that of a character who is coming back.

    New ids rise in random steps. They are in buttons, where a gap would betray a hidden character.
    """
    query = (
        "INSERT INTO characters VALUES (coalesce(?, 1 + (random() & 1023) + coalesce("
        "(SELECT seq FROM sqlite_sequence WHERE name = 'characters'), 0)), ?, '', 0, 0, 0, ?)"
    )
    return db.execute(query, (character, campaign, NOBODY)).lastrowid or 0


def save(db: Db, characters: Iterable[Character]) -> None:
    db.executemany(
        "UPDATE characters SET name = ?, owner = ?, hidden = ?, chosen = ?, doc = ? WHERE id = ?",
        [(c.name, c.owner, c.hidden, c.chosen, docs.encode(c), c.id) for c in characters],
    )


def delete(db: Db, character: int) -> None:
    db.execute("DELETE FROM characters WHERE id = ?", (character,))
