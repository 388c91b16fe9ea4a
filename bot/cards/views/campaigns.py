"""A campaign's settings and clock, and the questions asked before large changes."""

import msgspec

from bot.cards.kit.card import Button, Card, Colour, File, Panel, Press, Style, notice
from bot.cards.kit.text import bold, escape
from bot.cards.posts.entries import Moment
from bot.engine import names, span, targets
from bot.engine.basics import plural
from bot.engine.body import Victim
from bot.engine.sheet import Sheet
from bot.game.actions import archive
from bot.game.actions import campaigns as campaigning
from bot.game.actions.clock import reading
from bot.game.actions.privacy import Holdings
from bot.game.core import access, limits, visibility
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Campaign, Mode, Verb

_MODES = {
    Mode.ASK: "players are asked, and the bot rolls after the wait",
    Mode.AUTO: "the bot rolls",
    Mode.MANUAL: "every roll waits for the player or the GM",
}


def _name(campaign: Campaign) -> str:
    return campaign.name or "This server's campaign"


def settings(unit: UnitOfWork, eavesdroppers: list[str]) -> Card:
    campaign = unit.campaign
    own = campaign.settings
    said = [
        bold(_name(campaign)),
        f"Rolls: **{own.rolls}** ({_MODES[own.rolls]})",
        f"Wait for a player: **{span.spell(own.wait)}** of real time",
        f"A round: **{span.spell(own.round_length)}**",
        f"Typed-in dice: **{'on' if own.typed_dice else 'off'}**",
        f"Posts: **{'only what is felt or asked' if own.felt_only else 'every tick'}**",
    ]
    if access.is_gm(unit):
        where = f"<#{campaign.gm_channel}>" if campaign.gm_channel else "none, so secrets go by DM"
        said.append(f"GM channel: {where}")
    if eavesdroppers:
        who = escape(names.shorten(", ".join(dict.fromkeys(eavesdroppers)), 500))
        said.append(f"⚠️ Players may be able to read the GM channel, and so every secret: {who}.")
    return Card(content="\n".join(said))


def gms(unit: UnitOfWork, roles: set[int]) -> Card:
    named = [f"<@&{id}>" if id in roles else f"<@{id}>" for id in unit.campaign.gms]
    return Card(content=f"GMs: {', '.join(['members with Manage Server', *named])}.")


def clock(unit: UnitOfWork) -> Card:
    own = unit.campaign.clock
    state = "paused" if own.paused else "running"
    said = [f"It is **{reading(unit.now)}**. The clock is {state}, at speed {own.speed:g}×."]
    bodies = [t.body for c in visibility.characters(unit) for t in c.tracks.values()]
    dues = [due for body in bodies for due, _ in targets.pending(Victim(Sheet(), body))]
    if dues:
        said.append(f"The next roll is due {Moment(unit.campaign, unit.real).when()(min(dues))}.")
    press = Press(Verb.NEXT_ROUND, unit.campaign.id, number=unit.now)
    buttons = [Button("Next round", press, Style.MAIN)] if own.paused and access.is_gm(unit) else []
    return Card([Panel("\n".join(said))], [buttons])


def created(unit: UnitOfWork, campaign: Campaign) -> Card:
    said = f"{campaign.name} now has its own characters, clock, GMs and settings."
    strays = [character.name for _, character in campaigning.strays(unit, campaign)]
    if not strays:
        return notice(said)
    said += (
        f" Poisoned there already: {names.shorten(', '.join(strays), 1000)}."
        " Move them into it, with their time left? That cannot be undone."
    )
    press = Press(Verb.MOVE_CHARACTERS, campaign.id)
    return notice(said, Button(f"Move {plural(len(strays), 'character')}", press, Style.MAIN))


def confirm_delete(unit: UnitOfWork) -> Card:
    question = (
        f"Delete “{_name(unit.campaign)}”, with {plural(len(unit.roster()), 'character')} and "
        "all its history? That cannot be undone; /campaign export keeps a copy."
    )
    button = Button("Delete", Press(Verb.DELETE_CAMPAIGN, unit.campaign.id), Style.GRAVE)
    return notice(question, button, colour=Colour.BAD)


def exported(filename: str, content: bytes) -> Card:
    said = "The whole campaign, **secrets included**, for `/campaign import`."
    return Card(content=said, files=[File(filename, content)])


def confirm_import(unit: UnitOfWork, found: archive.Archive, token: int) -> Card:
    question = (
        f"The file has {plural(len(found.characters), 'character')}, "
        f"{plural(len(found.history), 'step')} of history and "
        f"{plural(len(found.gms), 'named GM')}. It replaces “{_name(unit.campaign)}” and its "
        f"{plural(len(unit.roster()), 'character')}. That cannot be undone."
    )
    press = Press(Verb.IMPORT_CAMPAIGN, unit.campaign.id, number=token)
    return notice(question, Button("Import", press, Style.GRAVE), colour=Colour.BAD)


def privacy(unit: UnitOfWork, held: Holdings) -> Card:
    said = (
        "In this server I keep, under your Discord id: "
        f"{plural(len(held.characters), 'character')}, "
        f"{plural(len(held.history), 'step')} of history, {plural(len(held.homebrew), 'poison')} "
        f"that you wrote, and {'your' if held.quiet_hours else 'no'} quiet hours. The file has "
        "them. I cannot read messages. All of a server's data is removed "
        f"{span.spell(limits.AFTER_LEAVING)} after I leave it."
    )
    card = notice(said, Button("Erase my data", Press(Verb.ERASE, unit.campaign.id), Style.GRAVE))
    card.files = [File(*archive.packed("my-data", msgspec.json.encode(held)))]
    return card


def confirm_erase(unit: UnitOfWork) -> Card:
    question = (
        "Erase your characters in this server, their history and your preferences? Poisons that "
        "you wrote stay, without your name. That cannot be undone."
    )
    button = Button("Erase", Press(Verb.CONFIRM_ERASE, unit.campaign.id), Style.GRAVE)
    return notice(question, button, colour=Colour.BAD)
