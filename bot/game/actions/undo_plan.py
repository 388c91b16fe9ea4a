"""What can be undone, and all that would go with each choice."""

from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bot.engine.basics import Record, Refusal
from bot.game.core import access
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import characters, history, stretches
from bot.store.entries import GMS, Entry
from bot.store.history import Action
from bot.store.notices import Undone
from bot.store.records import Character
from bot.store.stretches import Stretch


class Choice(Record, frozen=True):
    action: int
    whole_stretch: bool = False  # All of the idle stretch that starts with that action.


@dataclass(kw_only=True)
class Plan:
    choice: Choice
    stretch: Stretch | None
    action: Action
    later: list[Action]
    characters: dict[int, Character | None]  # As each is to be again.
    secrets_only: bool
    entries: dict[int, Entry]  # By row of history.
    by_people: list[int]  # The row with which each later action of a person begins.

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


def choices(unit: UnitOfWork, *, skip: int, most: int) -> list[tuple[int, Entry]]:
    return history.undoable(unit.db, unit.campaign.id, skip=skip, most=most)


def idle_stretch(unit: UnitOfWork) -> Stretch | None:
    """The latest long one with ticks in it."""
    db, campaign = unit.db, unit.campaign.id
    for stretch in stretches.kept(db, campaign):
        if stretches.can_be_undone(db, campaign, stretch, unit.now_ms):
            return stretch
    return None


def plan(unit: UnitOfWork, choice: Choice | None) -> Plan:
    access.require_gm(unit, "undo")
    choice = choice or _usual_choice(unit)
    stretch = idle_stretch(unit) if choice.whole_stretch else None
    records = list(history.actions_between(unit.db, unit.campaign.id, choice.action))
    first = stretch and stretch.first if choice.whole_stretch else records and records[0].number
    if first != choice.action:
        raise Refusal("That has been undone already, or is too long ago.")
    action, *later = records
    if stretch:
        action = replace(action, clock=replace(stretch.clock, paused=True), secret=False)

    sources = taken_back(action, later)
    before = {id: doc for each in reversed(sources) for id, doc in each.characters.items()}
    # Taking back a secret must not take back what the players have seen since.
    secrets_only = action.secret and not any(
        each.reveals and before.keys() & each.characters for each in later
    )
    resets = {each.number for each in later if action.settings and each.settings}
    homebrew_only = {each.number for each in later if each.homebrew and not each.characters}

    def reversed_too(of: int, entry: Entry) -> bool:
        # Homebrew is the server's, and on no campaign's clock. An undo is never undone.
        if of in homebrew_only or isinstance(entry.events[0], Undone):
            return False
        if of == action.number or action.clock or (of in resets and not entry.character):
            return True
        return entry.character in before and (entry.audience == GMS or not secrets_only)

    steps = history.since(unit.db, unit.campaign.id, action.number)
    steps = [(row, of, entry) for row, of, entry in steps if reversed_too(of, entry)]
    by_people = {of: row for row, of, entry in reversed(steps) if entry.by and of != action.number}
    restored = {id: characters.decode(doc) for id, doc in before.items()}
    if secrets_only:
        restored = {
            id: with_secrets_of(earlier, unit.characters.find(id))
            for id, earlier in restored.items()
        }
    return Plan(
        choice=choice,
        stretch=stretch,
        action=action,
        later=later,
        characters=restored,
        secrets_only=secrets_only,
        entries={row: entry for row, _, entry in steps},
        by_people=sorted(by_people.values()),
    )


def _usual_choice(unit: UnitOfWork) -> Choice:
    """The last thing that a person did, if that is still kept."""
    if latest := history.undoable(unit.db, unit.campaign.id, most=1, people_only=True):
        return Choice(latest[0][0])
    if stretch := idle_stretch(unit):
        return Choice(stretch.first, whole_stretch=True)
    if latest := choices(unit, skip=0, most=1):
        return Choice(latest[0][0])
    raise Refusal("There is nothing to undo.")


def taken_back(action: Action, later: list[Action]) -> list[Action]:
    """Turning the clock back takes with it all that has happened since."""
    return [action, *later] if action.clock else [action]


def with_secrets_of(before: Character | None, current: Character | None) -> Character | None:
    """A character with their earlier secrets, and with all that the players have seen since."""
    if current is None:  # One who was deleted in the open stays so.
        return before if before and before.hidden else None
    if current.hidden:
        return before
    return replace(current, secrets=before.secrets if before and not current.open.body.dead else {})
