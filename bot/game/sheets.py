"""Making and changing characters."""

from msgspec.structs import replace

from bot.engine import condition, names
from bot.engine.basics import Record, Refusal, signed, within
from bot.engine.body import Condition
from bot.engine.events import Noted
from bot.engine.sheet import LARGEST, Resist, Stat, Vital
from bot.game import access, cast, fate, limits, quiet, sight
from bot.game.patient import Patient
from bot.game.penalties import MOST_RED
from bot.game.table import Table
from bot.store.records import Mode


class Edit(Record, frozen=True):
    """None leaves a value as it is."""

    stats: dict[Stat, int | None]
    resists: dict[Resist, int | None]
    vitals: dict[Vital, int | None]
    bonus: int | None = None
    bonus_to: Resist | None = None
    hitpoints: int | None = None
    red: int | None = None
    condition: Condition | None = None


def _own(table: Table, character: str | None, what: str) -> Patient:
    patient = cast.meant(table, character)
    access.require_control(patient, what)
    for news in table.news:  # The reply will show a character who has just been made.
        news.channel = None
    return patient


def create(table: Table, name: str, *, npc: bool) -> Patient:
    if npc:
        access.require_gm(table, "create NPCs")
    patient = cast.introduce(table, names.clean_name(name), 0 if npc else table.actor.id)
    patient.note("Created.", post=False)
    return patient


def edit(table: Table, character: str | None, change: Edit) -> Patient:
    patient = _own(table, character, "edit their sheet")
    access.require_able(patient)
    sheet, body, said = patient.character.sheet, patient.body, []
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
        patient.become(replace(patient.victim, sheet=sheet, body=body))
        patient.note(f"Set: {', '.join(said)}.", post=False, override=access.is_override(patient))
    if change.condition:
        fate.decide(patient, change.condition)
    return patient


def switch(table: Table, character: str) -> Patient:
    patient = cast.named(table, character)
    if patient.character.owner != table.actor.id:
        raise Refusal("You can only switch to one of your own characters.")
    patient.update(chosen=cast.owned(table.roster(), table.actor.id)[0].chosen + 1)
    patient.note("Is now their player's active character.", post=False)
    return patient


def rename(table: Table, character: str | None, name: str) -> Patient:
    patient = _own(table, character, "rename them")
    old, name = patient.character.name, names.clean_name(name)
    cast.claim_name(table, name, patient.id)
    patient.update(name=name)
    patient.note(f"Was called {old}.", post=False, override=access.is_override(patient))
    return patient


def check_delete(patient: Patient) -> Patient:
    access.require_control(patient, "delete them")
    return patient


def delete(patient: Patient) -> str:
    character = check_delete(patient).character
    patient.note("Deleted.", post=False, override=access.is_override(patient))
    patient.table.remove(character)
    return character.name


def set_tolerance(table: Table, character: str | None, poison: str, tolerant: bool) -> Patient:
    patient = _own(table, character, "change their tolerance")
    sheet = patient.character.sheet
    table.shared = True  # A sheet is for all to see, so it cannot name unknown homebrew.
    name = poison if sheet.tolerates(poison) and not tolerant else sight.poison(table, poison).name
    table.shared = False
    sheet = sheet.with_tolerance(name, tolerant)
    within("The number of tolerances", len(sheet.tolerances), 0, limits.TOLERANCES)
    patient.update(sheet=sheet)
    said = f"{'Has' if tolerant else 'Has no'} tolerance to {name}."
    patient.note(said, post=False, override=access.is_override(patient))
    return patient


def damage(table: Table, character: str | None, hitpoints: int, red: int) -> None:
    patient = cast.meant(table, character)
    access.require_control(patient, "damage them")
    access.require_able(patient)
    if patient.body.dead:
        raise Refusal(f"{patient.character.name} is dead.")
    if not (within("Hitpoints", hitpoints, 0, LARGEST) + within("Red", red, 0, MOST_RED)):
        raise Refusal("Give some hitpoints or some Red.")
    step = condition.wound(patient.victim, hitpoints, red, table.now)
    patient.take(step, override=access.is_override(patient))


def heal(table: Table, character: str | None, hitpoints: int, red: int, ki: int) -> None:
    patient = cast.meant(table, character)
    access.require_control(patient, "heal them")
    access.require_able(patient)
    amounts = {"Hitpoints": hitpoints, "Red": red, "Ki": ki}
    if not sum(within(what, amount, 0, LARGEST) for what, amount in amounts.items()):
        raise Refusal("Give some hitpoints, Red or Ki to restore.")
    body, sheet = patient.body, patient.character.sheet
    full = sheet.vital(Vital.HITPOINTS)
    victim = replace(patient.victim, sheet=sheet.spending(Vital.KI, -ki) if ki else sheet).having(
        damage=max(0, min(body.damage, full) - hitpoints), red=max(0, body.red - red)
    )
    within("Ki", victim.sheet.vital(Vital.KI), 0, LARGEST)
    note = Noted(
        f"Healed: now {victim.hitpoints} of {full} hitpoints, {victim.red} Red "
        f"and {victim.sheet.vital(Vital.KI)} Ki."
    )
    patient.take((victim, [note]), override=access.is_override(patient))


def set_roll_mode(table: Table, character: str | None, mode: Mode | None) -> None:
    patient = _own(table, character, "choose who rolls for them")
    if not patient.character.owner:
        raise Refusal("The bot always rolls for NPCs.")
    patient.update(rolls=mode)
    said = f"Roll mode: {mode or 'as the campaign'}."
    patient.note(said, post=False, override=access.is_override(patient))


def set_quiet_hours(table: Table, hours: str | None, time_zone: str | None) -> None:
    """These are the player's own, whichever character they play."""
    current = table.player(table.actor.id).quiet
    if hours and names.key(hours) in ("off", "none"):
        current = None
    elif hours and (zone := time_zone or (current and current.zone)):
        current = quiet.parse(hours, zone)
    elif current and time_zone:
        current = replace(current, zone=quiet.zone(time_zone))
    else:
        raise Refusal(
            "Give quiet-hours and time-zone together, like 23:00-08:00 and Europe/Berlin."
        )
    table.update_player(table.actor.id, quiet=current)
