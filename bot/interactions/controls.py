"""From the use of a button, menu or form to the method of a cog that handles it."""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

import discord
from discord.ext import commands

from bot.cards.kit import control, form
from bot.cards.kit.card import error
from bot.cards.kit.control import Control, OnTrack
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.origin import Interaction, payload
from bot.interactions.replies import show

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


def typed(interaction: Interaction) -> dict[str, str]:
    """What was put into a form, by field."""
    return dict(form.submitted(payload(interaction).get("components", [])))
