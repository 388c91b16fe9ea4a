"""Forms, and what people type into them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import discord
from discord import ui

from bot.cards.kit import text
from bot.cards.kit.control import Control


@dataclass(slots=True)
class Field:
    name: str
    label: str
    hint: str = ""
    value: str = ""
    required: bool = False
    long: bool = False


@dataclass(slots=True)
class Form:
    title: str
    control: Control
    fields: Sequence[Field]


def to_modal(form: Form) -> ui.Modal:
    modal = ui.Modal(title=text.label(form.title, 45), custom_id=form.control.id)
    for field in form.fields:
        box = ui.TextInput[ui.Modal](
            custom_id=field.name,
            default=field.value or None,
            required=field.required,
            style=discord.TextStyle.paragraph if field.long else discord.TextStyle.short,
        )
        modal.add_item(ui.Label(text=field.label, description=field.hint or None, component=box))
    modal.stop()  # discord.py keeps no stopped form. It is answered from its id alone instead.
    return modal


def submitted(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Each field's name and value, from what Discord sends for a filled form."""
    for each in components:
        if "value" in each:
            yield each["custom_id"], each["value"] or ""
        inner = [each["component"]] if "component" in each else each.get("components", [])
        yield from submitted(inner)
