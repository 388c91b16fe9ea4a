"""The id of a button, menu or form. It says all that a use of it means, so it holds no state."""

import re
from typing import ClassVar, Self

from msgspec.structs import asdict

from bot.engine.basics import Record

_ID = re.compile(r"([a-z0-9-]+)((?::[0-9]{1,19}){4})")


class Control(Record, frozen=True):
    """A subclass names what its id holds. The action checks that those things still stand.

    Its `pattern` is a name, the campaign and three more numbers. Ids live on in messages that
    were sent long ago, so a pattern never changes.
    """

    pattern: ClassVar[str]

    campaign: int

    @property
    def id(self) -> str:
        return self.pattern.format_map(asdict(self))

    @classmethod
    def kind(cls) -> str:
        return cls.pattern.partition(":")[0]

    @classmethod
    def from_numbers(cls, numbers: list[int]) -> Self:
        slots = zip(cls.pattern.split(":")[1:], numbers, strict=True)
        return cls(**{slot.strip("{}"): number for slot, number in slots if slot != "0"})


class OnTrack(Control, frozen=True):
    """A control about one track of one character."""

    character: int
    track: int


def split(id: str) -> tuple[str, list[int]] | None:
    """An id's kind and numbers, or None if it cannot be one of ours."""
    found = _ID.fullmatch(id)
    numbers = [int(number) for number in found[2].split(":")[1:]] if found else []
    return (found[1], numbers) if found and max(numbers) < 2**62 else None
