"""A person's own data in a server: seeing it and erasing it."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record
from bot.engine.poison import Poison
from bot.game.core import visibility
from bot.game.core.track_ref import tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import campaigns, drafts, history, homebrew, outbox
from bot.store.entries import Entry
from bot.store.records import Character, QuietHours


class PersonalData(Record, frozen=True):
    user: int
    characters: list[Character]
    history: list[Entry]
    quiet_hours: list[QuietHours]
    homebrew: list[Poison]


def _every_campaign(unit: UnitOfWork) -> list[UnitOfWork]:
    return [unit.other(each) for each in campaigns.of_guild(unit.db, unit.campaign.guild)]


def personal_data(unit: UnitOfWork) -> PersonalData:
    user, units = unit.actor.id, _every_campaign(unit)
    stored = homebrew.of_guild(unit.db, unit.campaign.guild)
    characters = (
        character for each in units for character in visibility.characters(each, each.viewer)
    )
    past = (entry for each in units for entry in reversed(visibility.history(each, each.viewer)))
    return PersonalData(
        user,
        [replace(each, id=0) for each in characters if each.owner == user],
        [replace(each, character=0) for each in past if user in (each.owner, each.by)],
        [quiet for each in units if (quiet := each.player(user).quiet)],
        [own.poison for own in stored if own.author == user],
    )


def erase(unit: UnitOfWork) -> None:
    user, db, guild = unit.actor.id, unit.db, unit.campaign.guild
    for own in homebrew.of_guild(db, guild):
        if own.author == user:  # The server keeps the poison, without its author.
            homebrew.put(db, guild, names.tag(own.poison.name), replace(own, author=0))
    for each in _every_campaign(unit):
        _erase_from(each, user)


def _erase_from(unit: UnitOfWork, user: int) -> None:
    db, campaign = unit.db, unit.campaign
    unit.make_permanent()
    concerned = False
    for listed in unit.characters.roster():
        if listed.owner == user:
            unit.delete_character(unit.characters.get(listed.id))
            concerned = True
        for ref in tracks(unit, listed.id):
            if ref.track.gm_id == user:
                ref.update_track(gm_id=0)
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
            unit.output.wake_sender(post.address)
    unit.update_campaign(
        players={id: player for id, player in campaign.players.items() if id != user},
        gms=tuple(id for id in campaign.gms if id != user),
        last_gm=0 if campaign.last_gm == user else campaign.last_gm,
    )
