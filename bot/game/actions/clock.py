"""The GM's clock: pausing, speed, rounds and jumps."""

from typing import Any

from msgspec.structs import replace

from bot.engine import names, span, targets
from bot.engine.basics import Refusal
from bot.game.core import access, limits, turns
from bot.game.core.output import Report
from bot.game.core.tokens import STALE, new_token
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.clock import FASTEST, SLOWEST
from bot.store.records import Jump, Offer, OfferKind

NEXT_ROUND, GO_ON = OfferKind("next-round"), OfferKind("go-on")
_LATEST = 1000 * span.LONGEST


def reading(seconds: int) -> str:
    day, rest = divmod(seconds, span.DAY)
    return f"day {day + 1}, {rest // span.HOUR:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def _set(unit: UnitOfWork, **changes: Any) -> None:
    unit.update_campaign(
        clock=replace(unit.campaign.clock.read_at(unit.now_ms), **changes), jump=None
    )


def pause(unit: UnitOfWork) -> None:
    access.require_gm(unit, "pause the clock")
    if unit.campaign.clock.paused:
        raise Refusal("The clock is paused already.")
    _set(unit, paused=True)
    for character in unit.campaign.agenda:  # That answers any offer of the pace.
        unit.output.close_hold(character)
    said = f"The clock is paused at {reading(unit.now)}."
    unit.note(said, Report(offers=(Offer(NEXT_ROUND, unit.now),)))


def resume(unit: UnitOfWork) -> None:
    access.require_gm(unit, "resume the clock")
    if not unit.campaign.clock.paused:
        raise Refusal("The clock is running already.")
    _set(unit, paused=False)
    unit.note(f"The clock runs again from {reading(unit.now)}.")
    for ref in _everyone(unit):
        if ref.character.held_until is not None:
            turns.release_holds(ref)


def set_speed(unit: UnitOfWork, speed: float) -> None:
    access.require_gm(unit, "set the clock's speed")
    if not SLOWEST <= speed <= FASTEST:
        raise Refusal(f"The speed must be from {SLOWEST:g} to {FASTEST:,.0f}, not {speed:g}.")
    _set(unit, speed=speed)
    paused = " It is still paused." if unit.campaign.clock.paused else ""
    hour = span.spell(round(span.HOUR / speed), units=2)
    unit.note(f"The clock's speed is {speed:g}×: a game hour takes {hour}.{paused}")


def set_pace(unit: UnitOfWork, held_until: int, *, by_rounds: bool) -> None:
    """Answer a fast poison's offer, which is known by when it runs out."""
    access.require_gm(unit, "set the pace")
    if not any(each.character.held_until == held_until for each in _everyone(unit)):
        raise Refusal(STALE)
    if by_rounds:
        pause(unit)
        return
    unit.note("The poison runs on the clock.")
    for ref in _everyone(unit):
        turns.release_holds(ref)


def next_round(unit: UnitOfWork, offered_at: int | None = None) -> None:
    access.require_gm(unit, "step the clock")
    if offered_at is not None and (offered_at != unit.now or not unit.campaign.clock.paused):
        raise Refusal("That round is over. Use the newest Next round button, or /clock round.")
    _set(unit, paused=True)
    refs = _free_undone_rolls(unit)
    turns.play(unit, unit.now, turns.Sweep(unasked={ref.id for ref in refs}, in_digest=True))
    for ref in refs:
        turns.release_holds(ref, stepping_from=unit.now)
    behind = f" Still waiting for {who} to roll." if (who := _waiting(unit)) else ""
    _move_to(unit, unit.now + unit.campaign.settings.round_length)
    unit.note(
        f"Next round: {reading(unit.now)}.{behind}", Report(offers=(Offer(NEXT_ROUND, unit.now),))
    )


def advance(unit: UnitOfWork, time: str) -> None:
    access.require_gm(unit, "advance the clock")
    _jump(unit, span.parse(time).length(unit.campaign.settings.round_length), halts=True)


def go_on(unit: UnitOfWork, token: int) -> None:
    access.require_gm(unit, "advance the clock")
    jump = unit.campaign.jump
    if jump is None or jump.token != token:
        raise Refusal(STALE)
    _jump(unit, jump.left, halts=False)


def _jump(unit: UnitOfWork, seconds: int, *, halts: bool) -> None:
    start = unit.now
    if seconds > span.LONGEST or start + seconds > _LATEST:
        raise Refusal("A jump can be 365 days at most, and a campaign's clock ends at 1,000 years.")
    refs = _free_undone_rolls(unit)
    for ref in refs:
        turns.release_holds(ref)
    sweep = turns.Sweep(unasked={ref.id for ref in refs}, halts=halts, in_digest=True)
    _move_to(unit, turns.play(unit, start + seconds, sweep))
    passed = f"{span.spell(unit.now - start)} later, it" if unit.now > start else "It"
    said = f"{passed} is {reading(unit.now)}."
    offers: tuple[Offer, ...] = ()
    if left := start + seconds - unit.now:
        unit.update_campaign(jump=(jump := Jump(new_token(), left)))
        said += f" The jump has stopped {_obstacle(unit)}, with {span.spell(left)} left."
        offers = (Offer(GO_ON, jump.token),)
    unit.note(said, Report(offers=offers, first=True))


def _obstacle(unit: UnitOfWork) -> str:
    if unit.output.bot_rolls >= limits.ROLLS_AT_ONCE:
        return f"after {unit.output.bot_rolls:,} rolls"
    return f"to wait for {_waiting(unit)} to roll"


def _waiting(unit: UnitOfWork) -> str:
    due = (p.character for p in _everyone(unit) if targets.due_rolls(p.victim, unit.now))
    return names.shorten(", ".join(each.name for each in due if not each.hidden), 300)


def _move_to(unit: UnitOfWork, seconds: int) -> None:
    clock = unit.campaign.clock.read_at(unit.now_ms)
    _set(unit, game=clock.game + (seconds - unit.now) * 1000)


def _everyone(unit: UnitOfWork) -> list[TrackRef]:
    unit.characters.mark_for_review(unit.campaign.agenda)
    return [TrackRef(unit, id) for id in unit.characters.to_review()]


def _free_undone_rolls(unit: UnitOfWork) -> list[TrackRef]:
    """Everyone with a roll ahead. The bot may now make their undone rolls again."""
    refs = _everyone(unit)
    for ref in refs:
        for each in tracks(unit, ref.id):
            if each.track.undone_until is not None:
                each.update_track(undone_until=None)
    return refs
