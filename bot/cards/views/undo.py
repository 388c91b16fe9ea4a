"""What an undo would reverse, and the menu of all else that can be undone."""

import re

from bot.cards.kit import text
from bot.cards.kit.card import Button, Card, Menu, Panel, Row, Style, page_buttons
from bot.cards.kit.control import Control
from bot.cards.posts import entries
from bot.engine import names, span
from bot.engine.basics import Refusal, plural
from bot.game.actions import undo_plan
from bot.game.actions.clock import reading
from bot.game.actions.undo_plan import Choice, Plan
from bot.game.core import limits
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import Entry
from bot.store.stretches import Stretch

GROWN = "More has happened. This would now be undone"
_STEPS_SHOWN = 7
_ACTIONS_SHOWN = 12
_PAGE = 24  # A menu holds 25, and one is for the idle stretch.
_LONGEST_LABEL = 75
_STRETCH = "idle-"


class Undo(Control, frozen=True):
    pattern = "undo:{campaign}:{stretch}:{last_entry}:{action}"
    stretch: int
    last_entry: int
    action: int


class PreviewUndo(Control, frozen=True):
    """The menu, and the buttons that turn its page while the same choice stays on show."""

    pattern = "undo-other:{campaign}:{stretch}:{page}:{action}"
    stretch: int
    page: int
    action: int

    def choice(self, picked: list[str]) -> Choice:
        if not picked:
            return Choice(self.action, whole_stretch=bool(self.stretch))
        if found := re.fullmatch(rf"({_STRETCH})?([0-9]{{1,17}})", picked[0]):
            return Choice(int(found[2]), whole_stretch=bool(found[1]))
        raise Refusal(STALE)


def preview(
    unit: UnitOfWork, plan: Plan, *, heading: str = "This would be undone", page: int = 0
) -> Card:
    said = [*_steps(unit, plan), *_characters(unit, plan)]
    if clock := plan.action.clock:
        paused = ", and is left paused" if plan.stretch else ""
        said.append(f"The clock goes back to {reading(clock.now(clock.read_ms))}{paused}.")
    stretch = undo_plan.idle_stretch(unit)
    if stretch and not plan.stretch:
        said.append(f"To take back {_idle_time(unit, stretch)} instead, pick that in the menu.")
    campaign, choice = unit.campaign.id, plan.choice
    control = Undo(campaign, int(choice.whole_stretch), plan.last_entry, choice.action)
    rows = [[Button("Undo", control, Style.GRAVE)], *_menu(unit, choice, stretch, page)]
    return Card([Panel("\n".join(said), heading)], rows)


def _idle_time(unit: UnitOfWork, stretch: Stretch) -> str:
    seconds = stretch.seconds(unit.now_ms) // span.MINUTE * span.MINUTE
    return f"the {span.spell(seconds, units=2)} in which nobody acted"


def _steps(unit: UnitOfWork, plan: Plan) -> list[str]:
    """What was chosen, then what people have done since, and only then the rest."""
    rest = dict(plan.entries)
    by_people = [rest.pop(row) for row in plan.by_people]
    others = list(rest.values())
    if plan.stretch:
        said = [f"All that happened in {_idle_time(unit, plan.stretch)}."]
    else:
        said, others = _listed(others[:1], 1, "step"), others[1:]
    if by_people:
        said += ["**What people have done since**", *_listed(by_people, _ACTIONS_SHOWN, "action")]
        said += ["**Other steps**"] if others else []
    return said + _listed(others, _STEPS_SHOWN, "step")


def _listed(steps: list[Entry], most: int, noun: str) -> list[str]:
    said = [f"• {entries.line(entry, terse=True)}" for entry in steps[:most]]
    if len(steps) > most:
        said.append(f"… and {plural(len(steps) - most, f'later {noun}')}.")
    return said


def _characters(unit: UnitOfWork, plan: Plan) -> list[str]:
    deleted, returning, changed = [], [], []
    for id, restored in plan.characters.items():
        current = unit.characters.find(id)
        if current and not restored:
            deleted.append(current.name)
        elif restored and not current:
            returning.append(restored.name)
        elif current and current != restored:
            changed.append(current.name)
    groups = {"Deletes": deleted, "Brings back": returning, "Changes": changed}
    return [
        f"**{label}:** {', '.join(map(text.escape, sorted(names)))}"
        for label, names in groups.items()
        if names
    ]


def _label(entry: Entry) -> str:
    """With the game time, since many rolls read alike."""
    what = names.shorten(text.plain(entries.line(entry, terse=True)), _LONGEST_LABEL)
    return text.dotted(what, reading(entry.at))


def _menu(unit: UnitOfWork, shown: Choice, stretch: Stretch | None, page: int) -> list[Row]:
    def turn(number: int) -> PreviewUndo:
        return PreviewUndo(unit.campaign.id, int(shown.whole_stretch), number, shown.action)

    page = min(page, limits.UNDO)
    found = undo_plan.choices(unit, skip=page * _PAGE, most=_PAGE + 1)
    options = {}
    if stretch:
        options[f"{_STRETCH}{stretch.first}"] = f"Take back {_idle_time(unit, stretch)}"
    for number, entry in found[:_PAGE]:
        if Choice(number) != shown:
            options[str(number)] = _label(entry)
    return [
        Menu("Or go back to another action", turn(page), options),
        page_buttons(page, turn, more=len(found) > _PAGE, back="Newer", on="Older"),
    ]
