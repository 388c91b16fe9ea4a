"""From an interaction to an action, and from its outcome to an answer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import discord

from bot.cards.kit import message
from bot.cards.kit.card import Card, Form, error, notice
from bot.cards.posts import layout
from bot.cards.posts.entries import Moment
from bot.engine.basics import Refusal
from bot.game import transaction
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import outcomes
from bot.game.delivery.posting import Reply
from bot.game.transaction import Outcome
from bot.interactions import origin
from bot.interactions.origin import Interaction
from bot.store import database
from bot.store.entries import GMS, Post
from bot.store.records import Campaign
from bot.tasks.alarm import now
from bot.tasks.courier import Courier

T = TypeVar("T")
Work = Callable[[UnitOfWork], Card | Form | None]

log = logging.getLogger(__name__)

_PATIENCE = 1.5  # Seconds; Discord wants a first answer within three.
_DATABASE_TROUBLE = {
    "SQLITE_FULL": "the disk that holds my database is full",
    "SQLITE_BUSY": "another program has locked my database",
}


async def respond(interaction: Interaction, work: Work, campaign: int = 0) -> bool:
    """Do `work`, and show the card that it returns or else what it did. False if it was refused."""
    pressed = interaction.message.id if interaction.message else 0
    loop, worded = asyncio.get_running_loop(), dict[str, Any]()

    def word(campaign: Campaign) -> None:
        """While the disk flushes, which takes about as long. Nothing is sent until it has."""
        worded.update(_arguments(reply.post, campaign) if reply.post else {})

    reply = Reply(
        interaction.token, pressed, lambda settled: loop.call_soon_threadsafe(word, settled)
    )
    address = (interaction.guild_id and interaction.channel_id) or interaction.user.id
    with interaction.client.sender.replying(address):
        async with guarded(interaction):
            outcome = await _perform(interaction, work, campaign, reply)
            if outcome.value is not None:
                await show(interaction, outcome.value)
            elif reply.post:
                arguments = worded or _arguments(reply.post, outcome.campaign)
                await _show_post(interaction, reply.post, arguments)
            else:
                await show(interaction, _echo(reply, outcome.campaign))
            return True
    return False


async def perform(
    interaction: Interaction, work: Callable[[UnitOfWork], T], campaign: int = 0
) -> T:
    """Do one step of a longer command, inside `guarded`."""
    return (await _perform(interaction, work, campaign, None)).value


async def look(interaction: Interaction, work: Callable[[UnitOfWork], T]) -> T:
    host, request = interaction.client, await origin.request(interaction, 0)
    return await host.database.run(lambda db: transaction.look(db, request, host.dice, work))


@asynccontextmanager
async def guarded(interaction: Interaction) -> AsyncIterator[None]:
    """The one error handler: whatever goes wrong, the person is told in private."""
    try:
        yield
    except Refusal as refusal:
        await show(interaction, error(str(refusal)))
    except database.Error as trouble:
        log.warning("The database failed a command: %r", trouble)
        code = getattr(trouble, "sqlite_errorname", "")
        cause = _DATABASE_TROUBLE.get(code, "I cannot write to my database (is its disk full?)")
        said = (
            f"Nothing was changed, because {cause}. Try again, and tell the bot's host if it lasts."
        )
        await show(interaction, error(said))
    except Exception:
        log.exception("A command failed")
        await show(interaction, error("Something went wrong on my side. The host's log has it."))


async def defer(interaction: Interaction) -> None:
    """Always in private, so that no secret or error can turn public."""
    if not interaction.response.is_done():
        await _ignore_transient(interaction.response.defer(ephemeral=True, thinking=True))


async def defer_if_slow(interaction: Interaction, work: Awaitable[T]) -> T:
    """Await `work`, and defer if the time for a first answer is running out."""
    deadline = interaction.extras.setdefault("defer at", time.monotonic() + _PATIENCE)
    deferring: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        deadline - time.monotonic(),
        lambda: deferring.append(asyncio.create_task(defer(interaction))),
    )
    try:
        return await work
    finally:
        timer.cancel()
        for task in deferring:
            await task


async def download(interaction: Interaction, file: discord.Attachment) -> bytes:
    await defer(interaction)
    try:
        return await file.read()
    except discord.HTTPException:
        raise Refusal("Discord would not give me that file. Please upload it again.") from None


async def show(interaction: Interaction, card: Card | Form) -> None:
    response, source = interaction.response, interaction.message
    if isinstance(card, Form):
        if not response.is_done():
            await _ignore_transient(response.send_modal(message.to_modal(card)))
            return
        card = error("I was too slow to open the form. Please try again.")
    if response.is_done():
        await _ignore_transient(interaction.followup.send(ephemeral=True, **message.to_send(card)))
    elif source and source.flags.ephemeral and (card.panels or card.rows):
        await _ignore_transient(response.edit_message(**message.to_edit(card)))
    else:
        await _ignore_transient(
            response.send_message(ephemeral=not card.public, **message.to_send(card))
        )


async def _ignore_transient(request: Awaitable[T]) -> T | None:
    try:
        return await request
    except Exception as fault:
        if not Courier.is_transient(fault):
            raise
        # Not the error's own text, which can hold the interaction's token.
        log.warning("A reply failed: %s %s", type(fault).__name__, getattr(fault, "code", ""))
        return None


async def _perform(
    interaction: Interaction, work: Callable[[UnitOfWork], T], campaign: int, reply: Reply | None
) -> Outcome[T]:
    host, woken = interaction.client, transaction.Wakeups()

    async def act() -> Outcome[T]:
        request = await origin.request(interaction, campaign)
        host.sender.reconsider(request.guild)
        return await host.database.run(
            lambda db: transaction.act(db, request, host.dice, work, reply, woken)
        )

    try:
        return await defer_if_slow(interaction, act())
    finally:
        host.scheduler.expect(woken.times)
        host.sender.look_at(woken.addresses)


def _arguments(post: Post, campaign: Campaign) -> dict[str, Any]:
    card = layout.card(post.entries, Moment(campaign, campaign.seen), late=post.late)
    return message.to_edit(card) if post.message else message.to_send(card)


async def _show_post(interaction: Interaction, post: Post, worded: dict[str, Any]) -> None:
    """Answer with a post from the outbox. If that fails, it is still there for the sender."""
    host, response = interaction.client, interaction.response
    if response.is_done():
        await show(interaction, notice("Done. The result is on its way to the channel."))
        return
    version: int | None = post.version
    if post.message:
        version = None if host.sender.is_contended(post.address) else version
        answer = await _ignore_transient(response.edit_message(**worded))
    else:
        answer = await _ignore_transient(response.send_message(**worded))
    if shown := answer and (post.message or answer.message_id):
        try:
            await host.database.write(lambda db: outcomes.shown(db, post, shown, version))
        except database.Error as trouble:  # The action stands, so the person is told nothing.
            log.warning("Could not note a reply as sent; the sender will: %r", trouble)


def _echo(reply: Reply, campaign: Campaign) -> Card:
    if not reply.echo:
        return notice("Done.")
    card = layout.card(reply.echo, Moment(campaign, now()))
    card.pings, card.content = (), ""
    if any(entry.audience == GMS for entry in reply.echo):
        where = f"<#{campaign.gm_channel}>" if campaign.gm_channel else "the GM's DMs"
        card.content = f"🔒 Players see nothing of this. Its ticks go to {where}."
    return card
