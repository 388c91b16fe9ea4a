"""Looking back: the history, and what an undo would reverse."""

from bot.cards.kit import text
from bot.cards.kit.card import Button, Card, Menu, Panel, Press, Row, Style, turners
from bot.cards.posts import entries
from bot.engine.basics import plural
from bot.game.actions import undo
from bot.game.actions.clock import reading
from bot.game.core import visibility
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.records import Verb

_PAGE = 8
_LAST_PAGE = 10_000
_PREVIEWED = 8


def page(unit: UnitOfWork, number: int = 0, character: int = 0) -> Card:
    number = min(number, _LAST_PAGE)
    seen = character == 0 or visibility.character(unit, character)
    found = visibility.history(unit, character, number * _PAGE, _PAGE + 1) if seen else []
    said = [_line(entry) for entry in reversed(found[:_PAGE])] or ["Nothing has happened yet."]
    turn = Press(Verb.HISTORY_PAGE, unit.campaign.id, character)
    buttons = turners(turn, number, len(found) > _PAGE)
    for button in buttons:
        button.label = "Older" if button.press.number > number else "Newer"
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


def undo_preview(unit: UnitOfWork, plan: undo.Plan, heading: str = "This would be undone") -> Card:
    doomed = list(plan.entries.values())
    said = [f"• {entries.line(entry, terse=True)}" for entry in doomed[:_PREVIEWED]]
    if len(doomed) > _PREVIEWED:
        said.append(f"… and {plural(len(doomed) - _PREVIEWED, 'later step')}.")
    if clock := plan.action.clock:
        said.append(f"The clock goes back to {reading(clock.now(clock.real))}.")
    campaign = unit.campaign.id
    others = {
        str(number): text.plain(entries.line(entry, terse=True))
        for number, entry in undo.choices(unit)
        if number != plan.action.number
    }
    press = Press(Verb.UNDO, campaign, track=plan.fingerprint, number=plan.action.number)
    rows: list[Row] = [
        [Button("Undo", press, Style.GRAVE)],
        Menu("Or go back to another action", Press(Verb.UNDO_OTHER, campaign), others),
    ]
    return Card([Panel("\n".join(said), heading)], rows)
