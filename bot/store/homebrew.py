"""A server's own poisons, each under the tag of its name."""

from msgspec import json

from bot.engine.basics import Record
from bot.engine.poison import Poison
from bot.store.database import Db


class Homebrew(Record, frozen=True):
    poison: Poison
    author: int
    known: bool = False  # It has been used openly.


_decode = json.Decoder(Homebrew).decode


def get(db: Db, guild: int, tag: int) -> Homebrew | None:
    query = "SELECT doc FROM homebrew WHERE guild = ? AND tag = ?"
    row = db.execute(query, (guild, tag)).fetchone()
    return _decode(row[0]) if row else None


def of_guild(db: Db, guild: int) -> list[Homebrew]:
    rows = db.execute("SELECT doc FROM homebrew WHERE guild = ? ORDER BY rowid", (guild,))
    return [_decode(doc) for (doc,) in rows]


def count(db: Db, guild: int) -> int:
    return int(db.execute("SELECT count(*) FROM homebrew WHERE guild = ?", (guild,)).fetchone()[0])


def put(db: Db, guild: int, tag: int, homebrew: Homebrew | None) -> None:
    if homebrew is None:
        db.execute("DELETE FROM homebrew WHERE guild = ? AND tag = ?", (guild, tag))
    else:
        db.execute(
            "INSERT INTO homebrew VALUES (?, ?, ?) "
            "ON CONFLICT (guild, tag) DO UPDATE SET doc = excluded.doc",
            (guild, tag, json.encode(homebrew)),
        )
