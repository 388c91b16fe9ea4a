"""`/history`, and the sums behind a message."""

from functools import partial

from msgspec.structs import replace

from bot.cards.kit import text
from bot.cards.kit.card import Card, Panel, page_buttons, paged
from bot.cards.kit.control import Control
from bot.cards.posts import controls, entries, wording
from bot.game.core import visibility
from bot.game.core.people import PUBLIC
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import EVERYONE, GMS, Entry

_PAGE = 8
_SUMS = 20
_LONGEST_FRAMED = 3900
_LAST_PAGE = 10_000


class HistoryPage(Control, frozen=True):
    pattern = "history:{campaign}:{character}:0:{page}"
    character: int
    page: int


def page(unit: UnitOfWork, number: int = 0, character: int = 0) -> Card:
    number = min(number, _LAST_PAGE)
    seen = character == 0 or visibility.character(unit, unit.viewer, character)
    found = (
        visibility.history(
            unit, unit.viewer, character=character, skip=number * _PAGE, most=_PAGE + 1
        )
        if seen
        else []
    )
    said = [_line(entry) for entry in reversed(found[:_PAGE])] or ["Nothing has happened yet."]
    turn = partial(HistoryPage, unit.campaign.id, character)
    buttons = page_buttons(number, turn, more=len(found) > _PAGE, back="Newer", on="Older")
    panel = Panel("\n".join(said), f"History · page {number + 1}")
    # A frame shows small print and mentions in every client, but only an embed can overflow.
    return Card([panel], [buttons], framed=text.size(panel.text) <= _LONGEST_FRAMED)


def _line(entry: Entry) -> str:
    marks = [
        f"by <@{entry.by}>" if entry.by else "by the bot",
        "GM override" if entry.override else "",
        "secret" if entry.audience == GMS else "",
        "private" if entry.audience not in (EVERYONE, GMS) else "",
        "**undone**" if entry.undone else "",
    ]
    return _with_sum(entry, *marks)


def _with_sum(entry: Entry, *marks: str) -> str:
    made, said = entry.rolled, entries.line(entry)
    icon = f"{wording.icon(made.roll, success=made.success)} " if made else ""
    said = f"~~{said}~~" if entry.undone else icon + said
    return f"{said}\n-# {entries.small_print(entry, *marks)}"


def sums(unit: UnitOfWork, control: controls.ShowSums) -> Card:
    """Every step between two game times, each roll with its sum, and the rolls that wait."""
    between = range(control.first_at, control.last_at + 1)
    found = [e for e in visibility.history(unit, unit.viewer, between=between) if not e.undone]
    waiting = [
        Entry(ask.roll.at, name=each.name, ask=ask)
        for each in visibility.characters(unit, PUBLIC)
        for ask in each.asks
        if ask.roll and ask.roll.at in between
    ]
    said = [
        f"{text.bold(e.name)} has yet to roll\n{text.small(*entries.roll_details(e))}"
        for e in waiting
    ]
    said += [_with_sum(entry) for entry in reversed(found) if entry.character]
    card = paged(
        "Sums",
        said or ["The history no longer has those."],
        control.page,
        lambda page: replace(control, page=page),
        most=_SUMS,
    )
    card.framed = True
    return card
