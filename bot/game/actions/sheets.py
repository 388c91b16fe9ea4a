"""Making and changing characters."""

from msgspec.structs import replace

from bot.engine import condition, names
from bot.engine.basics import Record, Refusal, signed, within
from bot.engine.body import Condition
from bot.engine.events import Noted
from bot.engine.sheet import LARGEST, Resist, Stat, Vital
from bot.game.actions import dying
from bot.game.actions.penalties import MOST_RED
from bot.game.core import access, limits, quiet_hours, roster, visibility
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.notices import Renamed
from bot.store.records import Mode


class Edit(Record, frozen=True, kw_only=True):
    """None leaves a value as it is."""

    stats: dict[Stat, int | None]
    resists: dict[Resist, int | None]
    vitals: dict[Vital, int | None]
    bonus: int | None = None
    bonus_to: Resist | None = None
    hitpoints: int | None = None
    red: int | None = None
    condition: Condition | None = None


def _own(unit: UnitOfWork, character: str | None, what: str) -> TrackRef:
    ref = roster.meant(unit, character, welcome=False)  # The reply shows the sheet anyway.
    access.require_control(ref, what)
    return ref


def create(unit: UnitOfWork, name: str, *, npc: bool) -> TrackRef:
    if npc:
        access.require_gm(unit, "create NPCs")
    ref = roster.introduce(unit, names.clean_name(name), 0 if npc else unit.actor.id)
    ref.note("Created.", Report(posted=False))
    return ref


def edit(unit: UnitOfWork, character: str | None, change: Edit) -> TrackRef:
    ref = _own(unit, character, "edit their sheet")
    access.require_able(ref)
    sheet, body, said = ref.character.sheet, ref.body, []
    # Stats go first, so that a number typed with them is the final one.
    for stat, score in change.stats.items():
        if score is not None:
            sheet = sheet.with_stat(stat, score)
            said.append(f"{stat.label} {score}")
    if (change.bonus is None) != (change.bonus_to is None):
        raise Refusal("Give bonus and bonus-to together.")
    if change.bonus is not None and change.bonus_to:
        sheet = sheet.with_bonus(
            change.bonus_to, within("A bonus", change.bonus, -LARGEST, LARGEST)
        )
        said.append(f"{signed(change.bonus)} to Resist {change.bonus_to.label}")
    for resist, value in change.resists.items():
        if value is not None:
            sheet = sheet.with_resist(resist, value)
            said.append(f"Resist {resist.label} {value}")
    for vital, value in change.vitals.items():
        if value is not None:
            sheet = sheet.with_vital(vital, value)
            said.append(f"{'Full hitpoints' if vital is Vital.HITPOINTS else vital.label} {value}")
    if change.hitpoints is not None:
        if within("Hitpoints", change.hitpoints, 0, LARGEST) > sheet.vital(Vital.HITPOINTS):
            sheet = sheet.with_vital(Vital.HITPOINTS, change.hitpoints)
        body = replace(body, damage=sheet.vital(Vital.HITPOINTS) - change.hitpoints)
        said.append(f"Hitpoints {change.hitpoints}")
    if change.red is not None:
        body = replace(body, red=within("Red", change.red, 0, LARGEST))
        said.append(f"Red {change.red}")
    if not said and not change.condition:
        raise Refusal("Give something to set, such as poison:70 or fortitude:8.")
    if said:
        ref.set_victim(replace(ref.victim, sheet=sheet, body=body))
        ref.note(f"Set: {', '.join(said)}.", Report(posted=False, override=access.is_override(ref)))
    if change.condition:
        dying.decide(ref, change.condition)
    return ref


def switch(unit: UnitOfWork, character: str) -> TrackRef:
    ref = roster.named(unit, character)
    if ref.character.owner != unit.actor.id:
        raise Refusal("You can only switch to one of your own characters.")
    ref.update_character(chosen=roster.owned(unit.characters.roster(), unit.actor.id)[0].chosen + 1)
    ref.note("Is now their player's active character.", Report(posted=False))
    return ref


def rename(unit: UnitOfWork, character: str | None, name: str) -> TrackRef:
    ref = _own(unit, character, "rename them")
    old, name = ref.character.name, names.clean_name(name)
    roster.claim_name(unit, name, ref.id)
    former = tuple(dict.fromkeys((*ref.character.former_names, old)))[-limits.FORMER_NAMES :]
    ref.update_character(name=name, former_names=former)
    ref.tell([Renamed(old)], Report(posted=False, override=access.is_override(ref)))
    return ref


def check_delete(ref: TrackRef) -> TrackRef:
    access.require_control(ref, "delete them")
    return ref


def delete(ref: TrackRef) -> str:
    character = check_delete(ref).character
    ref.note("Deleted.", Report(posted=False, override=access.is_override(ref)))
    ref.unit.delete_character(character)
    return character.name


def set_tolerance(unit: UnitOfWork, character: str | None, poison: str, tolerant: bool) -> TrackRef:
    ref = _own(unit, character, "change their tolerance")
    sheet = ref.character.sheet
    name = poison
    if tolerant or not sheet.tolerates(poison):
        name = visibility.poison(unit, PUBLIC, poison).name  # A sheet is for all to see.
    sheet = sheet.with_tolerance(name, tolerant)
    within("The number of tolerances", len(sheet.tolerances), 0, limits.TOLERANCES)
    ref.update_character(sheet=sheet)
    said = f"{'Has' if tolerant else 'Has no'} tolerance to {name}."
    ref.note(said, Report(posted=False, override=access.is_override(ref)))
    return ref


def damage(unit: UnitOfWork, character: str | None, hitpoints: int, red: int) -> None:
    ref = roster.meant(unit, character)
    access.require_control(ref, "damage them")
    access.require_able(ref)
    if ref.body.dead:
        raise Refusal(f"{ref.character.name} is dead.")
    if not (within("Hitpoints", hitpoints, 0, LARGEST) + within("Red", red, 0, MOST_RED)):
        raise Refusal("Give some hitpoints or some Red.")
    step = condition.wound(ref.victim, hitpoints, red, unit.now)
    ref.apply_step(step, Report(override=access.is_override(ref)))


def heal(unit: UnitOfWork, character: str | None, hitpoints: int, red: int, ki: int) -> None:
    ref = roster.meant(unit, character)
    access.require_control(ref, "heal them")
    access.require_able(ref)
    amounts = {"Hitpoints": hitpoints, "Red": red, "Ki": ki}
    if not sum(within(what, amount, 0, LARGEST) for what, amount in amounts.items()):
        raise Refusal("Give some hitpoints, Red or Ki to restore.")
    body, sheet = ref.body, ref.character.sheet
    full = sheet.vital(Vital.HITPOINTS)
    victim = replace(ref.victim, sheet=sheet.spending(Vital.KI, -ki) if ki else sheet).with_body(
        damage=max(0, min(body.damage, full) - hitpoints), red=max(0, body.red - red)
    )
    within("Ki", victim.sheet.vital(Vital.KI), 0, LARGEST)
    note = Noted(
        f"Healed: now {victim.hitpoints} of {full} hitpoints, {victim.red} Red "
        f"and {victim.sheet.vital(Vital.KI)} Ki."
    )
    ref.apply_step((victim, [note]), Report(override=access.is_override(ref)))


def set_roll_mode(unit: UnitOfWork, character: str | None, mode: Mode | None) -> None:
    ref = _own(unit, character, "choose who rolls for them")
    if not ref.character.owner:
        raise Refusal("The bot always rolls for NPCs.")
    ref.update_character(rolls=mode)
    said = f"Roll mode: {mode or 'as the campaign'}."
    ref.note(said, Report(posted=False, override=access.is_override(ref)))


def set_quiet_hours(unit: UnitOfWork, hours: str | None, time_zone: str | None) -> None:
    """These are the player's own, whichever character they play."""
    current = unit.player(unit.actor.id).quiet
    if hours and names.key(hours) in ("off", "none"):
        current = None
    elif hours and (zone := time_zone or (current and current.zone)):
        current = quiet_hours.parse(hours, zone)
    elif current and time_zone:
        current = replace(current, zone=quiet_hours.zone(time_zone))
    else:
        raise Refusal(
            "Give quiet-hours and time-zone together, like 23:00-08:00 and Europe/Berlin."
        )
    unit.update_player(unit.actor.id, quiet=current)
