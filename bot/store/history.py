"""The event log, and beside it the record that undo needs."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Raw, json
from msgspec.structs import replace

from bot.engine.basics import Record
from bot.store import docs
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.entries import EVERYONE, Entry
from bot.store.homebrew import Homebrew
from bot.store.records import Fight, Jump, Settings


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
    fight: Fight | None = None


_entry = json.Decoder(Entry).decode
_action = json.Decoder(Action).decode


def append(db: Db, campaign: int, action: int, entries: Iterable[Entry]) -> None:
    db.executemany(
        "INSERT INTO history (campaign, action, character, audience, undone, doc) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        [(campaign, action, e.character, e.audience, e.undone, docs.encode(e)) for e in entries],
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


def search(db: Db, campaign: int, wanted: Callable[[bytes], bool]) -> list[tuple[int, Entry]]:
    """Each entry whose JSON is wanted, with its id."""
    found = db.execute("SELECT id, doc FROM history WHERE campaign = ?", (campaign,))
    return [(row, _entry(doc)) for row, doc in found if wanted(doc)]


def rewrite(db: Db, row: int, entry: Entry | None) -> None:
    """None deletes it."""
    if entry is None:
        db.execute("DELETE FROM history WHERE id = ?", (row,))
    else:
        db.execute("UPDATE history SET doc = ? WHERE id = ?", (docs.encode(entry), row))


def prune(db: Db, campaign: int, entries: int) -> None:
    """Keep only so many of the newest."""
    db.execute(
        "DELETE FROM history WHERE id IN (SELECT id FROM history WHERE campaign = ? "
        "ORDER BY action DESC, id DESC LIMIT -1 OFFSET ?)",
        (campaign, entries),
    )


def record(db: Db, campaign: int, action: Action) -> int:
    """Returns its size in bytes. All that it holds has been stored before, so it can be read."""
    doc, query = json.encode(action), "INSERT OR REPLACE INTO actions VALUES (?, ?, ?, ?)"
    db.execute(query, (campaign, action.number, action.person, doc))
    return len(doc)


def actions_between(db: Db, campaign: int, first: int, last: int | None = None) -> Iterator[Action]:
    found = db.execute(
        "SELECT doc FROM actions WHERE campaign = ? AND number BETWEEN ? AND coalesce(?, number) "
        "ORDER BY number",
        (campaign, first, last),
    )
    return (_action(doc) for (doc,) in found)


def undoable(
    db: Db, campaign: int, *, most: int, skip: int = 0, people_only: bool = False
) -> list[tuple[int, Entry]]:
    """The latest actions, each with its first entry."""
    found = db.execute(
        "SELECT number, (SELECT doc FROM history WHERE campaign = actions.campaign "
        "AND action = number AND NOT undone ORDER BY id LIMIT 1) AS first FROM actions "
        "WHERE campaign = ? AND (person OR NOT ?) AND first IS NOT NULL "
        "ORDER BY number DESC LIMIT ? OFFSET ?",
        (campaign, people_only, most, skip),
    )
    return [(number, _entry(doc)) for number, doc in found]


def any_undoable(db: Db, campaign: int, first: int, last: int | None) -> bool:
    """Whether those actions have both an undo record and an entry that still stands."""
    (found,) = db.execute(
        "SELECT EXISTS (SELECT 1 FROM actions WHERE campaign = :campaign "
        "AND number BETWEEN :first AND coalesce(:last, number)) "
        "AND EXISTS (SELECT 1 FROM history WHERE campaign = :campaign "
        "AND action BETWEEN :first AND coalesce(:last, action) AND NOT undone)",
        {"campaign": campaign, "first": first, "last": last},
    ).fetchone()
    return bool(found)


def last_that_overflows(db: Db, campaign: int, most: int, most_bytes: int) -> int | None:
    """The number of the latest undo record beyond either limit. The newest always fits."""
    query = "SELECT number, length(doc) FROM actions WHERE campaign = ? ORDER BY number DESC"
    total = 0
    for newer, (number, size) in enumerate(db.execute(query, (campaign,)).fetchall()):
        total += size
        if newer >= most or (newer and total > most_bytes):
            return int(number)
    return None


def forget(db: Db, campaign: int, number: int) -> None:
    """Drop one action's undo record."""
    db.execute("DELETE FROM actions WHERE campaign = ? AND number = ?", (campaign, number))


def forget_up_to(db: Db, campaign: int, last: int) -> None:
    db.execute("DELETE FROM actions WHERE campaign = ? AND number <= ?", (campaign, last))
