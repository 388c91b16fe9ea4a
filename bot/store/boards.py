"""Each campaign's board: where its message is, and when it is next to be checked."""

from typing import NamedTuple

from bot.store.database import Db


class Board(NamedTuple):
    campaign: int
    channel: int
    message: int
    nonce: int
    shown: bytes
    edited_at: int
    check_at: int | None


def get(db: Db, campaign: int) -> Board | None:
    row = db.execute("SELECT * FROM boards WHERE campaign = ?", (campaign,)).fetchone()
    return Board._make(row) if row else None


def put(db: Db, board: Board) -> None:
    db.execute("INSERT OR REPLACE INTO boards VALUES (?, ?, ?, ?, ?, ?, ?)", board)


def delete(db: Db, board: Board) -> None:
    db.execute("DELETE FROM boards WHERE campaign = ? AND nonce = ?", (board.campaign, board.nonce))


def check_by(db: Db, campaign: int, at_ms: int) -> bool:
    """Returns whether the campaign has a board."""
    query = "UPDATE boards SET check_at = min(coalesce(check_at, :at), :at) WHERE campaign = :id"
    return db.execute(query, {"at": at_ms, "id": campaign}).rowcount > 0


def due(db: Db, now_ms: int, most: int) -> list[Board]:
    query = "SELECT * FROM boards WHERE check_at <= ? ORDER BY check_at LIMIT ?"
    return list(map(Board._make, db.execute(query, (now_ms, most))))


def next_check(db: Db) -> int | None:
    query = "SELECT min(check_at) FROM boards WHERE check_at IS NOT NULL"
    check_at: int | None = db.execute(query).fetchone()[0]
    return check_at
