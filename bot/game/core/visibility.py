"""Who may see what. Every view and every search by name goes through here."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.poison import Poison
from bot.game.core.people import Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue
from bot.store import history as stored_history
from bot.store import homebrew as stored_homebrew
from bot.store.characters import Listed
from bot.store.entries import EVERYONE, Entry
from bot.store.homebrew import Homebrew
from bot.store.records import Character


def roster(unit: UnitOfWork, viewer: Viewer) -> list[Listed]:
    return [each for each in unit.characters.roster() if viewer.sees_secrets or not each.hidden]


def character(unit: UnitOfWork, viewer: Viewer, id: int) -> Character | None:
    found = unit.characters.find(id)
    if found is None or viewer.sees_secrets:
        return found
    return None if found.hidden else replace(found, secrets={})


def characters(unit: UnitOfWork, viewer: Viewer) -> list[Character]:
    seen = filter(None, (character(unit, viewer, each.id) for each in roster(unit, viewer)))
    return sorted(seen, key=lambda each: names.key(each.name))


def may_see(viewer: Viewer, entry: Entry) -> bool:
    return viewer.sees_secrets or entry.audience in (EVERYONE, viewer.user)


def history(
    unit: UnitOfWork, viewer: Viewer, *, character: int = 0, skip: int = 0, most: int = -1
) -> list[Entry]:
    player = None if viewer.sees_secrets else viewer.user
    return stored_history.latest(
        unit.db, unit.campaign.id, player=player, character=character, skip=skip, most=most
    )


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
