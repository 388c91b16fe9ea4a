"""Homebrew: a server's own poisons."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record, Refusal, plural
from bot.engine.poison import MOST_FORMER_NAMES, Poison
from bot.game.core import access, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Report
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue, files, forms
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
    own = homebrew.get(unit.db, unit.campaign.guild, tag) or _renamed_from(unit, tag)
    if own is None:
        raise Refusal(STALE)
    require_author(unit, own)
    return own


def _renamed_from(unit: UnitOfWork, tag: int) -> Homebrew | None:
    every = homebrew.of_guild(unit.db, unit.campaign.guild)
    return next((own for own in every if tag in map(names.tag, own.poison.former_names)), None)


def named(unit: UnitOfWork, typed: str) -> Homebrew:
    require_gm(unit)
    name = visibility.poison(unit, unit.viewer, typed).name
    if _stored(unit, name) is None:
        raise Refusal(f"{name} is built in. Make your own version with /homebrew copy.")
    return editable(unit, names.tag(name))


def would_hide(poison: Poison, earlier: Poison | None) -> str | None:
    """The built-in poison whose place this one would newly take."""
    key = names.key(poison.name)
    built_in = catalogue.built_in().get(key)
    return built_in.name if built_in and not (earlier and names.key(earlier.name) == key) else None


def create(unit: UnitOfWork, poison: Poison) -> Poison:
    require_gm(unit)
    _check_name(unit, poison.name)
    _check_room(unit, 1)
    _free_names(unit, [poison])
    _put(unit, Homebrew(poison, unit.actor.id))
    _log(unit, f"Homebrew created: {poison.name}.")
    return poison


def copy(unit: UnitOfWork, typed: str, name: str) -> Poison:
    require_gm(unit)
    original = visibility.poison(unit, unit.viewer, typed)
    source = f"House values, based on {original.name}."
    return create(unit, forms.read({"name": name, "aliases": "", "source": source}, original))


def edit(unit: UnitOfWork, own: Homebrew, poison: Poison) -> Poison:
    """Under a new name it stays the same poison, for players, tolerances and further doses."""
    old = own.poison
    former = old.former_names
    if names.tag(poison.name) != names.tag(old.name):
        _check_name(unit, poison.name)
        unit.put_homebrew(names.tag(old.name), None)
        _free_names(unit, [poison])
        if names.key(old.name) not in catalogue.built_in():  # That name is the built-in's again.
            former += (old.name,)
        former = tuple(name for name in former if not poison.is_called(name))
    poison = replace(poison, former_names=former[-MOST_FORMER_NAMES:])
    _put(unit, replace(own, poison=poison))
    _log(unit, f"Homebrew edited: {poison.name}.")
    return poison


def add_typical_levels(unit: UnitOfWork, tag: int) -> Poison:
    own = editable(unit, tag)
    poison = own.poison
    if poison.levels:
        raise Refusal(f"{poison.name} has levels of its own already.")
    levels = tuple(each for each in forms.typical_levels().items() if each[0] <= poison.max_effect)
    return edit(unit, own, replace(poison, levels=levels))


def share(unit: UnitOfWork, typed: str) -> Poison:
    """The poison that this person means, to be shown to all. Players can look it up afterwards."""
    poison = visibility.poison(unit, unit.viewer, typed)
    own = _stored(unit, poison.name) if unit.viewer.sees_secrets else None
    if own and not own.known:
        _put(unit, replace(own, known=True))
        _log(unit, f"Homebrew shared: {poison.name}.")
    return poison


def delete(unit: UnitOfWork, tag: int) -> str:
    name = editable(unit, tag).poison.name
    unit.put_homebrew(names.tag(name), None)
    _log(unit, f"Homebrew deleted: {name}.")
    return name


def _put(unit: UnitOfWork, own: Homebrew) -> None:
    unit.put_homebrew(names.tag(own.poison.name), own)


def _free_names(unit: UnitOfWork, takers: Sequence[Poison]) -> None:
    """A name that another poison takes no longer means the one that was renamed from it."""
    taken = {names.key(poison.name) for poison in takers}
    for own in homebrew.of_guild(unit.db, unit.campaign.guild):
        former = tuple(name for name in own.poison.former_names if names.key(name) not in taken)
        if former != own.poison.former_names:
            _put(unit, replace(own, poison=replace(own.poison, former_names=former)))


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
    shadows = [each.name for each in reading.poisons if would_hide(each, None)]
    token = _UPLOADS.put(unit, reading.poisons)
    return Preview(reading, list(clashes), shadows, token)


def import_draft(unit: UnitOfWork, token: int) -> list[Poison]:
    require_gm(unit)
    poisons = _UPLOADS.take(unit, token)
    _free_names(unit, poisons)
    clashes = _clashes(unit, poisons)
    for poison in poisons:
        old = clashes.get(poison.name) or Homebrew(poison, unit.actor.id)
        _put(unit, replace(old, poison=replace(poison, former_names=old.poison.former_names)))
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
