"""What a button needs and its id cannot hold."""

from typing import TypeVar

from msgspec import json

from bot.store.database import Db

T = TypeVar("T")


def put(
    db: Db, campaign: int, person: int, purpose: str, token: int, draft: object, expires_at: int
) -> None:
    values = (token, campaign, person, purpose, expires_at, json.encode(draft))
    db.execute("INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?)", values)


def keep_newest(db: Db, campaign: int, person: int, purpose: str, most: int) -> None:
    db.execute(
        "DELETE FROM drafts WHERE rowid IN (SELECT rowid FROM drafts WHERE campaign = ? "
        "AND person = ? AND purpose = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        (campaign, person, purpose, most),
    )


def read(db: Db, campaign: int, purpose: str, token: int, kind: type[T]) -> T | None:
    query = "SELECT doc FROM drafts WHERE token = ? AND campaign = ? AND purpose = ?"
    row = db.execute(query, (token, campaign, purpose)).fetchone()
    return json.decode(row[0], type=kind) if row else None


def delete(db: Db, token: int) -> None:
    db.execute("DELETE FROM drafts WHERE token = ?", (token,))


def erase(db: Db, campaign: int) -> None:
    db.execute("DELETE FROM drafts WHERE campaign = ?", (campaign,))
