"""Posts that wait to be sent or edited, and the addresses that refuse them."""

from collections.abc import Iterator
from contextlib import closing
from enum import Enum
from typing import Any, NamedTuple

from msgspec import field, json
from msgspec.structs import replace

from bot.engine.basics import Record
from bot.store.database import Db
from bot.store.entries import EVERYONE, Entry


class Trouble(Enum):
    FORBIDDEN = "forbidden"  # No permission, or a locked thread.
    GONE = "gone"  # The channel has been deleted.
    BLOCKED = "blocked"  # This one message, by AutoMod.
    INVALID = "invalid"  # This one message, for any other reason.
    NOT_PRIVATE = "not-private"  # Players can read the GM channel.
    DMS_CLOSED = "dms-closed"
    NO_GM = "no-gm"
    DAMAGED = "damaged"  # The campaign's stored data.

    @property
    def is_about_the_message(self) -> bool:
        return self in (Trouble.BLOCKED, Trouble.INVALID)


class Problem(Record, frozen=True):
    trouble: Trouble
    channel: int = 0  # 0: it concerns no channel.


class Post(Record, frozen=True):
    """One message in the outbox. It is worded only when it is sent."""

    campaign: int
    address: int  # A channel, a user, or `gm_queue` until it is known who receives it.
    entries: tuple[Entry, ...]
    nonce: int
    direct: bool = False  # The address is a user, not a channel.
    # For a secret: the GM who is tried first if the GM channel cannot take it.
    gm_id: int = field(default=0, name="keeper")
    late: bool = False
    reply_to: str = ""  # The token of the interaction that was to show it.
    version: int = 0
    message: int = 0
    reposted: bool = False
    id: int = 0
    reports: Problem | None = None  # It has no entries, and only tells the GMs of this.
    held_by: Problem | None = None  # Why the last try to send it failed.

    @property
    def is_asking(self) -> bool:
        return any(entry.ask or entry.offers for entry in self.entries)

    @property
    def is_for_gms(self) -> bool:
        addressed = self.address <= 0 or self.direct or bool(self.gm_id)
        return addressed or any(entry.audience != EVERYONE for entry in self.entries)


decode = json.Decoder(Post).decode


def gm_queue(campaign: int) -> int:
    """The address of a campaign's posts for its GMs. No channel or user has it."""
    return -campaign


class DeliveryFailure(NamedTuple):
    gone: bool
    tries: int


class Undelivered(NamedTuple):
    problem: Problem
    posts: int


def _posts(db: Db, where: str, *values: Any) -> Iterator[Post]:
    with closing(db.execute(f"SELECT id, doc FROM outbox WHERE {where}", values)) as rows:
        for row, doc in rows:
            yield replace(decode(doc), id=row)


def get(db: Db, post: int) -> Post | None:
    return next(_posts(db, "id = ?", post), None)


def waiting(db: Db, address: int) -> Iterator[Post]:
    """Oldest first, each read only when it is wanted."""
    return _posts(db, "address = ? AND pending ORDER BY id", address)


def asking(db: Db, campaign: int) -> list[Post]:
    return list(_posts(db, "campaign = ? AND asking", campaign))


def of_campaign(db: Db, campaign: int) -> list[Post]:
    return list(_posts(db, "campaign = ? ORDER BY id", campaign))


def undelivered(db: Db, campaign: int) -> list[Undelivered]:
    """Each problem that holds up a campaign's posts, with the number that wait behind it."""
    queues: dict[int, list[Post]] = {}
    for post in _posts(db, "campaign = ? AND pending ORDER BY id", campaign):
        queues.setdefault(post.address, []).append(post)
    return [
        Undelivered(problem, sum(not post.reports for post in posts))
        for posts in queues.values()
        if (problem := next((post.held_by for post in posts if post.held_by), None))
    ]


def addresses(db: Db) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT address FROM outbox WHERE pending")]


def campaigns_waiting(db: Db, address: int) -> list[int]:
    query = "SELECT DISTINCT campaign FROM outbox WHERE address = ? AND pending"
    return [row[0] for row in db.execute(query, (address,))]


def add(db: Db, post: Post) -> int:
    """Its entries have been checked already, for the history or as a character's asks."""
    values = (post.campaign, post.address, post.is_asking, json.encode(post))
    return db.execute("INSERT INTO outbox VALUES (NULL, ?, ?, 1, ?, ?)", values).lastrowid or 0


def save(db: Db, post: Post, *, pending: bool = True) -> None:
    """A post that is sent and asks nothing is no longer kept."""
    if pending or post.is_asking:
        query = "UPDATE outbox SET address = ?, pending = ?, asking = ?, doc = ? WHERE id = ?"
        db.execute(query, (post.address, pending, post.is_asking, json.encode(post), post.id))
    else:
        delete(db, post)


def delete(db: Db, post: Post) -> None:
    db.execute("DELETE FROM outbox WHERE id = ?", (post.id,))


def refusal(db: Db, guild: int, address: int) -> DeliveryFailure | None:
    query = "SELECT gone, tries FROM refusals WHERE address = ? AND guild = ?"
    row = db.execute(query, (address, guild)).fetchone()
    return DeliveryFailure(*row) if row else None


def note_refusal(db: Db, guild: int, address: int, *, gone: bool = False) -> int:
    """Returns how many there have now been in a row."""
    earlier = refusal(db, guild, address)
    tries = earlier.tries + 1 if earlier else 1
    db.execute("INSERT OR REPLACE INTO refusals VALUES (?, ?, ?, ?)", (address, guild, gone, tries))
    return tries


def clear_refusal(db: Db, address: int) -> None:
    db.execute("DELETE FROM refusals WHERE address = ?", (address,))
