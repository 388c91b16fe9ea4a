"""Who may see what. Every view and every search by name goes through here."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.poison import Poison
from bot.game import access
from bot.game.table import Table
from bot.poisons import catalogue
from bot.store import history as stored_history
from bot.store import homebrew as stored_homebrew
from bot.store.characters import Listed
from bot.store.entries import EVERYONE, Entry
from bot.store.records import Character, Homebrew


def sees_secrets(table: Table) -> bool:
    return access.is_gm(table) and not table.shared


def roster(table: Table) -> list[Listed]:
    secrets = sees_secrets(table)
    return [each for each in table.roster() if secrets or not each.hidden]


def character(table: Table, id: int) -> Character | None:
    found = table.find(id)
    if found is None or sees_secrets(table):
        return found
    return None if found.hidden else replace(found, secrets={})


def characters(table: Table) -> list[Character]:
    seen = filter(None, (character(table, each.id) for each in roster(table)))
    return sorted(seen, key=lambda each: names.key(each.name))


def may_see(table: Table, entry: Entry) -> bool:
    return sees_secrets(table) or entry.audience in (EVERYONE, table.actor.id)


def history(table: Table, character: int = 0, skip: int = 0, most: int = -1) -> list[Entry]:
    player = None if sees_secrets(table) else EVERYONE if table.shared else table.actor.id
    return stored_history.latest(
        table.db, table.campaign.id, player=player, character=character, skip=skip, most=most
    )


def homebrew(table: Table) -> list[Homebrew]:
    secrets = sees_secrets(table)
    shelf = stored_homebrew.of_guild(table.db, table.campaign.guild)
    return [each for each in shelf if secrets or each.known]


def poisons(table: Table) -> dict[str, Poison]:
    return catalogue.with_homebrew(each.poison for each in homebrew(table))


def poison(table: Table, typed: str) -> Poison:
    # An exact name is found without reading a server's whole shelf.
    own = stored_homebrew.get(table.db, table.campaign.guild, names.tag(typed))
    if own and (own.known or sees_secrets(table)):
        return own.poison
    return catalogue.built_in().get(names.key(typed)) or catalogue.find(typed, poisons(table))
