"""From an interaction to an action, and from its outcome to an answer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import TypeVar

import discord

from bot.cards.kit import message
from bot.cards.kit.card import Card, error, notice
from bot.cards.kit.form import Form, to_modal
from bot.cards.posts import layout
from bot.cards.posts.entries import Moment
from bot.engine.basics import Refusal
from bot.game import transaction
from bot.game.core.output import Posted
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import outcomes
from bot.game.delivery.posting import Reply
from bot.game.transaction import Outcome, Work
from bot.interactions import origin
from bot.interactions.origin import Interaction
from bot.store import database
from bot.store.entries import GMS, Entry
from bot.store.outbox import Post
from bot.store.records import Campaign
from bot.tasks.alarm import now
from bot.tasks.courier import Courier

T = TypeVar("T")
Answer = TypeVar("Answer", bound=Card | Form | Posted)

log = logging.getLogger(__name__)

_PATIENCE = 1.5  # Seconds; Discord wants a first answer within three.
_DATABASE_TROUBLE = {
    "SQLITE_FULL": "the disk that holds my database is full",
    "SQLITE_BUSY": "another program has locked my database",
}


async def respond(interaction: Interaction, work: Work[Answer]) -> Answer | None:
    """Act, commit, word and send. Returns what `work` did, or None if it was refused."""
    reply = Reply(interaction.token, interaction.message.id if interaction.message else 0)
    address = (interaction.guild_id and interaction.channel_id) or interaction.user.id
    with interaction.client.sender.replying(address):
        async with guarded(interaction):
            outcome = await _perform(interaction, work, reply)
            if not isinstance(outcome.value, Posted):
                await show(interaction, outcome.value)
            elif outcome.told.post:
                await _show_post(interaction, outcome.told.post, outcome.campaign)
            else:
                await show(interaction, _echo(outcome.told.echo, outcome.campaign))
            return outcome.value
    return None


async def post(interaction: Interaction, action: Work[None]) -> None:
    """Do an action, and answer with what it tells the channel."""

    def work(unit: UnitOfWork) -> Posted:
        action(unit)
        return Posted()

    await respond(interaction, work)


async def view(interaction: Interaction, work: Work[Card | Form]) -> None:
    """Answer with something that changes nothing in the game."""
    await respond(interaction, work)


async def perform(interaction: Interaction, work: Work[T]) -> T:
    """Do one step of a longer command, inside `guarded`."""
    return (await _perform(interaction, work, None)).value


async def look(interaction: Interaction, work: Work[T]) -> T:
    """Read the campaign as it is stored, for an autocomplete."""
    client, request = interaction.client, await origin.request(interaction)
    return await client.database.run(lambda db: transaction.look(db, request, client.dice, work))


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
            await _ignore_transient(response.send_modal(to_modal(card)))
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


async def _perform(interaction: Interaction, work: Work[T], reply: Reply | None) -> Outcome[T]:
    return await defer_if_slow(interaction, _act(interaction, work, reply))


async def _act(interaction: Interaction, work: Work[T], reply: Reply | None) -> Outcome[T]:
    client, request = interaction.client, await origin.request(interaction, reply)
    client.sender.reconsider(request.guild)
    act = partial(transaction.act, request=request, dice=client.dice, work=work)
    try:
        outcome = await client.database.run(partial(act, unless_overdue=True))
    except transaction.Overdue as overdue:
        await client.scheduler.catch_up(overdue.campaign, request.now_ms)
        outcome = await client.database.run(act)
    client.scheduler.notice(outcome.wakeups)
    return outcome


async def _show_post(interaction: Interaction, post: Post, campaign: Campaign) -> None:
    """Answer with a post from the outbox. If that fails, it is still there for the sender."""
    client, response = interaction.client, interaction.response
    if response.is_done():
        await show(interaction, notice("Done. The result is on its way to the channel."))
        return
    card = layout.card(post.entries, Moment(campaign, campaign.seen), late=post.late)
    version: int | None = post.version
    if post.message:
        version = None if client.sender.is_contended(post.address) else version
        answer = await _ignore_transient(response.edit_message(**message.to_edit(card)))
    else:
        answer = await _ignore_transient(response.send_message(**message.to_send(card)))
    if shown := answer and (post.message or answer.message_id):
        try:
            await client.database.write(lambda db: outcomes.shown(db, post, shown, version))
        except database.Error as trouble:  # The action stands, so the person is told nothing.
            log.warning("Could not note a reply as sent; the sender will: %r", trouble)


def _echo(echo: Sequence[Entry], campaign: Campaign) -> Card:
    if not echo:
        return notice("Done.")
    card = layout.card(echo, Moment(campaign, now()))
    card.pings, card.content = (), ""
    if any(entry.audience == GMS for entry in echo):
        where = f"<#{campaign.gm_channel}>" if campaign.gm_channel else "the GM's DMs"
        card.content = f"🔒 Players see nothing of this. Its ticks go to {where}."
    return card
