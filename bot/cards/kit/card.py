"""A message or form before it is fitted to Discord's limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from bot.cards.kit.text import escape
from bot.engine.basics import Record
from bot.store.records import OPEN, Verb

_PAGE_LENGTH = 3500


class Colour(IntEnum):
    PLAIN = 0x5865F2
    GOOD = 0x3BA55D
    BAD = 0xDA373C
    WAITING = 0xF0B232
    SECRET = 0x8E5BD0


class Style(Enum):
    MAIN = auto()
    OTHER = auto()
    GRAVE = auto()


class Press(Record, frozen=True):
    """A control's id. It names things, and the transaction checks that they still hold."""

    verb: Verb
    campaign: int
    character: int = 0
    track: int = OPEN
    number: int = 0

    def __str__(self) -> str:
        return f"{self.verb}:{self.campaign}:{self.character}:{self.track}:{self.number}"

    @classmethod
    def parse(cls, custom_id: str) -> "Press | None":
        verb, *numbers = custom_id.split(":")
        well_formed = all(re.fullmatch("[0-9]{1,19}", n) and int(n) < 2**62 for n in numbers)
        if verb not in list(Verb) or len(numbers) != 4 or not well_formed:
            return None
        return cls(Verb(verb), *map(int, numbers))


@dataclass(slots=True)
class Button:
    label: str
    press: Press
    style: Style = Style.OTHER


@dataclass(slots=True)
class Menu:
    placeholder: str
    press: Press
    options: dict[str, str]  # Labels, by value.
    several: bool = False


@dataclass(slots=True)
class Panel:
    text: str
    title: str = ""
    colour: Colour = Colour.PLAIN
    image: str = ""  # The name of one of the card's files.


@dataclass(slots=True)
class File:
    name: str
    content: bytes
    alt: str | None = None


Row = Sequence[Button] | Menu


@dataclass(slots=True)
class Card:
    panels: Sequence[Panel] = ()
    rows: Sequence[Row] = ()
    content: str = ""
    files: Sequence[File] = ()
    pings: Sequence[int] = ()
    public: bool = False


@dataclass(slots=True)
class Field:
    name: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = False
    long: bool = False


@dataclass(slots=True)
class Form:
    title: str
    press: Press
    fields: Sequence[Field]


def notice(text: str, *buttons: Button, colour: Colour = Colour.PLAIN) -> Card:
    """A sentence or two of plain text."""
    return Card([Panel(escape(text), colour=colour)], [buttons])


def error(text: str) -> Card:
    return Card(content=f"⚠️ {escape(text)}")


def paged(title: str, blocks: Sequence[str], turn: Press, most: int, gap: str = "\n") -> Card:
    """The page of `blocks` that `turn` numbers, with buttons to its neighbours."""
    pages: list[list[str]] = [[]]
    for block in blocks:
        length = sum(map(len, pages[-1])) + len(block)
        if pages[-1] and (len(pages[-1]) >= most or length > _PAGE_LENGTH):
            pages.append([])
        pages[-1].append(block)
    page = min(turn.number, len(pages) - 1)
    if len(pages) > 1:
        title += f" · page {page + 1} of {len(pages)}"
    return Card([Panel(gap.join(pages[page]), title)], [turners(turn, page, page + 1 < len(pages))])


def turners(turn: Press, page: int, more: bool) -> list[Button]:
    wanted = ([("Previous", page - 1)] if page > 0 else []) + ([("Next", page + 1)] if more else [])
    return [
        Button(label, Press(turn.verb, turn.campaign, turn.character, OPEN, number))
        for label, number in wanted
    ]
