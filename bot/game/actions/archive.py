"""A whole campaign, out to a file and in from one."""

from collections.abc import Container, Iterator

from msgspec import json
from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Record, Refusal
from bot.engine.events import Exposed
from bot.game.actions import archive_checks, archive_file, campaigns, clock
from bot.game.actions.archive_file import Archive, UsedHomebrew
from bot.game.core import access, limits, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Report
from bot.game.core.unit_of_work import UnitOfWork
from bot.poisons import catalogue, files
from bot.store import boards, drafts, history, homebrew
from bot.store import campaigns as stored_campaigns
from bot.store.entries import Entry
from bot.store.homebrew import Homebrew
from bot.store.records import Campaign, Character, Place, Player, Track

_UPLOADS = Drafts("import-campaign", Archive)


class Preview(Record, frozen=True, kw_only=True):
    archive: Archive
    token: int
    adds: list[str]  # Homebrew that is new to the server.
    shadows: list[str]  # Those of them that have a built-in poison's name.
    clashes: list[str]  # Homebrew that differs from the server's own of that name.


def export(unit: UnitOfWork) -> Archive:
    access.require_gm(unit, "export the campaign")
    campaign = unit.campaign
    # Ids and the wall clock belong to this database, so the file has its own numbers instead.
    ids = {each.id: number for number, each in enumerate(visibility.roster(unit, unit.viewer), 1)}
    characters = [
        replace(campaigns.for_another_campaign(unit.characters.get(id), 0), id=ids[id])
        for id in ids
    ]
    past = history.latest(unit.db, campaign.id, player=None, most=limits.HISTORY)
    entries = [_renumbered(entry, ids) for entry in reversed(past)]
    used = set(map(names.key, _poisons_named(characters, entries)))
    return Archive(
        archive_file.FORMAT,
        campaign.name,
        replace(campaign.clock.read_at(unit.now_ms), read_ms=0, run=0),
        campaign.settings,
        campaign.gms,
        campaign.gm_channel,
        {id: Player(quiet=each.quiet) for id, each in campaign.players.items() if each.quiet},
        characters,
        entries,
        [
            UsedHomebrew(own.poison, own.known)
            for own in homebrew.of_guild(unit.db, campaign.guild)
            if not used.isdisjoint(map(names.key, (own.poison.name, *own.poison.former_names)))
        ],
        campaign.fight,
    )


def _renumbered(entry: Entry, ids: dict[int, int]) -> Entry:
    """A deleted character has no number. The buttons of an entry stay behind."""
    about = tuple(replace(each, character=ids.get(each.character, 0)) for each in entry.about)
    return replace(entry, character=ids.get(entry.character, 0), about=about, ask=None, offers=())


def _poisons_named(characters: list[Character], entries: list[Entry]) -> Iterator[str]:
    for character in characters:
        yield from character.sheet.tolerances
        yield from (each.poison for each in character.covers)
        for track in character.tracks.values():
            yield track.poison
            yield from track.body.last_felt
            yield from (each.real_name for each in track.body.poisonings)
    for entry in entries:
        yield from (event.poison for event in entry.events if isinstance(event, Exposed))


def read(filename: str, content: bytes) -> Archive:
    archive = archive_file.read(filename, content)
    archive_checks.check(archive)
    return archive_file.upgraded(archive)


def check_import(unit: UnitOfWork) -> None:
    access.require_manager(unit, "import a campaign")
    access.require_posting(unit)  # Its ticks come here if their own channels are elsewhere.


def stage(unit: UnitOfWork, archive: Archive) -> Preview:
    check_import(unit)
    found = [(each.poison, here) for each, here in _homebrew_here(unit, archive)]
    adds = [poison.name for poison, here in found if here is None]
    return Preview(
        archive=archive,
        token=_UPLOADS.put(unit, archive),
        adds=adds,
        shadows=[name for name in adds if names.key(name) in catalogue.built_in()],
        clashes=[poison.name for poison, here in found if here and here.poison != poison],
    )


def _homebrew_here(
    unit: UnitOfWork, archive: Archive
) -> list[tuple[UsedHomebrew, Homebrew | None]]:
    """The file's homebrew, each with the server's own of that name."""
    db, guild = unit.db, unit.campaign.guild
    pairs = [(h, homebrew.get(db, guild, names.tag(h.poison.name))) for h in archive.homebrew]
    if homebrew.count(db, guild) + sum(here is None for _, here in pairs) > files.MOST_POISONS:
        raise Refusal(f"That would give this server over {files.MOST_POISONS:,} homebrew poisons.")
    return pairs


def waiting(unit: UnitOfWork) -> dict[int, Archive]:
    """The files that await their Import, by token."""
    return {
        draft.token: archive_file.upgraded(json.decode(draft.doc, type=Archive))
        for draft in drafts.of_campaign(unit.db, unit.campaign.id)
        if draft.purpose == _UPLOADS.purpose
    }


def import_draft(unit: UnitOfWork, token: int, channels: Container[int]) -> Archive:
    """Replace this campaign. Only `channels`, the server's own, are taken from the file."""
    check_import(unit)
    archive, old = _UPLOADS.take(unit, token), unit.campaign
    if archive.mithridate_campaign < archive_file.FORMAT:  # An older release let it in.
        archive_checks.check(archive)
        archive = archive_file.upgraded(archive)
    board = campaigns.delete(unit)
    is_ours = archive.gm_channel in channels or not archive.gm_channel
    campaign = Campaign(
        0,
        old.guild,
        old.scope,
        replace(archive.clock, read_ms=unit.now_ms, run=0),
        name=old.name,
        settings=archive.settings,
        gms=tuple(each for each in archive.gms if each != old.guild),
        gm_channel=archive.gm_channel if is_ours else old.gm_channel,
        last_gm=unit.actor.id,
        players=archive.players,
        fight=archive.fight if archive.clock.paused else None,
        style_offered=True,
    )
    new = unit.other(stored_campaigns.add(unit.db, campaign))
    new.keep_no_undo()
    if board:
        boards.put(unit.db, board._replace(campaign=new.campaign.id, check_at=unit.now_ms))
        new.output.wake_board(unit.now_ms)
    _add_homebrew(new, archive)
    ids = {each.id: _add_character(new, each, channels) for each in archive.characters}
    entries = [_renumbered(entry, ids) for entry in archive.history[-limits.HISTORY :]]
    history.append(unit.db, new.campaign.id, 0, entries)
    said = "This campaign has been replaced by an imported one. Its earlier buttons no longer work."
    offers = clock.paused_offers(new) if archive.clock.paused else ()
    new.note(said, Report(override=True, offers=offers, first=True, logged=False))
    return archive


def _add_homebrew(unit: UnitOfWork, archive: Archive) -> None:
    """In a clash the server's own stays, since its other campaigns may use it."""
    for used, here in _homebrew_here(unit, archive):
        tag = names.tag(used.poison.name)
        if here is None:
            unit.put_homebrew(tag, Homebrew(used.poison, unit.actor.id, used.known))
        elif here.poison == used.poison and used.known:
            unit.put_homebrew(tag, replace(here, known=True))


def _add_character(unit: UnitOfWork, character: Character, channels: Container[int]) -> int:
    def here(place: Place | None) -> Place:
        return place if place and place[0] in channels else unit.place

    def in_this_server(track: Track) -> Track:
        poisons = [*track.places, *(each.poison.name for each in track.body.poisonings)]
        places = {name: here(track.places.get(name)) for name in poisons}
        # A secret goes to whoever imports it: the file's GM may be nobody in this server.
        return replace(track, places=places, gm_id=track.gm_id and unit.actor.id)

    moved = campaigns.for_another_campaign(character, 0).with_each_track(in_this_server)
    called = tuple(replace(ask, place=here(ask.place)) for ask in moved.called)
    return campaigns.bring_in(unit, replace(moved, called=called))
