"""Cards as discord.py objects: the one place that knows Discord's size limits."""

import io
from dataclasses import replace
from typing import Any

import discord
from discord import ui

from bot.cards.kit import text
from bot.cards.kit.card import Button, Card, File, Menu, Panel, Style

_CONTENT, _DESCRIPTION, _ALL_EMBEDS, _EMBEDS, _ROWS = 2000, 4096, 6000, 10, 5
_FRAMED = 4000
_OVERFLOW = "\n… The attached file has all of it."
_STYLES = {
    Style.MAIN: discord.ButtonStyle.primary,
    Style.OTHER: discord.ButtonStyle.secondary,
    Style.GRAVE: discord.ButtonStyle.danger,
}


def to_send(card: Card) -> dict[str, Any]:
    content, embeds, files = _fitted(card)
    users = [discord.Object(user) for user in card.pings]
    mentions = discord.AllowedMentions(everyone=False, roles=False, users=users)
    arguments = {
        "content": content,
        "embeds": embeds,
        "files": files,
        "view": _view(card),
        "silent": card.silent,
    }
    return {name: value for name, value in arguments.items() if value} | {
        "allowed_mentions": mentions
    }


def to_edit(card: Card) -> dict[str, Any]:
    content, embeds, files = _fitted(card)
    return {
        "content": content or None,
        "embeds": embeds,
        "attachments": files,
        "view": _view(card),
        "allowed_mentions": discord.AllowedMentions.none(),
    }


def _fitted(card: Card) -> tuple[str, list[discord.Embed], list[discord.File]]:
    if card.framed:
        return "", [], []
    content, files = card.content, list(card.files)
    # Some clients drop an empty line in an embed.
    panels = [replace(each, text=each.text.replace("\n\n", "\n\u200b\n")) for each in card.panels]
    if text.size(content) > _CONTENT:
        content, panels = "", [Panel(content), *panels]
    sizes = [text.size(panel.text) for panel in panels]
    total = sum(sizes) + sum(text.size(panel.title) for panel in panels)
    if len(panels) > _EMBEDS or total > _ALL_EMBEDS or max(sizes, default=0) > _DESCRIPTION:
        whole = "\n\n".join(panel.text for panel in panels)
        files.append(File("message.txt", text.plain(whole).encode()))
        start = whole[: (_DESCRIPTION - len(_OVERFLOW)) // 2]
        start = start.rpartition("\n")[0] or start.rstrip("\\")
        panels = [Panel(start + _OVERFLOW, panels[0].title, panels[0].colour, panels[0].image)]
    attached = [discord.File(io.BytesIO(f.content), f.name, description=f.alt) for f in files]
    return content, list(map(_embed, panels)), attached


def _embed(panel: Panel) -> discord.Embed:
    embed = discord.Embed(title=panel.title or None, description=panel.text, colour=panel.colour)
    return embed.set_image(url=f"attachment://{panel.image}") if panel.image else embed


def _view(card: Card) -> ui.View | ui.LayoutView | None:
    rows = [
        [_select(row)] if isinstance(row, Menu) else list(map(_button, row))
        for row in card.rows
        if (row.options if isinstance(row, Menu) else row)
    ][:_ROWS]
    if not (rows or card.framed):
        return None
    view = _framed(card.panels[0], rows) if card.framed else _classic(rows)
    # discord.py keeps no stopped view. Every press is answered from its id alone instead.
    view.stop()
    return view


def _classic(rows: list[list[ui.Item[Any]]]) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        for item in row:
            item.row = number
            view.add_item(item)
    return view


def _framed(panel: Panel, rows: list[list[ui.Item[Any]]]) -> ui.LayoutView:
    lines = ([f"### {panel.title}"] if panel.title else []) + panel.text.splitlines()
    said = ui.TextDisplay[Any](text.fitted(lines, _FRAMED, "-# … and {} more lines"))
    inside = [said, *(ui.ActionRow[Any](*row) for row in rows)]
    return ui.LayoutView(timeout=None).add_item(ui.Container(*inside, accent_colour=panel.colour))


def _button(button: Button) -> ui.Item[Any]:
    label = text.label(button.label, 80)
    return ui.Button(label=label, custom_id=button.control.id, style=_STYLES[button.style])


def _select(menu: Menu) -> ui.Item[Any]:
    options = [
        discord.SelectOption(label=text.label(label, 100), value=value)
        for value, label in menu.options.items()
    ]
    return ui.Select(
        custom_id=menu.control.id,
        placeholder=menu.placeholder,
        options=options,
        max_values=len(options) if menu.several else 1,
    )
