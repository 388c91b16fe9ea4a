"""What an undo would reverse."""

from bot.cards.kit import text
from bot.cards.kit.card import Button, Card, Menu, Panel, Row, Style
from bot.cards.kit.control import Control
from bot.cards.posts import entries
from bot.engine.basics import plural
from bot.game.actions import undo
from bot.game.actions.clock import reading
from bot.game.core.unit_of_work import UnitOfWork

_PREVIEWED = 8


class Undo(Control, frozen=True):
    pattern = "undo:{campaign}:0:{last_entry}:{action}"
    last_entry: int
    action: int


class PreviewUndo(Control, frozen=True):
    pattern = "undo-other:{campaign}:0:0:0"


def preview(unit: UnitOfWork, plan: undo.Plan, heading: str = "This would be undone") -> Card:
    undone = list(plan.entries.values())
    said = [f"• {entries.line(entry, terse=True)}" for entry in undone[:_PREVIEWED]]
    if len(undone) > _PREVIEWED:
        said.append(f"… and {plural(len(undone) - _PREVIEWED, 'later step')}.")
    if clock := plan.action.clock:
        said.append(f"The clock goes back to {reading(clock.now(clock.read_ms))}.")
    campaign = unit.campaign.id
    others = {
        str(number): text.plain(entries.line(entry, terse=True))
        for number, entry in undo.choices(unit)
        if number != plan.action.number
    }
    control = Undo(campaign, plan.last_entry, plan.action.number)
    rows: list[Row] = [
        [Button("Undo", control, Style.GRAVE)],
        Menu("Or go back to another action", PreviewUndo(campaign), others),
    ]
    return Card([Panel("\n".join(said), heading)], rows)
