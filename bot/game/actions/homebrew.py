"""Homebrew: a server's own poisons."""

from collections.abc import Mapping

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record, Refusal, plural
from bot.engine.poison import Poison
from bot.game.core import access, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Report
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue, fields, files
from bot.store import homebrew
from bot.store.homebrew import Homebrew

_UPLOADS = Drafts("import-homebrew", list[Poison])


class Preview(Record, frozen=True):
    reading: files.Reading
    replaces: list[str]  # Homebrew of the same name.
    shadows: list[str]  # Built-in poisons of the same name.
    token: int


def require_gm(unit: UnitOfWork) -> None:
    access.require_gm(unit, "work on homebrew")


def require_author(unit: UnitOfWork, own: Homebrew) -> None:
    require_gm(unit)
    if own.author != unit.actor.id:
        access.require_manager(unit, f"change {own.poison.name}, which someone else wrote")


def _stored(unit: UnitOfWork, name: str) -> Homebrew | None:
    return homebrew.get(unit.db, unit.campaign.guild, names.tag(name))


def _log(unit: UnitOfWork, text: str) -> None:
    unit.note(text, Report(posted=False, private=True))


def editable(unit: UnitOfWork, tag: int) -> Homebrew:
    require_gm(unit)
    own = homebrew.get(unit.db, unit.campaign.guild, tag)
    if own is None:
        raise Refusal(STALE)
    require_author(unit, own)
    return own


def named(unit: UnitOfWork, typed: str) -> Homebrew:
    require_gm(unit)
    name = visibility.poison(unit, unit.viewer, typed).name
    if _stored(unit, name) is None:
        raise Refusal(f"{name} is built in. Make your own version with /homebrew copy.")
    return editable(unit, names.tag(name))


def create(unit: UnitOfWork, values: Mapping[str, object]) -> Poison:
    require_gm(unit)
    poison = fields.build(values)
    _check_name(unit, poison.name)
    _check_room(unit, 1)
    unit.put_homebrew(names.tag(poison.name), Homebrew(poison, unit.actor.id))
    _log(unit, f"Homebrew created: {poison.name}.")
    return poison


def copy(unit: UnitOfWork, typed: str, name: str) -> Poison:
    require_gm(unit)
    original = visibility.poison(unit, unit.viewer, typed)
    source = f"House values, based on {original.name}."
    return create(unit, fields.flatten(original) | {"name": name, "aliases": "", "source": source})


def edit(unit: UnitOfWork, tag: int, values: Mapping[str, object]) -> Poison:
    own = editable(unit, tag)
    poison = fields.build(fields.flatten(own.poison) | dict(values))
    if tag == names.tag(poison.name):
        unit.put_homebrew(tag, replace(own, poison=poison))
    else:
        _check_name(unit, poison.name)
        unit.put_homebrew(tag, None)
        unit.put_homebrew(names.tag(poison.name), Homebrew(poison, own.author))
    _log(unit, f"Homebrew edited: {poison.name}.")
    return poison


def delete(unit: UnitOfWork, tag: int) -> str:
    name = editable(unit, tag).poison.name
    unit.put_homebrew(tag, None)
    _log(unit, f"Homebrew deleted: {name}.")
    return name


def _check_name(unit: UnitOfWork, name: str) -> None:
    if _stored(unit, name):
        raise Refusal(f"This server already has homebrew called {name}.")


def _check_room(unit: UnitOfWork, more: int) -> None:
    if homebrew.count(unit.db, unit.campaign.guild) + more > files.MOST_POISONS:
        raise Refusal(f"A server can have {files.MOST_POISONS:,} homebrew poisons at most.")


def _clashes(unit: UnitOfWork, poisons: list[Poison]) -> dict[str, Homebrew]:
    clashes = {each.name: own for each in poisons if (own := _stored(unit, each.name))}
    for own in clashes.values():
        require_author(unit, own)
    _check_room(unit, len(poisons) - len(clashes))
    return clashes


def preview(unit: UnitOfWork, reading: files.Reading) -> Preview:
    require_gm(unit)
    clashes = _clashes(unit, reading.poisons)
    shadows = [
        each.name for each in reading.poisons if names.key(each.name) in catalogue.built_in()
    ]
    token = _UPLOADS.put(unit, reading.poisons)
    return Preview(reading, list(clashes), shadows, token)


def import_draft(unit: UnitOfWork, token: int) -> list[Poison]:
    require_gm(unit)
    poisons = _UPLOADS.take(unit, token)
    clashes = _clashes(unit, poisons)
    for poison in poisons:
        old = clashes.get(poison.name) or Homebrew(poison, unit.actor.id)
        unit.put_homebrew(names.tag(poison.name), replace(old, poison=poison))
    _log(unit, f"Homebrew imported: {plural(len(poisons), 'poison')}.")
    return poisons


def export(unit: UnitOfWork, typed: str | None) -> list[Poison]:
    require_gm(unit)
    if typed:
        return [visibility.poison(unit, unit.viewer, typed)]
    poisons = [own.poison for own in visibility.homebrew(unit, unit.viewer)]
    if not poisons:
        raise Refusal("This server has no homebrew yet. Name a built-in poison to export that.")
    return poisons
