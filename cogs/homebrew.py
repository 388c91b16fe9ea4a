"""`/homebrew`: a server's own poisons."""

import asyncio

import discord
from discord import app_commands

from bot.cards.kit.card import Form
from bot.cards.views import homebrew as cards
from bot.game.actions import homebrew as brewing
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.options import HomebrewName, PoisonName
from bot.interactions.origin import Interaction
from bot.interactions.replies import download, guarded, perform, respond
from bot.poisons import files

group = app_commands.Group(name="homebrew", description="This server's own poisons")


@group.command(description="Write a poison in a form (GM)")
async def create(interaction: Interaction) -> None:
    def work(unit: UnitOfWork) -> Form:
        brewing.require_brewer(unit)
        return cards.form(unit)

    await respond(interaction, work)


@group.command(description="Start a poison from a copy of another (GM)")
@app_commands.describe(poison="Which poison to copy", name="The copy's name")
async def copy(interaction: Interaction, poison: PoisonName, name: str) -> None:
    await respond(interaction, lambda unit: cards.editor(unit, brewing.copy(unit, poison, name)))


@group.command(description="Change a poison; those that are running stay as they are (its author)")
@app_commands.describe(poison="Which poison")
async def edit(interaction: Interaction, poison: HomebrewName) -> None:
    await respond(interaction, lambda t: cards.editor(t, brewing.named(t, poison).poison))


@group.command(description="Delete a poison, after asking (its author)")
@app_commands.describe(poison="Which poison")
async def delete(interaction: Interaction, poison: HomebrewName) -> None:
    await respond(interaction, lambda t: cards.confirm_delete(t, brewing.named(t, poison).poison))


@group.command(name="import", description="Read poisons from TOML or the book's stat blocks (GM)")
@app_commands.describe(file="Leave it out to paste them instead")
async def import_(interaction: Interaction, file: discord.Attachment | None = None) -> None:
    def paste(unit: UnitOfWork) -> Form:
        brewing.require_brewer(unit)
        return cards.paste_form(unit)

    if file is None:
        await respond(interaction, paste)
        return
    async with guarded(interaction):
        await perform(interaction, brewing.require_brewer)
        files.check_size(file.size)
        reading = await asyncio.to_thread(files.read, await download(interaction, file))
        await respond(interaction, lambda t: cards.preview(t, brewing.preview(t, reading)))


@group.command(description="Download poisons as TOML (GM)")
@app_commands.describe(poison="Only this one; otherwise all the homebrew")
async def export(interaction: Interaction, poison: PoisonName | None = None) -> None:
    await respond(interaction, lambda unit: cards.exported(brewing.export(unit, poison)))
