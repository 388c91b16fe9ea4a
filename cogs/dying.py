"""The GM's word on who is awake, unconscious, dying or dead."""

from discord.ext import commands

from bot.cards.posts import controls
from bot.game.actions import dying
from bot.interactions.controls import decide, handles, track
from bot.interactions.origin import Interaction


class Dying(commands.Cog):
    @handles(controls.ConfirmDeath, controls.Spare)
    async def verdict(self, interaction: Interaction, control: controls.OnAsk) -> None:
        dead = isinstance(control, controls.ConfirmDeath)
        await decide(
            interaction, lambda unit: dying.verdict(track(unit, control), control.token, dead=dead)
        )

    @handles(
        controls.Soften, controls.Wake, controls.CallKnockout, controls.Fall, controls.StartDying
    )
    async def accept(self, interaction: Interaction, control: controls.OnOffer) -> None:
        await decide(interaction, lambda unit: dying.accept(track(unit, control), control.offer))
