"""Who may see what. Every view and every search by name goes through here."""

from msgspec.structs import replace

from bot.engine import cover, names
from bot.engine.events import Event, Noted
from bot.engine.poison import Poison
from bot.game.core.people import Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue
from bot.store import history as stored_history
from bot.store import homebrew as stored_homebrew
from bot.store.characters import Listed
from bot.store.entries import EVERYONE, Entry
from bot.store.homebrew import Homebrew
from bot.store.notices import Cured, Notice, Revealed
from bot.store.records import Character


def roster(unit: UnitOfWork, viewer: Viewer) -> list[Listed]:
    return [each for each in unit.characters.roster() if viewer.sees_secrets or not each.hidden]


def character(unit: UnitOfWork, viewer: Viewer, id: int) -> Character | None:
    found = unit.characters.find(id)
    if found is None or viewer.sees_secrets:
        return found
    revealed = tuple(each for each in found.covers if each.revealed)
    return None if found.hidden else replace(found, secrets={}, covers=revealed)


def characters(unit: UnitOfWork, viewer: Viewer) -> list[Character]:
    seen = filter(None, (character(unit, viewer, each.id) for each in roster(unit, viewer)))
    return sorted(seen, key=lambda each: names.key(each.name))


def may_see(viewer: Viewer, entry: Entry) -> bool:
    return viewer.sees_secrets or entry.audience in (EVERYONE, viewer.user)


def history(
    unit: UnitOfWork,
    viewer: Viewer,
    *,
    character: int = 0,
    skip: int = 0,
    most: int = -1,
    between: range | None = None,
) -> list[Entry]:
    """Newest first, to be shown to the viewer. `between` is of game times."""
    entries = stored_entries(unit, viewer, character=character, skip=skip, most=most)
    wanted = entries if between is None else [each for each in entries if each.at in between]
    return [with_real_names(unit, viewer, entry) for entry in wanted]


def stored_entries(
    unit: UnitOfWork, viewer: Viewer, *, character: int = 0, skip: int = 0, most: int = -1
) -> list[Entry]:
    """The same under their cover names, as they are stored."""
    player = None if viewer.sees_secrets else viewer.user
    return stored_history.latest(
        unit.db, unit.campaign.id, player=player, character=character, skip=skip, most=most
    )


def with_real_names(unit: UnitOfWork, viewer: Viewer, entry: Entry) -> Entry:
    """An entry is stored under the cover name. The real one shows once revealed, and to GMs."""
    found = unit.characters.find(entry.character) if entry.character else None
    if not (found and found.covers):
        return entry
    for each in {c.known_as: c for c in found.covers if c.since <= entry.at}.values():
        if each.revealed or viewer.sees_secrets:
            name = each.poison if each.revealed else both_names(each.known_as, each.poison)
            entry = replace(
                entry, events=tuple(_renamed(e, each.known_as, name) for e in entry.events)
            )
    return entry


def both_names(known_as: str, poison: str) -> str:
    return f"{known_as} ({poison})"


def _renamed(event: Event | Notice, old: str, new: str) -> Event | Notice:
    if isinstance(event, Noted):
        names_it = event.text.startswith(f"{old} adjusted:")
        return Noted(new + event.text.removeprefix(old)) if names_it else event
    if isinstance(event, Cured | Revealed):
        return replace(event, poison=new) if event.poison == old else event
    return event if isinstance(event, Notice) else cover.renamed_event(event, old, new)


def homebrew(unit: UnitOfWork, viewer: Viewer) -> list[Homebrew]:
    stored = stored_homebrew.of_guild(unit.db, unit.campaign.guild)
    return [each for each in stored if viewer.sees_secrets or each.known]


def poisons(unit: UnitOfWork, viewer: Viewer) -> dict[str, Poison]:
    return catalogue.with_homebrew(each.poison for each in homebrew(unit, viewer))


def poison(unit: UnitOfWork, viewer: Viewer, typed: str) -> Poison:
    # An exact name is found without reading all of a server's homebrew.
    own = stored_homebrew.get(unit.db, unit.campaign.guild, names.tag(typed))
    if own and (own.known or viewer.sees_secrets):
        return own.poison
    built_in = catalogue.built_in().get(names.key(typed))
    return built_in or catalogue.find(typed, poisons(unit, viewer))
