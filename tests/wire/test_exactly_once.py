"""Each roll happens once and its message arrives, on real sockets. KILLS=200 is the full run."""

import asyncio
import copy
import itertools
import os
import random
import re
import time
from collections import Counter, defaultdict

import pytest

from bot.engine.events import Rolled
from bot.engine.roll import RollKind
from bot.game.actions import dosing, sheets
from bot.game.core.people import Actor
from bot.store import campaigns, database, history
from bot.store.records import Mode
from tests.table import Message
from tests.wire.loopback import FAULTS
from tests.wire.rig import Room, rigged, until

KILLS = int(os.environ.get("KILLS", "5"))
_SHOWN = re.compile(
    r"^(\w+) · (?:Drip · (?:resist|lasting check) \d+|Resist Magic)[^\n]*?"
    r"(?:\n(?!Target)[^\n]*?)??rolled (\d\d)",
    re.MULTILINE,
)


def stored_rolls(path, room):
    with database.read_only(path) as db:
        entries = history.latest(db, campaigns.at_scope(db, room.guild.id, 0).id, player=None)
    return [(e.name, e.events[0]) for e in reversed(entries) if isinstance(e.events[0], Rolled)]


def shown_rolls(room):
    return [(name, int(die)) for name, die in _SHOWN.findall(room.transcript())]


def drained(bot):
    """In one query: between two, the last tick could move from the schedule to the outbox."""
    return not bot.count("campaigns WHERE wake_at IS NOT NULL OR EXISTS (SELECT 1 FROM outbox)")


async def keep_busy(rooms, chance):
    """Plain rolls, and presses of whatever Roll buttons there are, until cancelled."""
    while True:
        room = chance.choice(rooms)
        asks = [post for post in room.posts()[-5:] if "Roll" in post.buttons]
        use = (
            room.press(room.fred, asks[0], "Roll")
            if asks
            else room.command(room.fred, "resist magic")
        )
        use.add_done_callback(
            lambda task: task.cancelled() or task.exception()
        )  # It may die unanswered.
        await asyncio.sleep(chance.uniform(0, 0.04))


async def test_kill_9_at_random_moments_loses_and_repeats_nothing(rig):
    bot, chance, rolls = rig.bot, random.Random(9), 12
    rooms = [rig.room, *(Room(rig.discord) for _ in range(11))]
    with bot.database() as db:
        for room in rooms:
            room.brew_drip(db, rolls, "1s")
        for room in rooms[:3]:  # In these a player is asked, so there are edits as well.
            room.act(
                db,
                lambda t, room=room: dosing.apply(
                    t, dosing.Order(poison="drip"), Actor(room.fred.id, "Fred")
                ),
            )
            room.act(db, lambda t: sheets.set_roll_mode(t, "Fred", Mode.ASK))

    for kill in range(KILLS):
        with bot.database() as db:
            for number, room in enumerate(chance.sample(rooms, 4)):
                room.dose(db, f"N{kill}x{number}", delay="1s")
        await bot.launch()
        if kill and chance.random() < 0.15:
            await asyncio.sleep(chance.uniform(0, 1))  # Somewhere in its start.
        else:
            await until(rig.discord.connected.is_set)
            load = asyncio.create_task(keep_busy(rooms, chance))
            await asyncio.sleep(chance.uniform(0.05, 1.2))
            bot.process.kill()
            load.cancel()
        await bot.kill()
    await bot.start()
    await until(lambda: drained(bot), 120)

    total = 0
    for room in rooms:
        stored = stored_rolls(bot.path, room)
        numbers = defaultdict(list)
        for name, rolled in stored:
            numbers[name, rolled.roll.kind].append(rolled.roll.number)
        for (_, kind), made in numbers.items():
            expected = rolls if kind is RollKind.POISON else len(made)
            assert kind is RollKind.MAGIC or made == list(range(1, expected + 1))
        assert Counter(shown_rolls(room)) == Counter((name, rolled.die) for name, rolled in stored)
        total += len(stored)
    assert total > KILLS * 4 * rolls
    assert database.examine(bot.path)["characters"] >= KILLS * 4
    assert "ERROR" not in bot.log, bot.log
    print(f"\n{KILLS} kills, {total} rolls, {dict(rig.discord.counts)}")


@pytest.mark.parametrize("early", [0.3, 0.02, 0])
async def test_fifty_presses_racing_the_timer_make_one_roll(rig, early):
    room = rig.room
    await rig.bot.start()
    await room.command(room.gm, "campaign settings", wait="1s")
    ask = await room.command(room.gm, "poison apply", poison="snakebite", target=room.fred)
    stale = Message(rig.discord.world, copy.deepcopy(ask.stored))
    await asyncio.sleep(ask.started + 1 - early - time.perf_counter())
    people = itertools.islice(itertools.cycle([room.fred, room.gm]), 50)
    answers = await asyncio.gather(*(room.press(person, stale, "Roll") for person in people))

    await until(lambda: not rig.bot.count("outbox"))
    assert len(stored_rolls(rig.bot.path, room)) == room.transcript().count("rolled") == 1
    assert sum(answer.refuses("done already") for answer in answers) in (49, 50)
    assert "Roll" not in ask.buttons


async def test_with_a_fifth_of_requests_failing_1000_ticks_arrive_in_order(rig):
    rooms = [rig.room, *(Room(rig.discord) for _ in range(99))]
    with rig.bot.database() as db:
        for room in rooms:
            room.brew_drip(db, 10, "2s")
        for room in rooms:
            room.dose(db, "Ann", delay="2s")
    rig.discord.failure_rate = 0.2
    await rig.bot.start()
    await asyncio.sleep(5)
    await rig.discord.drop_gateway()
    await until(lambda: drained(rig.bot), 150)

    for room in rooms:
        assert re.findall(r"resist (\d+) of", room.transcript()) == [str(n) for n in range(1, 11)]
        assert shown_rolls(room) == [(name, r.die) for name, r in stored_rolls(rig.bot.path, room)]
    assert all(rig.discord.counts[fault] for fault in (*FAULTS, "repeats caught by nonce"))
    assert rig.discord.counts["over the global limit"] < rig.discord.counts["requests"] / 10
    assert not (await rooms[0].command(rooms[0].fred, "clock show")).refused
    print(f"\n{dict(rig.discord.counts)}")


@pytest.mark.parametrize(("window", "copies"), [(120, 1), (0, 2)])
async def test_only_the_nonce_window_stands_between_a_lost_answer_and_a_double(
    tmp_path, window, copies
):
    async with rigged(tmp_path, nonce_window=window) as rig:
        with rig.bot.database() as db:
            rig.room.dose(db, "Ann", "snakebite")
        rig.discord.script = ["drop after"]
        await rig.bot.start()
        await until(lambda: not rig.bot.count("outbox"))
        assert (len(rig.room.posts()), len(stored_rolls(rig.bot.path, rig.room))) == (copies, 1)


async def test_a_channel_that_keeps_failing_delays_no_other(rig):
    broken, fine = rig.room, Room(rig.discord)
    with rig.bot.database() as db:
        for room in broken, fine:
            room.dose(db, "Ann", "snakebite")
    rig.discord.world.inject_error(
        "POST", f"/channels/{broken.channel.id}/*", status=500, times=None
    )
    await rig.bot.start()
    await until(fine.posts)
    # discord.py is still inside its own retries of the first channel's first request.
    assert broken.posts() == [] and rig.discord.counts[500] < 5
    rig.discord.backend.faults.clear()
    await until(broken.posts)
