"""A message before it is fitted to Discord's limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from bot.cards.kit.control import Control
from bot.cards.kit.text import escape

Turn = Callable[[int], Control]  # From a page's number to the control that shows it.

_PAGE_LENGTH = 3500
_ACROSS = 5


class Colour(IntEnum):
    PLAIN = 0x5865F2
    BAD = 0xDA373C
    WAITING = 0xF0B232


class Style(Enum):
    MAIN = auto()
    OTHER = auto()
    GRAVE = auto()


@dataclass(slots=True)
class Button:
    label: str
    control: Control
    style: Style = Style.OTHER


@dataclass(slots=True)
class Menu:
    placeholder: str
    control: Control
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
    silent: bool = False  # It is sent without a notification.
    framed: bool = False  # Its one panel holds its buttons too, and can have small print.
    is_error: bool = False


def in_rows(buttons: Sequence[Button]) -> list[Row]:
    return [buttons[start : start + _ACROSS] for start in range(0, len(buttons), _ACROSS)]


def notice(text: str, *buttons: Button, colour: Colour = Colour.PLAIN) -> Card:
    """A sentence or two of plain text."""
    return Card([Panel(escape(text), colour=colour)], [buttons])


def error(text: str) -> Card:
    return Card(content=f"⚠️ {escape(text)}", is_error=True)


def paged(
    title: str, blocks: Sequence[str], page: int, turn: Turn, *, most: int, gap: str = "\n"
) -> Card:
    """One page of `blocks`, with buttons to its neighbours."""
    pages: list[list[str]] = [[]]
    for block in blocks:
        length = sum(map(len, pages[-1])) + len(block)
        if pages[-1] and (len(pages[-1]) >= most or length > _PAGE_LENGTH):
            pages.append([])
        pages[-1].append(block)
    page = min(page, len(pages) - 1)
    if len(pages) > 1:
        title += f" · page {page + 1} of {len(pages)}"
    buttons = page_buttons(page, turn, more=page + 1 < len(pages))
    return Card([Panel(gap.join(pages[page]), title)], [buttons])


def page_buttons(
    page: int, turn: Turn, *, more: bool, back: str = "Previous", on: str = "Next"
) -> list[Button]:
    wanted = ([(back, page - 1)] if page > 0 else []) + ([(on, page + 1)] if more else [])
    return [Button(label, turn(number)) for label, number in wanted]
