"""The event log, and beside it the record that undo needs."""

from collections.abc import Iterable

from msgspec import Raw, json
from msgspec.structs import replace

from bot.engine.basics import Record
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.entries import EVERYONE, Entry
from bot.store.homebrew import Homebrew
from bot.store.records import Jump, Settings


class Action(Record, frozen=True):
    """All that one action changed, as it was before."""

    number: int
    person: int = 0
    characters: dict[int, Raw] = {}  # Each decodes to a Character, or None if it is new.
    clock: Clock | None = None
    jump: Jump | None = None
    settings: Settings | None = None
    homebrew: dict[int, tuple[Homebrew | None, Homebrew | None]] = {}  # Before and after.
    secret: bool = False
    reveals: bool = False


_entry = json.Decoder(Entry).decode
_action = json.Decoder(Action).decode


def append(db: Db, campaign: int, action: int, entries: Iterable[Entry]) -> None:
    db.executemany(
        "INSERT INTO history (campaign, action, character, audience, undone, doc) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        [(campaign, action, e.character, e.audience, e.undone, json.encode(e)) for e in entries],
    )


def latest(
    db: Db, campaign: int, *, player: int | None, character: int = 0, skip: int = 0, most: int = -1
) -> list[Entry]:
    """Newest first: all that `player` may see, or with None everything."""
    rows = db.execute(
        "SELECT doc, undone FROM history WHERE campaign = :campaign "
        "AND (:player IS NULL OR audience IN (:everyone, :player)) "
        "AND :character IN (0, character) ORDER BY action DESC, id DESC LIMIT :most OFFSET :skip",
        {"campaign": campaign, "player": player, "everyone": EVERYONE}
        | {"character": character, "most": most, "skip": skip},
    )
    return [replace(_entry(doc), undone=bool(undone)) for doc, undone in rows]


def since(db: Db, campaign: int, action: int) -> list[tuple[int, int, Entry]]:
    """The id, action and entry of all that still stands, from `action` on."""
    rows = db.execute(
        "SELECT id, action, doc FROM history WHERE campaign = ? AND action >= ? AND NOT undone "
        "ORDER BY action, id",
        (campaign, action),
    )
    return [(row, number, _entry(doc)) for row, number, doc in rows]


def mark_undone(db: Db, rows: Iterable[int]) -> None:
    db.executemany("UPDATE history SET undone = 1 WHERE id = ?", [(row,) for row in rows])


def erase(db: Db, campaign: int, user: int) -> bool:
    """Drop what concerns a user's characters, and their name from the rest. Was there any?"""
    changes = db.total_changes
    rows = db.execute("SELECT id, doc FROM history WHERE campaign = ?", (campaign,)).fetchall()
    for row, doc in rows:
        entry = _entry(doc)
        if user in (entry.owner, entry.audience):
            db.execute("DELETE FROM history WHERE id = ?", (row,))
        elif entry.by == user:
            anonymous = json.encode(replace(entry, by=0))
            db.execute("UPDATE history SET doc = ? WHERE id = ?", (anonymous, row))
    return db.total_changes > changes


def record(db: Db, campaign: int, action: Action) -> None:
    query = "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?)"
    db.execute(query, (campaign, action.number, action.person, json.encode(action)))


def actions_since(db: Db, campaign: int, number: int) -> list[Action]:
    query = "SELECT doc FROM actions WHERE campaign = ? AND number >= ? ORDER BY number"
    return [_action(doc) for (doc,) in db.execute(query, (campaign, number))]


def undoable(db: Db, campaign: int, most: int, *, people_only: bool) -> list[tuple[int, Entry]]:
    """The latest actions, each with its first entry."""
    rows = db.execute(
        "SELECT number, (SELECT doc FROM history WHERE campaign = actions.campaign "
        "AND action = number AND NOT undone ORDER BY id LIMIT 1) AS first FROM actions "
        "WHERE campaign = ? AND (person OR NOT ?) AND first IS NOT NULL "
        "ORDER BY number DESC LIMIT ?",
        (campaign, people_only, most),
    )
    return [(number, _entry(doc)) for number, doc in rows]


def forget(db: Db, campaign: int, number: int | None = None) -> None:
    """Drop one action's undo record, or all of a campaign's."""
    query = "DELETE FROM actions WHERE campaign = ? AND number = coalesce(?, number)"
    db.execute(query, (campaign, number))


def prune(db: Db, campaign: int, entries: int, actions: int) -> None:
    """Keep only so many of the newest."""
    db.execute(
        "DELETE FROM history WHERE id IN (SELECT id FROM history WHERE campaign = ? "
        "ORDER BY action DESC, id DESC LIMIT -1 OFFSET ?)",
        (campaign, entries),
    )
    db.execute(
        "DELETE FROM actions WHERE rowid IN (SELECT rowid FROM actions WHERE campaign = ? "
        "ORDER BY number DESC LIMIT -1 OFFSET ?)",
        (campaign, actions),
    )
