"""`/history`."""

from functools import partial

from bot.cards.kit.card import Card, page_buttons
from bot.cards.kit.control import Control
from bot.cards.posts import entries
from bot.game.core import visibility
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import EVERYONE, GMS, Entry

_PAGE = 8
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
    # As content, not a panel: not every client shows a mention's name in an embed.
    return Card(rows=[buttons], content="\n".join([f"### History · page {number + 1}", *said]))


def _line(entry: Entry) -> str:
    marks = [
        f"by <@{entry.by}>" if entry.by else "by the bot",
        "GM override" if entry.override else "",
        "secret" if entry.audience == GMS else "",
        "private" if entry.audience not in (EVERYONE, GMS) else "",
        "**undone**" if entry.undone else "",
    ]
    said = f"~~{entries.line(entry)}~~" if entry.undone else entries.line(entry)
    return f"{said}\n-# {entries.small_print(entry, *marks)}"
