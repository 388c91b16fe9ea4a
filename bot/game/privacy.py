"""A person's own data in a server: seeing it and erasing it."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record
from bot.engine.poison import Poison
from bot.game import sight
from bot.game.patient import tracks
from bot.game.table import Table
from bot.store import campaigns, drafts, history, homebrew, outbox
from bot.store.entries import Entry
from bot.store.records import Character, QuietHours


class Holdings(Record, frozen=True):
    user: int
    characters: list[Character]
    history: list[Entry]
    quiet_hours: list[QuietHours]
    homebrew: list[Poison]


def _tables(table: Table) -> list[Table]:
    return [table.other(each) for each in campaigns.of_guild(table.db, table.campaign.guild)]


def holdings(table: Table) -> Holdings:
    user, tables = table.actor.id, _tables(table)
    shelf = homebrew.of_guild(table.db, table.campaign.guild)
    cast = (character for each in tables for character in sight.characters(each))
    past = (entry for each in tables for entry in reversed(sight.history(each)))
    return Holdings(
        user,
        [replace(each, id=0) for each in cast if each.owner == user],
        [replace(each, character=0) for each in past if user in (each.owner, each.by)],
        [quiet for each in tables if (quiet := each.player(user).quiet)],
        [brew.poison for brew in shelf if brew.author == user],
    )


def erase(table: Table) -> None:
    user, db, guild = table.actor.id, table.db, table.campaign.guild
    for brew in homebrew.of_guild(db, guild):
        if brew.author == user:  # The server keeps the poison, without its author.
            homebrew.put(db, guild, names.tag(brew.poison.name), replace(brew, author=0))
    for each in _tables(table):
        _erase_from(each, user)


def _erase_from(table: Table, user: int) -> None:
    db, campaign = table.db, table.campaign
    table.undoable = False
    concerned = False
    for listed in table.roster():
        if listed.owner == user:
            table.remove(table.character(listed.id))
            concerned = True
        for patient in tracks(table, listed.id):
            if patient.track.keeper == user:
                patient.change(keeper=0)
    if history.erase(db, campaign.id, user) or concerned:
        # These hold copies of what has just been erased.
        history.forget(db, campaign.id)
        drafts.erase(db, campaign.id)
    for post in outbox.of_campaign(db, campaign.id):
        kept = [replace(e, by=0 if e.by == user else e.by) for e in post.entries if e.owner != user]
        if not kept:
            outbox.delete(db, post)
        elif tuple(kept) != post.entries:
            outbox.save(db, replace(post, entries=tuple(kept), version=post.version + 1))
            table.reached.add(post.address)
    table.update(
        players={id: player for id, player in campaign.players.items() if id != user},
        gms=tuple(id for id in campaign.gms if id != user),
        last_gm=0 if campaign.last_gm == user else campaign.last_gm,
    )
