"""From an interaction to an action, and from its outcome to an answer."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TypeVar

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.cards.kit import message
from bot.cards.kit.card import Card, error, notice
from bot.cards.kit.form import Form
from bot.cards.posts import layout, problems
from bot.cards.posts.entries import Moment
from bot.engine.basics import Record, Refusal
from bot.game import transaction
from bot.game.core.output import Posted
from bot.game.core.slices import Sliced
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import outcomes
from bot.game.delivery.outcomes import Delivery, Recipient
from bot.game.delivery.posting import Reply
from bot.game.transaction import Outcome, Work
from bot.interactions import acting, answers, forms, origin
from bot.interactions.acting import Act, at_once
from bot.interactions.answers import defer, defer_if_slow, show
from bot.interactions.origin import Interaction
from bot.store import database, outbox
from bot.store.entries import GMS, Entry
from bot.store.outbox import Post, Problem, Trouble
from bot.store.records import Campaign
from bot.tasks import courier, recipients
from bot.tasks.alarm import now

T = TypeVar("T")
Answer = TypeVar("Answer", bound=Card | Form | Posted)

log = logging.getLogger(__name__)

_DATABASE_TROUBLE = {
    "SQLITE_FULL": "the disk that holds my database is full",
    "SQLITE_BUSY": "another program has locked my database",
}
_BUG = "Something went wrong on my side. The host's log has it."


class _Manner(Record, frozen=True, kw_only=True):
    changes_the_game: bool = True  # Then the rolls that are due come first.
    salvage: bool = False  # See `Request.salvage`.


async def respond(
    interaction: Interaction, work: Work[Answer], *, salvage: bool = False
) -> Answer | None:
    """Act, commit, word and send. Returns what `work` did, or None if it was refused."""
    return await _answer(interaction, at_once(work), _Manner(salvage=salvage))


async def post(interaction: Interaction, action: Work[None]) -> None:
    """Do an action, and answer with what it tells the channel."""

    def work(unit: UnitOfWork) -> Posted:
        action(unit)
        return Posted()

    await respond(interaction, work)


async def post_in_slices(interaction: Interaction, action: Work[Sliced[None]]) -> None:
    """Like `post`, for an action that can take long."""
    await _answer(interaction, acting.in_slices(action), _Manner())


async def view(interaction: Interaction, work: Work[Card | Form], *, salvage: bool = False) -> None:
    """Answer with something that changes nothing in the game, and waits for no roll."""
    await _answer(interaction, at_once(work), _Manner(changes_the_game=False, salvage=salvage))


async def perform(interaction: Interaction, work: Work[T], *, salvage: bool = False) -> T:
    """Do one step of a longer command, inside `guarded`. Like a view, it waits for no roll."""
    manner = _Manner(changes_the_game=False, salvage=salvage)
    return (await _perform(interaction, at_once(work), None, manner)).value


async def look(interaction: Interaction, work: Work[T]) -> T:
    """Read the campaign as it is stored, for an autocomplete."""
    client, request = interaction.client, await origin.request(interaction)
    read = partial(transaction.look, request=request, dice=client.dice, work=work)
    return await client.database.run(read, request.guild)


@asynccontextmanager
async def guarded(interaction: Interaction) -> AsyncIterator[None]:
    """The one error handler: whatever goes wrong, the person is told in private."""
    try:
        yield
    except answers.Expired:
        log.info("Dropped a command that arrived too late to be answered")
    except Exception as trouble:
        card = _explained(trouble)
        if (
            isinstance(trouble, Refusal)
            and interaction.type is discord.InteractionType.modal_submit
        ):
            with suppress(Refusal, database.Error):
                card = await perform(
                    interaction, partial(forms.mistake, interaction=interaction, refusal=trouble)
                )
        await show(interaction, card)


async def on_command_error(interaction: Interaction, failure: app_commands.AppCommandError) -> None:
    """For what goes wrong outside `guarded`, such as an option that discord.py cannot resolve."""
    if interaction.type is discord.InteractionType.autocomplete:
        log.warning("An autocomplete failed: %s", failure)
        return
    async with guarded(interaction):
        if isinstance(failure, app_commands.CommandInvokeError):
            raise failure.original
        log.warning("A command could not be read: %s", failure)
        await origin.require_membership(interaction)
        if isinstance(failure, app_commands.TransformerError):
            raise Refusal(f"I cannot find or use that {failure.type.name}. Please pick another.")
        raise Refusal("That command has changed. Reload Discord, and try again.")


def _explained(trouble: Exception) -> Card:
    if isinstance(trouble, Refusal):
        return error(str(trouble))
    if isinstance(trouble, origin.NotAMember):
        link = f"[Invite me]({trouble.invite_link})"
        return Card(
            content=f"⚠️ I am not a member of this server, so I cannot post. {link} first.",
            is_error=True,
        )
    if database.is_damage(trouble):
        log.error("A command failed: %s", database.explain_damage(trouble))
        return problems.card(Problem(Trouble.DAMAGED))
    if not isinstance(trouble, database.Error):
        log.error("A command failed", exc_info=trouble)
        return error(_BUG)
    log.warning("The database failed a command: %r", trouble)
    code = getattr(trouble, "sqlite_errorname", "")
    cause = _DATABASE_TROUBLE.get(code, "I cannot write to my database (is its disk full?)")
    return error(
        f"Nothing was changed, because {cause}. Try again, and tell the bot's host if it lasts."
    )


async def download(interaction: Interaction, file: discord.Attachment) -> bytes:
    await defer(interaction)
    try:
        return await file.read()
    except discord.HTTPException:
        raise Refusal("Discord would not give me that file. Please upload it again.") from None


async def _answer(interaction: Interaction, act: Act[Answer], manner: _Manner) -> Answer | None:
    reply = Reply(interaction.token, interaction.message.id if interaction.message else 0)
    address = (interaction.guild_id and interaction.channel_id) or interaction.user.id
    with interaction.client.sender.replying(address):
        async with guarded(interaction):
            outcome = await _perform(interaction, act, reply, manner)
            if isinstance(outcome.value, Posted):
                await _show_told(interaction, outcome)
            else:
                await show(interaction, outcome.value)
            if outcome.dms_are_closed and not isinstance(outcome.value, Form):
                await _warn_of_closed_dms(interaction)
            return outcome.value
    return None


async def _perform(
    interaction: Interaction, act: Act[T], reply: Reply | None, manner: _Manner
) -> Outcome[T]:
    async def run() -> Outcome[T]:
        await origin.require_membership(interaction)
        request = replace(
            await origin.request(interaction),
            reply=reply,
            salvage=manner.salvage,
            unless_overdue=manner.changes_the_game and not manner.salvage,
        )
        return await acting.run(interaction.client, request, act)

    with interaction.client.arrivals.admit(interaction.user.id):
        if manner.changes_the_game:
            await answers.require_current(interaction)
        return await defer_if_slow(interaction, run())


async def _show_told(interaction: Interaction, outcome: Outcome[Answer]) -> None:
    post, campaign = outcome.told.post, outcome.campaign
    if post is None or (post.is_for_gms and not await _may_edit(interaction, post, campaign)):
        await show(interaction, _echo(outcome.told.echo, campaign))
    elif interaction.response.is_done() or not await _show_post(interaction, post, campaign):
        await show(interaction, notice("Done. The result is on its way to the channel."))


async def _may_edit(interaction: Interaction, post: Post, campaign: Campaign) -> bool:
    guild = interaction.client.get_guild(campaign.guild)
    if guild is None:
        return False
    asking = defer_if_slow(interaction, recipients.may_edit(guild, campaign, post))
    return bool(await answers.try_reply(asking))


async def _show_post(interaction: Interaction, post: Post, campaign: Campaign) -> bool:
    """Answer with a post from the outbox. If that fails, it is still there for the sender."""
    client, response = interaction.client, interaction.response
    to = Recipient(post.address, post.direct)
    card, unpinged = courier.card_now(post, campaign, to)
    version: int | None = post.version
    if post.message:
        version = None if client.sender.is_contended(post.address) else version
        answer = await answers.try_reply(response.edit_message(**message.to_edit(card)))
    else:
        answer = await answers.try_reply(response.send_message(**message.to_send(card)))
    if shown := answer and (post.message or answer.message_id):
        delivery = Delivery(post, to, shown, unpinged)
        try:
            await client.database.write(
                lambda db: outcomes.shown(db, delivery, version), campaign.guild
            )
        except database.Error as trouble:  # The action stands, so the person is told nothing.
            log.warning("Could not note a reply as sent; the sender will: %r", trouble)
    return answer is not None


async def _warn_of_closed_dms(interaction: Interaction) -> None:
    """Once for each time that a DM has been refused."""
    await show(interaction, problems.card(Problem(Trouble.DMS_CLOSED)))
    forget = partial(outbox.clear_refusal, address=interaction.user.id)
    with suppress(database.Error):
        await interaction.client.database.write(forget)


def _echo(echo: Sequence[Entry], campaign: Campaign) -> Card:
    if not echo:
        return notice("Done.")
    card = layout.echo(echo, Moment(campaign, now()))
    if any(entry.audience == GMS for entry in echo):
        where = f"<#{campaign.gm_channel}>" if campaign.gm_channel else "the GM's DMs"
        card.content += f"\n-# Players see nothing that has a 🔒. It goes to {where}."
    return card
