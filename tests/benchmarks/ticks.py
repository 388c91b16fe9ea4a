"""Durable ticks a second, beside APScheduler's empty jobs."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

import sqlalchemy
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot import dice
from bot.store.database import Database
from bot.tasks.scheduler import Scheduler

_ran = []


async def ours(path):
    """The real scheduler, from when the ticks are due until the last is committed.

    A tick is a roll with a due time of its own: a poisoning's, or an unconscious victim's try to
    wake. The Knockouts that ticks call for are made and timed, but not counted.
    """
    finished = asyncio.Event()

    async def idle(waiting):
        finished.set()
        await waiting

    async with Database(path) as database:
        ((last,),) = await database.execute_fetchall("SELECT max(id) FROM history")
        scheduler = Scheduler(
            database, dice.fair(), idle, lambda addresses: None, lambda times: None
        )
        start = time.perf_counter()
        running = asyncio.create_task(scheduler.run())
        await finished.wait()
        seconds = time.perf_counter() - start
        running.cancel()
        ((made, posts, servers),) = await database.execute_fetchall(
            "SELECT count(*), (SELECT count(*) FROM outbox), (SELECT count(*) FROM campaigns) "
            "FROM history WHERE id > ? AND NOT instr(doc, ?)",
            (last, b'"roll":{"kind":"knockout"'),
        )
    assert posts >= servers
    return made, seconds


async def nothing():
    _ran.append(None)


async def apscheduler(path, jobs):
    engine = sqlalchemy.create_engine(f"sqlite:///{path}")

    @sqlalchemy.event.listens_for(engine, "connect")
    def durable(connection, _):
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")

    scheduler = AsyncIOScheduler(
        jobstores={"default": SQLAlchemyJobStore(engine=engine)}, timezone=UTC
    )
    scheduler.start(paused=True)
    due = datetime.now(UTC) - timedelta(seconds=1)
    for _ in range(jobs):
        scheduler.add_job(nothing, "interval", hours=1, next_run_time=due, misfire_grace_time=None)
    _ran.clear()
    start = time.perf_counter()
    scheduler.resume()
    while len(_ran) < jobs:
        await asyncio.sleep(0.001)
    seconds = time.perf_counter() - start
    scheduler.shutdown()
    await asyncio.sleep(0)
    return jobs, seconds
