"""`python -m tests.manual` rewrites the pages of docs/ that are made from the bot itself."""

import asyncio
from pathlib import Path

from discord import app_commands

from bot.cards.views import help
from bot.cards.views.odds import percent
from bot.cards.views.poisons import levels
from bot.client import create_bot
from bot.engine import odds
from bot.engine.basics import signed
from bot.engine.menus import CONDITIONS
from bot.poisons.catalogue import built_in
from tests.engine.strategies import exposed

DOCS = Path(__file__).parents[1] / "docs"
MADE = "<!-- Made by `python -m tests.manual`; a test fails if it is out of date. -->"


def tree():
    bot = create_bot(Path("never-opened"))
    asyncio.run(bot.add_features())
    return bot.tree


def commands():
    said = [
        "# Commands",
        MADE,
        "Required options are **bold**. A command that is not for everyone says who may use it; "
        "players act only for their own characters.",
    ]
    for top in tree().get_commands():
        said.append(f"## /{top.name}")
        for command in top.commands if isinstance(top, app_commands.Group) else [top]:
            options = [
                f"- {'**' * o.required}`{o.display_name}`{'**' * o.required}: {o.description}"
                for o in command.parameters
            ]
            said.append(
                "\n".join([f"`/{command.qualified_name}`: {command.description}", *options])
            )
    return said


def rules():
    said = [
        "# Rules and rulings",
        MADE,
        f"{help.CREDIT} These are its resist and poison rules in our words, and our rulings where "
        "the book is silent. `/help` shows the same text. Stats, vitals, waking and the other "
        "resists' modifiers come from chapters of which only parts were available.",
    ]
    for topic in help.TOPICS.values():
        said.append(f"## {topic.title}")
        for title, items in ("The book's rules", topic.rules), ("Rulings", topic.rulings):
            said.append("\n".join([f"**{title}**", *(f"- {item}" for item in items)]))
    return said


def poisons():
    rows = [
        "| Poison | Penalty | Resists | Levels | Overdose | Knocked out | Dying | Remedies "
        "| Whose numbers |",
        "|---|---|---|---|---|---|---|---|---|",
    ]
    for poison in built_in().values():
        victim = exposed(poison)
        found = odds.calculate(odds.input_for(victim, victim.body.poisonings[0], 0))
        cells = [
            poison.name,
            signed(poison.resist_penalty),
            f"{poison.active_resists} × {poison.duration}",
            levels(poison),
            str(poison.overdose_servings or ""),
            percent(found.knocked_out),
            percent(found.dying),
            ", ".join(remedy.name for remedy in poison.remedies),
            poison.source,
        ]
        rows.append(f"| {' | '.join(cells)} |")
    return [
        "# The built-in poisons",
        MADE,
        "These are game statistics, and say nothing about real doses. The chances are exact, for "
        "one serving and every resist at 50, with the poison left to run by itself. Overdose is "
        "how many further servings add a level and a roll. The remedies are fantasy, and no "
        "medical advice. `/poison info` shows the rest, with the symptoms of each level.",
        "\n".join(rows),
        "## Conditions",
        "These are what a poison's `conditions` can list. A stat block gives them in words.",
        "\n".join(
            ["| In TOML | In words |", "|---|---|"]
            + [f"| `{name}` | {entry.text} |" for name, entry in CONDITIONS.items()]
        ),
    ]


PAGES = {"commands.md": commands, "rules.md": rules, "poisons.md": poisons}


def text(page):
    return "\n\n".join(PAGES[page]()) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / page).write_text(text(page), "utf-8")
