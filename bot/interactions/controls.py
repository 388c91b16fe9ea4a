"""From the use of a button, menu or form to the method of a cog that handles it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

import discord
from discord.ext import commands

from bot.cards.kit import control
from bot.cards.kit.card import Card, error
from bot.cards.kit.control import Control, OnTrack
from bot.cards.views import gm
from bot.engine.basics import Refusal
from bot.game.core import turns
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.transaction import Work
from bot.interactions.answers import show
from bot.interactions.origin import Interaction, payload
from bot.interactions.replies import post, respond

Handler = Callable[[Interaction, Any], Awaitable[None]]
Method = TypeVar("Method", bound=Callable[..., Awaitable[None]])

_HANDLED: dict[object, tuple[type[Control], ...]] = {}


def handles(*kinds: type[Control]) -> Callable[[Method], Method]:
    """Have a cog's method called with the interaction and the control, for any of these."""

    def mark(method: Method) -> Method:
        _HANDLED[method] = kinds
        return method

    return mark


class Router:
    def __init__(self, cogs: Iterable[commands.Cog]) -> None:
        self.handlers: dict[str, tuple[type[Control], Handler]] = {
            kind.kind(): (kind, getattr(cog, name))
            for cog in cogs
            for name, method in inspect.getmembers(type(cog), inspect.iscoroutinefunction)
            for kind in _HANDLED.get(method, ())
        }

    async def on_interaction(self, interaction: Interaction) -> None:
        kinds = discord.InteractionType
        if interaction.type not in (kinds.component, kinds.modal_submit):
            return
        id = payload(interaction).get("custom_id", "")
        parts = control.split(id)
        if parts and parts[0] in self.handlers:
            kind, handler = self.handlers[parts[0]]
            if (used := kind.from_numbers(parts[1])).id == id:
                await handler(interaction, used)
                return
        await show(interaction, error(STALE))


def track(unit: UnitOfWork, control: OnTrack) -> TrackRef:
    return TrackRef(unit, control.character, control.track)


def chosen(interaction: Interaction) -> list[str]:
    """The values picked from a menu."""
    return list(payload(interaction).get("values", []))


def chosen_number(interaction: Interaction) -> int:
    value = "".join(chosen(interaction))
    if not (value.isascii() and value.isdigit() and len(value) < 18):
        raise Refusal(STALE)
    return int(value)


async def decide(interaction: Interaction, action: Work[None]) -> None:
    """A GM's decision. Made on their private panel, it leaves the panel up to date."""

    def on_the_panel(unit: UnitOfWork) -> Card:
        action(unit)
        turns.play(unit, unit.now)
        return gm.panel(unit)

    if interaction.message and interaction.message.flags.ephemeral:
        await respond(interaction, on_the_panel)
    else:
        await post(interaction, action)
