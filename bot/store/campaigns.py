"""Campaign rows, which are also the scheduler's queue."""

from msgspec import json
from msgspec.structs import replace

from bot.store.database import Db
from bot.store.records import Campaign, Place

decode = json.Decoder(Campaign).decode


def get(db: Db, campaign: int) -> Campaign | None:
    row = db.execute("SELECT doc FROM campaigns WHERE id = ?", (campaign,)).fetchone()
    return decode(row[0]) if row else None


def at_scope(db: Db, guild: int, scope: int) -> Campaign | None:
    query = "SELECT doc FROM campaigns WHERE guild = ? AND scope = ?"
    row = db.execute(query, (guild, scope)).fetchone()
    return decode(row[0]) if row else None


def covering(db: Db, guild: int, place: Place) -> Campaign | None:
    """A channel's campaign beats its category's, which beats the server's."""
    return next(filter(None, (at_scope(db, guild, scope) for scope in (*place, 0))), None)


def of_guild(db: Db, guild: int) -> list[Campaign]:
    rows = db.execute("SELECT doc FROM campaigns WHERE guild = ?", (guild,))
    return [decode(doc) for (doc,) in rows]


def add(db: Db, campaign: Campaign) -> Campaign:
    query = "INSERT INTO campaigns (guild, scope, doc) VALUES (?, ?, '')"
    campaign = replace(campaign, id=db.execute(query, (campaign.guild, campaign.scope)).lastrowid)
    save(db, campaign, None)
    return campaign


def save(db: Db, campaign: Campaign, wake_at: int | None) -> None:
    query = "UPDATE campaigns SET wake_at = ?, doc = ? WHERE id = ?"
    db.execute(query, (wake_at, json.encode(campaign), campaign.id))


def delete(db: Db, campaign: int) -> None:
    db.execute("DELETE FROM campaigns WHERE id = ?", (campaign,))


def due(db: Db, now_ms: int) -> list[int]:
    """In the order of their rows, so that a batch shares its pages on disk."""
    rows = db.execute("SELECT id FROM campaigns WHERE wake_at <= ?", (now_ms,))
    return sorted(id for (id,) in rows)


def postpone(db: Db, campaign: int, wake_at: int) -> None:
    db.execute("UPDATE campaigns SET wake_at = ? WHERE id = ?", (wake_at, campaign))


def next_wake(db: Db) -> int | None:
    query = "SELECT min(wake_at) FROM campaigns WHERE wake_at IS NOT NULL"
    wake_at: int | None = db.execute(query).fetchone()[0]
    return wake_at
