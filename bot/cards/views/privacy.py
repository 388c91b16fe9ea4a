"""`/privacy`: a person's own data, and the question before erasing it."""

from bot.cards.kit.card import Button, Card, Colour, File, Style, notice
from bot.cards.kit.control import Control
from bot.cards.views import my_data
from bot.engine import span
from bot.engine.basics import plural
from bot.game.actions import archive_file
from bot.game.actions.privacy import PersonalData
from bot.game.core import limits
from bot.game.core.unit_of_work import UnitOfWork


class Erase(Control, frozen=True):
    pattern = "erase:{campaign}:0:0:0"


class ConfirmErase(Control, frozen=True):
    pattern = "confirm-erase:{campaign}:0:0:0"


def summary(campaign: int, held: PersonalData) -> Card:
    characters = sum(len(each.characters) for each in held.campaigns)
    steps = sum(len(each.history) for each in held.campaigns)
    has_quiet_hours = any(each.quiet_hours for each in held.campaigns)
    said = (
        f"In this server I keep, under your Discord id: {plural(characters, 'character')}, "
        f"{plural(steps, 'step')} of history, {plural(len(held.homebrew), 'poison')} "
        f"that you wrote, and {'your' if has_quiet_hours else 'no'} quiet hours. The file has "
        "them. I cannot read messages. All of a server's data is removed "
        f"{span.spell(limits.AFTER_LEAVING)} after I leave it."
    )
    card = notice(said, Button("Erase my data", Erase(campaign), Style.GRAVE))
    card.files = [File(*archive_file.packed("my-data", my_data.write(held)))]
    return card


def confirm_erase(unit: UnitOfWork) -> Card:
    question = (
        "Erase your characters in this server, their history and your preferences? Poisons that "
        "you wrote stay, without your name. That cannot be undone."
    )
    button = Button("Erase", ConfirmErase(unit.campaign.id), Style.GRAVE)
    return notice(question, button, colour=Colour.BAD)
