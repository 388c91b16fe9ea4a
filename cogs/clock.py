"""`/clock`: the campaign's game time."""

from discord import app_commands

from bot.cards.views import campaigns
from bot.game.actions import clock as timekeeping
from bot.interactions.origin import Interaction
from bot.interactions.replies import respond

group = app_commands.Group(name="clock", description="The campaign's game time")


@group.command(description="The game time, and when the next roll is due")
async def show(interaction: Interaction) -> None:
    await respond(interaction, campaigns.clock)


@group.command(description="Stop the clock: nothing happens by itself (GM)")
async def pause(interaction: Interaction) -> None:
    await respond(interaction, timekeeping.pause)


@group.command(description="Let the clock run again (GM)")
async def resume(interaction: Interaction) -> None:
    await respond(interaction, timekeeping.resume)


@group.command(description="Set how fast game time passes (GM)")
@app_commands.describe(speed="Game seconds in a real one, 0.01 to 3600; 60 is an hour a minute")
async def speed(interaction: Interaction, speed: float) -> None:
    await respond(interaction, lambda unit: timekeeping.set_speed(unit, speed))


@group.command(name="round", description="Pause the clock and step one round (GM)")
async def round_(interaction: Interaction) -> None:
    await respond(interaction, timekeeping.next_round)


@group.command(description="Jump ahead, making every roll on the way (GM)")
@app_commands.describe(time="How far, such as 3 rounds, 90 min, 8h or 2 days")
async def advance(interaction: Interaction, time: str) -> None:
    await respond(interaction, lambda unit: timekeeping.advance(unit, time))
