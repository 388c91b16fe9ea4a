"""Stretches of real time in which nobody acted, which `/undo` can take back whole."""

from msgspec import json

from bot.engine.basics import Record
from bot.engine.span import MINUTE
from bot.store import docs, history
from bot.store.clock import Clock
from bot.store.database import Db

LONG = 90 * MINUTE


class Stretch(Record, frozen=True):
    first: int  # The number of the first action in it. All of them are ticks.
    clock: Clock  # As the last person to act left it, read at that moment.
    last: int | None = None  # These two are None while it goes on.
    until_ms: int | None = None

    def seconds(self, now_ms: int) -> int:
        return ((self.until_ms or now_ms) - self.clock.read_ms) // 1000

    def holds(self, action: int) -> bool:
        return self.first <= action and (self.last is None or action <= self.last)


_decode = json.Decoder(Stretch).decode


def kept(db: Db, campaign: int) -> list[Stretch]:
    """The one that goes on, and then the last long one that has ended."""
    rows = db.execute("SELECT doc FROM stretches WHERE campaign = ? ORDER BY ended", (campaign,))
    return [_decode(doc) for (doc,) in rows]


def can_be_undone(db: Db, campaign: int, stretch: Stretch, now_ms: int) -> bool:
    return stretch.seconds(now_ms) >= LONG and history.any_undoable(
        db, campaign, stretch.first, stretch.last
    )


def save(db: Db, campaign: int, stretch: Stretch) -> None:
    values = (campaign, stretch.last is not None, docs.encode(stretch))
    db.execute("INSERT OR REPLACE INTO stretches VALUES (?, ?, ?)", values)
