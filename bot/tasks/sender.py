"""Empties the outbox: in order for each address, with no address delaying another."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import discord

from bot.game.delivery import outcomes
from bot.game.delivery.outcomes import Delivery, Due
from bot.store import database, outbox
from bot.store.database import Database
from bot.tasks import courier, pace
from bot.tasks.alarm import Alarm, Idle, back_off, now
from bot.tasks.attempt import Attempt, Held
from bot.tasks.rota import Rota

log = logging.getLogger(__name__)

_AFTER_A_FAULT = (1000, 60_000)  # The first and the longest wait, in milliseconds.
_AFTER_A_REFUSAL = (60_000, 6 * 3_600_000)
_AFTER_A_CHANGE = 10_000
_UNKNOWN = 0  # In place of a server, until one of the address's posts has been read.


@dataclass(slots=True)
class _Wait:
    guild: int
    since: int
    until: int | None  # None: it is over.
    faults: int = 0  # In a row. 0: it follows a refusal, which a change in the server may lift.


class Sender:
    def __init__(self, client: discord.Client, database: Database, idle: Idle | None) -> None:
        self._client, self._database = client, database
        self._alarm = Alarm(idle)
        self._sending: dict[int, asyncio.Task[None]] = {}
        self._replies = Counter[int]()
        self._rota = Rota(lambda id: id not in self._sending and id not in self._replies)
        self._waits: dict[int, _Wait] = {}
        self._parked: dict[int, set[int]] = {}  # By the server that is out of reach.
        # Delivered, but not yet noted: a failing database must not make us send it again.
        self._unnoted: dict[int, Delivery] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._sending or self._replies)

    def look_at(self, addresses: Mapping[int, int]) -> None:
        """These addresses, each given with its server, may have new posts."""
        for address, guild in addresses.items():
            self._rota.add(guild, address)
        if self._rota.peek():
            self._alarm.ring()

    def reconsider(self, guild: int) -> None:
        """Something has changed in a server, so what could not be sent there may go through now."""
        if parked := self._parked.pop(guild, None):
            self.look_at(dict.fromkeys(parked, guild))
        for wait in self._waits.values():
            if wait.guild == guild and wait.until and not wait.faults:
                wait.until = min(wait.until, wait.since + _AFTER_A_CHANGE)
                self._alarm.ring()

    @contextmanager
    def replying(self, address: int) -> Iterator[None]:
        """Leave an address alone while a reply may be showing one of its posts."""
        self._replies[address] += 1
        try:
            yield
        finally:
            self._replies -= Counter([address])
            self.look_at({})

    def is_contended(self, address: int) -> bool:
        """Whether someone else may be writing there too, so that edits could land out of order."""
        return self._replies[address] > 1 or address in self._sending

    async def run(self) -> None:
        try:
            self.look_at(dict.fromkeys(await self._database.run(outbox.addresses), _UNKNOWN))
            while True:
                self._start_sends()
                ends = [wait.until for wait in self._waits.values() if wait.until]
                await self._alarm.sleep(min(ends, default=None))
        finally:
            for task in self._sending.values():
                task.cancel()

    def _start_sends(self) -> None:
        now_ms = now()
        for address, wait in self._waits.items():
            if wait.until and wait.until <= now_ms:
                wait.until = None
                self._rota.add(wait.guild, address)
        while found := self._rota.peek():
            self._rota.start(*found)
            self._sending[found[1]] = asyncio.create_task(self._serve(*found))

    async def _serve(self, guild: int, address: int) -> None:
        try:
            await self._send_next(guild, address)
        except Exception as error:
            faults = self._waits[address].faults + 1 if address in self._waits else 1
            if courier.is_transient(error):
                log.warning("Could not post to %d yet: %s", address, courier.describe(error))
            elif not database.is_damage(error):
                log.exception("Could not post to %d yet", address)
            elif faults == 1:
                await self._report_damage(address, error)
            self._waits[address] = _Wait(guild, now(), back_off(faults, *_AFTER_A_FAULT), faults)
        finally:
            del self._sending[address]
            self._rota.finish(guild)
            self._alarm.ring()

    async def _report_damage(self, address: int, error: Exception) -> None:
        log.error("Posts to %d have stopped: %s", address, database.explain_damage(error))
        with suppress(database.Error):
            for queue in await self._database.write(lambda db: outcomes.unreadable(db, address)):
                self._rota.add(_UNKNOWN, queue)

    async def _send_next(self, guild: int, address: int) -> None:
        await self._note_delivery(guild, address)
        due = await self._database.run(lambda db: outcomes.next_post(db, address), guild)
        if due is None:
            self._waits.pop(address, None)
            return
        wait = self._waits.get(address)
        if wait and wait.until and (wait.faults or due.post.held_by):
            return
        if guild == _UNKNOWN or (due.post.reply_to and address in self._replies):
            self._rota.add(due.campaign.guild, address)  # Or a reply began while we were reading.
        elif self._is_out_of_reach(due):
            self._parked.setdefault(due.campaign.guild, set()).add(address)
        else:
            await self._try(due)
            await self._note_delivery(guild, address)
            self._rota.add(guild, address)

    def _is_out_of_reach(self, due: Due) -> bool:
        """The bot has been removed from the server, or cannot yet tell who its GMs are."""
        guild = self._client.get_guild(due.campaign.guild)
        if due.post.is_for_gms:
            return guild is None or guild.unavailable
        return guild is None and self._client.is_ready()

    async def _try(self, due: Due) -> None:
        post, id = due.post, due.campaign.guild
        attempt = Attempt(self._client, self._database, due)
        guild = self._client.get_guild(id)
        try:
            with pace.on_behalf_of(id):
                if not post.is_for_gms:
                    delivery = await attempt.to_channel()
                else:
                    assert guild
                    delivery = await attempt.to_gms(guild)
            if delivery:
                self._unnoted[post.address] = delivery
        except Held as held:
            self._waits[post.address] = _Wait(id, now(), back_off(held.refusals, *_AFTER_A_REFUSAL))
        finally:
            if attempt.has_more_for_gms:
                self._rota.add(id, outbox.gm_queue(post.campaign))

    async def _note_delivery(self, guild: int, address: int) -> None:
        if delivery := self._unnoted.get(address):
            await self._database.write(lambda db: outcomes.sent(db, delivery), guild)
            del self._unnoted[address]
            self._waits.pop(address, None)
            self._rota.add(guild, delivery.recipient.address)  # It may have changed on its way.
