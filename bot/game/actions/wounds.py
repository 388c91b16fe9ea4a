"""Damage and healing that come from no poison."""

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.basics import Refusal, within
from bot.engine.events import Noted
from bot.engine.sheet import LARGEST, Vital
from bot.game.actions import calls
from bot.game.actions.penalties import MOST_RED
from bot.game.core import access, groups
from bot.game.core.output import Report
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork


def _each(unit: UnitOfWork, characters: str | None, what: str) -> list[TrackRef]:
    refs = groups.existing(unit, characters, groups.Selection())
    for ref in refs:
        access.require_control(ref, what)
        access.require_able(ref)
        ref.bring_into_the_open()
    return refs


def damage(unit: UnitOfWork, characters: str | None, hitpoints: int, red: int) -> None:
    if not (within("Hitpoints", hitpoints, 0, LARGEST) + within("Red", red, 0, MOST_RED)):
        raise Refusal("Give some hitpoints or some Red.")
    for ref in _each(unit, characters, "damage them"):
        if ref.body.dead:
            raise Refusal(f"{ref.character.name} is dead.")
        step = condition.wound(ref.victim, hitpoints, red, unit.now)
        ref.apply_step(step, Report(override=access.is_override(ref)))
        calls.offer_stun(ref, red)


def heal(unit: UnitOfWork, characters: str | None, hitpoints: int, red: int, ki: int) -> None:
    amounts = {"Hitpoints": hitpoints, "Red": red, "Ki": ki}
    if not sum(within(what, amount, 0, LARGEST) for what, amount in amounts.items()):
        raise Refusal("Give some hitpoints, Red or Ki to restore.")
    for ref in _each(unit, characters, "heal them"):
        body, sheet = ref.body, ref.character.sheet
        full = sheet.vital(Vital.HITPOINTS)
        victim = replace(ref.victim, sheet=sheet.with_ki_restored(ki) if ki else sheet).with_body(
            damage=max(0, min(body.damage, full) - hitpoints), red=max(0, body.red - red)
        )
        now = {
            f"{victim.hitpoints} of {full} hitpoints": hitpoints,
            f"{victim.red} Red": red,
            f"{victim.sheet.vital(Vital.KI)} Ki": ki,
        }
        note = Noted(f"Healed: now {' and '.join(said for said, given in now.items() if given)}.")
        ref.apply_step((victim, [note]), Report(override=access.is_override(ref)))
