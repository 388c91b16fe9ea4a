"""`/clock`: the campaign's game time."""

from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card
from bot.cards.posts import controls
from bot.cards.views import board, sheets
from bot.cards.views import clock as views
from bot.engine.basics import Refusal
from bot.game.actions import characters, clock, styles
from bot.game.core.output import Posted
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import handles
from bot.interactions.origin import Interaction
from bot.interactions.replies import post, post_in_slices, respond, view


class Clock(commands.GroupCog, name="clock", description="The campaign's game time"):
    @app_commands.command(description="The game time, and when the next roll is due")
    async def show(self, interaction: Interaction) -> None:
        await view(interaction, views.card)

    @app_commands.command(description="Stop the clock: nothing happens by itself (GM)")
    async def pause(self, interaction: Interaction) -> None:
        await post(interaction, clock.pause)

    @app_commands.command(description="Let the clock run again (GM)")
    async def resume(self, interaction: Interaction) -> None:
        await post(interaction, clock.resume)

    @app_commands.command(description="Set how fast game time passes (GM)")
    @app_commands.describe(speed="Game seconds in a real one, 0.01 to 3600; 60 is an hour a minute")
    async def speed(self, interaction: Interaction, speed: float) -> None:
        await post(interaction, lambda unit: clock.set_speed(unit, speed))

    @app_commands.command(name="round", description="Pause the clock and step one round (GM)")
    async def round_(self, interaction: Interaction) -> None:
        await post(interaction, clock.next_round)

    @app_commands.command(description="Jump ahead, making every roll on the way (GM)")
    @app_commands.describe(time="How far, such as 3 rounds, 90 min, 8h, 2 days or 1d4 hours")
    async def advance(self, interaction: Interaction, time: str) -> None:
        await post_in_slices(interaction, lambda unit: clock.advance_in_slices(unit, time))

    @handles(controls.NextRound)
    async def next_round(self, interaction: Interaction, control: controls.NextRound) -> None:
        await post(interaction, lambda unit: clock.next_round(unit, control.offered_at))

    @handles(controls.GoOn)
    async def go_on(self, interaction: Interaction, control: controls.GoOn) -> None:
        await post_in_slices(interaction, lambda unit: clock.go_on_in_slices(unit, control.token))

    @handles(controls.StepByRounds, controls.LetItRun)
    async def set_pace(
        self, interaction: Interaction, control: controls.StepByRounds | controls.LetItRun
    ) -> None:
        rounds = isinstance(control, controls.StepByRounds)
        await post(
            interaction, lambda unit: clock.set_pace(unit, control.held_until, by_rounds=rounds)
        )

    @handles(board.Pause)
    async def pause_pressed(self, interaction: Interaction, _: board.Pause) -> None:
        await post(interaction, clock.pause)

    @handles(controls.Resume)
    async def resume_pressed(self, interaction: Interaction, control: controls.Resume) -> None:
        await post(interaction, lambda unit: clock.resume(unit, control.offered_at))

    @handles(controls.EndFight)
    async def end_fight(self, interaction: Interaction, control: controls.EndFight) -> None:
        def work(unit: UnitOfWork) -> Card | Posted:
            npcs = characters.npcs_of(unit, clock.end_fight(unit, control.offered_at))
            return sheets.offer_to_clear(npcs) if npcs else Posted()

        await respond(interaction, work)

    @handles(views.ChooseStyle)
    async def choose_style(self, interaction: Interaction, control: views.ChooseStyle) -> None:
        def work(unit: UnitOfWork) -> Card:
            if control.index >= len(views.STYLES):
                raise Refusal(STALE)
            styles.choose(unit, style := list(views.STYLES)[control.index])
            return views.style_chosen(style)

        await respond(interaction, work)
