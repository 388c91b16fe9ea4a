"""Records as the JSON that a table's `doc` holds."""

from collections.abc import Callable
from functools import cache

from msgspec import ValidationError, json

from bot.engine.basics import Refusal


@cache
def _decoder(kind: type) -> Callable[[bytes], object]:
    return json.Decoder(kind).decode


def encode(record: object) -> bytes:
    """A record's bounds are checked only when it is read, so it is read once before it is kept."""
    doc = json.encode(record)
    kind: type = type(record)
    try:
        _decoder(kind)(doc)
    except ValidationError as error:
        raise Refusal("That would make a number, a time or a name too large to keep.") from error
    return doc
