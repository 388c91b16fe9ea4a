"""A campaign's settings, and the questions asked before large changes."""

from bot.cards.kit.card import Button, Card, Colour, File, Style, notice
from bot.cards.kit.control import Control
from bot.cards.kit.text import bold
from bot.cards.views.clock import PAUSES_ITSELF
from bot.engine import names, span
from bot.engine.basics import plural
from bot.game.actions import archive, campaigns
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Campaign, Mode
from bot.store.records import Style as PlayStyle

UNNAMED = "This server's campaign"
_STYLES = {
    PlayStyle.ALWAYS_ON: "the clock runs day and night",
    PlayStyle.LIVE: PAUSES_ITSELF,
    PlayStyle.PLAY_BY_POST: "one press makes all of a player's overdue rolls",
}
_MODES = {
    Mode.ASK: "players are asked, and the bot rolls after the wait",
    Mode.AUTO: "the bot rolls",
    Mode.MANUAL: "every roll waits for the player or the GM",
}


class MoveCharacters(Control, frozen=True):
    pattern = "move-characters:{campaign}:0:0:0"


class DeleteCampaign(Control, frozen=True):
    pattern = "delete-campaign:{campaign}:0:0:0"


class ImportCampaign(Control, frozen=True):
    pattern = "import-campaign:{campaign}:0:0:{token}"
    token: int


def _name(campaign: Campaign) -> str:
    return campaign.name or UNNAMED


def settings(unit: UnitOfWork) -> Card:
    campaign = unit.campaign
    own = campaign.settings
    said = [
        bold(_name(campaign)),
        f"Style: **{own.style}** ({_STYLES[own.style]})",
        f"Rolls: **{own.rolls}** ({_MODES[own.rolls]})",
        f"Wait for a player: **{span.spell(own.wait)}** of real time",
        f"A round: **{span.spell(own.round_length)}**",
        f"Typed-in dice: **{'on' if own.typed_dice else 'off'}**",
        f"Posts: **{'only what is felt or asked' if own.felt_only else 'every tick'}**",
    ]
    if unit.actor_is_gm:
        where = f"<#{campaign.gm_channel}>" if campaign.gm_channel else "none, so secrets go by DM"
        said.append(f"GM channel: {where}")
    return Card(content="\n".join(said))


def gms(unit: UnitOfWork, roles: set[int]) -> Card:
    named = [f"<@&{id}>" if id in roles else f"<@{id}>" for id in unit.campaign.gms]
    return Card(content=f"GMs: {', '.join(['members with Manage Server', *named])}.")


def created(unit: UnitOfWork, campaign: Campaign) -> Card:
    said = f"{campaign.name} now has its own characters, clock, GMs and settings."
    movable = [character.name for _, character in campaigns.movable(unit, campaign)]
    if not movable:
        return notice(said)
    said += (
        f" Poisoned there already: {names.shorten(', '.join(movable), 1000)}."
        " Move them into it, with their time left? That cannot be undone."
    )
    control = MoveCharacters(campaign.id)
    return notice(said, Button(f"Move {plural(len(movable), 'character')}", control, Style.MAIN))


def confirm_delete(unit: UnitOfWork) -> Card:
    characters = plural(len(unit.characters.roster()), "character")
    question = (
        f"Delete “{_name(unit.campaign)}”, with {characters} and all"
        " its history? That cannot be undone; /campaign export keeps a copy."
    )
    button = Button("Delete", DeleteCampaign(unit.campaign.id), Style.GRAVE)
    return notice(question, button, colour=Colour.BAD)


def exported(filename: str, content: bytes) -> Card:
    said = "The whole campaign, **secrets included**, for `/campaign import`."
    return Card(content=said, files=[File(filename, content)])


def confirm_import(unit: UnitOfWork, preview: archive.Preview) -> Card:
    found = preview.archive
    said = [
        f"The file has {plural(len(found.characters), 'character')}, "
        f"{plural(len(found.history), 'step')} of history and "
        f"{plural(len(found.gms), 'named GM')}. It replaces “{_name(unit.campaign)}” and its "
        f"{plural(len(unit.characters.roster()), 'character')}. That cannot be undone."
    ]
    homebrew = {
        "It adds this homebrew": preview.adds,
        "Of that, these take the place of built-in poisons": preview.shadows,
        "These clash with homebrew here, which stays as it is for new doses": preview.clashes,
    }
    said += [
        f"{what}: {names.shorten(', '.join(poisons), 1000)}."
        for what, poisons in homebrew.items()
        if poisons
    ]
    control = ImportCampaign(unit.campaign.id, preview.token)
    return notice(" ".join(said), Button("Import", control, Style.GRAVE), colour=Colour.BAD)
