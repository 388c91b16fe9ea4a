"""How one server fares while another does the most that the limits allow."""

import asyncio
import gzip
import json
import statistics
import time
from contextlib import closing

from bot.poisons import files
from bot.store import campaigns, database, history
from tests.benchmarks import odds
from tests.benchmarks.server import Server, stat_block
from tests.wire.rig import Room, rigged, until

_BETWEEN_USES = 0.025
_PEOPLE = 20  # They take turns, so that none of them is refused for flooding.
_MARKS = {b"{": 590_000, b"[": 590_000, b",": 2_950_000}  # Just under what an import may have.


async def _crowded(discord, every):
    """200 characters, each under ten poisons of 100 rolls, with the clock paused."""
    busy = Server(discord)
    await busy.run("clock pause")
    await busy.import_poisons(stat_block(f"Drip {n}", 100, every) for n in range(10))
    for group in await busy.create_npcs(200):
        for n in range(10):
            await busy.run("poison dose", poison=f"drip {n}", characters=group, delay=every)
    return busy


async def _fast_poisons(discord):
    busy = await _crowded(discord, "1s")

    async def load():
        await busy.run("clock speed", speed=3600)
        await busy.run("clock resume")
        for _ in range(3):
            await asyncio.gather(*(busy.run("clock show") for _ in range(6)))
            await busy.run("resist magic", character="Ape 1")
            await asyncio.sleep(1)
        await busy.run("clock pause")

    return load


async def _odds_beside_a_jump(discord):
    busy = await _crowded(discord, "1h")
    preview = await busy.run(
        "homebrew import", file=("p.toml", files.write([odds.LARGEST_HOMEBREW]).encode())
    )
    await busy.click(preview, "Import")
    names = [f"Ape {n}" for n in range(1, 26)]
    for n, name in enumerate(names):  # Sheets that differ share no answer.
        await busy.run("character set", character=name, poison=40 + 3 * n)

    async def load():
        await asyncio.gather(
            busy.run("poison odds", poison=odds.LARGEST_HOMEBREW.name, character=",".join(names)),
            busy.run("clock advance", time="2h"),
        )

    return load


async def _long_jump(discord):
    busy = await _crowded(discord, "3d")

    async def load():
        for _ in range(4):  # Each stops at the limit on rolls, and offers to go on.
            await busy.run("clock advance", time="365d")

    return load


async def _largest_import(discord):
    busy = await _crowded(discord, "1h")
    for _ in range(3):
        await busy.run("clock advance", time="2h")
    ((name, content),) = (await busy.run("campaign export")).files.items()
    content = gzip.decompress(content) if name.endswith(".gz") else content
    archive = json.loads(content)
    events = json.dumps([entry["events"] for entry in archive["history"]]).encode()
    room = min((most - content.count(mark)) // events.count(mark) for mark, most in _MARKS.items())
    for entry in archive["history"]:
        entry["events"] *= 1 + room
    file = ("campaign.json.gz", gzip.compress(json.dumps(archive).encode(), 1))
    poisons = [stat_block(f"Brew {n}", 5, more=f"Description: {'x' * 800}") for n in range(980)]

    async def load():
        preview = await busy.run("campaign import", file=file)
        await busy.click(preview, preview.buttons[0])
        await busy.run("campaign export")
        await busy.import_poisons(poisons)

    return load


LOADS = {
    "2,000 one-second poisonings at speed 3600": _fast_poisons,
    "odds for 25 beside a jump": _odds_beside_a_jump,
    "365-day jumps of 2,000 poisonings": _long_jump,
    "the largest imports": _largest_import,
}


async def slowest_answers(rig):
    """For each load, the 99th percentile of a bystander's seconds, and how many it is of."""
    room, found = Room(rig.discord), {}
    people = [
        room.guild.add_member(rig.discord.world.create_user(f"Player {n}")) for n in range(_PEOPLE)
    ]
    for name, prepare in LOADS.items():
        load = await prepare(rig.discord)
        working, uses = asyncio.create_task(load()), []
        while not working.done():  # At a steady rate, so that a stall counts for all that it lasts.
            who = people[len(uses) // 2 % _PEOPLE]
            uses.append(
                room.command(who, "resist magic")
                if len(uses) % 2
                else room.command(room.gm, "poison apply", focused="poison", poison="sn")
            )
            await asyncio.sleep(_BETWEEN_USES)
        await working
        answers = await asyncio.gather(*uses)
        assert not any(answer.refused for answer in answers)
        seconds = [answer.seconds for answer in answers]
        found[name] = statistics.quantiles(seconds, n=100, method="inclusive")[-1], len(seconds)
    return found


async def latest_tick(folder, ticks=6):
    """Seconds by which a tick's post is late, at worst, while 200 channels want every request."""
    async with rigged(folder) as rig:
        busy, room, arrived = Room(rig.discord), rig.room, []
        with rig.bot.database() as db:
            busy.brew_drip(db, 100, "2s")
            for n in range(200):
                busy.channel = busy.guild.create_text_channel(f"table-{n}")
                busy.dose(db, f"N{n}", delay="2s")
            room.brew_drip(db, ticks, "3s")
            room.dose(db, "Ann", delay="8s")

        def note(event, payload):
            if event == "MESSAGE_CREATE" and int(payload["channel_id"]) == room.channel.id:
                arrived.append(time.time())

        await rig.bot.start()
        await until(room.posts)
        await asyncio.sleep(1)
        rig.discord.backend.subscribers.append(note)
        before, start = rig.discord.counts["requests"], time.time()
        await until(lambda: len(arrived) >= ticks, 60)
        rate = (rig.discord.counts["requests"] - before) / (time.time() - start)
    with closing(database.connect(rig.bot.path)) as db:
        campaign = campaigns.covering(db, room.guild.id, ())
        entries = reversed(history.latest(db, campaign.id, player=None))
        due = [campaign.clock.when_game(entry.at) / 1000 for entry in entries if entry.rolled]
    assert rate > 35, rate  # Otherwise the budget was not used up.
    return max(at - then for at, then in zip(arrived[:ticks], due, strict=False))
