"""Homebrew: a server's own poisons."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record, Refusal, plural
from bot.engine.poison import Poison
from bot.game import access, sight
from bot.game.table import STALE, Table
from bot.poisons import catalogue, fields, files
from bot.store import homebrew
from bot.store.entries import GMS
from bot.store.records import Homebrew, Verb


class Preview(Record, frozen=True):
    reading: files.Reading
    replaces: list[str]  # Homebrew of the same name.
    shadows: list[str]  # Built-in poisons of the same name.
    token: int


def require_brewer(table: Table) -> None:
    access.require_gm(table, "work on homebrew")


def require_author(table: Table, brew: Homebrew) -> None:
    require_brewer(table)
    if brew.author != table.actor.id:
        access.require_manager(table, f"change {brew.poison.name}, which someone else wrote")


def _stored(table: Table, name: str) -> Homebrew | None:
    return homebrew.get(table.db, table.campaign.guild, names.tag(name))


def _log(table: Table, text: str) -> None:
    table.note(text, post=False, audience=GMS)


def editable(table: Table, tag: int) -> Homebrew:
    require_brewer(table)
    brew = homebrew.get(table.db, table.campaign.guild, tag)
    if brew is None:
        raise Refusal(STALE)
    require_author(table, brew)
    return brew


def named(table: Table, typed: str) -> Homebrew:
    require_brewer(table)
    name = sight.poison(table, typed).name
    if _stored(table, name) is None:
        raise Refusal(f"{name} is built in. Make your own version with /homebrew copy.")
    return editable(table, names.tag(name))


def create(table: Table, values: Mapping[str, object]) -> Poison:
    require_brewer(table)
    poison = fields.build(values)
    _check_name(table, poison.name)
    _check_room(table, 1)
    table.shelve(names.tag(poison.name), Homebrew(poison, table.actor.id))
    _log(table, f"Homebrew created: {poison.name}.")
    return poison


def copy(table: Table, typed: str, name: str) -> Poison:
    require_brewer(table)
    original = sight.poison(table, typed)
    source = f"House values, based on {original.name}."
    return create(table, fields.flatten(original) | {"name": name, "aliases": "", "source": source})


def edit(table: Table, tag: int, values: Mapping[str, object]) -> Poison:
    brew = editable(table, tag)
    poison = fields.build(fields.flatten(brew.poison) | dict(values))
    if tag == names.tag(poison.name):
        table.shelve(tag, replace(brew, poison=poison))
    else:
        _check_name(table, poison.name)
        table.shelve(tag, None)
        table.shelve(names.tag(poison.name), Homebrew(poison, brew.author))
    _log(table, f"Homebrew edited: {poison.name}.")
    return poison


def delete(table: Table, tag: int) -> str:
    name = editable(table, tag).poison.name
    table.shelve(tag, None)
    _log(table, f"Homebrew deleted: {name}.")
    return name


def _check_name(table: Table, name: str) -> None:
    if _stored(table, name):
        raise Refusal(f"This server already has homebrew called {name}.")


def _check_room(table: Table, more: int) -> None:
    if homebrew.count(table.db, table.campaign.guild) + more > files.MOST_POISONS:
        raise Refusal(f"A server can have {files.MOST_POISONS:,} homebrew poisons at most.")


def _clashes(table: Table, poisons: list[Poison]) -> dict[str, Homebrew]:
    clashes = {each.name: brew for each in poisons if (brew := _stored(table, each.name))}
    for brew in clashes.values():
        require_author(table, brew)
    _check_room(table, len(poisons) - len(clashes))
    return clashes


def preview(table: Table, reading: files.Reading) -> Preview:
    require_brewer(table)
    clashes = _clashes(table, reading.poisons)
    shadows = [
        each.name for each in reading.poisons if names.key(each.name) in catalogue.built_in()
    ]
    token = table.put_draft(Verb.IMPORT_HOMEBREW, reading.poisons)
    return Preview(reading, list(clashes), shadows, token)


def import_draft(table: Table, token: int) -> list[Poison]:
    require_brewer(table)
    poisons = table.take_draft(Verb.IMPORT_HOMEBREW, token, list[Poison])
    clashes = _clashes(table, poisons)
    for poison in poisons:
        old = clashes.get(poison.name) or Homebrew(poison, table.actor.id)
        table.shelve(names.tag(poison.name), replace(old, poison=poison))
    _log(table, f"Homebrew imported: {plural(len(poisons), 'poison')}.")
    return poisons


def export(table: Table, typed: str | None) -> list[Poison]:
    require_brewer(table)
    if typed:
        return [sight.poison(table, typed)]
    poisons = [brew.poison for brew in sight.homebrew(table)]
    if not poisons:
        raise Refusal("This server has no homebrew yet. Name a built-in poison to export that.")
    return poisons
