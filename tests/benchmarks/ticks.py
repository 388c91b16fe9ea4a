"""Durable ticks a second, beside APScheduler's empty jobs."""

import asyncio
import random
import time
from datetime import UTC, datetime, timedelta

import sqlalchemy
from apscheduler.jobstores.sqlalchemy import SQLAlchemyJobStore
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.store import campaigns
from bot.store.database import Database
from bot.tasks.alarm import now
from bot.tasks.scheduler import Scheduler

_ran = []


async def ours(path):
    """The real scheduler, from when the ticks are due until the last is committed."""

    def count(table):
        return database.run(lambda db: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    async def idle(waiting):
        finished.set()
        await waiting

    dice, finished, rolled = random.SystemRandom(), asyncio.Event(), []

    def roll():
        rolled.append(None)
        return dice.randrange(100)

    async with Database(path) as database:
        events = await count("history")
        start = time.perf_counter()
        running = asyncio.create_task(Scheduler(database, roll, idle, lambda addresses: None).run())
        await finished.wait()
        seconds = time.perf_counter() - start
        running.cancel()
        assert await database.run(campaigns.next_wake) > now()
        assert await count("history") - events == len(rolled)
        assert await count("outbox") == await count("campaigns")
    return len(rolled), seconds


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
