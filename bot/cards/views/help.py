"""`/help`: how to start, and the rules. docs/rules.md is made from the same text."""

import msgspec

import data
from bot.cards.kit.card import Card, Colour, Menu, Panel
from bot.cards.kit.control import Control
from bot.engine.basics import Record


class HelpTopic(Control, frozen=True):
    pattern = "help:{campaign}:0:0:0"


class Topic(Record, frozen=True):
    title: str
    rules: list[str]
    rulings: list[str]


TOPICS = msgspec.convert(data.read("rules"), dict[str, Topic])
CREDIT = "The Chaos Fantasy System is by Charles Roy and Michael Vendittelli."

_START = f"""I run the resist and poison rules. There is nothing to set up.

**GMs**
`/poison apply` poisons a member, and `/poison dose` several characters or NPCs.
`/poison status` shows who has what. `/poison cure` and `/poison adjust` step in.
`/clock round` steps a fight, and `/clock advance` skips ahead.
`/poison odds` shows what a poison will do, and `/homebrew` makes your own.
`/undo` takes anything back, and `/history` looks back.

**Players**
When a roll is due, press **Roll** or use `/resist poison`. Real dice go in `roll:`.
`/character set` takes the numbers from your sheet, and `/character show` shows it.
`/character preferences` lets me roll for you, and sets quiet hours.

*{CREDIT}*"""


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def card(topic: str | None) -> Card:
    found = TOPICS.get(topic or "")
    panels = [Panel(_START, "Mithridate")]
    if found:
        panels = [
            Panel(_bullets(found.rules), f"{found.title}: the book's rules"),
            Panel(_bullets(found.rulings), "Rulings, where the book is silent", Colour.WAITING),
        ]
    options = {"start": "Getting started"} | {name: each.title for name, each in TOPICS.items()}
    menu = Menu("Look up a rule or ruling", HelpTopic(0), options)
    return Card([panel for panel in panels if panel.text], [menu])
