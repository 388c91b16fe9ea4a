"""Making the rolls that have fallen due, in time order across all victims."""

import heapq
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.dice import roll_die
from bot.engine import poisoning, targets
from bot.engine.basics import Record
from bot.engine.events import Event
from bot.engine.resolve import resolve
from bot.engine.roll import Roll
from bot.game.core import asks, limits
from bot.game.core.output import Report
from bot.game.core.slices import Sliced, at_once
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import OPEN, Ask, Mode


class Sweep(Record, frozen=True, kw_only=True):
    """How the bot goes through the rolls that are due."""

    # By character: up to this game time it also makes the rolls that it would ask for.
    unasked: Mapping[int, int] = {}
    halts: bool = False  # It stops at a roll that needs a person.
    in_digest: bool = False


_USUAL = Sweep()


def make(
    ref: TrackRef,
    roll: Roll,
    die: int | None,
    report: Report,
    *,
    called: Ask | None = None,
    remarks: Sequence[Event] = (),
) -> None:
    """The one way in which any roll is made, whoever makes it."""
    ask = called
    if not roll.plain and (own := ref.track.ask) and own.roll and own.roll.is_same(roll):
        ask = own
    if ask:
        asks.withdraw(ref, ask)
    victim, events = resolve(ref.victim, roll, die, roll_die)
    place = called.place if called else None if roll.plain else ref.place_of(roll.poison)
    report = replace(report, place=place, at=roll.at, answers=ask.token if ask else 0)
    ref.apply_step((victim, [*events, *remarks]), report)


def play(unit: UnitOfWork, until: int, sweep: Sweep = _USUAL) -> int:
    """Make the bot's rolls up to the game time `until`. Returns the time reached."""
    return at_once(play_in_slices(unit, until, sweep))


def play_in_slices(unit: UnitOfWork, until: int, sweep: Sweep) -> Sliced[int]:
    report = Report(by_bot=True, in_digest=sweep.in_digest)
    queue: list[tuple[int, int, int]] = []

    def enqueue(ref: TrackRef) -> None:
        due = targets.next_due(ref.victim)
        if due is not None and due <= until:
            heapq.heappush(queue, (due, ref.id, ref.secret))

    for id in unit.characters.to_review():
        for ref in tracks(unit, id):
            enqueue(ref)
    while queue and queue[0][0] <= until:
        at, id, secret = heapq.heappop(queue)
        if unit.has_rolled_enough:
            return max(unit.now, at - 1)
        ref = TrackRef(unit, id, secret)
        roll = targets.next_roll(ref.victim)
        if roll is None:  # The character is dying, which stops their secret rolls too.
            continue
        if asks.needs_person(ref, roll):
            if sweep.halts and secret == OPEN:
                until = max(at, unit.now)
            continue
        ours = asks.mode(ref) is Mode.AUTO or (id in sweep.unasked and at <= sweep.unasked[id])
        if ours and not asks.was_undone(ref, roll):
            make(ref, roll, unit.dice(), report)
            enqueue(ref)
            if unit.output.bot_rolls % limits.ROLLS_IN_A_TICK == 0:
                yield
    return until


def close_called(ref: TrackRef, called: Sequence[Ask]) -> None:
    """Nobody has answered these. The bot makes those that it may, and optional ones lapse."""
    for ask in called:
        roll = asks.roll_now(ref.victim, ask, ref.unit.now)
        if ask.optional:
            asks.withdraw(ref, ask)
        elif roll and not asks.needs_person(ref, roll):
            make(ref, roll, ref.unit.dice(), Report(by_bot=True), called=ask)


def release_holds(ref: TrackRef, stepping_from: int | None = None) -> None:
    if any(each.holds for each in ref.body.poisonings):
        ref.set_victim(poisoning.release(ref.victim, stepping_from))
