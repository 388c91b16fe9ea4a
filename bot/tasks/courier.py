"""Gets one post to Discord, and says what an error means."""

import aiohttp
import discord
from discord.http import Route

from bot.cards.kit import message
from bot.cards.posts import layout
from bot.cards.posts.entries import Moment
from bot.game.delivery.outcomes import Trouble
from bot.store.outbox import Post
from bot.store.records import Campaign
from bot.tasks.alarm import now

_MESSAGE_GONE, _THREAD_ARCHIVED = 10008, 50083
_TROUBLE_BY_CODE = {
    50007: Trouble.FORBIDDEN,  # DMs are closed.
    50278: Trouble.FORBIDDEN,
    _THREAD_ARCHIVED: Trouble.FORBIDDEN,
    160005: Trouble.FORBIDDEN,  # The thread is locked.
    200000: Trouble.REJECTED,  # AutoMod.
}
_TROUBLE_BY_STATUS = {
    400: Trouble.REJECTED,
    403: Trouble.FORBIDDEN,
    404: Trouble.GONE,
    413: Trouble.REJECTED,
}


class Uneditable(Exception):
    pass


class Undeliverable(Exception):
    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


class Courier:
    def __init__(self, client: discord.Client) -> None:
        self._client = client

    @staticmethod
    def is_transient(error: Exception) -> bool:
        """A fault on the way or at Discord's end, and no bug of ours."""
        return isinstance(error, discord.HTTPException | aiohttp.ClientError | OSError)

    async def deliver(self, post: Post, campaign: Campaign) -> int:
        """Send or edit. Returns the message's id."""
        if post.reply_to and not post.message and (shown := await self._reply_that_arrived(post)):
            return shown
        card = layout.card(post.entries, Moment(campaign, now()), late=post.late)
        try:
            id = post.address
            if post.direct:
                id = (await self._client.create_dm(discord.Object(id))).id
            channel = self._client.get_partial_messageable(id)
            if post.message:
                await channel.get_partial_message(post.message).edit(**message.to_edit(card))
                return post.message
            return (await channel.send(nonce=str(post.nonce), **message.to_send(card))).id
        except discord.HTTPException as error:
            if post.message and error.code in (_MESSAGE_GONE, _THREAD_ARCHIVED):
                raise Uneditable from error
            if trouble := _TROUBLE_BY_CODE.get(error.code) or _TROUBLE_BY_STATUS.get(error.status):
                raise Undeliverable(trouble) from error
            raise

    async def _reply_that_arrived(self, post: Post) -> int:
        """A reply has no nonce. If we never heard whether it arrived, ask before posting again."""
        route = Route(
            "GET",
            "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
            webhook_id=self._client.application_id,
            webhook_token=post.reply_to,
        )
        try:
            found = await self._client.http.request(route)
        except discord.HTTPException as error:
            if error.status in (401, 403, 404):
                return 0
            raise
        private = found.get("flags", 0) & discord.MessageFlags.ephemeral.flag
        return 0 if private else int(found["id"])
