"""`/poison`: giving, watching and treating poisons."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.kit.text import dotted
from bot.cards.posts import controls
from bot.cards.views import board, clock, pickers, poisons
from bot.cards.views import dosing as dose_views
from bot.cards.views import odds as odds_cards
from bot.engine.basics import Refusal
from bot.engine.levels import LEVELS
from bot.engine.sheet import Resist
from bot.game.actions import dosing, forecast, penalties, remedies, secrets, treatment
from bot.game.actions.poisonings import Which
from bot.game.core import roster
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.transaction import Work
from bot.interactions import members
from bot.interactions.answers import defer, show
from bot.interactions.controls import decide, handles, track
from bot.interactions.options import (
    GROUPS,
    LEVEL_CHOICES,
    SHARE,
    AnyCharacter,
    AnyCharacterList,
    MemberList,
    PoisonName,
    RemedyName,
    RunningPoison,
    viewer,
)
from bot.interactions.origin import Interaction
from bot.interactions.replies import guarded, perform, post, respond, view

_DOSE = {
    "poison": "Which poison",
    "servings": "How many servings: each after the first is −10",
    "grams": "The amount in grams, instead of servings",
    "injected": "Straight into the blood: −30",
    "recent": "Overrule “affected recently”, which is +10",
    "delay": "Time before the first roll, such as 10m or 1d4 hours",
    "secret": "Rolled by the bot and told only to the GM",
    "known_as": "Run it openly under this cover name, such as Marsh fever",
}
_WHICH = {
    "character": "Whose poisoning, if there are several",
    "poison": "Which poison, if there are several",
}
_SECRET = "True for the secret one, if there are both"


async def _give(interaction: Interaction, work: Work[dosing.Dosed | Card]) -> None:
    """Give a dose. Then tell the GM in private if it may well kill, and once offer the styles."""
    dosed = await respond(interaction, work)
    if not (isinstance(dosed, dosing.Dosed) and interaction.response.is_done()):
        return
    async with guarded(interaction):
        chances = []
        for name, inputs in dosed.at_risk:
            with suppress(Refusal):  # Nobody asked for these odds, so too many is no error.
                chances.append(
                    (name, (await interaction.client.forecaster.odds(dosed.guild, inputs)).dying)
                )
        if warning := odds_cards.warning(dosed.poison, chances):
            await show(interaction, warning)
        if dosed.offers_style:
            await show(interaction, clock.style_offer(dosed.campaign))


class Poisons(commands.GroupCog, name="poison", description="Give, watch and treat poisons"):
    @app_commands.command(description="Poison a member's character")
    @app_commands.describe(**_DOSE, target="Whose character; one is made if they have none")
    @app_commands.rename(known_as="known-as")
    async def apply(
        self,
        interaction: Interaction,
        poison: PoisonName,
        target: discord.Member | discord.User,
        servings: int | None = None,
        grams: float | None = None,
        injected: bool = False,
        recent: bool | None = None,
        delay: str | None = None,
        secret: bool = False,
        known_as: str | None = None,
    ) -> None:
        order = dosing.Order(
            poison=poison,
            servings=servings,
            grams=grams,
            injected=injected,
            recent=recent,
            delay=delay,
            secret=secret,
            known_as=known_as,
        )
        no_person = "The target must be a person in this server. For NPCs, use /poison dose."
        await _give(
            interaction, lambda unit: dosing.apply(unit, order, members.person(target, no_person))
        )

    @app_commands.command(description="Poison several characters or NPCs at once")
    @app_commands.describe(
        **_DOSE, characters=f"Names, @members, or {GROUPS}; new names can become NPCs"
    )
    @app_commands.rename(known_as="known-as")
    async def dose(
        self,
        interaction: Interaction,
        poison: PoisonName,
        characters: MemberList,
        servings: int | None = None,
        grams: float | None = None,
        injected: bool = False,
        recent: bool | None = None,
        delay: str | None = None,
        secret: bool = False,
        known_as: str | None = None,
    ) -> None:
        order = dosing.Order(
            poison=poison,
            servings=servings,
            grams=grams,
            injected=injected,
            recent=recent,
            delay=delay,
            secret=secret,
            known_as=known_as,
        )
        named = await members.named_in(interaction, characters)

        def work(unit: UnitOfWork) -> dosing.Dosed | Card:
            result = dosing.dose(unit, order, characters, named)
            return (
                result if isinstance(result, dosing.Dosed) else dose_views.strangers(unit, result)
            )

        await _give(interaction, work)

    @app_commands.command(description="Who has what, how bad it is, and what is waiting on whom")
    @app_commands.describe(character="Only this character", share=SHARE)
    async def status(
        self, interaction: Interaction, character: AnyCharacter | None = None, share: bool = False
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            who = viewer(unit, share=share)
            return board.status(
                unit, who, only=roster.named(unit, character, who).id if character else 0
            )

        await view(interaction, work)

    @app_commands.command(description="End a poisoning now, and lift its penalties (GM)")
    @app_commands.describe(
        character=f"Whose, if there are several: names, or {GROUPS}",
        poison=_WHICH["poison"],
        reason="Why, such as a healer",
        secret=_SECRET,
        keep_penalties="Let its timed penalties run out by themselves",
    )
    @app_commands.rename(keep_penalties="keep-penalties")
    async def cure(
        self,
        interaction: Interaction,
        character: AnyCharacterList | None = None,
        poison: RunningPoison | None = None,
        reason: str | None = None,
        secret: bool | None = None,
        keep_penalties: bool = False,
    ) -> None:
        which = Which(character=character, poison=poison, secret=secret)
        await post(
            interaction,
            lambda unit: treatment.cure(unit, which, reason, keep_penalties=keep_penalties),
        )

    @app_commands.command(description="Try a remedy. A player's waits for the GM to allow it")
    @app_commands.describe(
        remedy="Any name; only the right one works",
        character="On whom, if not your active character",
    )
    async def treat(
        self, interaction: Interaction, remedy: RemedyName, character: AnyCharacter | None = None
    ) -> None:
        await post(interaction, lambda unit: remedies.treat(unit, remedy, character))

    @app_commands.command(
        description="Change a running poisoning, as for an antidote or a critical (GM)"
    )
    @app_commands.describe(
        **_WHICH,
        level="The level that the next failure is felt at",
        modifier="Added to each of its remaining rolls, such as 30",
        rolls_left="Active resists still to make; 0 ends them",
        lasting_every="Time between lasting checks, such as 6 hours",
        lasting_damage="Damage for each failed lasting check",
        lasting_penalty="Modifier to all resists while it lingers, such as -10",
        reason="Why; shown with the change and in the history",
        here="Post its ticks in this channel from now on",
        secret=_SECRET,
    )
    @app_commands.rename(
        rolls_left="rolls-left",
        lasting_every="lasting-every",
        lasting_damage="lasting-damage",
        lasting_penalty="lasting-penalty",
    )
    @app_commands.choices(level=LEVEL_CHOICES)
    async def adjust(
        self,
        interaction: Interaction,
        character: AnyCharacter | None = None,
        poison: RunningPoison | None = None,
        level: str | None = None,
        modifier: int | None = None,
        rolls_left: int | None = None,
        lasting_every: str | None = None,
        lasting_damage: int | None = None,
        lasting_penalty: int | None = None,
        reason: str | None = None,
        here: bool = False,
        secret: bool | None = None,
    ) -> None:
        new_level = next((each for each in LEVELS if each.slug == level), None)
        change = treatment.Adjustment(
            reason=reason,
            level=new_level,
            modifier=modifier,
            rolls_left=rolls_left,
            lasting_every=lasting_every,
            lasting_damage=lasting_damage,
            lasting_penalty=lasting_penalty,
            here=here,
        )
        await post(
            interaction,
            lambda unit: treatment.adjust(
                unit, Which(character=character, poison=poison, secret=secret), change
            ),
        )

    @app_commands.command(
        description="Pick the penalties for a tier that is still to be chosen (GM)"
    )
    @app_commands.describe(character="Whose, if not the first that has one")
    async def penalty(
        self, interaction: Interaction, character: AnyCharacter | None = None
    ) -> None:
        await view(
            interaction, lambda unit: pickers.picker(*penalties.first_to_choose(unit, character))
        )

    @app_commands.command(
        description="Name a secret or covered poisoning, or tell only part of it (GM)"
    )
    @app_commands.describe(
        **_WHICH,
        symptoms="Post only this, and keep the poison secret",
        known_as="Bring a secret one into the open under this cover name",
    )
    @app_commands.rename(known_as="known-as")
    async def reveal(
        self,
        interaction: Interaction,
        character: AnyCharacter | None = None,
        poison: RunningPoison | None = None,
        symptoms: str | None = None,
        known_as: str | None = None,
    ) -> None:
        which = Which(character=character, poison=poison)
        await post(
            interaction,
            lambda unit: secrets.reveal_as_typed(unit, which, symptoms=symptoms, known_as=known_as),
        )

    @app_commands.command(description="A poison's stat block")
    @app_commands.describe(poison="Which poison", share=SHARE)
    async def info(self, interaction: Interaction, poison: PoisonName, share: bool = False) -> None:
        await view(interaction, lambda unit: poisons.info(unit, viewer(unit, share=share), poison))

    @app_commands.command(name="list", description="All the poisons, built in and homebrew")
    async def list_(self, interaction: Interaction) -> None:
        await view(interaction, poisons.listing)

    @app_commands.command(description="The exact odds of a poison, with a chart")
    @app_commands.describe(
        poison="Which poison",
        character=f"Use their sheets and where they stand: names, or {GROUPS}",
        resist_poison="Resist Poison, if not 50 or the character's",
        resist_knockout="Resist Knockout and Death, if not 50 or the character's",
        resist_primal="Resist Primal Nature, if not 50 or the character's",
        servings=_DOSE["servings"],
        injected=_DOSE["injected"],
    )
    @app_commands.rename(
        resist_poison="resist-poison",
        resist_knockout="resist-knockout",
        resist_primal="resist-primal",
    )
    async def odds(
        self,
        interaction: Interaction,
        poison: PoisonName,
        character: AnyCharacterList | None = None,
        resist_poison: int | None = None,
        resist_knockout: int | None = None,
        resist_primal: int | None = None,
        servings: int | None = None,
        injected: bool = False,
    ) -> None:
        resists = {
            Resist.POISON: resist_poison,
            Resist.KNOCKOUT: resist_knockout,
            Resist.PRIMAL_NATURE: resist_primal,
        }
        question = forecast.Question(
            poison=poison,
            characters=character,
            resists=resists,
            servings=servings,
            injected=injected,
        )
        async with guarded(interaction):
            cases = await perform(interaction, lambda unit: forecast.cases(unit, question))
            await defer(interaction)
            forecaster, guild = interaction.client.forecaster, interaction.guild_id or 0
            rows = [(c.name, c.inputs, await forecaster.odds(guild, c.odds_input)) for c in cases]
            first = cases[0]
            if len(rows) > 1:
                await show(interaction, odds_cards.table(first.poison, rows))
                return
            chart = await forecaster.chart(guild, first.odds_input)
            title = dotted(first.poison, ", ".join(filter(None, [first.name, *first.inputs])))
            await show(interaction, odds_cards.card(title, rows[0][2], chart))

    @handles(dose_views.CreateNpcs)
    async def create_npcs(self, interaction: Interaction, control: dose_views.CreateNpcs) -> None:
        await _give(interaction, lambda unit: dosing.dose_with_new_npcs(unit, control.token))

    @handles(controls.ServeAnother)
    async def serve_another(self, interaction: Interaction, control: controls.ServeAnother) -> None:
        await _give(interaction, lambda unit: dosing.serve_again(unit, control.token))

    @handles(controls.RaiseLevel, controls.AddRoll)
    async def raise_after_dose(self, interaction: Interaction, control: controls.OnOffer) -> None:
        await decide(
            interaction,
            lambda unit: treatment.raise_after_dose(track(unit, control), control.offer),
        )

    @handles(controls.AllowRemedy, controls.RefuseRemedy)
    async def decide_remedy(
        self, interaction: Interaction, control: controls.AllowRemedy | controls.RefuseRemedy
    ) -> None:
        allow = isinstance(control, controls.AllowRemedy)
        await decide(interaction, lambda unit: remedies.decide(unit, control.token, allow=allow))

    @handles(poisons.PoisonsPage)
    async def turn_list(self, interaction: Interaction, control: poisons.PoisonsPage) -> None:
        await view(interaction, lambda unit: poisons.listing(unit, control.page))
