"""The homebrew editor, its forms, and the preview of an import."""

from bot.cards.kit.card import Button, Card, File, Panel, Style, error, notice
from bot.cards.kit.control import Control
from bot.cards.kit.form import Field, Form
from bot.cards.kit.text import bold, escape
from bot.cards.views import poisons
from bot.engine import names
from bot.engine.basics import Refusal, plural
from bot.engine.levels import Level
from bot.engine.poison import Poison
from bot.game.actions.homebrew import Preview
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import fields, files

_LEVELS = " ".join(level.slug for level in Level)
_SIGNED = "With its sign, such as -10"


def _effect(group: str) -> dict[str, tuple[str, str]]:
    return {
        f"{group}.resist_poison": ("Resist Poison", _SIGNED),
        f"{group}.all_resists": ("All resists", _SIGNED),
        f"{group}.damage": ("Hitpoint damage", "A number, or ask to leave it to the GM"),
        f"{group}.red": ("Red damage", "0 to 20"),
        f"{group}.text": ("Text", "Shown, not automated"),
    }


# Discord allows a form five fields. Each is a path in the poison format, with a label and a hint.
PAGES = {
    "Basics": {
        "name": ("Name", ""),
        "immediate_effect": ("Immediate Effect", _LEVELS),
        "resist_penalty": ("Resist Penalty", "Such as 0, -10 or -30"),
        "active_resists": ("Active Resists", "How many rolls: 1 to 100"),
        "duration": ("Duration", "Between rolls, such as 1 round, 10 minutes or 1 day"),
    },
    "Limits and levels": {
        "max_effect": ("Max Effect", _LEVELS),
        "onset": ("Onset", "The time before the first roll, such as 10 minutes"),
        "serving_grams": ("Grams in a serving", "Such as 1 or 0.5"),
        "each_level.resist_poison": ("Resist Poison, times the worst level felt", _SIGNED),
        "each_level.all_resists": ("All resists, times the worst level felt", _SIGNED),
    },
    "First Effect": _effect("first_effect"),
    "Each failure": _effect("each_failure"),
    "Lasting effect": {
        "lasting.every": ("Time between checks", "Such as 1 hour or 1 day"),
        "lasting.damage": ("Damage for each failed check", "Hitpoints"),
        "lasting.all_resists": ("All resists while it lasts", _SIGNED),
        "lasting.text": ("Text", "Shown, not automated"),
    },
    "About": {
        "description": ("Description", ""),
        "aliases": ("Other names", "Separated by commas"),
        "source": ("Source", ""),
        "notes": ("Notes", "Shown, not automated"),
    },
}
_LONG = ("text", "description", "notes")


class EditHomebrew(Control, frozen=True):
    pattern = "edit-homebrew:{campaign}:0:{tag}:{page}"
    tag: int
    page: int


class SaveHomebrew(Control, frozen=True):
    """A tag of 0 is a new poison."""

    pattern = "save-homebrew:{campaign}:0:{tag}:{page}"
    tag: int
    page: int


class DeleteHomebrew(Control, frozen=True):
    pattern = "delete-homebrew:{campaign}:0:{tag}:0"
    tag: int


class PasteHomebrew(Control, frozen=True):
    pattern = "paste-homebrew:{campaign}:0:0:0"


class ImportHomebrew(Control, frozen=True):
    pattern = "import-homebrew:{campaign}:0:0:{token}"
    token: int


class ReopenForm(Control, frozen=True):
    pattern = "reopen-form:{campaign}:0:0:{token}"
    token: int


def form(unit: UnitOfWork, poison: Poison | None = None, page: int = 0) -> Form:
    if page >= len(PAGES):
        raise Refusal(STALE)
    title, paths = list(PAGES.items())[page]
    values = fields.flatten(poison) if poison else {}
    boxes = [
        Field(path, *words, _typed(path, values), path in fields.REQUIRED, path.endswith(_LONG))
        for path, words in paths.items()
    ]
    tag = names.tag(poison.name) if poison else 0
    title = f"{title}: {poison.name}" if poison else "New poison"
    return Form(title, SaveHomebrew(unit.campaign.id, tag, page), boxes)


def _typed(path: str, values: dict[str, object]) -> str:
    value = values.get(path, "")
    if value and path.endswith(("resist_penalty", "resist_poison", "all_resists")):
        return f"{value:+}"
    return ", ".join(value) if isinstance(value, list) else str(value)


def mistake(unit: UnitOfWork, cause: str, draft: int) -> Card:
    for path, (label, _) in (field for page in PAGES.values() for field in page.items()):
        cause = cause.replace(f", {path}: ", f", {label}: ")
    card = error(cause)
    card.rows = [[Button("Fix it", ReopenForm(unit.campaign.id, draft), Style.MAIN)]]
    return card


def editor(unit: UnitOfWork, poison: Poison) -> Card:
    tag = names.tag(poison.name)
    pages = [
        Button(title, EditHomebrew(unit.campaign.id, tag, page)) for page, title in enumerate(PAGES)
    ]
    hint = "Saved. The buttons edit the rest, and `/poison odds` shows what it will do."
    return Card([poisons.stat_block(poison)], [pages[:3], pages[3:]], hint)


def confirm_delete(unit: UnitOfWork, poison: Poison) -> Card:
    control = DeleteHomebrew(unit.campaign.id, names.tag(poison.name))
    question = f"Delete {poison.name}? Poisonings that are running keep their own copy."
    return notice(question, Button("Delete", control, Style.GRAVE))


def paste_form(unit: UnitOfWork) -> Form:
    hint = "Stat blocks as the book prints them, or TOML"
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
        texts = (
            poison.first_effect.text,
            poison.each_failure.text,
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
