"""One try at one post: to its channel or to the GMs, and what follows if it is refused."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import discord

from bot.game.delivery import outcomes
from bot.game.delivery.outcomes import Delivery, Due, Recipient
from bot.store import outbox
from bot.store.database import Database, Db
from bot.store.outbox import Problem, Trouble
from bot.tasks import courier, recipients
from bot.tasks.courier import Undeliverable, Uneditable

T = TypeVar("T")


class Held(Exception):
    """The post stays where it is, to be tried again later."""

    def __init__(self, refusals: int) -> None:
        self.refusals = refusals


class Attempt:
    """Each way of sending returns the delivery, or None if the post has been queued anew."""

    def __init__(self, client: discord.Client, database: Database, due: Due) -> None:
        self._client, self._database = client, database
        self._post, self._campaign, self._channel_is_gone = (
            due.post,
            due.campaign,
            due.channel_is_gone,
        )
        self.has_more_for_gms = False

    async def to_channel(self) -> Delivery | None:
        """It waits for a channel that is closed for now. Otherwise the GMs get it instead."""
        post = self._post
        if self._channel_is_gone:
            await self._divert()
            return None
        try:
            return await self._deliver(Recipient(post.address))
        except Uneditable:
            await self._write(lambda db: outcomes.repost(db, post))
        except Undeliverable as refusal:
            problem = Problem(refusal.trouble, post.address)
            refusals = await self._channel_refused(problem)
            if refusal.trouble is Trouble.FORBIDDEN:
                await self._write(lambda db: outcomes.hold(db, post, problem))
                raise Held(refusals) from None
            await self._divert()
        return None

    async def to_gms(self, guild: discord.Guild) -> Delivery | None:
        if self._post.message:
            return await self._edit_for_gms(guild)
        return await self._to_gm_channel(guild) or await self._by_dm(guild)

    async def _edit_for_gms(self, guild: discord.Guild) -> Delivery | None:
        post = self._post
        if await recipients.may_edit(guild, self._campaign, post):
            with suppress(Uneditable, Undeliverable):
                return await self._deliver(Recipient(post.address, post.direct))
        await self._divert()
        return None

    async def _to_gm_channel(self, guild: discord.Guild) -> Delivery | None:
        channel = self._campaign.gm_channel
        if not channel:
            return None
        trouble = await recipients.channel_trouble(guild, self._campaign, channel)
        if trouble is None:
            try:
                return await self._deliver(Recipient(channel))
            except Undeliverable as refusal:
                trouble = refusal.trouble
        await self._channel_refused(Problem(trouble, channel))
        return None

    async def _by_dm(self, guild: discord.Guild) -> Delivery:
        post, trouble = self._post, Trouble.NO_GM
        async for gm in recipients.gms(guild, self._campaign, post):
            try:
                return await self._deliver(gm)
            except Undeliverable as refusal:
                trouble = refusal.trouble
            if not trouble.is_about_the_message:
                trouble = Trouble.DMS_CLOSED  # The GM's next command says so.
                await self._write(partial(outbox.note_refusal, guild=guild.id, address=gm.address))

        def hold(db: Db) -> int:
            outcomes.hold(db, post, Problem(trouble))
            return outbox.note_refusal(db, guild.id, outbox.gm_queue(post.campaign))

        raise Held(await self._write(hold))

    async def _deliver(self, to: Recipient) -> Delivery:
        return await courier.deliver(self._client, self._post, self._campaign, to)

    async def _channel_refused(self, problem: Problem) -> int:
        self.has_more_for_gms = True
        return await self._write(lambda db: outcomes.channel_refused(db, self._campaign, problem))

    async def _divert(self) -> None:
        self.has_more_for_gms = True
        await self._write(lambda db: outcomes.divert(db, self._post))

    async def _write(self, work: Callable[[Db], T]) -> T:
        return await self._database.write(work, self._campaign.guild)
