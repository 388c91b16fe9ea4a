"""Campaigns: making and deleting them, their GMs and their settings."""

import itertools

from msgspec.structs import replace

from bot.engine import condition, names, span
from bot.engine.basics import Record, Refusal, within
from bot.game.actions import styles
from bot.game.core import access, asks, limits, roster
from bot.game.core.output import Report
from bot.game.core.people import Actor
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import outcomes
from bot.store import boards, campaigns, history
from bot.store.boards import Board
from bot.store.clock import Clock
from bot.store.records import (
    LONGEST_ROUND,
    LONGEST_WAIT,
    Ask,
    Campaign,
    Character,
    Mode,
    Style,
    Track,
)
from bot.store.upgrades import HIDDEN_CHANNEL


class GmChannel(Record, frozen=True, kw_only=True):
    id: int
    readers: list[Actor]  # Roles and members.
    lacking: tuple[str, ...]  # The permissions that the bot would need to post there.


class Changes(Record, frozen=True, kw_only=True):
    """None leaves a setting as it is."""

    style: Style | None = None
    rolls: Mode | None = None
    wait: str | None = None
    round_length: str | None = None
    typed_dice: bool | None = None
    felt_only: bool | None = None
    gm_channel: GmChannel | None = None
    no_gm_channel: bool = False


def change_settings(unit: UnitOfWork, changes: Changes) -> None:
    if changes == Changes():
        return
    access.require_gm(unit, "change the settings")
    if changes.style:  # First, since it sets defaults that the other options can change.
        styles.choose(unit, changes.style)
    values = {
        "rolls": changes.rolls,
        "wait": _seconds("The wait", changes.wait, LONGEST_WAIT),
        "round_length": _seconds("A round", changes.round_length, LONGEST_ROUND),
        "typed_dice": changes.typed_dice,
        "felt_only": changes.felt_only,
    }
    if given := {name: value for name, value in values.items() if value is not None}:
        unit.update_campaign(settings=replace(unit.campaign.settings, **given))
        unit.characters.mark_for_review(unit.campaign.agenda)
        said = (f"{name.replace('_', ' ')} {_spelled(value)}" for name, value in given.items())
        unit.note(f"Settings: {', '.join(said)}.", Report(posted=False, override=True))
    if changes.gm_channel and changes.no_gm_channel:
        raise Refusal("Give gm-channel or no-gm-channel, not both.")
    if changes.gm_channel or changes.no_gm_channel:
        unit.update_campaign(gm_channel=_checked(unit, changes.gm_channel))
        unit.output.wake_sender(*outcomes.redirect_secrets(unit.db, unit.campaign))


def _checked(unit: UnitOfWork, channel: GmChannel | None) -> int:
    if channel is None:
        return 0
    access.require_permissions(channel.lacking, "in that channel")
    if outsiders := [each.name for each in channel.readers if not each.is_gm(unit.campaign.gms)]:
        raise Refusal(
            "Secrets would be posted there, and not only GMs can read it: "
            f"{names.shorten(', '.join(outsiders), 500)}. Take View Channel away from them, "
            "or name them with /campaign gm."
        )
    return channel.id


def _spelled(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return span.spell(value) if isinstance(value, int) else str(value)


def _seconds(what: str, typed: str | None, longest: int) -> int | None:
    if typed is None:
        return None
    length = span.parse(typed)
    if length.rounds or length.seconds > longest:
        raise Refusal(f"{what} must be from 1 second to {span.spell(longest)}, not {length}.")
    return length.seconds


def name_gm(unit: UnitOfWork, who: int, *, remove: bool) -> None:
    access.require_manager(unit, "name GMs")
    gms = [each for each in unit.campaign.gms if each != who]
    if remove and len(gms) == len(unit.campaign.gms):
        raise Refusal("They are not among this campaign's named GMs.")
    if who == unit.campaign.guild and not remove:
        raise Refusal("That role is everyone, and a GM sees every secret. Name a smaller one.")
    gms += [] if remove else [who]
    within("The number of named GMs", len(gms), 0, limits.GMS)
    unit.update_campaign(gms=tuple(gms))


def name_after_channel(unit: UnitOfWork, channel: str) -> str:
    if channel != HIDDEN_CHANNEL and names.key(channel):
        return channel[: names.LONGEST_NAME]
    taken = {names.key(each.name) for each in campaigns.of_guild(unit.db, unit.campaign.guild)}
    numbered = (f"Campaign {number}" for number in itertools.count(1))
    return next(each for each in numbered if names.key(each) not in taken)


def create(unit: UnitOfWork, scope: int, name: str) -> Campaign:
    access.require_manager(unit, "create a campaign")
    existing = campaigns.of_guild(unit.db, unit.campaign.guild)
    if any(each.scope == scope for each in existing):
        raise Refusal("That place has a campaign of its own already.")
    if any(names.key(each.name) == names.key(name) for each in existing if each.name):
        raise Refusal(f"This server already has a campaign called {name}. Give another name.")
    if len(existing) >= limits.CAMPAIGNS:
        raise Refusal(f"A server can have {limits.CAMPAIGNS} campaigns at most.")
    campaign = Campaign(0, unit.campaign.guild, scope, Clock(unit.now_ms), names.clean_name(name))
    return campaigns.add(unit.db, replace(campaign, last_gm=unit.actor.id))


def named(unit: UnitOfWork, typed: str | None) -> UnitOfWork:
    """This campaign, or another by name: the only way to one whose channel has been deleted."""
    if not typed:
        return unit
    access.require_manager(unit, "reach another campaign")
    existing = [each for each in campaigns.of_guild(unit.db, unit.campaign.guild) if each.name]
    for campaign in existing:
        if names.key(campaign.name) == names.key(typed):
            return unit.other(campaign)
    raise names.unknown("campaign", typed, [each.name for each in existing])


def movable(unit: UnitOfWork, home: Campaign) -> list[tuple[UnitOfWork, Character]]:
    """Other campaigns' characters who are poisoned in a place that `home` now covers."""
    access.require_manager(unit, "move characters")

    def poisoned_there(track: Track) -> bool:
        places = [track.places.get(each.poison.name, ()) for each in track.body.poisonings]
        covering = (campaigns.covering(unit.db, home.guild, p) for p in places if home.scope in p)
        return any(each and each.id == home.id for each in covering)

    found = []
    for campaign in campaigns.of_guild(unit.db, home.guild):
        if campaign.id != home.id:
            other = unit.other(campaign)
            for character in filter(None, map(other.characters.find, campaign.agenda)):
                if any(map(poisoned_there, character.tracks.values())):
                    found.append((other, character))
    return found


def move_characters(unit: UnitOfWork) -> list[str]:
    moving = movable(unit, unit.campaign)
    if not moving:
        raise Refusal("Nobody is left to move.")
    within(
        "The number of characters",
        len(unit.characters.roster()) + len(moving),
        0,
        limits.CHARACTERS,
    )
    for other, character in moving:
        other.characters.delete(character)
        other.keep_no_undo()
        unit.keep_no_undo()
        # An undo there would bring back a twin.
        history.forget_up_to(unit.db, other.campaign.id, other.campaign.actions)
        name = roster.free_name(unit.characters.roster(), character.name)
        bring_in(unit, for_another_campaign(replace(character, name=name), unit.now - other.now))
    return [character.name for _, character in moving]


def for_another_campaign(character: Character, seconds: int) -> Character:
    """For another campaign, whose clock shows `seconds` more. Its open rolls are asked afresh."""

    def moved(track: Track) -> Track:
        body = condition.redated(track.body, seconds) if seconds else track.body
        undone = None if track.undone_until is None else track.undone_until + seconds
        return replace(track, body=body, ask=None, offers={}, undone_until=undone)

    def unasked(ask: Ask) -> Ask:
        roll = ask.roll and replace(ask.roll, at=ask.roll.at + seconds)
        # The wait starts again, so all that matters of a deadline is that there is one.
        return replace(ask, token=0, roll=roll, deadline=ask.deadline and 1, remind_at=None)

    return replace(
        character.with_each_track(moved),
        held_until=None,
        called=tuple(map(unasked, character.called)),
        covers=tuple(replace(each, since=each.since + seconds) for each in character.covers),
    )


def bring_in(unit: UnitOfWork, character: Character) -> int:
    """Add one from `for_another_campaign`. Returns their id here."""
    id = unit.characters.add(character).id
    asks.reopen(TrackRef(unit, id), (), rolled=False)
    return id


def check_delete(unit: UnitOfWork) -> UnitOfWork:
    access.require_manager(unit, "delete a campaign")
    return unit


def delete(unit: UnitOfWork) -> Board | None:
    """Returns its board, whose message is still up."""
    check_delete(unit)
    board = boards.get(unit.db, unit.campaign.id)
    unit.delete_campaign()
    return board
