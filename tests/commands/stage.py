"""What many tests set up before they start, and read afterwards."""

import random
from datetime import timedelta

import discord
from simcord.backend.models import Overwrite

from bot.engine.events import Rolled
from bot.store import campaigns, characters, history

PASS, FAIL = 0, 99
_MEMBER = 1  # The kind of a permission overwrite.


def seed_dice(table, seed):
    dice = random.Random(seed)
    table.dice.show(then=lambda: dice.randrange(100))


async def party(table, *others):
    """Fred, Mira and these players, each with a character of their own name."""
    players = {"Fred": table.fred, "Mira": table.mira} | {name: table.join(name) for name in others}
    for name, player in players.items():
        await player("character create", name=name)
    return list(players.values())


def toml(name, *lines, resists=6, every="1 hour"):
    """A poison that rolls no dice for damage, so that the same resists give the same evening."""
    head = [f'name = "{name}"', f"active_resists = {resists}", f'duration = "{every}"']
    fixed = ['immediate_effect = "slight"', "resist_penalty = -10"]
    return "\n".join(["[[poison]]", *head, *fixed, *lines, ""])


async def brew(table, *poisons):
    preview = await table.gm("homebrew import", file=("brew.toml", "\n".join(poisons).encode()))
    assert not (await table.gm.press("Import", preview)).refused


async def leave(table, **length):
    """Like `table.wait`, but quicker: the host is suspended while the bot has nothing to do."""
    end = table.env.now().timestamp() + timedelta(**length).total_seconds()
    while (now := table.env.now().timestamp()) < end:
        with table.database() as db:
            due = db.execute("SELECT wake_at FROM campaigns UNION SELECT check_at FROM boards")
            until = min([end, *(max(now + 1, at / 1000) for (at,) in due if at)])
        suspended = max(0, until - now - 60)
        table.env.backend.advance_clock(suspended)
        await table.wait(seconds=until - now - suspended)


def deny(table, channel, *permissions):
    refused = discord.Permissions(**dict.fromkeys(permissions, True)).value
    backend = table.env.backend
    backend.set_overwrite(channel.id, Overwrite(backend.bot_user.id, _MEMBER, deny=refused))


def campaign(table):
    with table.database() as db:
        return campaigns.get(db, 1)


def everyone(table):
    with table.database() as db:
        found = [characters.decode(doc) for (doc,) in db.execute("SELECT doc FROM characters")]
    return {each.name: each for each in found}


def rolls_made(table, *, undone=False):
    """Oldest first, each with its entry in the history."""
    with table.database() as db:
        entries = history.latest(db, 1, player=None)[::-1]
    made = [(entry, entry.events[0]) for entry in entries if undone or not entry.undone]
    return [(entry, event) for entry, event in made if isinstance(event, Rolled)]


def rollers(table):
    return [entry.name for entry, _ in rolls_made(table)]


def large_print(message):
    return [line for line in message.markdown.splitlines() if not line.startswith("-#")]


def boards(table):
    return [post for post in table.posts() if "My sheet" in post.buttons]


async def put_up_board(table):
    await table.gm("board")
    await table.wait(seconds=6)
    return boards(table)[-1]


def watch(table, *events):
    """A list that grows with the time and the message of each such event."""
    seen = []

    def note(event, payload):
        if event in events:
            seen.append((table.env.now().timestamp(), payload))

    table.env.backend.subscribers.append(note)
    return seen
