"""Gets one post to Discord, and says what an error means."""

import logging
from dataclasses import replace

import aiohttp
import discord
from discord.http import Route

from bot.cards.kit import message
from bot.cards.kit.card import Card
from bot.cards.posts import layout, problems
from bot.cards.posts.entries import Moment
from bot.game.core import quiet_hours
from bot.game.delivery.outcomes import Delivery, Recipient
from bot.store.outbox import Post, Trouble
from bot.store.records import Campaign
from bot.tasks.alarm import now

log = logging.getLogger(__name__)

CHANNEL_GONE, MESSAGE_GONE, _THREAD_ARCHIVED = 10003, 10008, 50083
_TROUBLE_BY_CODE = {
    CHANNEL_GONE: Trouble.GONE,
    50007: Trouble.DMS_CLOSED,
    50278: Trouble.DMS_CLOSED,
    _THREAD_ARCHIVED: Trouble.FORBIDDEN,
    160005: Trouble.FORBIDDEN,  # The thread is locked.
    200000: Trouble.BLOCKED,
}
_TROUBLE_BY_STATUS = {400: Trouble.INVALID, 403: Trouble.FORBIDDEN, 413: Trouble.INVALID}


class Uneditable(Exception):
    pass


class Undeliverable(Exception):
    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


def is_transient(error: Exception) -> bool:
    """A fault on the way or at Discord's end, and no bug of ours."""
    return isinstance(error, discord.HTTPException | aiohttp.ClientError | OSError)


def describe(error: Exception) -> str:
    """For the log: Discord's code and the fields that it names, but no address with a token."""
    if isinstance(error, discord.HTTPException):
        return " ".join(f"HTTP {error.status}, code {error.code}: {error.text}".split())[:500]
    return type(error).__name__


def _worded(post: Post, moment: Moment) -> Card:
    """A bug in the wording of one post must not hold up those behind it."""
    try:
        return problems.card(post.reports) if post.reports else layout.card(post, moment)
    except Exception:
        log.exception("A post of campaign %d could not be worded", post.campaign)
        return problems.unworded()


def card_now(post: Post, campaign: Campaign, to: Recipient) -> tuple[Card, list[int]]:
    """The post as it is to be shown at this moment, and whom quiet hours keep it from pinging."""
    now_ms = now()
    card = _worded(post, Moment(campaign, now_ms))
    if post.is_for_gms:
        concerned = {to.address if to.direct else post.gm_id or campaign.last_gm}
    else:
        concerned = {entry.owner for entry in post.entries if entry.owner}
    concerned.update(card.pings)
    players = campaign.players
    quiet = {id for id in concerned & players.keys() if quiet_hours.left(players[id].quiet, now_ms)}
    pings = [user for user in card.pings if user not in quiet]
    unpinged = [user for user in card.pings if user in quiet and not post.message]
    silent = card.silent or (bool(concerned) and quiet == concerned)
    return replace(card, pings=pings, silent=silent), unpinged


async def deliver(
    client: discord.Client, post: Post, campaign: Campaign, to: Recipient
) -> Delivery:
    """Send or edit."""
    if post.reply_to and not post.message and (shown := await _reply_that_arrived(client, post)):
        return Delivery(post, to, shown)
    card, unpinged = card_now(post, campaign, to)
    try:
        id = (await client.create_dm(discord.Object(to.address))).id if to.direct else to.address
        channel = client.get_partial_messageable(id)
        if post.message:
            await channel.get_partial_message(post.message).edit(**message.to_edit(card))
            return Delivery(post, to, post.message)
        sent = await channel.send(nonce=str(post.nonce), **message.to_send(card))
        return Delivery(post, to, sent.id, unpinged)
    except discord.HTTPException as error:
        if post.message and error.code in (MESSAGE_GONE, _THREAD_ARCHIVED):
            raise Uneditable from error
        if trouble := _TROUBLE_BY_CODE.get(error.code) or _TROUBLE_BY_STATUS.get(error.status):
            log.warning("Discord refused a post to %d: %s", to.address, describe(error))
            raise Undeliverable(trouble) from error
        raise


async def _reply_that_arrived(client: discord.Client, post: Post) -> int:
    """A reply has no nonce. If we never heard whether it arrived, ask before posting again."""
    route = Route(
        "GET",
        "/webhooks/{webhook_id}/{webhook_token}/messages/@original",
        webhook_id=client.application_id,
        webhook_token=post.reply_to,
    )
    try:
        found = await client.http.request(route)
    except discord.HTTPException as error:
        if error.status in (401, 403, 404):
            return 0
        raise
    private = found.get("flags", 0) & discord.MessageFlags.ephemeral.flag
    return 0 if private else int(found["id"])
