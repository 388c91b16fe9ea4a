"""`/homebrew`: a server's own poisons."""

import asyncio

import discord
from discord import app_commands
from discord.ext import commands

from bot.cards.kit.card import Card, notice
from bot.cards.kit.form import Form
from bot.cards.views import homebrew as views
from bot.engine.basics import Refusal
from bot.engine.poison import Poison
from bot.game.actions import homebrew
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.interactions.controls import chosen, handles
from bot.interactions.forms import UNSAVED, builds, keep, typed
from bot.interactions.options import HomebrewName, PoisonName
from bot.interactions.origin import Interaction
from bot.interactions.replies import download, guarded, perform, respond, view
from bot.poisons import files, forms
from bot.store.homebrew import Homebrew as Stored


def _page(unit: UnitOfWork, tag: int, page: int) -> Form:
    homebrew.require_gm(unit)
    return views.form(unit, homebrew.editable(unit, tag).poison if tag else None, page)


@builds(views.SaveHomebrew)
def _page_again(unit: UnitOfWork, control: views.SaveHomebrew) -> Form:
    return _page(unit, control.tag, control.page)


@builds(views.PasteHomebrew)
def _paste_form(unit: UnitOfWork, _: object = None) -> Form:
    homebrew.require_gm(unit)
    return views.paste_form(unit)


def _read(unit: UnitOfWork, tag: int, values: dict[str, str]) -> tuple[Poison, Stored | None]:
    """The poison as the form leaves it, and the homebrew that it is to replace."""
    homebrew.require_gm(unit)
    own = homebrew.editable(unit, tag) if tag else None
    return forms.read(values, own.poison if own else None), own


def _save(unit: UnitOfWork, poison: Poison, own: Stored | None) -> Card:
    saved = homebrew.edit(unit, own, poison) if own else homebrew.create(unit, poison)
    return views.editor(unit, saved)


class Homebrew(commands.GroupCog, name="homebrew", description="This server's own poisons"):
    @app_commands.command(description="Write a poison in a form (GM)")
    async def create(self, interaction: Interaction) -> None:
        await view(interaction, lambda unit: _page(unit, tag=0, page=0))

    @app_commands.command(description="Start a poison from a copy of another (GM)")
    @app_commands.describe(poison="Which poison to copy", name="The copy's name")
    async def copy(self, interaction: Interaction, poison: PoisonName, name: str) -> None:
        await respond(
            interaction, lambda unit: views.editor(unit, homebrew.copy(unit, poison, name))
        )

    @app_commands.command(
        description="Change a poison; those that are running stay as they are (its author)"
    )
    @app_commands.describe(poison="Which poison")
    async def edit(self, interaction: Interaction, poison: HomebrewName) -> None:
        await view(
            interaction, lambda unit: views.editor(unit, homebrew.named(unit, poison).poison)
        )

    @app_commands.command(description="Delete a poison, after asking (its author)")
    @app_commands.describe(poison="Which poison")
    async def delete(self, interaction: Interaction, poison: HomebrewName) -> None:
        await view(
            interaction,
            lambda unit: views.confirm_delete(unit, homebrew.named(unit, poison).poison),
        )

    @app_commands.command(
        name="import", description="Read poisons from TOML or the book's stat blocks (GM)"
    )
    @app_commands.describe(file="Leave it out to paste them instead")
    async def import_(
        self, interaction: Interaction, file: discord.Attachment | None = None
    ) -> None:
        if file is None:
            await view(interaction, _paste_form)
            return
        async with guarded(interaction):
            await perform(interaction, homebrew.require_gm)
            files.check_size(file.size)
            reading = await asyncio.to_thread(files.read, await download(interaction, file))
            await respond(
                interaction, lambda unit: views.preview(unit, homebrew.preview(unit, reading))
            )

    @app_commands.command(description="Download poisons as TOML (GM)")
    @app_commands.describe(poison="Only this one; otherwise all the homebrew")
    async def export(self, interaction: Interaction, poison: PoisonName | None = None) -> None:
        await view(interaction, lambda unit: views.exported(homebrew.export(unit, poison)))

    @handles(views.EditHomebrew)
    async def open_page(self, interaction: Interaction, control: views.EditHomebrew) -> None:
        await view(interaction, lambda unit: _page(unit, control.tag, control.page))

    @handles(views.SaveHomebrew)
    async def save_page(self, interaction: Interaction, control: views.SaveHomebrew) -> None:
        def work(unit: UnitOfWork) -> Card:
            poison, own = _read(unit, control.tag, typed(interaction))
            if built_in := homebrew.would_hide(poison, own.poison if own else None):
                return views.confirm_hiding(unit, built_in, keep(unit, interaction))
            return _save(unit, poison, own)

        await respond(interaction, work)

    @handles(views.SaveAnyway)
    async def save_anyway(self, interaction: Interaction, control: views.SaveAnyway) -> None:
        def work(unit: UnitOfWork) -> Card:
            homebrew.require_gm(unit)
            form, values = UNSAVED.take(unit, control.token)
            return _save(
                unit, *_read(unit, views.SaveHomebrew.from_numbers(form.numbers).tag, values)
            )

        await respond(interaction, work)

    @handles(views.EditLevel)
    async def open_level(self, interaction: Interaction, control: views.EditLevel) -> None:
        def work(unit: UnitOfWork) -> Form:
            for page in forms.PAGE_OF_LEVEL.values():
                if chosen(interaction) == [str(page)]:
                    return _page(unit, control.tag, page)
            raise Refusal(STALE)

        await view(interaction, work)

    @handles(views.TypicalLevels)
    async def add_levels(self, interaction: Interaction, control: views.TypicalLevels) -> None:
        await respond(
            interaction,
            lambda unit: views.editor(unit, homebrew.add_typical_levels(unit, control.tag)),
        )

    @handles(views.PasteHomebrew)
    async def read_pasted(self, interaction: Interaction, control: views.PasteHomebrew) -> None:
        def work(unit: UnitOfWork) -> Card:
            homebrew.require_gm(unit)
            reading = files.read(typed(interaction).get("text", "").encode(errors="replace"))
            return views.preview(unit, homebrew.preview(unit, reading))

        await respond(interaction, work)

    @handles(views.ImportHomebrew)
    async def confirm_import(self, interaction: Interaction, control: views.ImportHomebrew) -> None:
        await respond(
            interaction, lambda unit: views.imported(homebrew.import_draft(unit, control.token))
        )

    @handles(views.DeleteHomebrew)
    async def confirm_delete(self, interaction: Interaction, control: views.DeleteHomebrew) -> None:
        await respond(
            interaction, lambda unit: notice(f"{homebrew.delete(unit, control.tag)} is deleted.")
        )
