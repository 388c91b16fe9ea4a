"""Databases of many servers, made by playing one campaign and copying it."""

import random
import time
from contextlib import closing

from msgspec import Raw, json
from msgspec.structs import replace

from bot.game import campaigning, dosing, timekeeping, transaction, turns
from bot.game.table import Actor
from bot.store import campaigns, characters, database, history
from bot.store.records import Mode

FIRST_GUILD = 10**17
CAST = [f"Hero {number}" for number in range(10)]
EVENTS = 100  # For each server.
SOON = 2  # Of each server's ten poisonings, so many fall due first.


def _played(db, real):
    """One campaign: ten snake bites, each about halfway through."""
    dice = random.Random(1)

    def act(work):
        request = transaction.Request(
            Actor(1, "GM", manager=True), FIRST_GUILD, (FIRST_GUILD,), real
        )
        transaction.act(db, request, lambda: dice.randrange(100), work, None, transaction.Wakeups())

    def bite(names, delay):
        def work(table):
            strangers = dosing.dose(
                table, dosing.Order("snakebite", delay=delay), ",".join(names), []
            )
            dosing.dose_with_new_npcs(table, strangers.token, [])

        act(work)

    act(lambda table: campaigning.change_settings(table, campaigning.Changes(Mode.AUTO)))
    bite(CAST[:SOON], "1h")
    bite(CAST[SOON:], "90m")
    act(lambda table: timekeeping.advance(table, "9h30m"))
    return campaigns.get(db, 1)


def build(path, servers):
    """Returns the real time by which each server's first two poisonings are due, and no others."""
    real, order = round(time.time() * 1000), random.Random(2)
    with closing(database.connect(path.with_suffix(".template"))) as db:
        campaign = _played(db, real)
        cast = [characters.decode(doc) for (doc,) in db.execute("SELECT doc FROM characters")]
        entries = history.latest(db, 1, player=None, most=EVENTS)[::-1]
        action = history.actions_since(db, 1, campaign.actions)[0]
    assert len(entries) == EVENTS

    with closing(database.connect(path)) as db, database.transaction(db):
        for server in range(servers):
            # Their clocks differ, so they fall due in an order unlike that of their rows.
            clock = replace(campaign.clock, real=real - order.randrange(30_000))
            copy = campaigns.add(db, replace(campaign, guild=FIRST_GUILD + server, clock=clock))
            ids = {each.id: characters.reserve(db, copy.id) for each in cast}
            place = {"Snake Bite": (copy.guild,)}
            copies = [replace(c, id=ids[c.id], open=replace(c.open, places=place)) for c in cast]
            characters.save(db, copies)
            copy = replace(copy, agenda={ids[id]: due for id, due in campaign.agenda.items()})
            campaigns.save(db, copy, turns.wake_time(copy))
            log = [replace(entry, character=ids.get(entry.character, 0)) for entry in entries]
            history.append(db, copy.id, campaign.actions, log)
            before = {each.id: Raw(json.encode(each)) for each in copies[:SOON]}
            history.record(db, copy.id, replace(action, characters=before))
    return turns.wake_time(campaign)


def make_due(path, due):
    """Turn every clock so that what was due at `due` has just fallen due."""
    early = due - round(time.time() * 1000)
    with closing(database.connect(path)) as db, database.transaction(db):
        for id in campaigns.due(db, due, -1):
            found = campaigns.get(db, id)
            clock = replace(found.clock, real=found.clock.real - early)
            found = replace(found, clock=clock, seen=found.seen - early)
            campaigns.save(db, found, turns.wake_time(found))
