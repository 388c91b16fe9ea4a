"""Who may see what. Every view and every search by name goes through here."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.poison import Poison
from bot.game.core import access
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue
from bot.store import history as stored_history
from bot.store import homebrew as stored_homebrew
from bot.store.characters import Listed
from bot.store.entries import EVERYONE, Entry
from bot.store.records import Character, Homebrew


def sees_secrets(unit: UnitOfWork) -> bool:
    return access.is_gm(unit) and not unit.shared


def roster(unit: UnitOfWork) -> list[Listed]:
    secrets = sees_secrets(unit)
    return [each for each in unit.roster() if secrets or not each.hidden]


def character(unit: UnitOfWork, id: int) -> Character | None:
    found = unit.find(id)
    if found is None or sees_secrets(unit):
        return found
    return None if found.hidden else replace(found, secrets={})


def characters(unit: UnitOfWork) -> list[Character]:
    seen = filter(None, (character(unit, each.id) for each in roster(unit)))
    return sorted(seen, key=lambda each: names.key(each.name))


def may_see(unit: UnitOfWork, entry: Entry) -> bool:
    return sees_secrets(unit) or entry.audience in (EVERYONE, unit.actor.id)


def history(unit: UnitOfWork, character: int = 0, skip: int = 0, most: int = -1) -> list[Entry]:
    player = None if sees_secrets(unit) else EVERYONE if unit.shared else unit.actor.id
    return stored_history.latest(
        unit.db, unit.campaign.id, player=player, character=character, skip=skip, most=most
    )


def homebrew(unit: UnitOfWork) -> list[Homebrew]:
    secrets = sees_secrets(unit)
    shelf = stored_homebrew.of_guild(unit.db, unit.campaign.guild)
    return [each for each in shelf if secrets or each.known]


def poisons(unit: UnitOfWork) -> dict[str, Poison]:
    return catalogue.with_homebrew(each.poison for each in homebrew(unit))


def poison(unit: UnitOfWork, typed: str) -> Poison:
    # An exact name is found without reading a server's whole shelf.
    own = stored_homebrew.get(unit.db, unit.campaign.guild, names.tag(typed))
    if own and (own.known or sees_secrets(unit)):
        return own.poison
    return catalogue.built_in().get(names.key(typed)) or catalogue.find(typed, poisons(unit))
