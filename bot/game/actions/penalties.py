"""Penalties: picking them for a tier, writing one's own, and lifting them."""

from collections.abc import Sequence

from bot.dice import roll_die
from bot.engine import dice, names, span, tiers
from bot.engine.basics import Record, Refusal, signed, within
from bot.engine.body import OpenTier, Penalty
from bot.engine.dice import Amount, Throw
from bot.engine.events import Noted
from bot.engine.sheet import LARGEST
from bot.game.core import access, limits, roster
from bot.game.core.output import Report
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork

MOST_RED = 20


class Written(Record, frozen=True, kw_only=True):
    """A penalty in the GM's own words and numbers."""

    text: str = ""
    all_resists: int = 0
    damage: Amount = 0
    red: int = 0


def standing_tier(ref: TrackRef, failure: int) -> OpenTier:
    access.require_gm(ref.unit, "pick penalties")
    for each in ref.body.tiers:
        if each.failure == failure and each.stands(ref.unit.now):
            return each
    raise Refusal("That tier has run out.")


def to_choose(ref: TrackRef, failure: int = 0) -> OpenTier:
    """The tier that a picker opens on: the one asked for while it is open, else the oldest."""
    access.require_gm(ref.unit, "pick penalties")
    unchosen = ref.body.unchosen(ref.unit.now)
    if not unchosen:
        raise Refusal(f"{ref.character.name} has no tier left to be chosen.")
    return next((each for each in unchosen if each.failure == failure), unchosen[0])


def first_to_choose(unit: UnitOfWork, character: str | None) -> tuple[TrackRef, OpenTier]:
    access.require_gm(unit, "pick penalties")
    ids = (
        [roster.named(unit, character).id]
        if character
        else [c.id for c in unit.characters.roster()]
    )
    for ref in (each for id in ids for each in tracks(unit, id)):
        if ref.body.unchosen(unit.now):
            return ref, to_choose(ref)
    raise Refusal("No tier is left to be chosen.")


def pick(ref: TrackRef, failure: int, entries: Sequence[str]) -> None:
    tier = standing_tier(ref, failure)
    if not entries and tier.chosen:
        raise Refusal("That tier has been chosen already.")
    _check_room(ref, len(entries))
    step = tiers.pick(ref.victim, tier, entries, ref.unit.now)
    ref.apply_step(step, ref.ruling(tier.poison))


def pick_for_me(ref: TrackRef, failure: int) -> None:
    tier = standing_tier(ref, failure)
    if tier.chosen:
        raise Refusal("That tier has been chosen already.")
    _check_room(ref, tiers.AUTOMATIC_PICKS)
    ref.apply_step(tiers.settle(ref.victim, tier, ref.unit.now, roll_die), ref.ruling(tier.poison))


def settle_all(unit: UnitOfWork, character: int, *, with_picks: bool) -> None:
    """Close every open tier of one character, or with 0 of everyone."""
    access.require_gm(unit, "pick penalties")
    ids = [character] if character else [each.id for each in unit.characters.roster()]
    waiting = [
        (ref, t.failure)
        for id in ids
        for ref in tracks(unit, id)
        for t in ref.body.unchosen(unit.now)
    ]
    if not waiting:
        raise Refusal("No tier is left to be chosen.")
    for ref, failure in waiting:
        if with_picks and _has_room(ref, tiers.AUTOMATIC_PICKS):
            pick_for_me(ref, failure)
        else:
            pick(ref, failure, [])


def write(ref: TrackRef, failure: int, written: Written) -> None:
    tier = standing_tier(ref, failure)
    entries = [_standing(ref, written)] if written.text or written.all_resists else []
    damage, red, throws = _harm(written)
    if damage or red:
        amounts = {"hitpoints of damage": damage, "Red damage": red}
        dealt = [f"{amount} {what}" for what, amount in amounts.items() if amount]
        entries.append(Penalty(text=" and ".join(dealt), damage=damage, red=red))
    if not entries:
        raise Refusal("Write a penalty, or give a number.")
    step = tiers.choose(ref.victim, tier, entries, ref.unit.now, throws=throws)
    ref.apply_step(step, ref.ruling(tier.poison))


def deal(ref: TrackRef, failure: int, written: Written) -> None:
    """The damage or Red for which a failure has asked."""
    tier = standing_tier(ref, failure)
    if not (written.damage or written.red):
        if not tiers.asks_for_harm(tier):
            raise Refusal("Give some damage or some Red.")
        waived = Noted("The GM gives no damage for that failure.")
        ref.apply_step((tiers.waive_harm(ref.victim, tier), [waived]), ref.ruling(tier.poison))
        return
    damage, red, throws = _harm(written)
    victim, events = tiers.deal(ref.victim, tier, damage, red, ref.unit.now, throws=throws)
    # One answer settles both of what a failure can ask for.
    dealt = next(each for each in victim.body.tiers if each.failure == failure)
    ref.apply_step((tiers.waive_harm(victim, dealt), events), ref.ruling(tier.poison))


def ask_for_knockout(ref: TrackRef, failure: int) -> None:
    tier = standing_tier(ref, failure)
    step = tiers.ask_for_knockout(ref.victim, tier, ref.unit.now)
    ref.apply_step(step, ref.ruling(tier.poison))


def impose(unit: UnitOfWork, character: str, written: Written, lasts: str | None) -> None:
    """A penalty that no poison brought on."""
    access.require_gm(unit, "give penalties")
    ref = roster.named(unit, character)
    ref.bring_into_the_open()
    typed = span.parse_one_off(lasts) if lasts else None
    length = typed.rolled(roll_die) if typed else None
    until = unit.now + length.length(unit.campaign.settings.round_length) if length else None
    penalty = _standing(ref, written, until)
    victim = ref.victim.with_body(penalties=(*ref.body.penalties, penalty))
    thrown = f" ({typed})" if typed and typed.dice else ""
    how_long = f"for {length}{thrown}" if length else "until lifted"
    note = Noted(f"Penalty {how_long}: {penalty.text}.")
    ref.apply_step((victim, [note]), Report(override=True))


def liftable(ref: TrackRef) -> dict[str, Penalty | OpenTier]:
    """By the name under which the sheet shows each; of two alike, the older."""
    now, body = ref.unit.now, ref.body
    named: list[tuple[str, Penalty | OpenTier]] = [
        *((each.text, each) for each in body.penalties if each.stands(now)),
        *((f"{each.tier.label}, to be chosen", each) for each in body.unchosen(now)),
    ]
    return {names.shorten(name, 100): each for name, each in reversed(named)}


def lift(unit: UnitOfWork, character: str, typed: str) -> None:
    access.require_gm(unit, "lift penalties")
    refs = tracks(unit, roster.named(unit, character).id)
    for ref in refs:
        for name, lifted in liftable(ref).items():
            if names.key(name) == names.key(typed):
                victim = ref.victim.with_body(
                    penalties=tuple(p for p in ref.body.penalties if p is not lifted),
                    tiers=tuple(r for r in ref.body.tiers if r is not lifted),
                )
                note = Noted(f"Penalty lifted: {name}.")
                report = ref.ruling(lifted.poison) if lifted.poison else Report(override=True)
                ref.apply_step((victim, [note]), report)
                return
    raise names.unknown("penalty", typed, [name for each in refs for name in liftable(each)])


def lift_all_from(ref: TrackRef, failure: int) -> None:
    """Take back all that stands from one failure, so that the GM can give something else."""
    tier = standing_tier(ref, failure)
    lifted = [each.text for each in ref.body.penalties if each.failure == failure]
    if not lifted:
        raise Refusal("Nothing stands from that failure.")
    victim = ref.victim.with_body(
        penalties=tuple(p for p in ref.body.penalties if p.failure != failure)
    )
    note = Noted(f"Penalty lifted: {names.shorten('; '.join(lifted), 1000)}.")
    ref.apply_step((victim, [note]), ref.ruling(tier.poison))


def _standing(ref: TrackRef, written: Written, until: int | None = None) -> Penalty:
    _check_room(ref, 1)
    modifier = within("The modifier to all resists", written.all_resists, -LARGEST, LARGEST)
    parts = [names.clean("A penalty", written.text, limits.TEXT)]
    parts.append(f"{signed(modifier)} to all resists" if modifier else "")
    if not any(parts):
        raise Refusal("Write a penalty, or give a number.")
    return Penalty(text=", ".join(filter(None, parts)), all_resists=modifier, until=until)


def _harm(written: Written) -> tuple[int, int, tuple[Throw, ...]]:
    damage, throws = dice.throw([written.damage], roll_die)
    return within("Damage", damage, 0, LARGEST), within("Red", written.red, 0, MOST_RED), throws


def _has_room(ref: TrackRef, more: int) -> bool:
    standing = sum(each.stands(ref.unit.now) and not each.condition for each in ref.body.penalties)
    return not more or standing + more <= limits.PENALTIES


def _check_room(ref: TrackRef, more: int) -> None:
    if not _has_room(ref, more):
        raise Refusal(f"A character can have {limits.PENALTIES} penalties at most. Lift some.")
