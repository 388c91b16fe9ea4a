"""`/character`: sheets, wounds and preferences."""

from typing import Literal

import discord
from discord import app_commands
from discord.app_commands import Choice
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.kit.form import Form
from bot.cards.views import sheet_form
from bot.cards.views import sheets as views
from bot.engine.body import Condition
from bot.engine.sheet import Resist, Stat, Vital
from bot.game.actions import (
    characters,
    penalties,
    preferences,
    resisting,
    sheets,
    suggestions,
    wounds,
)
from bot.game.core import roster
from bot.game.core.people import Actor
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions import members
from bot.interactions.controls import handles
from bot.interactions.forms import builds, typed
from bot.interactions.options import (
    GROUPS,
    SHARE,
    AnyCharacter,
    CharacterList,
    OwnCharacter,
    PublicPoison,
    choices,
    viewer,
)
from bot.interactions.origin import Interaction
from bot.interactions.replies import look, post, respond, view
from bot.store.records import Mode

_WHO = "Which character, if not your active one"
_WHOM = f"Names, or {GROUPS}, if not your active character"


def _player(user: discord.Member | discord.User | None) -> Actor | None:
    return members.person(user, "A player must be a person in this server.") if user else None


@builds(sheet_form.SaveSheet)
def _sheet_form(unit: UnitOfWork, control: views.EditSheet | sheet_form.SaveSheet) -> Form:
    return sheet_form.form(sheets.editable(TrackRef(unit, control.character)))


class Characters(commands.GroupCog, name="character", description="Sheets, wounds and preferences"):
    @app_commands.command(description="Make a character, who becomes your active one, or NPCs")
    @app_commands.describe(
        name="Their name",
        npc="An NPC, for whom the bot rolls (GM)",
        count="So many NPCs, numbered (GM)",
        like="Copy this character's sheet",
        player="Make it for this member (GM)",
    )
    async def create(
        self,
        interaction: Interaction,
        name: str,
        npc: bool = False,
        count: int | None = None,
        like: AnyCharacter | None = None,
        player: discord.Member | discord.User | None = None,
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            order = characters.Order(
                name=name, npc=npc, count=count, like=like, player=_player(player)
            )
            return views.created(characters.create(unit, order))

        await respond(interaction, work)

    @app_commands.command(description="Hand a character over, with their poisonings (GM)")
    @app_commands.describe(
        character="Which character", player="To whom; with nobody, they become an NPC"
    )
    async def give(
        self,
        interaction: Interaction,
        character: AnyCharacter,
        player: discord.Member | discord.User | None = None,
    ) -> None:
        await respond(
            interaction, lambda unit: views.sheet(characters.give(unit, character, _player(player)))
        )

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
        await respond(
            interaction,
            lambda unit: views.edited(
                sheets.edit(roster.meant(unit, character, welcome=False), change)
            ),
        )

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
        await respond(interaction, lambda unit: views.sheet(characters.switch(unit, character)))

    @app_commands.command(description="Give a character another name")
    @app_commands.describe(name="The new name", character=_WHO)
    async def rename(
        self, interaction: Interaction, name: str, character: OwnCharacter | None = None
    ) -> None:
        await respond(
            interaction, lambda unit: views.sheet(characters.rename(unit, character, name))
        )

    @app_commands.command(description="Delete characters, after asking")
    @app_commands.describe(character=f"Names, or {GROUPS}")
    async def delete(self, interaction: Interaction, character: CharacterList) -> None:
        await respond(
            interaction,
            lambda unit: views.confirm_delete(characters.to_delete(unit, character)),
        )

    @app_commands.command(description="Note a tolerance to a poison: +20 against it")
    @app_commands.describe(poison="Which poison", tolerant="False takes it away", character=_WHO)
    async def tolerance(
        self,
        interaction: Interaction,
        poison: PublicPoison,
        tolerant: bool = True,
        character: OwnCharacter | None = None,
    ) -> None:
        await respond(
            interaction,
            lambda unit: views.sheet(sheets.set_tolerance(unit, character, poison, tolerant)),
        )

    @app_commands.command(description="Take hitpoint damage or Red")
    @app_commands.describe(
        hitpoints="Hitpoints lost", red="Red taken, which offers Resist Stun", character=_WHOM
    )
    async def damage(
        self,
        interaction: Interaction,
        hitpoints: int = 0,
        red: int = 0,
        character: CharacterList | None = None,
    ) -> None:
        await post(interaction, lambda unit: wounds.damage(unit, character, hitpoints, red))

    @app_commands.command(description="Heal hitpoints or Red, or regain Ki")
    @app_commands.describe(
        hitpoints="Hitpoints healed", red="Red healed", ki="Ki regained", character=_WHOM
    )
    async def heal(
        self,
        interaction: Interaction,
        hitpoints: int = 0,
        red: int = 0,
        ki: int = 0,
        character: CharacterList | None = None,
    ) -> None:
        await post(interaction, lambda unit: wounds.heal(unit, character, hitpoints, red, ki))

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
        lasts="How long, such as 3 hours or 1d4 days; otherwise until lifted",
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
    async def _penalties(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        character = interaction.namespace.character or ""
        return choices(
            await look(
                interaction, lambda unit: suggestions.penalties_to_lift(unit, typed, character)
            )
        )

    @app_commands.command(
        name="preferences", description="Who rolls for you, and when you are not to be pinged"
    )
    @app_commands.describe(
        rolls="ask: you, or the bot after a wait; auto: the bot; manual: always you",
        quiet_hours="No pings then, such as 23:00-08:00, or off",
        time_zone="Yours, such as Europe/Berlin or GMT-5",
        character=_WHO,
    )
    @app_commands.rename(quiet_hours="quiet-hours", time_zone="time-zone")
    async def preferences_(
        self,
        interaction: Interaction,
        rolls: Literal["ask", "auto", "manual", "campaign"] | None = None,
        quiet_hours: str | None = None,
        time_zone: str | None = None,
        character: OwnCharacter | None = None,
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            if rolls:
                preferences.set_roll_mode(
                    unit, character, None if rolls == "campaign" else Mode(rolls)
                )
            if quiet_hours or time_zone:
                preferences.set_quiet_hours(unit, quiet_hours, time_zone)
            return views.preferences(unit, character)

        await respond(interaction, work)

    @preferences_.autocomplete("time_zone")
    async def _zones(self, interaction: Interaction, typed: str) -> list[Choice[str]]:
        return choices(await look(interaction, lambda _: suggestions.time_zones(typed)))

    @handles(views.CharactersPage)
    async def turn_page(self, interaction: Interaction, control: views.CharactersPage) -> None:
        await view(interaction, lambda unit: views.listing(unit, control.page))

    @handles(views.DeleteCharacter)
    async def confirm_delete(
        self, interaction: Interaction, control: views.DeleteCharacter
    ) -> None:
        await respond(
            interaction,
            lambda unit: views.deleted(characters.delete([TrackRef(unit, control.character)])),
        )

    @handles(views.DeleteCharacters)
    async def confirm_delete_all(
        self, interaction: Interaction, control: views.DeleteCharacters
    ) -> None:
        def work(unit: UnitOfWork) -> Card:
            gone = characters.delete_listed(
                unit, control.token, after_a_fight=bool(control.after_a_fight)
            )
            return views.deleted(gone)

        await respond(interaction, work)

    @handles(views.EditSheet)
    async def open_sheet(self, interaction: Interaction, control: views.EditSheet) -> None:
        await view(interaction, lambda unit: _sheet_form(unit, control))

    @handles(sheet_form.SaveSheet)
    async def save_sheet(self, interaction: Interaction, control: sheet_form.SaveSheet) -> None:
        values = typed(interaction)

        def work(unit: UnitOfWork) -> Card:
            ref = sheets.editable(TrackRef(unit, control.character))
            change = sheet_form.read(ref.character.sheet, values)
            return (
                views.sheet(ref)
                if change == sheets.Edit()
                else views.edited(sheets.edit(ref, change))
            )

        await respond(interaction, work)
