"""The GM's clock: pausing, speed, rounds and jumps."""

from msgspec.structs import replace

from bot.dice import roll_die
from bot.engine import span, targets
from bot.engine.basics import Refusal
from bot.game.core import access, turns
from bot.game.core.idling import RESUME
from bot.game.core.output import Report
from bot.game.core.slices import Sliced
from bot.game.core.tokens import STALE, new_token
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.clock import FASTEST, SLOWEST, Clock
from bot.store.entries import Named
from bot.store.notices import Jumped, RoundBegan
from bot.store.records import Fight, Jump, Offer, OfferKind

NEXT_ROUND, END_FIGHT, GO_ON = OfferKind("next-round"), OfferKind("end-fight"), OfferKind("go-on")
_LATEST = 1000 * span.LONGEST


def reading(seconds: int) -> str:
    day, rest = divmod(seconds, span.DAY)
    return f"day {day + 1}, {rest // span.HOUR:02}:{rest // 60 % 60:02}:{rest % 60:02}"


def paused_offers(unit: UnitOfWork) -> tuple[Offer, ...]:
    """Each is known by the game time, so it is spent once that moves."""
    return Offer(NEXT_ROUND, unit.now), Offer(
        END_FIGHT if unit.campaign.fight else RESUME, unit.now
    )


def _clock(unit: UnitOfWork) -> Clock:
    return unit.campaign.clock.read_at(unit.now_ms)


def _withdraw_paused_offers(unit: UnitOfWork) -> None:
    unit.output.withdraw(*(Offer(kind, unit.now) for kind in (NEXT_ROUND, END_FIGHT, RESUME)))


def _check_still_paused(unit: UnitOfWork, offered_at: int | None, refusal: str) -> None:
    if offered_at is not None and (offered_at != unit.now or not unit.campaign.clock.paused):
        raise Refusal(refusal)


def pause(unit: UnitOfWork) -> None:
    access.require_gm(unit, "pause the clock")
    if unit.campaign.clock.paused:
        raise Refusal("The clock is paused already.")
    unit.update_campaign(clock=replace(_clock(unit), paused=True), fight=None)
    unit.note(f"The clock is paused at {reading(unit.now)}.", Report(offers=paused_offers(unit)))


def resume(unit: UnitOfWork, offered_at: int | None = None) -> None:
    access.require_gm(unit, "resume the clock")
    _check_still_paused(unit, offered_at, STALE)
    if not unit.campaign.clock.paused:
        raise Refusal("The clock is running already.")
    _run(unit)
    unit.note(f"The clock runs again from {reading(unit.now)}.")


def _run(unit: UnitOfWork) -> None:
    _withdraw_paused_offers(unit)
    unit.update_campaign(clock=replace(_clock(unit), paused=False), fight=None)
    for ref in _everyone(unit):
        if ref.character.held_until is not None:
            turns.release_holds(ref)


def set_speed(unit: UnitOfWork, speed: float) -> None:
    access.require_gm(unit, "set the clock's speed")
    if not SLOWEST <= speed <= FASTEST:
        raise Refusal(f"The speed must be from {SLOWEST:g} to {FASTEST:,.0f}, not {speed:g}.")
    unit.update_campaign(clock=replace(_clock(unit), speed=speed))
    paused = " It is still paused." if unit.campaign.clock.paused else ""
    hour = span.spell(round(span.HOUR / speed), units=2)
    unit.note(f"The clock's speed is {speed:g}×: a game hour takes {hour}.{paused}")


def set_pace(unit: UnitOfWork, held_until: int, *, by_rounds: bool) -> None:
    """Answer a fast poison's offer, which is known by when it runs out."""
    access.require_gm(unit, "set the pace")
    holding = any(each.character.held_until == held_until for each in _everyone(unit))
    if unit.campaign.clock.paused or not holding:
        raise Refusal(STALE)
    if by_rounds:
        _start_fight(unit)
        unit.tell(RoundBegan(1, _other_channels(unit)), Report(offers=paused_offers(unit)))
        return
    unit.note("The poison runs on the clock.")
    for ref in _everyone(unit):
        turns.release_holds(ref)


def _start_fight(unit: UnitOfWork) -> Fight:
    fight = Fight(unit.now, unit.campaign.clock.paused)
    unit.update_campaign(clock=replace(_clock(unit), paused=True), fight=fight)
    return fight


def next_round(unit: UnitOfWork, offered_at: int | None = None) -> None:
    access.require_gm(unit, "step the clock")
    over = "That round is over. Use the newest Next round button, or /clock round."
    _check_still_paused(unit, offered_at, over)
    ongoing = unit.campaign.fight if unit.campaign.clock.paused else None
    fight = ongoing or _start_fight(unit)
    refs = _before_moving(unit)
    # The bot makes only what a player has been asked for, with all that is due at the same time.
    asked = {ref.id: ask.roll.at for ref in refs if (ask := ref.track.ask) and ask.roll}
    turns.play(unit, unit.now, turns.Sweep(unasked=asked))
    for ref in refs:
        turns.release_holds(ref, stepping_from=unit.now)
    behind = _waiting(unit)
    _move_to(unit, unit.now + unit.campaign.settings.round_length)
    unit.update_campaign(fight=replace(fight, round=fight.round + 1))
    began = RoundBegan(fight.round + 1, () if ongoing else _other_channels(unit))
    unit.tell(began, Report(offers=paused_offers(unit), first=True), behind)


def end_fight(unit: UnitOfWork, offered_at: int) -> Fight:
    """The clock goes on from where the rounds have left it, as it did before them."""
    access.require_gm(unit, "end the fight")
    _check_still_paused(unit, offered_at, STALE)
    fight = unit.campaign.fight
    if fight is None:
        raise Refusal(STALE)
    if not fight.was_paused:
        _run(unit)
        unit.note("The fight is over, and the clock runs again.")
        return fight
    _withdraw_paused_offers(unit)
    unit.update_campaign(clock=_clock(unit), fight=None)
    resume = (Offer(RESUME, unit.now),)
    unit.note("The fight is over. The clock stays paused, as it was before.", Report(offers=resume))
    return fight


def _other_channels(unit: UnitOfWork) -> tuple[int, ...]:
    """Where open poisonings post, apart from here."""
    seen = [ref for ref in _everyone(unit) if not ref.character.hidden]
    places = (ref.place_of(each.poison.name) for ref in seen for each in ref.body.poisonings)
    return tuple(sorted({place[0] for place in places if place} - {0, unit.channel}))


def advance_in_slices(unit: UnitOfWork, time: str) -> Sliced[None]:
    access.require_gm(unit, "advance the clock")
    length = span.parse_one_off(time)
    seconds = length.rolled(roll_die).length(unit.campaign.settings.round_length)
    yield from _jump(unit, seconds, halts=True, dice=str(length) if length.dice else "")


def go_on_in_slices(unit: UnitOfWork, token: int) -> Sliced[None]:
    access.require_gm(unit, "advance the clock")
    jump = unit.campaign.jump
    if jump is None or jump.token != token:
        raise Refusal(STALE)
    left = jump.left if jump.until is None else jump.until - unit.now
    if left <= 0:
        raise Refusal("The clock has passed the end of that jump already.")
    yield from _jump(unit, left, halts=False)


def _jump(unit: UnitOfWork, seconds: int, *, halts: bool, dice: str = "") -> Sliced[None]:
    start, until = unit.now, unit.now + seconds
    if seconds > span.LONGEST or until > _LATEST:
        raise Refusal("A jump can be 365 days at most, and a campaign's clock ends at 1,000 years.")
    if earlier := unit.campaign.jump:
        unit.output.withdraw(Offer(GO_ON, earlier.token))
    refs = _before_moving(unit)
    for ref in refs:
        turns.release_holds(ref)
    sweep = turns.Sweep(unasked={ref.id: until for ref in refs}, halts=halts, in_digest=True)
    _move_to(unit, (yield from turns.play_in_slices(unit, until, sweep)))
    left = until - unit.now
    jump = Jump(new_token(), left, until) if left else None
    unit.update_campaign(jump=jump)
    offers = (
        (Offer(GO_ON, jump.token),) if jump else paused_offers(unit) if unit.campaign.fight else ()
    )
    waiting = _waiting(unit) if left and not unit.has_rolled_enough else []
    unit.tell(Jumped(unit.now - start, left, dice), Report(offers=offers, first=True), waiting)


def _waiting(unit: UnitOfWork) -> list[Named]:
    """Those with an open roll that is due, and that the bot has not made."""
    due = (ref.character for ref in _everyone(unit) if targets.due_rolls(ref.victim, unit.now))
    return [Named(each.id, each.name, each.owner) for each in due if not each.hidden]


def _move_to(unit: UnitOfWork, seconds: int) -> None:
    _withdraw_paused_offers(unit)
    clock = _clock(unit)
    unit.update_campaign(clock=replace(clock, game=clock.game + (seconds - unit.now) * 1000))


def _everyone(unit: UnitOfWork) -> list[TrackRef]:
    """All who have a roll ahead."""
    unit.characters.mark_for_review(unit.campaign.agenda)
    return [TrackRef(unit, id) for id in unit.characters.to_review()]


def _before_moving(unit: UnitOfWork) -> list[TrackRef]:
    """Start a round or a jump. The bot may now make undone rolls again, too. Returns everyone."""
    refs = _everyone(unit)
    for ref in refs:
        turns.close_called(ref, ref.character.called)
        for each in tracks(unit, ref.id):
            if each.track.undone_until is not None:
                each.update_track(undone_until=None)
    return refs
