"""`/privacy`: a person's own data, and the question before erasing it."""

import msgspec

from bot.cards.kit.card import Button, Card, Colour, File, Style, notice
from bot.cards.kit.control import Control
from bot.engine import span
from bot.engine.basics import plural
from bot.game.actions import archive
from bot.game.actions.privacy import PersonalData
from bot.game.core import limits
from bot.game.core.unit_of_work import UnitOfWork


class Erase(Control, frozen=True):
    pattern = "erase:{campaign}:0:0:0"


class ConfirmErase(Control, frozen=True):
    pattern = "confirm-erase:{campaign}:0:0:0"


def summary(unit: UnitOfWork, held: PersonalData) -> Card:
    said = (
        "In this server I keep, under your Discord id: "
        f"{plural(len(held.characters), 'character')}, "
        f"{plural(len(held.history), 'step')} of history, {plural(len(held.homebrew), 'poison')} "
        f"that you wrote, and {'your' if held.quiet_hours else 'no'} quiet hours. The file has "
        "them. I cannot read messages. All of a server's data is removed "
        f"{span.spell(limits.AFTER_LEAVING)} after I leave it."
    )
    card = notice(said, Button("Erase my data", Erase(unit.campaign.id), Style.GRAVE))
    card.files = [File(*archive.packed("my-data", msgspec.json.encode(held)))]
    return card


def confirm_erase(unit: UnitOfWork) -> Card:
    question = (
        "Erase your characters in this server, their history and your preferences? Poisons that "
        "you wrote stay, without your name. That cannot be undone."
    )
    button = Button("Erase", ConfirmErase(unit.campaign.id), Style.GRAVE)
    return notice(question, button, colour=Colour.BAD)
