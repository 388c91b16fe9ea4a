"""Opening released data at a table, and reading back the rolls that are made from it."""

import itertools
import json
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASED = Path(__file__).parent


def restore(dump, path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA synchronous = OFF;" + dump.read_text("utf-8"))
    return path


async def make_channels(table):
    """Those of database-1-full.sql. Made first and in this order, they get the same ids."""
    await table.env.settle()
    made = {name: table.guild.create_text_channel(name) for name in ("keep", "tower", "screen")}
    await table.env.settle()
    return made | {"table": table.channel}


async def open_full(table, seconds):
    """Start the bot on database-1-full.sql, which was frozen `seconds` after the table began."""
    channels = await make_channels(table)
    table.path = restore(RELEASED / "database-1-full.sql", table.path.with_name("full.sqlite3"))
    await table.restart(seconds=seconds)
    await table.env.settle()
    return channels


async def import_export(table, export):
    preview = await table.gm("campaign import", file=(export.name, export.read_bytes()))
    await table.gm.press("Import", preview)


def rows(table, query, *values):
    with table.database() as db:
        return db.execute(query, values).fetchall()


def last_entry(table):
    return rows(table, "SELECT max(id) FROM history")[0][0]


def rolls_after(table, row):
    """The character, kind, poison, game time and target of each roll after that row of history."""
    query = "SELECT doc FROM history WHERE id > ? AND action > 0 ORDER BY id"
    entries = [json.loads(doc) for (doc,) in rows(table, query, row)]
    rolls = [(e["name"], v["roll"]) for e in entries for v in e["events"] if v["type"] == "Rolled"]
    return [
        [name, roll["kind"], roll.get("poison", ""), roll["at"], sum(n for _, n in roll["terms"])]
        for name, roll in rolls
    ]


def script_dice(table, dice):
    table.dice.show(then=itertools.cycle(dice).__next__)


async def press(table, person, custom_id):
    """What a button does for this person, or None if it refuses them."""
    before, row = table.state(), last_entry(table)
    answer = await person.forge(custom_id)
    after = table.state()
    if answer.refused:
        return None
    old, new = before["characters"], after["characters"]
    return {
        "changes": sorted(name for name in old | new if old.get(name) != new.get(name)),
        "homebrew": len(after["homebrew"]) - len(before["homebrew"]),
        "logged": last_entry(table) != row,
        "form": bool(answer.result.modal),
        "rolls": rolls_after(table, row),
    }
