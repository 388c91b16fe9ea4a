"""A whole campaign as one file, out and in."""

import zlib
from collections.abc import Container

import msgspec
from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Name, Record, Refusal, within
from bot.game.actions import campaigns
from bot.game.core import access, limits, quiet_hours, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import campaigns as stored_campaigns
from bot.store import history
from bot.store.clock import Clock
from bot.store.entries import Entry
from bot.store.records import Character, Id, Player, Settings, Track

FORMAT = 1
LARGEST_FILE = 8_000_000  # Discord takes 10 MB. A larger export is packed with gzip.
LARGEST_UNPACKED = 64_000_000
_GZIP = 31
_LARGEST_ID = 2**63 - 1


class _Header(Record, frozen=True):
    mithridate_campaign: int


class Archive(_Header, frozen=True):
    name: Name
    clock: Clock
    settings: Settings
    gms: tuple[Id, ...]
    gm_channel: Id
    players: dict[Id, Player]
    characters: list[Character]
    history: list[Entry]


_UPLOADS = Drafts("import-campaign", Archive)


def export(unit: UnitOfWork) -> Archive:
    access.require_gm(unit, "export the campaign")
    campaign = unit.campaign
    # Ids and the wall clock belong to this database, so the file has its own numbers instead.
    ids = {each.id: number for number, each in enumerate(visibility.roster(unit, unit.viewer), 1)}
    return Archive(
        FORMAT,
        campaign.name,
        replace(campaign.clock.read_at(unit.now_ms), read_ms=0, run=0),
        campaign.settings,
        campaign.gms,
        campaign.gm_channel,
        {id: Player(quiet=each.quiet) for id, each in campaign.players.items() if each.quiet},
        [
            replace(campaigns.for_another_campaign(unit.characters.get(id), 0), id=ids[id])
            for id in ids
        ],
        [
            replace(e, character=ids.get(e.character, 0))
            for e in reversed(visibility.history(unit, unit.viewer))
        ],
    )


def write(archive: Archive) -> tuple[str, bytes]:
    return packed("campaign", msgspec.json.encode(archive))


def packed(name: str, json: bytes) -> tuple[str, bytes]:
    """A file's name and content."""
    if len(json) <= LARGEST_FILE:
        return f"{name}.json", json
    return f"{name}.json.gz", zlib.compress(json, wbits=_GZIP)


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"A campaign file can have {LARGEST_FILE:,} bytes at most, not {size:,}.")


def read(filename: str, content: bytes) -> Archive:
    check_size(len(content))
    try:
        if filename.lower().endswith(".gz"):
            content = zlib.decompressobj(_GZIP).decompress(content, LARGEST_UNPACKED)
        text = content.decode("utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Header).mithridate_campaign) > FORMAT:
            raise Refusal(f"That file is from a newer Mithridate (format {found}).")
        archive = msgspec.json.decode(text, type=Archive)
    except (ValueError, msgspec.DecodeError, zlib.error, RecursionError) as error:
        cause = names.shorten(str(error), 200)
        raise Refusal(f"That is not a file from /campaign export: {cause}.") from None
    _check(archive)
    return archive


def _check(archive: Archive) -> None:
    """What the types alone cannot rule out in a file that someone has edited."""
    characters = archive.characters
    within("The number of characters", len(characters), 0, 2 * limits.CHARACTERS)
    within("The number of named GMs", len(archive.gms), 0, limits.GMS)
    within("The number of players", len(archive.players), 0, 10 * limits.CHARACTERS)
    within("The history's length", len(archive.history), 0, 2 * limits.HISTORY)
    keys = {names.key(names.clean_name(each.name)) for each in characters}
    if not len(characters) == len(keys) == len({each.id for each in characters}):
        raise Refusal("Two characters in that file have the same name or id.")
    for player in archive.players.values():
        if player.quiet and quiet_hours.zone(player.quiet.zone) != player.quiet.zone:
            raise Refusal(f"That file misspells the time zone {player.quiet.zone}.")
    ids = [abs(entry.audience) for entry in archive.history]
    for character in characters:
        ids += [character.owner, *character.secrets]
        for track in character.tracks.values():
            body = track.body
            ids.append(track.gm_id)
            within("A character's poisonings", len(body.poisonings), 0, 2 * limits.POISONINGS)
            within("A character's penalties", len(body.penalties + body.tiers), 0, 5000)
            if len({names.key(each.poison.name) for each in body.poisonings}) < len(
                body.poisonings
            ):
                raise Refusal(f"{character.name} has the same poisoning twice in that file.")
        if any(tag != names.tag(track.poison) for tag, track in character.secrets.items()):
            raise Refusal(f"A secret poisoning of {character.name} is damaged in that file.")
    within("An id in that file", max(ids, default=0), 0, _LARGEST_ID)


def check_import(unit: UnitOfWork) -> None:
    access.require_manager(unit, "import a campaign")


def stage(unit: UnitOfWork, archive: Archive) -> int:
    check_import(unit)
    return _UPLOADS.put(unit, archive)


def import_draft(unit: UnitOfWork, token: int, channels: Container[int]) -> Archive:
    """Replace this campaign. Only `channels`, the server's own, are taken from the file."""
    check_import(unit)
    archive, old = _UPLOADS.take(unit, token), unit.campaign
    campaigns.delete(unit)
    campaign = replace(
        old,
        clock=replace(archive.clock, read_ms=unit.now_ms),
        name=archive.name,
        settings=archive.settings,
        gms=tuple(each for each in archive.gms if each != old.guild),
        gm_channel=archive.gm_channel if archive.gm_channel in channels else old.gm_channel,
        players=archive.players,
        agenda={},
        jump=None,
    )
    new = unit.other(stored_campaigns.add(unit.db, campaign))
    new.make_permanent()

    def in_this_server(track: Track) -> Track:
        poisons = [*track.places, *(each.poison.name for each in track.body.poisonings)]
        places = {name: track.places.get(name) or (0,) for name in poisons}
        places = {name: at if at[0] in channels else unit.place for name, at in places.items()}
        # A secret goes to whoever imports it: the file's GM may be nobody in this server.
        return replace(track, places=places, gm_id=track.gm_id and unit.actor.id)

    ids = {
        each.id: new.characters.add(
            campaigns.for_another_campaign(each, 0).with_each_track(in_this_server)
        ).id
        for each in archive.characters
    }
    entries = [replace(e, character=ids.get(e.character, 0), ask=None) for e in archive.history]
    history.append(unit.db, new.campaign.id, 0, entries[-limits.HISTORY :])
    return archive
