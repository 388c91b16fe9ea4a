"""The homebrew editor, its forms, and the preview of an import."""

import re

from bot.cards.kit.card import Button, Card, File, Menu, Panel, Style, notice
from bot.cards.kit.control import Control
from bot.cards.kit.form import Field, Form, ReopenForm
from bot.cards.kit.text import bold, escape
from bot.cards.views import poisons
from bot.engine import names
from bot.engine.basics import Refusal, plural
from bot.engine.levels import Level
from bot.engine.menus import CONDITIONS
from bot.engine.poison import Poison
from bot.game.actions.homebrew import Preview, would_hide
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import fields, files, forms, values

# A box whose reader takes one of a list of values is a menu.
_MENUS: dict[object, dict[str, str]] = {
    values.level: {level.slug: level.label for level in Level},
    values.conditions: {name: entry.text for name, entry in CONDITIONS.items()},
}
_LONGEST: dict[object, int] = {values.name: names.LONGEST_NAME, values.text: values.LONGEST_TEXT}
_LONG = ("text", "description", "notes", "remedies")


class EditHomebrew(Control, frozen=True):
    pattern = "edit-homebrew:{campaign}:0:{tag}:{page}"
    tag: int
    page: int


class SaveHomebrew(Control, frozen=True):
    """A tag of 0 is a new poison."""

    pattern = "save-homebrew:{campaign}:0:{tag}:{page}"
    tag: int
    page: int


class SaveAnyway(Control, frozen=True):
    pattern = "save-anyway:{campaign}:0:0:{token}"
    token: int


class EditLevel(Control, frozen=True):
    """A menu, whose values are the levels' pages."""

    pattern = "edit-level:{campaign}:0:{tag}:0"
    tag: int


class TypicalLevels(Control, frozen=True):
    pattern = "typical-levels:{campaign}:0:{tag}:0"
    tag: int


class DeleteHomebrew(Control, frozen=True):
    pattern = "delete-homebrew:{campaign}:0:{tag}:0"
    tag: int


class PasteHomebrew(Control, frozen=True):
    pattern = "paste-homebrew:{campaign}:0:0:0"


class ImportHomebrew(Control, frozen=True):
    pattern = "import-homebrew:{campaign}:0:0:{token}"
    token: int


def form(unit: UnitOfWork, poison: Poison | None = None, page: int = 0) -> Form:
    if page >= len(forms.PAGES):
        raise Refusal(STALE)
    title, wanted = forms.PAGES[page]
    filled = forms.filled_in(poison) if poison else {}
    boxes = [
        Field(
            name,
            field.label,
            field.hint,
            filled.get(name, ""),
            required=name in fields.REQUIRED,
            long=name.endswith(_LONG),
            options=_MENUS.get(field.read),
            several=field.read is values.conditions,
            longest=_LONGEST.get(field.read),
        )
        for name, field in wanted.items()
    ]
    tag = names.tag(poison.name) if poison else 0
    title = f"{title}: {poison.name}" if poison else "New poison"
    return Form(title, SaveHomebrew(unit.campaign.id, tag, page), boxes)


def confirm_hiding(unit: UnitOfWork, built_in: str, draft: int) -> Card:
    return notice(
        f"{built_in} is a built-in poison, and yours would take its place in this server. "
        "Nothing is saved yet.",
        Button("Change the name", ReopenForm(unit.campaign.id, draft), Style.MAIN),
        Button("Save anyway", SaveAnyway(unit.campaign.id, draft)),
    )


def editor(unit: UnitOfWork, poison: Poison) -> Card:
    campaign, tag = unit.campaign.id, names.tag(poison.name)
    buttons = [
        Button(title, EditHomebrew(campaign, tag, page))
        for page, (title, _) in enumerate(forms.PAGES)
        if page not in forms.PAGE_OF_LEVEL.values()
    ]
    levels = {
        str(page): level.label
        for level, page in forms.PAGE_OF_LEVEL.items()
        if level <= poison.max_effect
    }
    said = ["Saved. The buttons edit the rest, and `/poison odds` shows what it will do."]
    if levels and not poison.levels:
        buttons.append(Button("Typical levels", TypicalLevels(campaign, tag), Style.MAIN))
        said.append("It has no levels, so you would pick the penalty of each failure by hand.")
    if would_hide(poison, None):
        said.append("In this server it takes the place of the built-in poison of that name.")
    menu = Menu("Write what a level does", EditLevel(campaign, tag), levels)
    return Card([poisons.stat_block(poison)], [buttons[:4], buttons[4:], menu], " ".join(said))


def confirm_delete(unit: UnitOfWork, poison: Poison) -> Card:
    control = DeleteHomebrew(unit.campaign.id, names.tag(poison.name))
    question = f"Delete {poison.name}? Poisonings that are running keep their own copy."
    return notice(question, Button("Delete", control, Style.GRAVE))


def paste_form(unit: UnitOfWork) -> Form:
    hint = "Stat blocks, also from a Markdown note or a spreadsheet, or TOML"
    box = Field("text", "Poisons", hint, required=True, long=True)
    return Form("Import poisons", PasteHomebrew(unit.campaign.id), [box])


def preview(unit: UnitOfWork, found: Preview) -> Card:
    read, skipped = found.reading.poisons, found.reading.skipped
    if len(read) <= 3:
        panels = [poisons.stat_block(poison) for poison in read]
    else:
        panels = [Panel("\n".join(map(poisons.in_brief, read)))]
    said = [
        f"{bold(plural(len(read), 'poison'))} to import. Nothing is saved until you press Import."
    ]
    for warning, clashes in {
        "Name clash, replaces your homebrew": found.replaces,
        "Name clash, hides the built-in poison in this server": found.shadows,
    }.items():
        if clashes:
            said.append(f"⚠️ {warning}: {escape(', '.join(clashes))}")
    for poison in read:
        # A level's text is its symptoms, and is worth a second look only if it holds a number.
        texts = (
            poison.first_effect.text,
            poison.each_failure.text,
            *(effect.text for _, effect in poison.levels if re.search("[0-9]", effect.text)),
            poison.lasting.text,
            poison.notes,
        )
        if any(texts):
            kept = escape(" / ".join(filter(None, texts)))
            said.append(f"📝 {bold(poison.name)}, kept as text and not automated: {kept}")
    attached = []
    if skipped:
        first = escape(names.shorten(skipped[0], 80))
        said.append(
            f"Left out, as part of no poison: {plural(len(skipped), 'line')}, from “{first}”."
        )
        attached = [File("left-out.txt", "\n".join(skipped).encode())] if len(skipped) > 1 else []
    control = ImportHomebrew(unit.campaign.id, found.token)
    rows = [[Button("Import", control, Style.MAIN)]]
    return Card([Panel("\n".join(said)), *panels], rows, files=attached)


def imported(read: list[Poison]) -> Card:
    some = names.shorten(", ".join(poison.name for poison in read), 500)
    return notice(f"Imported {plural(len(read), 'poison')}: {some}.")


def exported(chosen: list[Poison]) -> Card:
    """In as many files as it takes for each to be importable."""
    parts = [bytearray()]
    for poison in chosen:
        table = (files.write([poison]) + "\n").encode()
        if len(parts[-1]) + len(table) > files.LARGEST_FILE:
            parts.append(bytearray())
        parts[-1] += table
    if len(parts) > 9:
        raise Refusal("That is too much text for one message. Export the poisons by name.")
    attached = [
        File(f"poisons-{number}.toml" if len(parts) > 1 else "poisons.toml", bytes(part))
        for number, part in enumerate(parts, 1)
    ]
    return Card(content=f"{plural(len(chosen), 'poison')}, for `/homebrew import`.", files=attached)
