"""Empties the outbox: in order for each address, with no address delaying another."""

import asyncio
import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import discord

from bot.game.delivery import outcomes
from bot.game.delivery.outcomes import Trouble
from bot.store import outbox
from bot.store.database import Database
from bot.store.outbox import Post
from bot.store.records import Campaign
from bot.tasks.alarm import Alarm, Idle, back_off, now
from bot.tasks.courier import Courier, Undeliverable, Uneditable

log = logging.getLogger(__name__)

_AT_ONCE = 64
_AFTER_A_FAULT = (1000, 60_000)  # The first and the longest wait, in milliseconds.
_AFTER_A_REFUSAL = (60_000, 6 * 3_600_000)
_AFTER_A_CHANGE = 10_000


@dataclass(slots=True)
class _Wait:
    tries: int
    since: int
    until: int | None  # None: it is over.
    refused_in: int = 0  # The server, if a change there might end it early.


class Sender:
    def __init__(self, client: discord.Client, database: Database, idle: Idle | None) -> None:
        self._client, self._database = client, database
        self._courier = Courier(client)
        self._alarm = Alarm(idle)
        self._queue: dict[int, None] = {}
        self._sending: dict[int, asyncio.Task[None]] = {}
        self._waits: dict[int, _Wait] = {}
        self._replies = Counter[int]()
        # Delivered, but not yet noted: a failing database must not make us send it again.
        self._unnoted: dict[int, tuple[Post, int]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._sending or self._replies)

    def look_at(self, addresses: Iterable[int]) -> None:
        self._queue.update(dict.fromkeys(addresses))
        if any(address not in self._replies for address in self._queue):
            self._alarm.ring()

    def reconsider(self, guild: int) -> None:
        """Something has changed in a server, so a channel that refused us may be open again."""
        for wait in self._waits.values():
            if wait.refused_in == guild and wait.until:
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
            self.look_at(())

    def is_contended(self, address: int) -> bool:
        """Whether someone else may be writing there too, so that edits could land out of order."""
        return self._replies[address] > 1 or address in self._sending

    async def run(self) -> None:
        try:
            self.look_at(await self._database.run(outbox.addresses))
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
                wait.until = self._queue[address] = None
        free = (a for a in self._queue if a not in self._sending and a not in self._replies)
        for address in list(itertools.islice(free, _AT_ONCE - len(self._sending))):
            del self._queue[address]
            self._sending[address] = asyncio.create_task(self._serve(address))

    async def _serve(self, address: int) -> None:
        try:
            if await self._send_next(address):
                self._queue[address] = None  # To the back, so that the others have their turn.
        except Exception as error:
            level = logging.WARNING if Courier.is_transient(error) else logging.ERROR
            log.log(
                level,
                "Could not post to %d yet: %r",
                address,
                error,
                exc_info=level == logging.ERROR,
            )
            tries = self._waits[address].tries + 1 if address in self._waits else 1
            self._waits[address] = _Wait(tries, now(), back_off(tries, *_AFTER_A_FAULT))
        finally:
            del self._sending[address]
            self._alarm.ring()

    async def _send_next(self, address: int) -> bool:
        """Returns whether there may be more to do there at once."""
        await self._note_delivery(address)
        found = await self._database.run(lambda db: outcomes.next_post(db, address))
        if found is None:
            self._waits.pop(address, None)
            return False
        post, campaign, refused = found
        if post.reply_to and address in self._replies:
            return True  # That reply began while we were reading.
        wait = self._waits.get(address)
        waiting = bool(wait and wait.until)
        if refused and (refused.gone or (waiting and outcomes.can_divert(post, Trouble.FORBIDDEN))):
            owner = self._owner(campaign)
            self.look_at(await self._database.write(lambda db: outcomes.divert(db, post, owner)))
            return True
        if waiting:
            return False
        try:
            self._unnoted[address] = post, await self._courier.deliver(post, campaign)
        except Uneditable:
            await self._database.write(lambda db: outcomes.repost(db, post))
        except Undeliverable as refusal:
            await self._give_way(
                post, campaign, refusal.trouble, refused.tries + 1 if refused else 1
            )
        await self._note_delivery(address)
        return True

    async def _note_delivery(self, address: int) -> None:
        if delivered := self._unnoted.get(address):
            await self._database.write(lambda db: outcomes.sent(db, *delivered))
            del self._unnoted[address]
            self._waits.pop(address, None)

    async def _give_way(self, post: Post, campaign: Campaign, trouble: Trouble, tries: int) -> None:
        log.warning("Discord refuses posts to %d: %s", post.address, trouble.name.lower())
        name = getattr(self._client.get_channel(post.address), "name", None)
        where, owner = f"#{name}" if name else "one of the game's channels", self._owner(campaign)
        self.look_at(
            await self._database.write(lambda db: outcomes.refused(db, post, trouble, where, owner))
        )
        if trouble is Trouble.FORBIDDEN:
            until = back_off(tries, *_AFTER_A_REFUSAL)
            self._waits[post.address] = _Wait(0, now(), until, campaign.guild)

    def _owner(self, campaign: Campaign) -> int:
        guild = self._client.get_guild(campaign.guild)
        return (guild and guild.owner_id) or 0
