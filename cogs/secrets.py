"""The buttons that tell of a secret poisoning, or lift a cover name."""

from discord.ext import commands

from bot.cards.kit.control import OnTrack
from bot.cards.kit.form import Form
from bot.cards.posts import controls
from bot.cards.views import gm, pickers
from bot.game.actions import covers, secrets
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import decide, handles, track
from bot.interactions.forms import builds, typed
from bot.interactions.origin import Interaction
from bot.interactions.replies import view


@builds(pickers.SaveSymptoms)
def _symptoms_form(unit: UnitOfWork, control: OnTrack) -> Form:
    secrets.check(track(unit, control))
    return pickers.symptoms_form(track(unit, control))


@builds(pickers.SaveCover)
def _cover_form(unit: UnitOfWork, control: OnTrack) -> Form:
    secrets.check(track(unit, control))
    return pickers.cover_form(track(unit, control))


class Secrets(commands.Cog):
    @handles(controls.Reveal)
    async def reveal(self, interaction: Interaction, control: controls.Reveal) -> None:
        await decide(interaction, lambda unit: secrets.reveal(track(unit, control)))

    @handles(controls.AskSymptoms, gm.AskCover)
    async def open_form(
        self, interaction: Interaction, control: controls.AskSymptoms | gm.AskCover
    ) -> None:
        form = _cover_form if isinstance(control, gm.AskCover) else _symptoms_form
        await view(interaction, lambda unit: form(unit, control))

    @handles(pickers.SaveSymptoms)
    async def tell_symptoms(self, interaction: Interaction, control: pickers.SaveSymptoms) -> None:
        symptoms = typed(interaction).get("symptoms", "")
        await decide(
            interaction, lambda unit: secrets.tell_symptoms(track(unit, control), symptoms)
        )

    @handles(pickers.SaveCover)
    async def reveal_under_cover(
        self, interaction: Interaction, control: pickers.SaveCover
    ) -> None:
        known_as = typed(interaction).get("known_as", "")
        await decide(interaction, lambda unit: secrets.reveal(track(unit, control), known_as))

    @handles(gm.LiftCover)
    async def lift_cover(self, interaction: Interaction, control: gm.LiftCover) -> None:
        await decide(
            interaction,
            lambda unit: covers.lift(TrackRef(unit, control.character), control.known_as_tag),
        )
