"""Reading rolls from messages, and poisons that leave their tiers to the GM."""

import re

from bot.cards.kit.text import plain

_ROLL = re.compile(
    r"^(\S+) [^\n]*: (\d\d)(?: \(critical\))?, needed .*? = (−?\d+)", re.MULTILINE | re.DOTALL
)

# Arsenic's stat block as the book gives it, with no levels.
BANE = """[[poison]]
name = "Bane"
immediate_effect = "lethal"
resist_penalty = -30
active_resists = 4
duration = "1 round"
"""


def _first_roll(message):
    found = _ROLL.search(message.text)
    assert found, message
    return found[1] == "✅", int(found[2]), int(found[3].replace("−", "-"))


def passes(message, die, *, at):
    """Whether a tick's first roll is a success, on that die and at that target."""
    return _first_roll(message) == (True, die, at)


def fails(message, die, *, at):
    return _first_roll(message) == (False, die, at)


def target(message):
    return _first_roll(message)[2]


def headlines(message):
    """Without the small print."""
    return [plain(line) for line in message.markdown.splitlines() if not line.startswith("-#")]


async def sums(person, message):
    """All the pages behind a message's Sums button."""
    page = await person.press("Sums", message)
    pages = [page.text]
    while "Next" in page.buttons:
        pages.append((await person.press("Next", page)).text)
    return "\n".join(pages)


async def brew(table, text=BANE):
    preview = await table.gm("homebrew import", file=("poisons.txt", text.encode()))
    await table.gm.press("Import", preview)


def filled_in(form):
    """What a form's boxes hold when it opens."""
    boxes = (row["component"] for row in form.result.modal["components"])
    return {box["custom_id"]: box.get("value", "") for box in boxes}
