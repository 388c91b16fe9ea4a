"""Starting, stopping, and what goes wrong on a host."""

import asyncio
import signal
import sqlite3
import sys
from contextlib import closing
from functools import partial

import psutil
import pytest

from bot.cli import main
from bot.store import checkup
from tests.wire.loopback import TOKEN
from tests.wire.rig import Process, Room, rigged, until
from tests.wire.rolls import resist_numbers, stored_rolls, untold_or_repeated

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@posix
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_stops_it_cleanly(rig, stop):
    await rig.bot.start(MITHRIDATE_LOG_LEVEL="debug")
    answer = await rig.room.command(rig.room.gm, "poison apply", poison="ale", target=rig.room.fred)
    rig.bot.process.send_signal(stop)
    assert await rig.bot.ended() == 0
    assert "Traceback" not in rig.bot.log and "WARNING" not in rig.bot.log, rig.bot.log
    assert not rig.bot.path.with_name("game.sqlite3-wal").exists()
    assert "&permissions=2252074691644416" in rig.bot.log
    assert TOKEN not in rig.bot.log and answer.result._interaction.token not in rig.bot.log


async def refusal(bot, **environment):
    await bot.launch(**environment)
    assert await bot.ended() == 1
    (line,) = bot.log.splitlines()
    return line


async def test_a_second_process_is_refused(rig):
    await rig.bot.start()
    assert "already running" in await refusal(Process(rig.discord, rig.bot.folder))
    assert not (await rig.room.command(rig.room.fred, "clock show")).refused


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "not.the.token"}, "Discord rejected DISCORD_TOKEN"),
        ({"MITHRIDATE_DATABASE": "a-file/game.sqlite3"}, "Cannot use the database"),
        ({"MITHRIDATE_DATABASE": "a-file"}, "file is not a database"),
        ({"MITHRIDATE_LOG_LEVEL": "loud"}, "MITHRIDATE_LOG_LEVEL"),
    ],
)
async def test_a_bad_setting_gets_one_clear_line(rig, environment, cause):
    (rig.bot.folder / "a-file").write_text("This is no folder, and no database either.")
    assert cause in await refusal(rig.bot, **environment)


async def test_a_database_from_a_newer_version_is_refused_untouched(rig):
    with rig.bot.database() as db:
        db.execute("PRAGMA user_version = 99")
    before = rig.bot.path.read_bytes()
    assert "newer Mithridate" in await refusal(rig.bot)
    assert rig.bot.path.read_bytes() == before


async def test_a_database_too_damaged_to_run_gets_one_clear_line(rig):
    with rig.bot.database() as db:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'outbox_by_address'"
        ((page,),), ((size,),) = db.execute(query), db.execute("PRAGMA page_size")
    with rig.bot.path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    assert "it is damaged" in await refusal(rig.bot)


async def through_an_outage(rig, begin, end, cause):
    bot, room = rig.bot, rig.room
    with bot.database() as db:
        room.brew_drip(db, 3, "1s")
    await bot.start()
    await room.command(room.gm, "poison apply", poison="drip", target=room.fred)
    await until(lambda: not bot.count("outbox WHERE pending"))
    begin()
    answer = await room.command(
        room.gm, "poison apply", poison="arsenic", target=room.fred, secret=True
    )
    assert answer.private  # From the defer on, if it took one; a late one would have been refused.
    await until(lambda: answer.stored.content)
    assert answer.refuses(cause), answer
    await until(lambda: "scheduler could not use the database" in bot.log)
    end()

    await until(bot.is_drained, 60)
    assert resist_numbers(stored_rolls(bot, room)) == {"Fred": [1, 2, 3]}
    assert not untold_or_repeated(bot, room) and room.dms(room.gm) == []
    assert checkup.examine(bot.path)


async def test_a_locked_database_gives_a_private_error_and_the_bot_recovers(rig):
    with closing(sqlite3.connect(rig.bot.path, isolation_level=None)) as other:
        await through_an_outage(
            rig, lambda: other.execute("BEGIN IMMEDIATE"), other.rollback, "locked"
        )


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
async def test_a_full_disk_gives_a_private_error_and_the_bot_recovers(rig):
    full, freed = (partial(limit_writes, rig, size) for size in (1, psutil.RLIM_INFINITY))
    await through_an_outage(rig, full, freed, "disk")


def limit_writes(rig, size):
    psutil.Process(rig.bot.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size")
async def test_a_post_is_not_sent_again_while_the_disk_is_too_full_to_note_it(tmp_path):
    async with rigged(tmp_path, nonce_window=0) as rig:
        with rig.bot.database() as db:
            rig.room.dose(db, "Ann", "snakebite")
        rig.discord.script = ["500"]  # discord.py tries again after a second.
        await rig.bot.start()
        limit_writes(rig, 1)
        await until(lambda: rig.bot.log.count("Could not post") >= 2)
        limit_writes(rig, psutil.RLIM_INFINITY)
        await until(lambda: not rig.bot.count("outbox WHERE pending"))
        assert len(rig.room.posts()) == 1


async def test_a_backup_taken_under_load_restores_whole(rig, monkeypatch, capsys):
    bot, rooms = rig.bot, [rig.room, *(Room(rig.discord) for _ in range(9))]
    rig.discord.limited = False
    with bot.database() as db:
        for room in rooms:
            room.brew_drip(db, 3, "1s")
            room.dose(db, "Ann,Bob,Cy")
    await bot.start()
    monkeypatch.setenv("MITHRIDATE_DATABASE", str(bot.path))
    copy = bot.folder / "copy.sqlite3"
    backup = asyncio.create_task(asyncio.to_thread(main, ["backup", str(copy)]))
    while not backup.done():
        await asyncio.gather(*(room.command(room.fred, "resist magic") for room in rooms))
    assert backup.result() == 0 and "checked the copy" in capsys.readouterr().out
    await bot.kill()

    bot.path = copy
    await bot.start()
    await until(bot.is_drained, 60)
    for room in rooms:
        made = resist_numbers(stored_rolls(bot, room))
        assert made == {name: [1, 2, 3] for name in ("Ann", "Bob", "Cy")}
