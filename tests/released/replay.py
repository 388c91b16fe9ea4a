"""Opening released data at a table, and reading back the rolls that are made from it."""

import itertools
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

RELEASED = Path(__file__).parent


# The ids in every released file: those that tests/table.py gave when format 1 was frozen.
IDS = {
    "guild": 1456074443980800012,
    "table": 1456074443980800015,
    "managers": 1456074443980800016,
    "gm": 1456074443980800017,
    "fred": 1456074443980800018,
    "mira": 1456074443980800019,
    "keep": 1456074443980800020,
    "tower": 1456074443980800021,
    "screen": 1456074443980800022,
}


def ids_at(table, channels):
    seated = {name: getattr(table, name) for name in ("guild", "managers", "gm", "fred", "mira")}
    return {name: each.id for name, each in (seated | {"table": table.channel} | channels).items()}


def with_ids(text, old, new):
    swaps = {str(old[name]): str(new[name]) for name in old.keys() & new.keys()}
    return re.sub(r"\d{19}", lambda found: swaps.get(found[0], found[0]), text)


def restore(dump, path, ids=IDS):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA synchronous = OFF;" + with_ids(dump.read_text("utf-8"), IDS, ids))
    return path


async def make_channels(table):
    await table.env.settle()
    made = {name: table.guild.create_text_channel(name) for name in ("keep", "tower", "screen")}
    await table.env.settle()
    return made | {"table": table.channel}


async def open_dump(table, name, seconds=0):
    """Start the bot on a database that was frozen `seconds` after its table began."""
    channels = await make_channels(table)
    path = table.path.with_name("released.sqlite3")
    table.path = restore(RELEASED / name, path, ids_at(table, channels))
    await table.restart(seconds=seconds)
    await table.env.settle()
    return channels


async def import_export(table, name):
    content = with_ids((RELEASED / name).read_text("utf-8"), IDS, ids_at(table, {}))
    preview = await table.gm("campaign import", file=(name, content.encode()))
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
