"""A running poisoning: its Active Resists, its lasting effect, remedies, and its end."""

from msgspec.structs import replace

from bot.engine import condition, dice, failure
from bot.engine.basics import Refusal, bounded, later, within
from bot.engine.body import Poisoning, Victim
from bot.engine.course import own_penalties, succeed
from bot.engine.dice import RollDie
from bot.engine.events import Continues, Gone, Lingers, Step, TimedPenalty, Treated
from bot.engine.levels import LEVELS, Level
from bot.engine.poison import MOST_ACTIVE_RESISTS
from bot.engine.sheet import Resist


def active_resist(victim: Victim, poisoning: Poisoning, success: bool, roll_die: RollDie) -> Step:
    name, at = poisoning.poison.name, poisoning.due
    victim, red = _take_slow_red(victim, name)
    if success:
        after = replace(poisoning, course=succeed(poisoning.course))
        victim, events = condition.wound(victim, 0, red, at, name)
    else:
        victim, after, events = failure.feel(victim, poisoning, red, roll_die)
    after = replace(after, rolled=poisoning.rolled + 1)
    victim, onward = _schedule(victim, poisoning, after, at)
    return victim, events + onward


def lasting_check(victim: Victim, poisoning: Poisoning, success: bool, roll_die: RollDie) -> Step:
    poison, at = poisoning.poison, poisoning.due
    victim, red = _take_slow_red(victim, poison.name)
    red += 0 if success else poison.lasting.red
    damage, throws = dice.throw([] if success else [poison.lasting.damage], roll_die)
    victim, events = condition.wound(victim, damage, red, at, poison.name, throws=throws)
    if success:
        victim, gone = _end(victim, poisoning, at)
        return victim, events + gone
    due = later(at, poison.lasting.every.length(victim.round_length))
    after = replace(poisoning, due=due, lasting_failures=bounded(poisoning.lasting_failures + 1))
    return victim.with_poisoning(poisoning, after), [*events, Continues(due)]


def _take_slow_red(victim: Victim, poison: str) -> tuple[Victim, int]:
    """Take one point from each pick that deals its Red over time."""
    penalties = victim.body.penalties
    slow = [each for each in penalties if each.slow_red and each.poison == poison]
    if not slow:
        return victim, 0
    left = [replace(p, slow_red=p.slow_red - 1) if p in slow else p for p in penalties]
    spent = [replace(each, slow_red=0) for each in slow]
    return victim.with_body(penalties=tuple(p for p in left if p not in spent)), len(slow)


def _schedule(victim: Victim, before: Poisoning, after: Poisoning, at: int) -> Step:
    """After an active roll comes another, or the lasting effect, or nothing."""
    poison = after.poison
    if not after.is_lasting:
        due = later(at, poison.duration.length(victim.round_length))
        victim = victim.with_poisoning(before, replace(after, due=due))
        return victim, [Continues(due, after.course.level)]
    if after.course.worst is None:
        return _end(victim, before, at)
    due = later(at, poison.lasting.every.length(victim.round_length))
    victim = victim.with_poisoning(before, replace(after, due=due, holds=False))
    return victim, [Lingers(poison.lasting.all_resists, poison.lasting.text), Continues(due)]


def _end(victim: Victim, poisoning: Poisoning, at: int) -> Step:
    """Remove the poisoning, with all that was to last until it is gone."""
    body, name = victim.body, poisoning.poison.name
    tiers = [
        replace(each, poison_gone=True) if each.poison == name else each
        for each in body.tiers
        if each.poison != name or each.until is not None
    ]
    penalties = [
        replace(each, until=each.at_least_until, at_least_until=None)
        if each.poison == name and each.until is None
        else each
        for each in body.penalties
    ]
    victim = victim.with_body(
        poisonings=tuple(each for each in body.poisonings if each is not poisoning),
        tiers=tuple(tiers),
        penalties=tuple(p for p in penalties if p.poison != name or p.until is not None),
    )
    staying = [each for each in victim.body.penalties if each.poison == name and each.stands(at)]
    staying.sort(key=lambda each: each.until or 0)
    gone = Gone(
        name,
        body.damage,
        body.red,
        victim.is_unconscious,
        # Of several alike, the one that lasts longest.
        tuple({each.text: TimedPenalty.of(each, at) for each in staying}.values()),
        sum(each.poison == name for each in victim.body.unchosen(at)),
    )
    return victim, [gone]


def cure(victim: Victim, poisoning: Poisoning, at: int, *, keep_penalties: bool = False) -> Step:
    """With `keep_penalties`, those with a time of their own stay, as when a poison wears off."""
    body, name = victim.body, poisoning.poison.name
    victim = victim.with_body(calls=tuple(each for each in body.calls if each.poison != name))
    if not keep_penalties:
        victim = victim.with_body(
            tiers=tuple(each for each in body.tiers if each.poison != name),
            penalties=tuple(each for each in body.penalties if each.poison != name),
        )
    return _end(victim, poisoning, at)


def treat(victim: Victim, poisoning: Poisoning, typed: str, at: int) -> Step:
    """Give a remedy. One that the poison does not list, or that was used, gives no events."""
    poison, level = poisoning.poison, poisoning.course.level
    remedy = poison.remedy(typed)
    if remedy is None or remedy.name in poisoning.remedies_used:
        return victim, []
    if remedy.cures:
        victim, gone = cure(victim, poisoning, at)
        return victim, [Treated(poison.name, remedy.name), *gone]
    steps = 0 if poisoning.is_lasting else remedy.levels
    new_level = LEVELS[max(0, min(level + steps, poison.max_effect))]
    after = replace(
        at_level(poisoning, new_level), remedies_used=(*poisoning.remedies_used, remedy.name)
    )
    changed = None if new_level is level else new_level
    event = Treated(poison.name, remedy.name, changed, remedy.modifier)
    return victim.with_poisoning(poisoning, after), [event]


def standing_percentages(poisoning: Poisoning) -> dict[Resist, int]:
    """What the poison's own effects add to each resist in all, a lasting penalty included."""
    poison = poisoning.poison
    lasting = poison.lasting.all_resists if poisoning.is_lasting else 0
    return {each: sum(own_penalties(poison, poisoning.course, each)) + lasting for each in Resist}


def at_level(poisoning: Poisoning, level: Level) -> Poisoning:
    poison = poisoning.poison
    if level > poison.max_effect:
        raise Refusal(f"{poison.name} cannot go above its Max Effect, {poison.max_effect.label}.")
    return replace(poisoning, course=replace(poisoning.course, level=level))


def set_rolls_left(victim: Victim, poisoning: Poisoning, left: int, at: int) -> Step:
    within("Rolls left", left, 0, MOST_ACTIVE_RESISTS)
    after = replace(poisoning, active_resists=bounded(poisoning.rolled + left))
    if after.is_lasting == poisoning.is_lasting:
        return victim.with_poisoning(poisoning, after), []
    after = replace(after, lasting_failures=0)
    return _schedule(victim, poisoning, after, at)


def release(victim: Victim, stepping_from: int | None = None) -> Victim:
    """End every hold. When the GM steps by rounds, the time spent until then does not count."""
    body = victim.body
    holding = {each.poison.name for each in body.poisonings if each.holds}
    # The dying get all their lost time back when they are spared.
    now = None if body.dying else stepping_from

    def released(each: Poisoning) -> Poisoning:
        due = each.due
        if each.holds and now is not None:
            due = (
                later(now, each.poison.duration.length(victim.round_length))
                if each.rolled
                else max(due, now)
            )
        return replace(each, holds=False, due=due)

    calls = (
        replace(c, at=now) if now is not None and c.poison in holding else c for c in body.calls
    )
    return victim.with_body(poisonings=tuple(map(released, body.poisonings)), calls=tuple(calls))
