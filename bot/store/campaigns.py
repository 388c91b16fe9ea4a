"""Campaign rows, which are also the scheduler's queue."""

from contextlib import suppress

from msgspec import DecodeError, json
from msgspec.structs import replace

from bot.store import docs
from bot.store.clock import Clock
from bot.store.database import Db
from bot.store.records import Campaign, Place

decode = json.Decoder(Campaign).decode


def get(db: Db, campaign: int) -> Campaign | None:
    row = db.execute("SELECT doc FROM campaigns WHERE id = ?", (campaign,)).fetchone()
    return decode(row[0]) if row else None


def get_if_scheduled(db: Db, campaign: int) -> Campaign | None:
    query = "SELECT doc FROM campaigns WHERE id = ? AND wake_at IS NOT NULL"
    row = db.execute(query, (campaign,)).fetchone()
    return decode(row[0]) if row else None


def get_or_blank(db: Db, campaign: int) -> Campaign | None:
    """A blank one stands in for a record that cannot be read. It must never be saved."""
    query = "SELECT guild, scope, doc FROM campaigns WHERE id = ?"
    row = db.execute(query, (campaign,)).fetchone()
    if row is None:
        return None
    guild, scope, doc = row
    try:
        return decode(doc)
    except DecodeError:
        return Campaign(campaign, guild, scope, Clock(0, paused=True))


def covering_id(db: Db, guild: int, place: Place) -> int:
    """A channel's campaign beats its category's, which beats the server's. 0: there is none."""
    ids = dict(db.execute("SELECT scope, id FROM campaigns WHERE guild = ?", (guild,)))
    return next((int(ids[scope]) for scope in (*place, 0) if scope in ids), 0)


def covering(db: Db, guild: int, place: Place) -> Campaign | None:
    return get(db, covering_id(db, guild, place))


def of_guild(db: Db, guild: int) -> list[Campaign]:
    """Without any whose record cannot be read, which must not break the server's others."""
    found = []
    for (doc,) in db.execute("SELECT doc FROM campaigns WHERE guild = ?", (guild,)):
        with suppress(DecodeError):
            found.append(decode(doc))
    return found


def add(db: Db, campaign: Campaign) -> Campaign:
    query = "INSERT INTO campaigns (guild, scope, doc) VALUES (?, ?, '')"
    campaign = replace(campaign, id=db.execute(query, (campaign.guild, campaign.scope)).lastrowid)
    save(db, campaign, None)
    return campaign


def save(db: Db, campaign: Campaign, wake_at: int | None) -> None:
    query = "UPDATE campaigns SET wake_at = ?, doc = ? WHERE id = ?"
    db.execute(query, (wake_at, docs.encode(campaign), campaign.id))


def rewrite(db: Db, campaign: Campaign) -> None:
    """Save it without moving it in the scheduler's queue."""
    db.execute("UPDATE campaigns SET doc = ? WHERE id = ?", (docs.encode(campaign), campaign.id))


def delete(db: Db, campaign: int) -> None:
    db.execute("DELETE FROM campaigns WHERE id = ?", (campaign,))


def due(db: Db, now_ms: int) -> list[int]:
    """In the order of their rows, so that a batch shares its pages on disk."""
    rows = db.execute("SELECT id FROM campaigns WHERE wake_at <= ?", (now_ms,))
    return sorted(id for (id,) in rows)


def unschedule(db: Db, guild: int) -> None:
    db.execute("UPDATE campaigns SET wake_at = NULL WHERE guild = ?", (guild,))


def next_wake(db: Db, *, after: int) -> int | None:
    query = "SELECT min(wake_at) FROM campaigns WHERE wake_at > ?"
    wake_at: int | None = db.execute(query, (after,)).fetchone()[0]
    return wake_at
