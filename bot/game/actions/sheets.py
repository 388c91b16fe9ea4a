"""The numbers on a character's sheet."""

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.basics import Record, Refusal, signed, within
from bot.engine.body import Condition
from bot.engine.sheet import LARGEST, Resist, Sheet, Stat, Vital
from bot.game.actions import dying
from bot.game.core import access, limits, roster, visibility
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork


class Edit(Record, frozen=True, kw_only=True):
    """None leaves a value as it is."""

    stats: dict[Stat, int | None] = {}
    resists: dict[Resist, int | None] = {}
    vitals: dict[Vital, int | None] = {}
    bonus: int | None = None
    bonus_to: Resist | None = None
    hitpoints: int | None = None
    red: int | None = None
    condition: Condition | None = None


class Edited(Record, frozen=True):
    ref: TrackRef
    moved: list[str]  # The typed-in numbers that a change of their stat has moved.


def editable(ref: TrackRef) -> TrackRef:
    access.require_control(ref, "edit their sheet")
    access.require_able(ref)
    return ref


def edit(ref: TrackRef, change: Edit) -> Edited:
    before = editable(ref).character.sheet
    sheet, said = _with_numbers(before, change)
    victim = replace(ref.victim, sheet=sheet)
    if change.hitpoints is not None:
        victim = condition.set_hitpoints(victim, change.hitpoints)
        said.append(f"Hitpoints {change.hitpoints}")
    if change.red is not None:
        victim = victim.with_body(red=within("Red", change.red, 0, LARGEST))
        said.append(f"Red {change.red}")
    if not said and not change.condition:
        raise Refusal("Give something to set, such as poison:70 or fortitude:8.")
    if said:
        ref.set_victim(victim)
        ref.note(f"Set: {', '.join(said)}.", Report(posted=False, override=access.is_override(ref)))
    if change.condition:
        dying.decide(ref, change.condition)
    return Edited(ref, _moved(before, change))


def _with_numbers(sheet: Sheet, change: Edit) -> tuple[Sheet, list[str]]:
    """Stats go first, so that a number typed with them is the final one."""
    said = []
    for stat, score in change.stats.items():
        if score is not None:
            sheet = sheet.with_stat(stat, score)
            said.append(f"{stat.label} {score}")
    if (change.bonus is None) != (change.bonus_to is None):
        raise Refusal("Give bonus and bonus-to together.")
    if change.bonus is not None and change.bonus_to:
        bonus = within("A bonus", change.bonus, -LARGEST, LARGEST)
        sheet = sheet.with_bonus(change.bonus_to, bonus)
        said.append(f"{signed(bonus)} to Resist {change.bonus_to.label}")
    for resist, value in change.resists.items():
        if value is not None:
            sheet = sheet.with_resist(resist, value)
            said.append(f"Resist {resist.label} {value}")
    for vital, value in change.vitals.items():
        if value is not None:
            sheet = sheet.with_vital(vital, value)
            said.append(f"{'Full hitpoints' if vital is Vital.HITPOINTS else vital.label} {value}")
    return sheet, said


def _moved(before: Sheet, change: Edit) -> list[str]:
    moved = []
    for stat, score in change.stats.items():
        after = before if score is None else before.with_stat(stat, score)
        for number in before.typed_numbers(stat):
            if isinstance(number, Resist):
                old, new, typed = (
                    before.resist(number),
                    after.resist(number),
                    change.resists.get(number),
                )
            else:
                old, new, typed = (
                    before.vital(number),
                    after.vital(number),
                    change.vitals.get(number),
                )
            if old != new and typed is None:
                moved.append(f"{stat.label} moved {number.label} from {old} to {new}.")
    return moved


def set_tolerance(unit: UnitOfWork, character: str | None, poison: str, tolerant: bool) -> TrackRef:
    ref = roster.meant(unit, character, welcome=False)
    access.require_control(ref, "change their tolerance")
    sheet = ref.character.sheet
    name = poison
    if tolerant or not sheet.tolerates(poison):
        found = visibility.poison(unit, PUBLIC, poison)  # A sheet is for all to see.
        name = found.name
        for former in found.former_names:
            sheet = sheet.with_tolerance(former, tolerant=False)
    sheet = sheet.with_tolerance(name, tolerant)
    within("The number of tolerances", len(sheet.tolerances), 0, limits.TOLERANCES)
    ref.update_character(sheet=sheet)
    said = f"{'Has' if tolerant else 'Has no'} tolerance to {name}."
    ref.note(said, Report(posted=False, override=access.is_override(ref)))
    return ref
