"""The charts, and the process that draws them."""

import asyncio
import io
import os
import time
from functools import partial

import psutil
import pytest
from PIL import Image

from bot.cards.views.course import likely_band
from bot.engine import odds
from bot.engine.basics import Refusal
from bot.engine.levels import Level
from bot.poisons import catalogue
from bot.tasks.forecaster import MOST_WAITING, Forecaster
from bot.tasks.worker import Worker, WorkerError
from tests.engine.strategies import exposed
from tests.wire.rig import rigged, until

GREEN, RED, BAND = (0x3F, 0xC4, 0x6D), (0xFF, 0x52, 0x57), (0x66, 0x56, 0x2C)


def inputs(name, resist=90):
    poison = catalogue.find(name, catalogue.with_homebrew([]))
    victim = exposed(poison, resist)
    return odds.input_for(victim, victim.body.poisonings[0], 0)


def colours_below_the_key(png):
    image = Image.open(io.BytesIO(png))
    plot = image.crop((0, image.width // 10, image.width, image.height))
    return {colour for _, colour in plot.getcolors(1 << 24)} & {GREEN, RED, BAND}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def worker():
    worker = Worker(idle_seconds=60)
    yield worker
    worker.stop()


async def test_the_workers_odds_are_the_engines():
    assert await Forecaster().odds(1, inputs("arsenic")) == odds.calculate(inputs("arsenic"))


async def test_a_course_shows_its_rolls_and_what_is_ahead_only_when_given_odds():
    course, passed, failed = Forecaster().course, (Level.SLIGHT, True), (Level.MINOR, False)
    over = await course(1, [passed, failed], None)
    assert colours_below_the_key(over.png) == {GREEN, RED}
    assert "2 rolls made, 1 failed" in over.alt_text and "to come" not in over.alt_text
    running = await course(1, [passed], inputs("snakebite"))
    assert colours_below_the_key(running.png) == {GREEN, BAND}
    assert "20 rolls to come" in running.alt_text
    assert colours_below_the_key((await course(1, [], None)).png) == set()


def test_the_band_starts_at_the_next_roll_and_leaves_out_what_is_unlikely():
    band = likely_band(odds.calculate(inputs("snakebite", resist=500)))
    assert band[:3] == [(level, level) for level in (Level.SLIGHT, Level.MINOR, Level.NO_EFFECT)]


async def test_long_short_and_deadly_poisons_have_charts():
    for name in ("snakebite", "arsenic", "ale"):
        png = await Forecaster().chart(1, inputs(name, resist=-100))
        assert Image.open(io.BytesIO(png)).width == 810


async def test_servers_take_turns_and_one_cannot_queue_without_end():
    forecaster, served = Forecaster(), []

    async def ask(guild):
        await forecaster.odds(guild, inputs("ale"))
        served.append(guild)

    asks = [ask(1) for _ in range(MOST_WAITING + 1)]
    *_, one_too_many, _ = await asyncio.gather(*asks, ask(2), return_exceptions=True)
    assert isinstance(one_too_many, Refusal)
    assert served == [1, 2] + [1] * (MOST_WAITING - 1)


def test_a_worker_survives_a_bad_job_and_is_replaced_if_it_dies(worker):
    first = worker.run(os.getpid)
    with pytest.raises(WorkerError, match="ZeroDivisionError"):
        worker.run(partial(divmod, 1, 0))
    assert worker.run(os.getpid) == first != os.getpid()
    psutil.Process(first).kill()
    assert worker.run(os.getpid) != first
    with pytest.raises(WorkerError, match="died twice"):
        worker.run(partial(os._exit, 1))


async def test_an_idle_worker_exits_but_a_busy_one_does_not():
    worker = Worker(idle_seconds=0.2)
    first = psutil.Process(worker.run(os.getpid))
    worker.run(partial(time.sleep, 0.4))
    await until(lambda: has_ended(first))
    assert worker.run(os.getpid) != first.pid
    worker.stop()


async def test_the_worker_starts_at_the_first_odds_and_ends_with_a_killed_bot(tmp_path):
    async with rigged(tmp_path) as rig:
        await rig.bot.start()
        bot = psutil.Process(rig.bot.process.pid)
        before = set(bot.children(recursive=True))
        await rig.room.command(rig.room.gm, "poison odds", poison="arsenic")
        messages = rig.discord.backend.messages[rig.room.channel.id]
        await until(lambda: any(each.attachments for each in messages.values()))
        started = set(bot.children(recursive=True)) - before
        assert started
        await rig.bot.kill()
        await until(lambda: all(map(has_ended, started)))
