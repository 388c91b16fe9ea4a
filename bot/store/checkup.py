"""Looking for damage in the database: in its pages, and in each record."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import DecodeError, json

from bot.engine.basics import Refusal
from bot.store import campaigns, database, outbox, upkeep
from bot.store.database import Db
from bot.store.entries import Entry
from bot.store.history import Action
from bot.store.homebrew import Homebrew
from bot.store.outbox import Post
from bot.store.records import Campaign, Character

# For each table: the record in its `doc`, and the column that says whose it is.
_RECORDS: dict[str, tuple[type, str]] = {
    "campaigns": (Campaign, "guild"),
    "characters": (Character, "campaign"),
    "history": (Entry, "campaign"),
    "actions": (Action, "campaign"),
    "outbox": (Post, "campaign"),
    "homebrew": (Homebrew, "guild"),
    "drafts": (object, "campaign"),  # What a draft holds is known only to the action that made it.
}
_COUNTED = {
    "campaigns": "campaigns",
    "characters": "characters",
    "posts waiting": "outbox WHERE pending",
    "channels refusing posts": "refusals",
}


def examine(path: Path) -> dict[str, int]:
    """Check the whole file, and count what is in it."""
    with database.read_only(path) as db:
        counts = {"format": database.version(db, len(database.migrations()))}
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok" or db.execute("PRAGMA foreign_key_check").fetchone():
            raise Refusal(f"it is damaged ({' '.join(verdict.split())}); restore a backup")
        if unreadable := list(_unreadable(db)):
            raise Refusal(
                f"{len(unreadable):,} of its records cannot be read, such as {unreadable[0]}; "
                "restore a backup"
            )
        for name, rows in _COUNTED.items():
            (counts[name],) = db.execute(f"SELECT count(*) FROM {rows}").fetchone()
        return counts


def _unreadable(db: Db) -> Iterator[str]:
    for table, (record, owner) in _RECORDS.items():
        decoder: json.Decoder[object] = json.Decoder(record)
        for row, whose, doc in db.execute(f"SELECT rowid, {owner}, doc FROM {table}"):
            try:
                found = decoder.decode(doc)
                for character in found.characters.values() if isinstance(found, Action) else ():
                    json.decode(character, type=Character | None)
            except (DecodeError, UnicodeDecodeError) as error:
                yield f"row {row} of {table}, in {owner} {whose} ({error})"


def is_sound(db: Db) -> bool:
    """A quick look at the pages. Raises if the bot could not even run its undamaged campaigns."""
    for needed in outbox.addresses, upkeep.known_guilds, upkeep.departed, upkeep.next_expiry:
        needed(db)
    campaigns.due(db, 2**63 - 1)
    try:
        return bool(db.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except database.Error as error:
        if not database.is_damage(error):
            raise
        return False
