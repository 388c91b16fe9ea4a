"""`/character`: sheets, wounds and preferences."""

from typing import Literal

from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.views import sheets as views
from bot.engine.body import Condition
from bot.engine.sheet import Resist, Stat, Vital
from bot.game.actions import penalties, resisting, sheets, suggestions
from bot.game.core import roster
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import handles
from bot.interactions.options import SHARE, AnyCharacter, OwnCharacter, PoisonName, choices, viewer
from bot.interactions.origin import Interaction
from bot.interactions.replies import look, post, respond, view
from bot.store.records import Mode

_WHO = "Which character, if not your active one"


class Characters(commands.GroupCog, name="character", description="Sheets, wounds and preferences"):
    @app_commands.command(description="Make a character, who becomes your active one")
    @app_commands.describe(name="Their name", npc="An NPC, for whom the bot rolls (GM)")
    async def create(self, interaction: Interaction, name: str, npc: bool = False) -> None:
        await respond(interaction, lambda unit: views.sheet(sheets.create(unit, name, npc=npc)))

    @app_commands.command(name="set", description="Type in numbers from a sheet")
    @app_commands.describe(
        **{r.replace("-", "_"): f"Resist {r.label}: the final number" for r in Resist},
        **{str(stat): f"{stat.label}, 1 to 20" for stat in Stat},
        bonus="A bonus to one resist, on top of its stat's",
        bonus_to="The resist that the bonus is for",
        hitpoints="Hitpoints now",
        max_hitpoints="Hitpoints when unhurt",
        red="Red damage now",
        red_limit="Red Limit",
        ki="Ki now",
        chakra="Chakra now",
        condition="Awake, unconscious, dying or dead (GM)",
        character=_WHO,
    )
    @app_commands.rename(
        primal_nature="primal-nature",
        bonus_to="bonus-to",
        max_hitpoints="max-hitpoints",
        red_limit="red-limit",
    )
    @app_commands.choices(bonus_to=choices(list(Resist)), condition=choices(list(Condition)))
    async def set_(
        self,
        interaction: Interaction,
        poison: int | None = None,
        knockout: int | None = None,
        stun: int | None = None,
        distraction: int | None = None,
        magic: int | None = None,
        primal_nature: int | None = None,
        fortitude: int | None = None,
        stamina: int | None = None,
        agility: int | None = None,
        intelligence: int | None = None,
        wisdom: int | None = None,
        bonus: int | None = None,
        bonus_to: str | None = None,
        hitpoints: int | None = None,
        max_hitpoints: int | None = None,
        red: int | None = None,
        red_limit: int | None = None,
        ki: int | None = None,
        chakra: int | None = None,
        condition: str | None = None,
        character: OwnCharacter | None = None,
    ) -> None:
        change = sheets.Edit(
            stats=dict(zip(Stat, (fortitude, stamina, agility, intelligence, wisdom), strict=True)),
            resists=dict(
                zip(
                    Resist, (poison, knockout, stun, distraction, magic, primal_nature), strict=True
                )
            ),
            vitals=dict(zip(Vital, (max_hitpoints, red_limit, ki, chakra), strict=True)),
            bonus=bonus,
            bonus_to=Resist(bonus_to) if bonus_to else None,
            hitpoints=hitpoints,
            red=red,
            condition=Condition(condition) if condition else None,
        )
        await respond(interaction, lambda unit: views.sheet(sheets.edit(unit, character, change)))

    @app_commands.command(description="A character's sheet, with their poisonings and penalties")
    @app_commands.describe(character=_WHO, share=SHARE)
    async def show(
        self, interaction: Interaction, character: AnyCharacter | None = None, share: bool = False
    ) -> None:
        await view(interaction, lambda unit: views.show(unit, viewer(unit, share=share), character))

    @app_commands.command(name="list", description="The campaign's characters")
    async def list_(self, interaction: Interaction) -> None:
        await view(interaction, views.listing)

    @app_commands.command(description="Choose which of your characters you play")
    @app_commands.describe(character="One of your own")
    async def switch(self, interaction: Interaction, character: OwnCharacter) -> None:
        await respond(interaction, lambda unit: views.sheet(sheets.switch(unit, character)))

    @app_commands.command(description="Give a character another name")
    @app_commands.describe(name="The new name", character=_WHO)
    async def rename(
        self, interaction: Interaction, name: str, character: OwnCharacter | None = None
    ) -> None:
        await respond(interaction, lambda unit: views.sheet(sheets.rename(unit, character, name)))

    @app_commands.command(description="Delete a character, after asking")
    @app_commands.describe(character="Which character")
    async def delete(self, interaction: Interaction, character: OwnCharacter) -> None:
        await view(
            interaction,
            lambda unit: views.confirm_delete(sheets.check_delete(roster.named(unit, character))),
        )

    @app_commands.command(description="Note a tolerance to a poison: +20 against it")
    @app_commands.describe(poison="Which poison", tolerant="False takes it away", character=_WHO)
    async def tolerance(
        self,
        interaction: Interaction,
        poison: PoisonName,
        tolerant: bool = True,
        character: OwnCharacter | None = None,
    ) -> None:
        await respond(
            interaction,
            lambda unit: views.sheet(sheets.set_tolerance(unit, character, poison, tolerant)),
        )

    @app_commands.command(description="Take hitpoint damage or Red")
    @app_commands.describe(hitpoints="Hitpoints lost", red="Red taken", character=_WHO)
    async def damage(
        self,
        interaction: Interaction,
        hitpoints: int = 0,
        red: int = 0,
        character: OwnCharacter | None = None,
    ) -> None:
        await post(interaction, lambda unit: sheets.damage(unit, character, hitpoints, red))

    @app_commands.command(description="Heal hitpoints or Red, or regain Ki")
    @app_commands.describe(
        hitpoints="Hitpoints healed", red="Red healed", ki="Ki regained", character=_WHO
    )
    async def heal(
        self,
        interaction: Interaction,
        hitpoints: int = 0,
        red: int = 0,
        ki: int = 0,
        character: OwnCharacter | None = None,
    ) -> None:
        await post(interaction, lambda unit: sheets.heal(unit, character, hitpoints, red, ki))

    @app_commands.command(description="Try to wake someone who is unconscious, once a round")
    @app_commands.describe(character="Whom", roll="Their real dice, 0 to 99 (their player or a GM)")
    async def revive(
        self, interaction: Interaction, character: AnyCharacter, roll: int | None = None
    ) -> None:
        await post(
            interaction, lambda unit: resisting.revive(unit, character, resisting.Attempt(die=roll))
        )

    @app_commands.command(description="Give a standing penalty that no poison brought on (GM)")
    @app_commands.describe(
        character="Whom",
        text="What it is",
        all_resists="Its modifier to all resists, such as -20",
        lasts="How long, such as 3 hours; otherwise until lifted",
    )
    @app_commands.rename(all_resists="all-resists")
    async def penalty(
        self,
        interaction: Interaction,
        character: AnyCharacter,
        text: str,
        all_resists: int = 0,
        lasts: str | None = None,
    ) -> None:
        written = penalties.Written(text=text, all_resists=all_resists)
        await post(interaction, lambda unit: penalties.impose(unit, character, written, lasts))

    @app_commands.command(description="Lift a standing penalty (GM)")
    @app_commands.describe(character="From whom", penalty="Which penalty")
    async def lift(self, interaction: Interaction, character: AnyCharacter, penalty: str) -> None:
        await post(interaction, lambda unit: penalties.lift(unit, character, penalty))

    @lift.autocomplete("penalty")
    async def _standing(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        character = interaction.namespace.character or ""
        return choices(
            await look(interaction, lambda unit: suggestions.standing(unit, typed, character))
        )

    @app_commands.command(description="Who rolls for you, and when you are not to be pinged")
    @app_commands.describe(
        rolls="ask: you, or the bot after a wait; auto: the bot; manual: always you",
        quiet_hours="No pings then, such as 23:00-08:00, or off",
        time_zone="Yours, such as Europe/Berlin",
        character=_WHO,
    )
    @app_commands.rename(quiet_hours="quiet-hours", time_zone="time-zone")
    async def preferences(
        self,
        interaction: Interaction,
        rolls: Literal["ask", "auto", "manual", "campaign"] | None = None,
        quiet_hours: str | None = None,
        time_zone: str | None = None,
        character: OwnCharacter | None = None,
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            if rolls:
                sheets.set_roll_mode(unit, character, None if rolls == "campaign" else Mode(rolls))
            if quiet_hours or time_zone:
                sheets.set_quiet_hours(unit, quiet_hours, time_zone)
            return views.preferences(unit, character)

        await respond(interaction, work)

    @preferences.autocomplete("time_zone")
    async def _zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return choices(await look(interaction, lambda _: suggestions.time_zones(typed)))

    @handles(views.CharactersPage)
    async def turn_page(self, interaction: Interaction, control: views.CharactersPage) -> None:
        await view(interaction, lambda unit: views.listing(unit, control.page))

    @handles(views.DeleteCharacter)
    async def confirm_delete(
        self, interaction: Interaction, control: views.DeleteCharacter
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            return notice(f"{sheets.delete(TrackRef(unit, control.character))} is deleted.")

        await respond(interaction, work)
