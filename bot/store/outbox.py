"""Posts that wait to be sent or edited, and the addresses that refuse them."""

from typing import Any, NamedTuple

from msgspec import json
from msgspec.structs import replace

from bot.store.database import Db
from bot.store.entries import Post

_decode = json.Decoder(Post).decode


class DeliveryFailure(NamedTuple):
    gone: bool
    tries: int


def _posts(db: Db, where: str, *values: Any) -> list[Post]:
    rows = db.execute(f"SELECT id, doc FROM outbox WHERE {where}", values)
    return [replace(_decode(doc), id=row) for row, doc in rows]


def get(db: Db, post: int) -> Post | None:
    return next(iter(_posts(db, "id = ?", post)), None)


def waiting(db: Db, address: int, most: int = -1) -> list[Post]:
    return _posts(db, "address = ? AND pending ORDER BY id LIMIT ?", address, most)


def asking(db: Db, campaign: int) -> list[Post]:
    return _posts(db, "campaign = ? AND asking", campaign)


def of_campaign(db: Db, campaign: int) -> list[Post]:
    return _posts(db, "campaign = ? ORDER BY id", campaign)


def addresses(db: Db) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT address FROM outbox WHERE pending")]


def add(db: Db, post: Post) -> int:
    values = (post.campaign, post.address, bool(post.asks()), json.encode(post))
    return db.execute("INSERT INTO outbox VALUES (NULL, ?, ?, 1, ?, ?)", values).lastrowid or 0


def save(db: Db, post: Post, *, pending: bool = True) -> None:
    """A post that is sent and asks nothing is no longer kept."""
    if pending or post.asks():
        query = "UPDATE outbox SET pending = ?, asking = ?, doc = ? WHERE id = ?"
        db.execute(query, (pending, bool(post.asks()), json.encode(post), post.id))
    else:
        delete(db, post)


def delete(db: Db, post: Post) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", (post.id,))


def refusal(db: Db, address: int) -> DeliveryFailure | None:
    query = "SELECT gone, tries FROM refusals WHERE address = ?"
    row = db.execute(query, (address,)).fetchone()
    return DeliveryFailure(*row) if row else None


def note_refusal(db: Db, guild: int, address: int, refused: DeliveryFailure) -> None:
    db.execute("INSERT OR REPLACE INTO refusals VALUES (?, ?, ?, ?)", (address, guild, *refused))


def clear_refusal(db: Db, address: int) -> None:
    db.execute("DELETE FROM refusals WHERE address = ?", (address,))
