"""What a button needs and its id cannot hold."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from msgspec import json

from bot.store import docs
from bot.store.database import Db

T = TypeVar("T")


class Stored(NamedTuple):
    token: int
    person: int
    purpose: str
    doc: bytes


def put(
    db: Db, campaign: int, person: int, purpose: str, token: int, draft: object, expires_at: int
) -> None:
    values = (token, campaign, person, purpose, expires_at, docs.encode(draft))
    db.execute("INSERT INTO drafts VALUES (?, ?, ?, ?, ?, ?)", values)


def keep_newest(db: Db, campaign: int, person: int, purpose: str, most: int) -> list[int]:
    """Returns the tokens of those that it drops."""
    rows = db.execute(
        "SELECT token FROM drafts WHERE campaign = ? AND person = ? AND purpose = ? "
        "ORDER BY rowid DESC LIMIT -1 OFFSET ?",
        (campaign, person, purpose, most),
    ).fetchall()
    db.executemany("DELETE FROM drafts WHERE token = ?", rows)
    return [token for (token,) in rows]


def read(db: Db, campaign: int, purpose: str, token: int, kind: type[T]) -> T | None:
    query = "SELECT doc FROM drafts WHERE token = ? AND campaign = ? AND purpose = ?"
    row = db.execute(query, (token, campaign, purpose)).fetchone()
    return json.decode(row[0], type=kind) if row else None


def delete(db: Db, token: int) -> None:
    db.execute("DELETE FROM drafts WHERE token = ?", (token,))


def delete_any(db: Db, campaign: int, tokens: Iterable[int]) -> None:
    query = "DELETE FROM drafts WHERE token = ? AND campaign = ?"
    db.executemany(query, [(token, campaign) for token in tokens])


def of_campaign(db: Db, campaign: int) -> list[Stored]:
    query = "SELECT token, person, purpose, doc FROM drafts WHERE campaign = ?"
    return list(map(Stored._make, db.execute(query, (campaign,))))


def rewrite(db: Db, token: int, draft: object) -> None:
    db.execute("UPDATE drafts SET doc = ? WHERE token = ?", (docs.encode(draft), token))
