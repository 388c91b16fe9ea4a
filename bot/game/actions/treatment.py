"""The GM's hand on a running poisoning: curing it and adjusting it."""

from msgspec.structs import replace

from bot.engine import names, poisoning, span
from bot.engine.basics import Record, Refusal, plural, signed, within
from bot.engine.body import Poisoning
from bot.engine.events import Event, Noted
from bot.engine.levels import LEVELS, Level
from bot.engine.sheet import LARGEST
from bot.game.actions import poisonings, secrets
from bot.game.actions.poisonings import Match, Which
from bot.game.core import access, asks, groups, limits, offers
from bot.game.core.output import Report
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.notices import Cured
from bot.store.records import Offer


class Adjustment(Record, frozen=True, kw_only=True):
    reason: str | None = None
    level: Level | None = None
    modifier: int | None = None
    rolls_left: int | None = None
    lasting_every: str | None = None
    lasting_damage: int | None = None
    lasting_penalty: int | None = None
    here: bool = False


def _reason(typed: str | None) -> str:
    return names.clean("A reason", typed or "", limits.TEXT)


def _ruling(match: Match, which: Which) -> Report:
    report = match.ref.ruling(match.name)
    return replace(report, apart=report.apart or which.secret is not None)


def cure(
    unit: UnitOfWork, which: Which, reason: str | None, *, keep_penalties: bool = False
) -> None:
    access.require_gm(unit, "cure a poisoning")
    matches = _to_cure(unit, which)
    any_secret = any(match.ref.secret for match in matches)
    for match in matches:
        ref, report = match.ref, _ruling(match, which)
        if running := ref.body.poisoning(match.name):
            victim, events = poisoning.cure(
                ref.victim, running, unit.now, keep_penalties=keep_penalties
            )
            report = replace(report, apart=report.apart or any_secret)
            ref.apply_step((victim, [Cured(match.name, _reason(reason)), *events]), report)
            secrets.forget_if_harmless(ref)
        else:
            ref.note(f"What {match.name} did in secret is forgotten.", replace(report, apart=True))
            secrets.forget(ref)


def _to_cure(unit: UnitOfWork, which: Which) -> list[Match]:
    """One poisoning for each character. A group leaves secrets alone, unless they are asked for."""
    if not which.character:
        return [poisonings.find(unit, which)]

    def matching(ref: TrackRef) -> list[Match]:
        return poisonings.matching(unit, poisonings.of(unit, ref.id), which)

    def fits(ref: TrackRef) -> bool:
        return any(which.secret or not each.ref.secret for each in matching(ref))

    selection = groups.Selection(secret=bool(which.secret), unplayed=True, fits=fits)
    return [
        poisonings.only(matching(ref)) for ref in groups.existing(unit, which.character, selection)
    ]


def adjust(unit: UnitOfWork, which: Which, change: Adjustment) -> None:
    access.require_gm(unit, "adjust a poisoning")
    match = poisonings.find(unit, which)
    _adjust(match, change, _ruling(match, which))


def raise_after_dose(ref: TrackRef, offer: Offer) -> None:
    access.require_gm(ref.unit, "raise a poisoning")
    name = ref.accept(offer)
    match, reason = Match(ref, name, name), "a further dose"
    running = match.running
    change = Adjustment(reason=reason, rolls_left=running.active_resists - running.rolled + 1)
    if offer.kind == offers.RAISE_LEVEL:
        change = Adjustment(reason=reason, level=LEVELS[running.course.level + 1])
    _adjust(match, change, ref.ruling(name))


def _adjust(match: Match, change: Adjustment, report: Report) -> None:
    ref, running, unit = match.ref, match.running, match.ref.unit
    after, said = _with_lasting(running, change, unit)
    if change.level is not None:
        if running.is_lasting if change.rolls_left is None else not change.rolls_left:
            raise Refusal("A level counts only in the active resists. Give rolls-left with it.")
        after = poisoning.at_level(after, change.level)
        said.append(f"the next failure is at the {change.level.label} level")
    if change.modifier is not None:
        total = within("The modifier in all", after.modifier + change.modifier, -LARGEST, LARGEST)
        after = replace(after, modifier=total)
        said.append(f"{signed(change.modifier)} to its rolls ({signed(total)} in all)")
    victim, events = ref.victim.with_poisoning(running, after), list[Event]()
    if change.rolls_left is not None:
        victim, events = poisoning.set_rolls_left(victim, after, change.rolls_left, unit.now)
        left = f"{plural(change.rolls_left, 'active resist')} left"
        said.append("how long it runs" if running.cover else left)
    if change.here:
        if not ref.secret:
            access.require_posting(unit)
        ref.remember_place(match.name, unit.place)
        asks.withdraw(ref)
        report = replace(report, place=unit.place)
        said.append("posts in this channel from now on")
    if not said:
        raise Refusal("Give something to change, such as level, modifier or rolls-left.")
    because = f" Reason: {reason}" if (reason := _reason(change.reason)) else ""
    note = Noted(f"{match.name} adjusted: {', '.join(said)}.{because}")
    ref.apply_step((victim, [note, *events]), report)


def _with_lasting(
    running: Poisoning, change: Adjustment, unit: UnitOfWork
) -> tuple[Poisoning, list[str]]:
    """With its lasting effect as changed, and each change in words."""
    lasting, said = running.poison.lasting, []
    if change.lasting_every:
        lasting = replace(lasting, every=span.parse(change.lasting_every))
        said.append(f"lasting checks every {lasting.every}")
        if running.is_lasting:
            interval = lasting.every.length(unit.campaign.settings.round_length)
            running = replace(running, due=unit.now + interval)
    if change.lasting_damage is not None:
        lasting = replace(lasting, damage=within("Damage", change.lasting_damage, 0, LARGEST))
        said.append(f"{lasting.damage} damage for each failed lasting check")
    if change.lasting_penalty is not None:
        penalty = within("The lasting penalty", change.lasting_penalty, -LARGEST, 0)
        lasting = replace(lasting, all_resists=penalty)
        said.append(f"{signed(penalty)} to all resists while it lingers")
    return replace(running, poison=replace(running.poison, lasting=lasting)), said
