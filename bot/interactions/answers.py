"""Getting an answer to an interaction to Discord, in time and whatever Discord refuses."""

import asyncio
import logging
import time
from collections.abc import Awaitable
from dataclasses import replace
from typing import TypeVar

import discord

from bot.cards.kit import message
from bot.cards.kit.card import Card, error
from bot.cards.kit.form import Form, to_modal
from bot.interactions.origin import Interaction
from bot.tasks import courier

T = TypeVar("T")

log = logging.getLogger(__name__)

_PATIENCE = 1.5  # Seconds; Discord wants a first answer within three.
_DEADLINE, _THINKING = "defer at", "thinking"  # Keys of an interaction's `extras`.
_ALREADY_ANSWERED = 40060
_NO_UPLOADS = "⚠️ Discord would not take the file that goes with this."
_REFUSED = "Discord refused my answer, and the host's log has why. /history shows any change."


class Expired(Exception):
    """Discord has told the person that their command failed, and they may have repeated it."""


def _deadline(interaction: Interaction) -> float:
    if _DEADLINE not in interaction.extras:
        age = interaction.client.arrivals.age(interaction)
        interaction.extras[_DEADLINE] = time.monotonic() + _PATIENCE - age
    return float(interaction.extras[_DEADLINE])


async def require_current(interaction: Interaction) -> None:
    """A resumed gateway replays old interactions. Only Discord can say whether one still counts."""
    if interaction.response.is_done() or time.monotonic() <= _deadline(interaction):
        return
    await defer(interaction)
    if not interaction.response.is_done():
        raise Expired
    interaction.client.arrivals.was_in_time(interaction)


async def defer(interaction: Interaction) -> None:
    """Always in private, so that no secret or error can turn public."""
    if not interaction.response.is_done():
        await try_reply(interaction.response.defer(ephemeral=True, thinking=True))
        interaction.extras[_THINKING] = True


async def defer_if_slow(interaction: Interaction, work: Awaitable[T]) -> T:
    """Await `work`, and defer if the time for a first answer is running out."""
    deferring: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_later(
        # One that only looks old, to a clock that is ahead, may still need to open a form.
        max(_deadline(interaction) - time.monotonic(), _PATIENCE / 3),
        lambda: deferring.append(asyncio.create_task(defer(interaction))),
    )
    try:
        return await work
    finally:
        timer.cancel()
        for task in deferring:
            await task


async def show(interaction: Interaction, card: Card | Form) -> None:
    """If Discord refuses it, the person gets its text without its files, or else a word why."""
    for each in card, *_fallbacks(card):
        try:
            await _send(interaction, each)
            return
        except Exception as fault:
            _log_or_raise(fault)
            if not _is_about_the_message(fault):
                return


def _fallbacks(card: Card | Form) -> list[Card]:
    if isinstance(card, Form) or not card.files:
        return [error(_REFUSED)]
    panels = [replace(panel, image="") for panel in card.panels]
    content = f"{card.content}\n{_NO_UPLOADS}".strip()
    return [replace(card, panels=panels, content=content, files=()), error(_REFUSED)]


def _is_about_the_message(fault: Exception) -> bool:
    if not isinstance(fault, discord.HTTPException):
        return False
    return fault.status in (400, 403, 413) and fault.code != _ALREADY_ANSWERED


async def _send(interaction: Interaction, card: Card | Form) -> None:
    response, source = interaction.response, interaction.message
    if isinstance(card, Form):
        if not response.is_done():
            await response.send_modal(to_modal(card))
            return
        card = error("I was too slow to open the form. Please try again.")
    if not response.is_done():
        # A message with a frame can never become one without.
        replaceable = (
            source and source.flags.ephemeral and (card.framed or not source.flags.components_v2)
        )
        if replaceable and not (card.is_error or card.public):
            await response.edit_message(**message.to_edit(card))
        else:
            await response.send_message(ephemeral=not card.public, **message.to_send(card))
    elif interaction.extras.get(_THINKING):
        await interaction.edit_original_response(**message.to_edit(card))
    else:
        await interaction.followup.send(ephemeral=True, **message.to_send(card))
    interaction.extras[_THINKING] = False


async def try_reply(request: Awaitable[T]) -> T | None:
    """None if it failed on the way or at Discord."""
    try:
        return await request
    except Exception as fault:
        _log_or_raise(fault)
        return None


def _log_or_raise(fault: Exception) -> None:
    if not courier.is_transient(fault):
        raise fault
    log.warning("A reply failed: %s", courier.describe(fault))
