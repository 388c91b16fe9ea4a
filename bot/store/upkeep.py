"""What concerns the whole database: servers that the bot has left, expiry, and small facts."""

from bot.store.database import Db


def known_guilds(db: Db) -> set[int]:
    rows = db.execute("SELECT guild FROM campaigns UNION SELECT guild FROM homebrew")
    return {guild for (guild,) in rows}


def departed(db: Db) -> set[int]:
    return {guild for (guild,) in db.execute("SELECT guild FROM departures")}


def note_departure(db: Db, guild: int, erase_at: int) -> bool:
    """Returns whether it is news."""
    return (
        db.execute("INSERT OR IGNORE INTO departures VALUES (?, ?)", (guild, erase_at)).rowcount > 0
    )


def note_return(db: Db, guild: int) -> bool:
    """Returns whether the bot had been away."""
    return db.execute("DELETE FROM departures WHERE guild = ?", (guild,)).rowcount > 0


def put_off_erasure(db: Db, guild: int, erase_at: int) -> None:
    db.execute("UPDATE departures SET erase_at = ? WHERE guild = ?", (erase_at, guild))


def expire(db: Db, now_ms: int) -> list[int]:
    """Drop old drafts, and all data of the servers whose time is up. Returns those servers."""
    db.execute("DELETE FROM drafts WHERE expires_at <= ?", (now_ms,))
    guilds = db.execute("SELECT guild FROM departures WHERE erase_at <= ?", (now_ms,)).fetchall()
    for table in ("campaigns", "homebrew", "refusals", "departures"):
        db.executemany(f"DELETE FROM {table} WHERE guild = ?", guilds)
    return [guild for (guild,) in guilds]


def next_expiry(db: Db) -> int | None:
    at: int | None = db.execute(
        "SELECT min(at) FROM (SELECT min(erase_at) AS at FROM departures "
        "UNION ALL SELECT min(expires_at) FROM drafts)"
    ).fetchone()[0]
    return at


def fact(db: Db, name: str) -> str | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def set_fact(db: Db, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))
