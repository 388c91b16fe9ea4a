"""`/help`: how to start, and the rules. docs/rules.md is made from the same text."""

from collections.abc import Mapping

import msgspec

import data
from bot.cards.kit.card import Card, Colour, Menu, Panel
from bot.cards.kit.control import Control
from bot.cards.views import clock
from bot.engine.basics import Record


class HelpTopic(Control, frozen=True):
    pattern = "help:{campaign}:0:0:0"


class Topic(Record, frozen=True):
    title: str
    rules: list[str]
    rulings: list[str]


TOPICS = msgspec.convert(data.read("rules"), dict[str, Topic])
CREDIT = "The Chaos Fantasy System is by Charles Roy and Michael Vendittelli."

_TICK = """❌ **Fred** fails against Snake Bite: **71**, needed 60
Feels **Slight**: The bite throbs and swells.
• 1 damage (14 left)"""
_READING = f"""{_TICK}

The first line says who, and what happened. Then come the symptoms and what changed. \
The small print has the whole sum.
⏳ asks for a roll: press **Roll**. At or under the number passes, \
and if you are away I roll for you.
A failure is felt at the poison's level, which then rises. A success lowers it.
In a sum, *build-up* is the penalty that the poison adds with each failure."""
_BY_ROLE = {
    "GMs": {
        "poison apply": "poisons a member",
        "poison dose": "several characters, or `party`",
        "board": "shows who has what, and keeps current",
        "gm": "has all that waits for you",
        "call": "asks for any resist",
        "clock round": "steps a fight",
        "undo": "takes anything back",
    },
    "Players": {
        "character set": "takes the numbers from your sheet",
        "character show": "shows it",
        "poison treat": "tries a remedy",
        "character preferences": "lets me roll for you, and sets quiet hours",
    },
}
EVERY_COMMAND = "commands"


def _mention(command: str, ids: Mapping[str, int]) -> str:
    """Clickable, once Discord has said what its id is."""
    id = ids.get(command.split()[0])
    return f"</{command}:{id}>" if id else f"`/{command}`"


def welcome(command_ids: Mapping[str, int]) -> Card:
    apply, board, help = (_mention(name, command_ids) for name in ("poison apply", "board", "help"))
    said = [
        "**I run the resist and poison rules of the Chaos Fantasy System.** "
        "There is nothing to set up.",
        f"{apply} poisons someone, and I take it from there. "
        f"{board} shows who has what, and {help} the rest.",
        "",
        "GM, how does your table play?",
        *clock.style_lines(),
    ]
    return Card(rows=[clock.style_buttons(0)], content="\n".join(said))


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def card(topic: str | None, command_ids: Mapping[str, int], commands: Mapping[str, str]) -> Card:
    """`commands` has each one's description, by its full name."""
    panels, start = [], []
    if found := TOPICS.get(topic or ""):
        panels = [
            Panel(_bullets(found.rules), f"{found.title}: the book's rules"),
            Panel(_bullets(found.rulings), "Rulings, where the book is silent", Colour.WAITING),
        ]
    elif topic == EVERY_COMMAND:
        said = [f"`/{name}` {what}" for name, what in commands.items()]
        middle = len(said) // 2
        panels = [Panel("\n".join(said[:middle]), "Every command"), Panel("\n".join(said[middle:]))]
    else:
        # As content: not every client draws a command's link in an embed.
        start = ["### How to read a tick", _READING]
        for role, uses in _BY_ROLE.items():
            start.append(f"### {role}")
            start += [f"{_mention(name, command_ids)} {use}" for name, use in uses.items()]
        start.append(f"-# {CREDIT}")
    options = {"start": "Getting started", EVERY_COMMAND: "Every command"}
    options |= {name: each.title for name, each in TOPICS.items()}
    menu = Menu("Commands and rules", HelpTopic(0), options)
    return Card([panel for panel in panels if panel.text], [menu], content="\n".join(start))
