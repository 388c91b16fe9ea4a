"""Databases of many servers, made by playing a few campaigns and copying them."""

import random
import time
from contextlib import closing

from msgspec import Raw, json
from msgspec.structs import replace

from bot.game import transaction
from bot.game.actions import campaigns as campaigning
from bot.game.actions import clock as timekeeping
from bot.game.actions import dosing
from bot.game.actions.characters import Order, create
from bot.game.core import limits, schedule
from bot.game.core.people import Actor
from bot.game.core.slices import at_once
from bot.store import campaigns, characters, database, history
from bot.store.history import Action
from bot.store.records import Mode

FIRST_GUILD = 10**17
POISONINGS = 10  # For each server, like the next.
EVENTS = 100
_STAGES = range(1, 19)  # Hours into the twenty of a snake bite.
_APART = 60_000  # A server's poisonings fall due this far apart.


def _played(db, real, hours):
    """A campaign with ten snake bites, so many hours after the first roll."""
    dice, guild = random.Random(hours), FIRST_GUILD + hours

    def act(work):
        request = transaction.Request(
            actor=Actor(1, "GM", manager=True), guild=guild, place=(guild,), now_ms=real
        )
        transaction.act(db, request, lambda: dice.randrange(100), work)

    def bite(unit):
        for number in range(POISONINGS):
            (hero,) = create(unit, Order(name=f"Hero {number}", npc=True))
            order = dosing.Order(poison="snakebite", delay=f"{60 + number}m")
            dosing.dose(unit, order, hero.character.name)

    act(lambda unit: campaigning.change_settings(unit, campaigning.Changes(rolls=Mode.AUTO)))
    act(bite)
    act(lambda unit: at_once(timekeeping.advance_in_slices(unit, f"{hours}h10m")))
    campaign = campaigns.covering(db, guild, ())
    cast = [characters.decode(characters.read(db, campaign.id, id)) for id in campaign.agenda]
    entries = history.latest(db, campaign.id, player=None, most=EVENTS)[::-1]
    return campaign, cast, (entries * EVENTS)[:EVENTS]


def build(path, servers):
    """Returns the real time by which each server's first poisoning is due: 50 minutes from now."""
    real, chance = round(time.time() * 1000), random.Random(2)
    with closing(database.connect(path.with_suffix(".template"))) as db:
        played = [_played(db, real, hours) for hours in _STAGES]

    with closing(database.connect(path)) as db, database.transaction(db):
        for server in range(servers):
            campaign, cast, entries = chance.choice(played)
            # Their clocks differ, so they fall due in an order unlike that of their rows.
            clock = replace(campaign.clock, read_ms=real - chance.randrange(_APART // 2))
            copy = campaigns.add(db, replace(campaign, guild=FIRST_GUILD + server, clock=clock))
            ids = {each.id: characters.reserve(db, copy.id) for each in cast}
            place = {"Snake Bite": (copy.guild,)}
            copies = [replace(c, id=ids[c.id], open=replace(c.open, places=place)) for c in cast]
            characters.save(db, copies)
            agenda = {ids[id]: due for id, due in campaign.agenda.items()}
            copy = replace(copy, agenda=agenda, unpruned=chance.randrange(limits.PRUNE_EVERY))
            campaigns.save(db, copy, schedule.wake_time(copy))
            log = [replace(entry, character=ids.get(entry.character, 0)) for entry in entries]
            history.append(db, copy.id, campaign.actions, log)
            before = {copies[0].id: Raw(json.encode(copies[0]))}
            history.record(db, copy.id, Action(campaign.actions, characters=before))
    return schedule.wake_time(played[0][0])


def make_due(path, first_due, each):
    """Turn every clock so that `each` of a server's poisonings have just fallen due."""
    early = first_due + (each - 1) * _APART - round(time.time() * 1000)
    with closing(database.connect(path)) as db, database.transaction(db):
        for id in campaigns.due(db, first_due):
            found = campaigns.get(db, id)
            clock = replace(found.clock, read_ms=found.clock.read_ms - early)
            found = replace(found, clock=clock, seen=found.seen - early)
            campaigns.save(db, found, schedule.wake_time(found))
