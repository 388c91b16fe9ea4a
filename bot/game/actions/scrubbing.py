"""Taking one person's id, and their characters' names, out of any record."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any, TypeVar, get_args

from msgspec import Raw, Struct, json
from msgspec.structs import fields, replace

from bot.engine import names
from bot.engine.basics import Name, Text
from bot.engine.poison import Effect, Poison
from bot.engine.roll import Roll
from bot.store.entries import Entry, Named
from bot.store.notices import Renamed
from bot.store.records import Character

T = TypeVar("T")

ERASED = "someone"
_CHARACTER_NAMES = {
    Character: ("name", "former_names"),
    Entry: ("name",),
    Named: ("name",),
    Renamed: ("old",),
}
_LONGEST_TEXT: int = get_args(Text)[1].max_length
_LONGEST_TERM: int = get_args(Name)[1].max_length


class Scrubber:
    """It goes by the records' types, so a new field needs nothing here if free text is `Text`."""

    def __init__(self, user: int, erased_names: Collection[str]) -> None:
        self._user = user
        self._keys = set(map(names.key, erased_names))
        words = sorted([*erased_names, str(user)], key=len, reverse=True)
        self._in_text = re.compile("|".join(map(_whole_word, words)), re.IGNORECASE)
        self._in_json = {json.encode(word).decode()[1:-1].casefold() for word in words}

    def may_be_in(self, doc: bytes | Raw) -> bool:
        """Most records hold no trace, and this search is far quicker than reading them."""
        text = str(doc, "utf-8").casefold()
        return any(word in text for word in self._in_json)

    def is_mentioned_in(self, doc: bytes) -> bool:
        """In any value of that JSON, whatever its type."""

        def mentions(value: object) -> bool:
            if isinstance(value, dict):
                return str(self._user) in value or any(map(mentions, value.values()))
            if isinstance(value, list):
                return any(map(mentions, value))
            return isinstance(value, str | int) and bool(self._in_text.search(str(value)))

        return mentions(json.decode(doc))

    def scrubbed(self, record: T) -> T:
        if self.may_be_in(json.encode(record)):
            record = self._value(record)
        return record

    def _value(self, value: Any) -> Any:
        match value:
            case Poison() | Effect():  # A poison's own words are about no player.
                return value
            case Roll(terms=(base, *modifiers)):  # A term can be named after a GM's penalty.
                terms = [(self._text(name, _LONGEST_TERM), n) for name, n in modifiers]
                return replace(value, terms=(base, *terms))
            case Struct():
                return replace(value, **{name: self._field(value, name) for name in _types(value)})
            case dict():
                return {key: self._value(each) for key, each in value.items() if key != self._user}
            case tuple() if hasattr(value, "_make"):
                return value._make(map(self._value, value))
            case tuple() | list():
                return type(value)(self._value(each) for each in value if each != self._user)
        return 0 if value == self._user else value

    def _field(self, record: Struct, name: str) -> Any:
        value = getattr(record, name)
        if name in _CHARACTER_NAMES.get(type(record), ()):
            if isinstance(value, str):
                return ERASED if names.key(value) in self._keys else value
            return tuple(each for each in value if names.key(each) not in self._keys)
        if value and _types(record)[name] in (Text, Text | None):
            return self._text(value, _LONGEST_TEXT)
        if _types(record)[name] == tuple[Text, ...]:
            return tuple(self._text(each, _LONGEST_TEXT) for each in value)
        return self._value(value)

    def _text(self, text: str, longest: int) -> str:
        return names.shorten(self._in_text.sub(ERASED, text), longest)


def _whole_word(word: str) -> str:
    """So that Al leaves Ale alone. Scripts without capitals may have no spaces between words."""

    def needs_gap(letter: str) -> bool:
        return letter.isdigit() or letter.lower() != letter.upper()

    start = r"(?<![^\W_])" if needs_gap(word[0]) else ""
    end = r"(?![^\W_])" if needs_gap(word[-1]) else ""
    return start + re.escape(word) + end


def _types(record: Struct) -> dict[str, object]:
    return _types_of(record.__class__)


@cache
def _types_of(kind: type[Struct]) -> dict[str, object]:
    return {field.name: field.type for field in fields(kind)}
