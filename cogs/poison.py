"""`/poison`: giving, watching and treating poisons."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.kit.form import Form
from bot.cards.posts import controls
from bot.cards.views import dosing as dose_views
from bot.cards.views import odds as odds_cards
from bot.cards.views import pickers, poisons, sheets
from bot.engine.basics import Refusal
from bot.engine.levels import LEVELS
from bot.engine.sheet import Resist
from bot.game.actions import dosing, forecast, penalties, treatment
from bot.game.actions.treatment import Which
from bot.game.core import limits, roster
from bot.game.core.people import Actor
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.transaction import Work
from bot.interactions.controls import handles, track, typed
from bot.interactions.options import (
    LEVEL_CHOICES,
    SHARE,
    AnyCharacter,
    CharacterList,
    PoisonName,
    RunningPoison,
    viewer,
)
from bot.interactions.origin import Interaction, actor
from bot.interactions.replies import (
    defer,
    defer_if_slow,
    guarded,
    perform,
    post,
    respond,
    show,
    view,
)

_DOSE = {
    "poison": "Which poison",
    "servings": "How many servings: each after the first is −10",
    "grams": "The amount in grams, instead of servings",
    "injected": "Straight into the blood: −30",
    "recent": "Overrule “affected recently”, which is +10",
    "delay": "Time before the first roll, such as 10m",
    "secret": "Rolled by the bot and told only to the GM",
}
_WHICH = {
    "character": "Whose poisoning, if there are several",
    "poison": "Which poison, if there are several",
}
_SECRET = "True for the secret one, if there are both"


async def _give(interaction: Interaction, work: Work[dosing.Dosed | Card]) -> None:
    """Give a dose, then tell the GM in private if it may well kill."""
    dosed = await respond(interaction, work)
    if isinstance(dosed, dosing.Dosed) and dosed.at_risk:
        async with guarded(interaction):
            odds = partial(interaction.client.forecaster.odds, dosed.guild)
            chances = [(name, (await odds(inputs)).dying) for name, inputs in dosed.at_risk]
            warning = odds_cards.warning(dosed.at_risk[0][1].poison.name, chances)
            if warning and interaction.response.is_done():
                await show(interaction, warning)


async def _mentioned(interaction: Interaction, text: str) -> list[Actor]:
    guild, ids = interaction.guild, [*dict.fromkeys(roster.MENTION.findall(text))]
    if not (guild and 0 < len(ids) <= limits.DOSED_AT_ONCE):
        return []
    fetches = (guild.fetch_member(int(id)) for id in ids)
    found = await defer_if_slow(interaction, asyncio.gather(*fetches, return_exceptions=True))
    return [actor(each) for each in found if isinstance(each, discord.Member) and not each.bot]


class Poisons(commands.GroupCog, name="poison", description="Give, watch and treat poisons"):
    @app_commands.command(description="Poison a member's character")
    @app_commands.describe(**_DOSE, target="Whose character; one is made if they have none")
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
    ) -> None:
        def work(unit: UnitOfWork) -> dosing.Dosed:
            if target.bot or not isinstance(target, discord.Member):
                raise Refusal(
                    "The target must be a person in this server. For NPCs, use /poison dose."
                )
            order = dosing.Order(
                poison=poison,
                servings=servings,
                grams=grams,
                injected=injected,
                recent=recent,
                delay=delay,
                secret=secret,
            )
            return dosing.apply(unit, order, actor(target))

        await _give(interaction, work)

    @app_commands.command(description="Poison several characters or NPCs at once")
    @app_commands.describe(
        **_DOSE, characters="Characters or @members, separated by commas; new names can become NPCs"
    )
    async def dose(
        self,
        interaction: Interaction,
        poison: PoisonName,
        characters: CharacterList,
        servings: int | None = None,
        grams: float | None = None,
        injected: bool = False,
        recent: bool | None = None,
        delay: str | None = None,
        secret: bool = False,
    ) -> None:
        order = dosing.Order(
            poison=poison,
            servings=servings,
            grams=grams,
            injected=injected,
            recent=recent,
            delay=delay,
            secret=secret,
        )
        members = await _mentioned(interaction, characters)

        def work(unit: UnitOfWork) -> dosing.Dosed | Card:
            result = dosing.dose(unit, order, characters, members)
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
            return sheets.board(
                unit, who, only=roster.named(unit, character, who).id if character else 0
            )

        await view(interaction, work)

    @app_commands.command(description="End a poisoning now (GM)")
    @app_commands.describe(**_WHICH, reason="Why, such as an antidote", secret=_SECRET)
    async def cure(
        self,
        interaction: Interaction,
        character: AnyCharacter | None = None,
        poison: RunningPoison | None = None,
        reason: str | None = None,
        secret: bool | None = None,
    ) -> None:
        await post(
            interaction,
            lambda unit: treatment.cure(
                unit, Which(character=character, poison=poison, secret=secret), reason
            ),
        )

    @app_commands.command(
        description="Change a running poisoning, as for an antidote or a critical (GM)"
    )
    @app_commands.describe(
        **_WHICH,
        level="The level that the next failure is felt at",
        modifier="Added to each of its remaining Resist Poison rolls, such as 30",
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
        description="Bring a secret poisoning into the open, or tell only its symptoms (GM)"
    )
    @app_commands.describe(**_WHICH, symptoms="Post only this, and keep the poison secret")
    async def reveal(
        self,
        interaction: Interaction,
        character: AnyCharacter | None = None,
        poison: RunningPoison | None = None,
        symptoms: str | None = None,
    ) -> None:
        def work(unit: UnitOfWork) -> None:
            secret = treatment.find_secret(unit, Which(character=character, poison=poison))
            if symptoms is None:
                treatment.reveal(secret)
            else:
                treatment.tell_symptoms(secret, symptoms)

        await post(interaction, work)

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
        character="Use this character's sheet and, if they have the poison, where it stands",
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
        character: AnyCharacter | None = None,
        resist_poison: int | None = None,
        resist_knockout: int | None = None,
        resist_primal: int | None = None,
        servings: int = 1,
        injected: bool = False,
    ) -> None:
        resists = {
            Resist.POISON: resist_poison,
            Resist.KNOCKOUT: resist_knockout,
            Resist.PRIMAL_NATURE: resist_primal,
        }
        question = forecast.Question(
            poison=poison,
            character=character,
            resists=resists,
            servings=servings,
            injected=injected,
        )
        async with guarded(interaction):
            who, stakes = await perform(interaction, lambda unit: forecast.stakes(unit, question))
            await defer(interaction)
            forecaster, guild = interaction.client.forecaster, interaction.guild_id or 0
            found, chart = (
                await forecaster.odds(guild, stakes),
                await forecaster.chart(guild, stakes),
            )
            await show(interaction, odds_cards.card(stakes.poison.name, who, found, chart))

    @handles(dose_views.CreateNpcs)
    async def create_npcs(self, interaction: Interaction, control: dose_views.CreateNpcs) -> None:
        await _give(interaction, lambda unit: dosing.dose_with_new_npcs(unit, control.token))

    @handles(controls.ServeAnother)
    async def serve_another(self, interaction: Interaction, control: controls.ServeAnother) -> None:
        await _give(interaction, lambda unit: dosing.serve_again(unit, control.token))

    @handles(controls.RaiseLevel, controls.AddRoll)
    async def raise_after_dose(self, interaction: Interaction, control: controls.OnOffer) -> None:
        await post(
            interaction,
            lambda unit: treatment.raise_after_dose(track(unit, control), control.offer),
        )

    @handles(controls.Reveal)
    async def reveal_secret(self, interaction: Interaction, control: controls.Reveal) -> None:
        await post(interaction, lambda unit: treatment.reveal(track(unit, control)))

    @handles(controls.AskSymptoms)
    async def ask_symptoms(self, interaction: Interaction, control: controls.AskSymptoms) -> None:
        def work(unit: UnitOfWork) -> Form:
            treatment.check_secret(track(unit, control))
            return pickers.symptoms_form(track(unit, control))

        await view(interaction, work)

    @handles(pickers.SaveSymptoms)
    async def tell_symptoms(self, interaction: Interaction, control: pickers.SaveSymptoms) -> None:
        symptoms = typed(interaction).get("symptoms", "")
        await post(
            interaction, lambda unit: treatment.tell_symptoms(track(unit, control), symptoms)
        )

    @handles(sheets.StatusPage)
    async def turn_status(self, interaction: Interaction, control: sheets.StatusPage) -> None:
        await view(
            interaction,
            lambda unit: sheets.board(unit, unit.viewer, control.page, control.character),
        )

    @handles(poisons.PoisonsPage)
    async def turn_list(self, interaction: Interaction, control: poisons.PoisonsPage) -> None:
        await view(interaction, lambda unit: poisons.listing(unit, control.page))
