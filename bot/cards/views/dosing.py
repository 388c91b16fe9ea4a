"""What the GM is asked before a dose."""

from bot.cards.kit.card import Button, Card, Panel, Style
from bot.cards.kit.control import Control
from bot.cards.kit.text import aside, escape
from bot.engine.basics import plural
from bot.game.actions.dosing import Strangers
from bot.game.core.unit_of_work import UnitOfWork

_NO_CHARACTER = "Nobody has been dosed yet. For a player, give their own name or their character's."


class CreateNpcs(Control, frozen=True):
    pattern = "create-npcs:{campaign}:0:0:{token}"
    token: int


def strangers(unit: UnitOfWork, unknown: Strangers) -> Card:
    label = f"Create {plural(len(unknown.hints), 'NPC')} and dose"
    create = Button(label, CreateNpcs(unit.campaign.id, unknown.token), Style.MAIN)
    said = [*map(escape, unknown.hints), aside(_NO_CHARACTER)]
    return Card([Panel("\n".join(said))], [[create]])
