"""Posts that wait to be sent or edited, and the addresses that refuse them."""

from typing import Any, NamedTuple

from msgspec import field, json
from msgspec.structs import replace

from bot.engine.basics import Record
from bot.store.database import Db
from bot.store.entries import Entry


class Post(Record, frozen=True):
    """One message in the outbox. It is worded only when it is sent."""

    campaign: int
    address: int
    entries: tuple[Entry, ...]
    nonce: int
    direct: bool = False  # The address is a user, not a channel.
    # For a secret: the GM who gets it if the GM channel cannot.
    gm_id: int = field(default=0, name="keeper")
    late: bool = False
    reply_to: str = ""  # The token of the interaction that was to show it.
    version: int = 0
    message: int = 0
    reposted: bool = False
    id: int = 0

    @property
    def is_asking(self) -> bool:
        return any(entry.ask or entry.offers_pace for entry in self.entries)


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
    values = (post.campaign, post.address, post.is_asking, json.encode(post))
    return db.execute("INSERT INTO outbox VALUES (NULL, ?, ?, 1, ?, ?)", values).lastrowid or 0


def save(db: Db, post: Post, *, pending: bool = True) -> None:
    """A post that is sent and asks nothing is no longer kept."""
    if pending or post.is_asking:
        query = "UPDATE outbox SET pending = ?, asking = ?, doc = ? WHERE id = ?"
        db.execute(query, (pending, post.is_asking, json.encode(post), post.id))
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
