"""A campaign's characters during one action: each is read once, and saved at the end."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from bot.engine.basics import Refusal
from bot.game.core.tokens import STALE
from bot.store import characters as stored
from bot.store.characters import Listed
from bot.store.database import Db
from bot.store.records import Character


class Characters:
    def __init__(self, db: Db, campaign: int) -> None:
        self._db, self._campaign = db, campaign
        self._before: dict[int, bytes] = {}
        self._original: dict[int, Character | None] = {}
        self._current: dict[int, Character | None] = {}
        self._changed: set[int] = set()
        self._to_review: set[int] = set()

    def roster(self) -> list[Listed]:
        """Every character, the hidden ones too: `visibility.roster` is the one to show."""
        rows = stored.roster(self._db, self._campaign)
        fresh = [Listed(c.id, c.name, c.owner, c.hidden, c.chosen) for c in self.changed()]
        return sorted([each for each in rows if each.id not in self._changed] + fresh)

    def find(self, id: int) -> Character | None:
        if id not in self._current:
            self._before[id] = stored.read(self._db, self._campaign, id)
            self._original[id] = self._current[id] = stored.decode(self._before[id])
        return self._current[id]

    def get(self, id: int) -> Character:
        found = self._current.get(id) or self.find(id)
        if found is None:
            raise Refusal(STALE)
        return found

    def add(self, character: Character, *, keep_id: bool = False) -> Character:
        id = stored.reserve(self._db, self._campaign, character.id if keep_id else None)
        self._before[id] = stored.NOBODY
        return self.save(replace(character, id=id))

    def save(self, character: Character) -> Character:
        self._current[character.id] = character
        self._changed.add(character.id)
        self._to_review.add(character.id)
        return character

    def delete(self, character: Character) -> None:
        self.save(character)
        self._current[character.id] = None
        stored.delete(self._db, character.id)

    def mark_for_review(self, ids: Iterable[int]) -> None:
        """Have their due rolls and asks checked at the end of the action, as for the changed."""
        self._to_review.update(id for id in ids if self.find(id))

    def to_review(self) -> list[int]:
        return sorted(self._to_review)

    def changed(self) -> list[Character]:
        """Without those that were deleted."""
        return [found for id in self._changed if (found := self._current[id])]

    def before_changes(self) -> dict[int, bytes]:
        """As each one that is new, changed or deleted was stored."""
        return {id: self._before[id] for id in self._changed}

    def _changes(self) -> Iterator[tuple[Character | None, Character | None]]:
        return ((self._original.get(id), self._current[id]) for id in self._changed)

    def ended_asks(self) -> set[int]:
        """The tokens of the asks that waited before this action, and no longer do."""
        ended: set[int] = set()
        for old, new in self._changes():
            if old and (asks := old.asks):
                ended |= {a.token for a in asks} - {a.token for a in (new.asks if new else ())}
        return ended

    def ended_holds(self) -> set[int]:
        """The characters whose fast poison no longer holds as it did."""
        held = ((old, new) for old, new in self._changes() if old and old.held_until is not None)
        return {old.id for old, new in held if not new or new.held_until != old.held_until}

    def changed_in_the_open(self) -> bool:
        return any(_open_part(old) != _open_part(new) for old, new in self._changes())


def _open_part(character: Character | None) -> object:
    if character is None or character.hidden:
        return None
    return character.open, character.name, character.owner, character.sheet, character.called
