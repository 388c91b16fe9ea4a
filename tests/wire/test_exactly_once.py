"""Each roll happens once and its message arrives, on real sockets.

The full run is KILLS=1000 TICKS=1000.
"""

import asyncio
import copy
import os
import random
import time

import pytest

from bot.game.actions import board, dosing, preferences
from bot.game.core.people import Actor
from bot.store import checkup
from bot.store.notices import CalledFor, Remedied
from bot.store.records import Mode
from tests.table import Message
from tests.wire.loopback import FAULTS
from tests.wire.rig import Room, rigged, until
from tests.wire.rolls import (
    resist_numbers,
    results_of,
    shown_results,
    stored_count,
    stored_rolls,
    untold_or_repeated,
)

KILLS = int(os.environ.get("KILLS", "3"))
TICKS = int(os.environ.get("TICKS", "120"))


def next_use(room, chance):
    """A press of a button that waits, or else a plain roll, a call or a remedy."""
    for post in room.posts()[-5:]:
        for label, who in ("Roll", room.fred), ("Allow", room.gm):
            if label in post.buttons:
                return room.press(who, post, label)
    match chance.randrange(4):
        case 0:
            return room.command(room.gm, "call", resist="magic", characters="Fred")
        case 1:
            return room.command(room.fred, "poison treat", remedy="Tonic")
    return room.command(room.fred, "resist magic")


async def keep_busy(rooms, chance):
    while True:
        use = next_use(chance.choice(rooms), chance)
        # It may die unanswered.
        use.add_done_callback(lambda task: task.cancelled() or task.exception())
        await asyncio.sleep(chance.uniform(0, 0.04))


async def test_kill_9_at_random_moments_loses_and_repeats_nothing(rig):
    bot, chance, rolls = rig.bot, random.Random(9), 4
    rooms = [rig.room, *(Room(rig.discord) for _ in range(11 + KILLS // 20))]
    with bot.database() as db:
        for room in rooms:
            room.brew_drip(db, rolls, "1s")
            room.act(db, board.put_up)
        for room in rooms[:3]:  # In these a player is asked, so there are edits as well.
            room.act(
                db,
                lambda t, room=room: dosing.apply(
                    t, dosing.Order(poison="drip"), Actor(room.fred.id, "Fred")
                ),
            )
            room.act(db, lambda t: preferences.set_roll_mode(t, "Fred", Mode.ASK))

    # Minutes of crashes between a message and the note of it would outlast Discord's nonce.
    await bot.start()
    await until(lambda: not bot.count("boards WHERE message = 0"))
    await bot.kill()

    for kill in range(KILLS):
        with bot.database() as db:
            for number, room in enumerate(chance.sample(rooms[3:], 4)):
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
    await until(bot.is_drained, 120)

    total, calls, remedies = 0, 0, 0
    for room in rooms:
        stored = stored_rolls(bot, room)
        assert all(made == list(range(1, rolls + 1)) for made in resist_numbers(stored).values())
        assert not untold_or_repeated(bot, room), room.posts()
        assert sum("My sheet" in post.buttons for post in room.posts()) == 1
        called, given = stored_count(bot, room, CalledFor), stored_count(bot, room, Remedied)
        told = "\n".join(post.text for post in room.posts())
        assert (told.count("🎲"), told.count("is given Tonic")) == (called, given), told
        total, calls, remedies = total + len(stored), calls + called, remedies + given
    assert total >= KILLS * 4 * rolls
    assert checkup.examine(bot.path)["characters"] >= KILLS * 4
    assert "ERROR" not in bot.log, bot.log
    print(f"\n{KILLS} kills, {total} rolls, {calls} calls, {remedies} remedies")
    print(dict(rig.discord.counts))


@pytest.mark.parametrize("early", [0.3, 0.02, 0])
async def test_fifty_presses_racing_the_timer_make_one_roll(rig, early):
    room = rig.room
    others = [room.join(name, room.managers) for name in ("Ann", "Bob", "Cy")]
    await rig.bot.start()
    await room.command(room.gm, "campaign settings", wait="1s")
    ask = await room.command(room.gm, "poison apply", poison="snakebite", target=room.fred)
    stale = Message(rig.discord.world, copy.deepcopy(ask.stored))
    await asyncio.sleep(ask.started + 1 - early - time.perf_counter())
    people = [room.fred, room.gm, *others] * 10
    answers = await asyncio.gather(*(room.press(person, stale, "Roll") for person in people))

    await until(lambda: not rig.bot.count("outbox WHERE pending"))
    assert len(stored_rolls(rig.bot, room)) == 1 and not untold_or_repeated(rig.bot, room)
    assert sum(answer.refuses("done already") for answer in answers) in (49, 50)
    assert "Roll" not in ask.buttons


async def test_with_a_fifth_of_requests_failing_the_ticks_arrive_in_order(rig):
    rooms = [rig.room, *(Room(rig.discord) for _ in range(TICKS // 3 - 1))]
    with rig.bot.database() as db:
        for room in rooms:
            room.brew_drip(db, 3, "2s")
        for room in rooms:
            room.dose(db, "Ann")
    rig.discord.failure_rate, rig.discord.script = 0.2, list(FAULTS)
    await rig.bot.start()
    await asyncio.sleep(1)
    await rig.discord.drop_gateway()
    await until(rig.bot.is_drained, 150)

    for room in rooms:
        stored = stored_rolls(rig.bot, room)
        assert resist_numbers(stored) == {"Ann": [1, 2, 3]}
        assert shown_results(room.posts()) == results_of(stored)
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
        await until(lambda: not rig.bot.count("outbox WHERE pending"))
        assert (len(rig.room.posts()), len(stored_rolls(rig.bot, rig.room))) == (copies, 1)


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
