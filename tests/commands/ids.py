"""Control ids as Discord carries them, for tests that forge one."""

from typing import NamedTuple


class Press(NamedTuple):
    verb: str
    campaign: int
    character: int = 0
    track: int = 0
    number: int = 0

    def __str__(self):
        return ":".join(map(str, tuple(self)))

    @classmethod
    def parse(cls, id):
        verb, *numbers = id.split(":")
        return cls(verb, *map(int, numbers))


def every_kind(table):
    return set(table.env.bot.router.handlers)
