"""`/homebrew`: a server's own poisons."""

import asyncio
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands
from msgspec import field

from bot.cards.kit.card import Card, notice
from bot.cards.kit.form import Form
from bot.cards.views import homebrew as views
from bot.engine.basics import Record, Refusal
from bot.game.actions import homebrew
from bot.game.core.drafts import Drafts
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.transaction import Work
from bot.interactions.controls import chosen, handles, typed
from bot.interactions.options import HomebrewName, PoisonName
from bot.interactions.origin import Interaction
from bot.interactions.replies import download, guarded, perform, respond, view
from bot.poisons import files, forms


class FormName(Record, frozen=True):
    kind: str = field(name="verb")
    campaign: int
    character: int = 0
    tag: int = field(default=0, name="track")
    page: int = field(default=0, name="number")


_UNSAVED = Drafts("reopen-form", tuple[FormName, dict[str, str]])


def _keeping_mistakes(
    unit: UnitOfWork, save: Work[Card], form: FormName, values: dict[str, str]
) -> Card:
    """A mistake in a form must not cost all that was typed. `save` checks, then writes."""
    homebrew.require_gm(unit)
    try:
        return save(unit)
    except Refusal as refusal:
        return views.mistake(unit, str(refusal), _UNSAVED.put(unit, (form, values)))


def _page(unit: UnitOfWork, tag: int, page: int) -> Form:
    homebrew.require_gm(unit)
    return views.form(unit, homebrew.editable(unit, tag).poison if tag else None, page)


def _save(unit: UnitOfWork, form: FormName, values: dict[str, str], *, may_hide: bool) -> Card:
    own = homebrew.editable(unit, form.tag) if form.tag else None
    earlier = own.poison if own else None
    poison = forms.read(values, earlier)
    if not may_hide and (built_in := homebrew.would_hide(poison, earlier)):
        return views.confirm_hiding(unit, built_in, _UNSAVED.put(unit, (form, values)))
    saved = homebrew.edit(unit, own, poison) if own else homebrew.create(unit, poison)
    return views.editor(unit, saved)


class Homebrew(commands.GroupCog, name="homebrew", description="This server's own poisons"):
    @app_commands.command(description="Write a poison in a form (GM)")
    async def create(self, interaction: Interaction) -> None:
        def work(unit: UnitOfWork) -> Form:
            homebrew.require_gm(unit)
            return views.form(unit)

        await view(interaction, work)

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
        def paste(unit: UnitOfWork) -> Form:
            homebrew.require_gm(unit)
            return views.paste_form(unit)

        if file is None:
            await respond(interaction, paste)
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
        values = typed(interaction)
        form = FormName(control.kind(), control.campaign, 0, control.tag, control.page)
        save = partial(_save, form=form, values=values, may_hide=False)
        await respond(interaction, lambda unit: _keeping_mistakes(unit, save, form, values))

    @handles(views.SaveAnyway)
    async def save_anyway(self, interaction: Interaction, control: views.SaveAnyway) -> None:
        def work(unit: UnitOfWork) -> Card:
            homebrew.require_gm(unit)
            form, values = _UNSAVED.take(unit, control.token)
            save = partial(_save, form=form, values=values, may_hide=True)
            return _keeping_mistakes(unit, save, form, values)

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
        values = typed(interaction)

        def read(unit: UnitOfWork) -> Card:
            reading = files.read(values.get("text", "").encode(errors="replace"))
            return views.preview(unit, homebrew.preview(unit, reading))

        form = FormName(control.kind(), control.campaign)
        await respond(interaction, lambda unit: _keeping_mistakes(unit, read, form, values))

    @handles(views.ReopenForm)
    async def reopen(self, interaction: Interaction, control: views.ReopenForm) -> None:
        def work(unit: UnitOfWork) -> Form:
            homebrew.require_gm(unit)
            name, values = _UNSAVED.read(unit, control.token)
            pasted = name.kind == views.PasteHomebrew.kind()
            form = views.paste_form(unit) if pasted else _page(unit, name.tag, name.page)
            for box in form.fields:
                box.value = values.get(box.name, "")
            return form

        await view(interaction, work)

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
