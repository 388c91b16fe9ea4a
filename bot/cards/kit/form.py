"""Forms, and what people type into them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ui

from bot.cards.kit import text
from bot.cards.kit.control import Control
from bot.engine.names import key


@dataclass(slots=True)
class Field:
    name: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = False
    long: bool = False
    longest: int | None = None  # Characters.
    # With options, by value, it is a menu. Its value then lists those chosen, with commas.
    options: Mapping[str, str] | None = None
    several: bool = False


@dataclass(slots=True)
class Form:
    title: str
    control: Control
    fields: Sequence[Field]


class ReopenForm(Control, frozen=True):
    pattern = "reopen-form:{campaign}:0:0:{token}"
    token: int


def to_modal(form: Form) -> ui.Modal:
    modal = ui.Modal(title=text.label(form.title, 45), custom_id=form.control.id)
    for field in form.fields:
        box = _menu(field, field.options) if field.options else _box(field)
        modal.add_item(ui.Label(text=field.label, description=field.hint or None, component=box))
    modal.stop()  # discord.py keeps no stopped form. It is answered from its id alone instead.
    return modal


def _box(field: Field) -> ui.Item[ui.Modal]:
    return ui.TextInput[ui.Modal](
        custom_id=field.name,
        default=field.value or None,
        required=field.required,
        max_length=field.longest and max(field.longest, len(field.value)),
        style=discord.TextStyle.paragraph if field.long else discord.TextStyle.short,
    )


def _menu(field: Field, options: Mapping[str, str]) -> ui.Item[ui.Modal]:
    chosen = [key(value) for value in field.value.split(",")]
    return ui.Select(
        custom_id=field.name,
        options=[
            discord.SelectOption(
                label=text.label(label, 100), value=value, default=key(value) in chosen
            )
            for value, label in options.items()
        ],
        required=field.required,
        min_values=int(field.required),
        max_values=len(options) if field.several else 1,
    )


def submitted(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each field's name and value, from what Discord sends for a filled form."""
    for each in components:
        if "value" in each:
            yield each["custom_id"], each["value"] or ""
        elif "values" in each:
            yield each["custom_id"], ", ".join(each["values"] or ())
        inner = [each["component"]] if "component" in each else each.get("components", [])
        yield from submitted(inner)
