"""The picker for a penalty tier, and its forms."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.kit.form import Form
from bot.cards.posts import controls
from bot.cards.views import pickers
from bot.engine import dice
from bot.engine.basics import Refusal
from bot.engine.sheet import LARGEST
from bot.game.actions import penalties
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import chosen, decide, handles, track
from bot.interactions.forms import builds, typed
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond, view
from bot.poisons.values import whole

T = TypeVar("T")


def _field(label: str, read: Callable[[str], T], value: str) -> T | int:
    try:
        return read(value) if value.strip() else 0
    except Refusal as refusal:
        raise Refusal(f"{label}: {refusal}") from None


def _written(values: dict[str, str]) -> penalties.Written:
    def number(name: str, label: str, low: int, high: int) -> int:
        return _field(label, partial(whole, low, high, "%"), values.get(name, ""))

    return penalties.Written(
        text=values.get("text", ""),
        all_resists=number("all_resists", "Modifier to all resists", -LARGEST, LARGEST),
        damage=_field("Hitpoint damage", dice.parse_amount, values.get("damage", "")),
        red=number("red", "Red damage", 0, penalties.MOST_RED),
    )


async def _pick(
    interaction: Interaction, control: controls.OnTier, action: Callable[[TrackRef], None]
) -> None:
    """After a pick the picker stays open, for more of this tier or for the next."""

    def work(unit: UnitOfWork) -> Card:
        ref = track(unit, control)
        action(ref)
        return pickers.picker(ref, penalties.standing_tier(ref, control.failure))

    await respond(interaction, work)


@builds(pickers.SavePenalty)
def _penalty_form(unit: UnitOfWork, control: controls.OnTier) -> Form:
    ref = track(unit, control)
    return pickers.penalty_form(ref, penalties.standing_tier(ref, control.failure))


@builds(pickers.SaveDamage)
def _damage_form(unit: UnitOfWork, control: controls.OnTier) -> Form:
    ref = track(unit, control)
    return pickers.damage_form(ref, penalties.standing_tier(ref, control.failure))


class Penalties(commands.Cog):
    @handles(controls.OpenPicker)
    async def open_picker(self, interaction: Interaction, control: controls.OnTier) -> None:
        def work(unit: UnitOfWork) -> Card:
            ref = track(unit, control)
            return pickers.picker(ref, penalties.to_choose(ref, control.failure))

        await view(interaction, work)

    @handles(pickers.Pick, pickers.PickLower, pickers.PickNothing)
    async def pick(self, interaction: Interaction, control: controls.OnTier) -> None:
        entries = chosen(interaction)
        await _pick(interaction, control, lambda ref: penalties.pick(ref, control.failure, entries))

    @handles(pickers.ChangeTier)
    async def change_tier(self, interaction: Interaction, control: controls.OnTier) -> None:
        await _pick(interaction, control, lambda ref: None)

    @handles(pickers.LiftFromTier)
    async def lift_from_tier(self, interaction: Interaction, control: controls.OnTier) -> None:
        await _pick(interaction, control, lambda ref: penalties.lift_all_from(ref, control.failure))

    @handles(pickers.PickForAll, pickers.NothingForAll)
    async def settle_all(
        self, interaction: Interaction, control: pickers.PickForAll | pickers.NothingForAll
    ) -> None:
        picks = isinstance(control, pickers.PickForAll)
        await decide(
            interaction,
            lambda unit: penalties.settle_all(unit, control.character, with_picks=picks),
        )

    @handles(pickers.PickForMe)
    async def pick_for_me(self, interaction: Interaction, control: controls.OnTier) -> None:
        await _pick(interaction, control, lambda ref: penalties.pick_for_me(ref, control.failure))

    @handles(pickers.WritePenalty, controls.AskDamage)
    async def open_form(self, interaction: Interaction, control: controls.OnTier) -> None:
        form = _damage_form if isinstance(control, controls.AskDamage) else _penalty_form
        await view(interaction, lambda unit: form(unit, control))

    @handles(pickers.SavePenalty)
    async def save_penalty(self, interaction: Interaction, control: controls.OnTier) -> None:
        values = typed(interaction)
        await _pick(
            interaction,
            control,
            lambda ref: penalties.write(ref, control.failure, _written(values)),
        )

    @handles(pickers.SaveDamage)
    async def save_damage(self, interaction: Interaction, control: controls.OnTier) -> None:
        values = typed(interaction)
        await decide(
            interaction,
            lambda unit: penalties.deal(track(unit, control), control.failure, _written(values)),
        )

    @handles(controls.AskKnockout)
    async def ask_knockout(self, interaction: Interaction, control: controls.OnTier) -> None:
        await decide(
            interaction,
            lambda unit: penalties.ask_for_knockout(track(unit, control), control.failure),
        )
