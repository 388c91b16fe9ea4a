"""Undo: putting characters, the clock, settings and homebrew back as they were."""

from dataclasses import dataclass
from functools import cached_property

from msgspec import Raw, json
from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Refusal, plural
from bot.game.actions import clock, homebrew
from bot.game.core import access, roster
from bot.game.core.output import PendingEntry, Report
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import characters, history
from bot.store import homebrew as stored_homebrew
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.history import Action
from bot.store.records import Character

_CHOICES = 25
_NAMED = 3  # Steps that the notice spells out.


@dataclass
class Plan:
    action: Action
    later: list[Action]
    characters: dict[int, Character | None]  # As each is to be again.
    secrets_only: bool
    entries: dict[int, Entry]  # By row of history.

    @cached_property
    def rolled(self) -> set[tuple[int, int]]:
        """The characters and tracks that lose a roll."""
        made = (
            each for each in self.entries.values() if each.rolled and not each.rolled.roll.plain
        )
        return {(entry.character, entry.track) for entry in made}

    @property
    def last_entry(self) -> int:
        """Changes if more has happened that the undo would reverse."""
        return max(self.entries, default=0)


def choices(unit: UnitOfWork) -> list[tuple[int, Entry]]:
    return history.undoable(unit.db, unit.campaign.id, _CHOICES, people_only=False)


def plan(unit: UnitOfWork, number: int | None) -> Plan:
    access.require_gm(unit, "undo")
    db, campaign = unit.db, unit.campaign.id
    if number is None:
        latest = history.undoable(db, campaign, 1, people_only=True) or choices(unit)
        if not latest:
            raise Refusal("There is nothing to undo.")
        number = latest[0][0]
    action, *later = history.actions_since(db, campaign, number) or [Action(0)]
    if action.number != number or not number:
        raise Refusal("That has been undone already, or is too long ago.")

    sources = _taken_back(action, later)
    before = {id: doc for each in reversed(sources) for id, doc in each.characters.items()}
    # Taking back a secret must not take back what the players have seen since.
    secrets_only = action.secret and not any(
        each.reveals and before.keys() & each.characters for each in later
    )
    resets = {each.number for each in later if action.settings and each.settings}

    homebrew_only = {each.number for each in later if each.homebrew and not each.characters}

    def reversed_too(of: int, entry: Entry) -> bool:
        if of in homebrew_only:  # Homebrew is the server's, and on no campaign's clock.
            return False
        if of == number or action.clock or (of in resets and not entry.character):
            return True
        return entry.character in before and (entry.audience == GMS or not secrets_only)

    entries = {
        row: entry
        for row, of, entry in history.since(db, campaign, number)
        if reversed_too(of, entry)
    }
    restored = {id: characters.decode(doc) for id, doc in before.items()}
    return Plan(action, later, restored, secrets_only, entries)


def undo(unit: UnitOfWork, planned: Plan) -> None:
    action = planned.action
    unit.make_permanent()
    if not (action.characters and planned.later):  # Others may have used it openly since.
        _restore_homebrew(unit, action)
    _restore_campaign(unit, planned)
    _announce(unit, planned)
    for id, before in planned.characters.items():
        _restore(unit, id, before, planned)
    for id in planned.characters:
        _keep_name_unique(unit, id)
    for ref in (each for id in unit.characters.to_review() for each in tracks(unit, id)):
        if (ref.track.undone_until or 0) > unit.now:  # The clock is now before that time.
            ref.update_track(undone_until=unit.now)

    history.mark_undone(unit.db, planned.entries)
    history.forget(unit.db, unit.campaign.id, action.number)
    for later in planned.later:
        if (trimmed := _trimmed(later, planned)) != later:
            history.record(unit.db, unit.campaign.id, trimmed)


def _taken_back(action: Action, later: list[Action]) -> list[Action]:
    """Turning the clock back takes with it all that has happened since."""
    return [action, *later] if action.clock else [action]


def _restore_campaign(unit: UnitOfWork, planned: Plan) -> None:
    action = planned.action
    sources = _taken_back(action, planned.later)
    if settings := next((each.settings for each in sources if each.settings), None):
        unit.update_campaign(settings=settings)
    if action.clock:
        # The wait for a player goes on from where it is; only game time turns back.
        restored = replace(action.clock, read_ms=unit.now_ms, run=unit.running_time)
        unit.update_campaign(clock=restored, jump=action.jump)
    if settings or action.clock:
        unit.characters.mark_for_review(unit.campaign.agenda)


def _keep_name_unique(unit: UnitOfWork, id: int) -> None:
    """Someone may have taken a restored character's name since."""
    if restored := unit.characters.find(id):
        others = [each for each in unit.characters.roster() if each.id != id and not each.hidden]
        name = roster.free_name(others, restored.name)
        TrackRef(unit, id).update_character(name=name)
        roster.claim_name(unit, name, id)


def _trimmed(later: Action, planned: Plan) -> Action:
    """A later action's record, without what this undo has already put back."""
    action = planned.action
    if action.clock:
        return Action(later.number, later.person, homebrew=later.homebrew)
    snapshots = dict(later.characters)
    for id in planned.characters.keys() & snapshots:
        snapshot = characters.decode(snapshots.pop(id))
        if planned.secrets_only and not later.secret and snapshot:
            snapshots[id] = Raw(json.encode(_with_secrets_of(planned.characters[id], snapshot)))
    return replace(
        later, characters=snapshots, settings=None if action.settings else later.settings
    )


def _with_secrets_of(before: Character | None, current: Character) -> Character | None:
    if current.hidden:
        return before
    return replace(current, secrets=before.secrets if before and not current.open.body.dead else {})


def _restore(unit: UnitOfWork, id: int, before: Character | None, planned: Plan) -> None:
    current, secrets_only = unit.characters.find(id), planned.secrets_only
    if secrets_only and current:
        before = _with_secrets_of(before, current)
    elif secrets_only and not (before and before.hidden):
        return  # Deleted in the open since.
    if before is None:
        if current:
            unit.delete_character(current)
        return
    waiting = {ask.token for ask in current.asks} if current else set()
    if current:
        unit.characters.save(before)
    else:
        unit.characters.add(before, keep_id=True)
    for ref in tracks(unit, id):
        ask = ref.track.ask
        if ask and ask.token in waiting:
            waiting.remove(ask.token)  # Nobody has answered it since, so it just stays.
            continue
        ref.update_track(ask=None)
        if (id, ref.secret) in planned.rolled:
            ref.update_track(undone_until=unit.now)
    for token in waiting:
        unit.output.close_ask(token)


def _restore_homebrew(unit: UnitOfWork, action: Action) -> None:
    """Homebrew is the server's, so another campaign may have changed it since."""
    for tag, (before, after) in action.homebrew.items():
        current = stored_homebrew.get(unit.db, unit.campaign.guild, tag)
        if not action.characters:
            if current != after:
                raise Refusal("That homebrew has been changed or used since. Edit it instead.")
            if changed := before or after:
                homebrew.require_author(unit, changed)
        if current == after:
            unit.put_homebrew(tag, before)


def _announce(unit: UnitOfWork, planned: Plan) -> None:
    """The notice counts only what the players saw."""
    seen = [entry for entry in planned.entries.values() if entry.audience == EVERYONE]
    if not seen:
        unit.note(
            "Undid an action that the players had not seen.",
            Report(posted=False, private=True, override=True),
        )
        return
    who = names.shorten(", ".join(dict.fromkeys(e.name for e in seen if e.name)), 300)
    said = f"The GM has undone {plural(len(seen), 'step')}" + (f" for {who}." if who else ".")
    if planned.action.clock:
        said += f" The clock is back at {clock.reading(unit.now)}."
    unit.note(said, Report(override=True))
    for entry in seen[:_NAMED]:
        struck = replace(entry, character=0, undone=True)
        unit.output.add(PendingEntry(struck, Report(logged=False), unit.channel))
