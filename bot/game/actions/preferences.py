"""Who rolls for a player, and when they are not to be pinged."""

from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Refusal
from bot.game.core import access, quiet_hours, roster
from bot.game.core.output import Report
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Mode


def set_roll_mode(unit: UnitOfWork, character: str | None, mode: Mode | None) -> None:
    ref = roster.meant(unit, character, welcome=False)
    access.require_control(ref, "choose who rolls for them")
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
