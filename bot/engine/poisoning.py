"""A poisoning from exposure, through Active Resists and the lasting effect, until it is gone."""

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.basics import Record, Refusal, within
from bot.engine.body import Call, OpenTier, Poisoning, Victim
from bot.engine.course import Course, called_for, fail, succeed
from bot.engine.events import Continues, Event, Exposed, Felt, Gone, Lingers, Step, Struck
from bot.engine.levels import FEELINGS, Level
from bot.engine.names import key
from bot.engine.poison import MOST_ACTIVE_RESISTS, NO_EFFECT, Poison
from bot.engine.span import DAY, HOUR, Span

RECENTLY = 7 * DAY
MOST_SERVINGS = 1000


class Dose(Record, frozen=True):
    servings: int = 1
    injected: bool = False
    recent: bool | None = None  # None: go by when it was last felt.
    delay: Span | None = None
    holds: bool = False


def expose(victim: Victim, poison: Poison, dose: Dose, at: int) -> Step:
    body = victim.body
    within("Servings", dose.servings, 1, MOST_SERVINGS)
    running = body.poisoning(poison.name)
    joins = running is not None and not running.is_lasting
    if running and joins:
        new = replace(
            running,
            servings=within("Servings in all", running.servings + dose.servings, 1, MOST_SERVINGS),
            injected=running.injected or dose.injected,
        )
    else:
        mechanics = replace(poison, aliases=(), description="", source="", notes="")
        poison = running.poison if running else mechanics
        course = Course(poison.immediate_effect)
        if running:  # Its penalties stay, and the First Effect does not hit again.
            course = replace(course, worst=running.course.worst, stacks=running.course.stacks)
        last_felt = body.last_felt.get(key(poison.name)[:100])
        onset = dose.delay or poison.onset or Span()
        new = Poisoning(
            poison,
            course,
            due=victim.dated(at) + onset.length(victim.round_length),
            active_resists=poison.active_resists,
            servings=dose.servings,
            injected=dose.injected,
            recent=bool(running) or (last_felt is not None and at - last_felt <= RECENTLY),
            holds=dose.holds,
        )
    if dose.recent is not None:
        new = replace(new, recent=dose.recent)
    if running:
        victim = victim.with_poisoning(running, new)
    else:
        victim = victim.with_body(poisonings=(*body.poisonings, new))
    name, duration, level = new.poison.name, new.poison.duration, new.course.level
    return victim, [
        Exposed(name, level, new.servings, new.active_resists, duration, new.due, joins)
    ]


def active_resist(victim: Victim, poisoning: Poisoning, success: bool) -> Step:
    poison, at = poisoning.poison, poisoning.due
    victim, red = _seep(victim, poison.name)
    if success:
        course = succeed(poisoning.course)
        victim, events = condition.wound(victim, 0, red, at, poison.name)
    else:
        victim, course, events = _failure(victim, poisoning, red)
    after = replace(poisoning, course=course, rolled=poisoning.rolled + 1)
    victim, onward = _schedule(victim.with_poisoning(poisoning, after), after, at)
    return victim, events + onward


def _failure(victim: Victim, poisoning: Poisoning, red: int) -> tuple[Victim, Course, list[Event]]:
    poison, at, felt = poisoning.poison, poisoning.due, poisoning.course.level
    course, first, each = fail(poison, poisoning.course)
    events: list[Event] = [Felt(felt)]
    if first != NO_EFFECT:
        events.append(Struck(first, first=True))
    if each != NO_EFFECT:
        events.append(Struck(each))
    red += first.red + each.red
    victim, wounds = condition.hurt(victim, first.damage + each.damage, red, at)
    events += wounds

    failure = victim.body.failures + 1
    at_limit = condition.reaches_red_limit(victim, red, at)
    kind, modifier = called_for(felt, red_reaches_limit=at_limit)
    if kind:
        victim, called = condition.call(victim, Call(kind, at, poison.name, modifier, failure))
        events += called

    body, feeling = victim.body, FEELINGS[felt]
    if feeling.tier is None:
        return victim.with_body(failures=failure), course, events
    reaction = OpenTier(
        level=felt,
        tier=feeling.tier,
        poison=poison.name,
        until=at + feeling.hours * HOUR if feeling.hours else None,
        failure=failure,
        called=kind,
        asks_damage=first.asks_damage or each.asks_damage,
    )
    recently = {name: when for name, when in body.last_felt.items() if at - when <= RECENTLY}
    victim = victim.with_body(
        failures=failure,
        tiers=(*body.tiers, reaction),
        last_felt=recently | {key(poison.name)[:100]: at},
    )
    return victim, course, events


def lasting_check(victim: Victim, poisoning: Poisoning, success: bool) -> Step:
    poison, at = poisoning.poison, poisoning.due
    victim, red = _seep(victim, poison.name)
    damage = 0 if success else poison.lasting.damage
    victim, events = condition.wound(victim, damage, red, at, poison.name)
    if success:
        victim, gone = _leave(victim, poisoning)
        return victim, events + gone
    due = at + poison.lasting.every.length(victim.round_length)
    after = replace(poisoning, due=due, lasting_failures=poisoning.lasting_failures + 1)
    return victim.with_poisoning(poisoning, after), [*events, Continues(due)]


def _seep(victim: Victim, poison: str) -> tuple[Victim, int]:
    """Take one point from each pick that deals its Red over time."""
    penalties = victim.body.penalties
    seeping = penalties and [each for each in penalties if each.slow_red and each.poison == poison]
    if not seeping:
        return victim, 0
    left = [replace(p, slow_red=p.slow_red - 1) if p in seeping else p for p in penalties]
    spent = [replace(each, slow_red=0) for each in seeping]
    return victim.with_body(penalties=tuple(p for p in left if p not in spent)), len(seeping)


def _schedule(victim: Victim, poisoning: Poisoning, at: int) -> Step:
    """After an active roll comes another, or the lasting effect, or nothing."""
    poison = poisoning.poison
    if not poisoning.is_lasting:
        due = at + poison.duration.length(victim.round_length)
        victim = victim.with_poisoning(poisoning, replace(poisoning, due=due))
        return victim, [Continues(due, poisoning.course.level)]
    if poisoning.course.worst is None:
        return _leave(victim, poisoning)
    due = at + poison.lasting.every.length(victim.round_length)
    victim = victim.with_poisoning(poisoning, replace(poisoning, due=due, holds=False))
    return victim, [Lingers(poison.lasting.all_resists, poison.lasting.text), Continues(due)]


def _leave(victim: Victim, poisoning: Poisoning) -> Step:
    body, name = victim.body, poisoning.poison.name
    victim = victim.with_body(
        poisonings=tuple(each for each in body.poisonings if each is not poisoning),
        tiers=tuple(r for r in body.tiers if r.poison != name or r.until is not None),
        penalties=tuple(p for p in body.penalties if p.poison != name or p.until is not None),
    )
    return victim, [Gone(name)]


def cure(victim: Victim, poisoning: Poisoning) -> Step:
    calls = tuple(each for each in victim.body.calls if each.poison != poisoning.poison.name)
    return _leave(victim.with_body(calls=calls), poisoning)


def at_level(poisoning: Poisoning, level: Level) -> Poisoning:
    poison = poisoning.poison
    if level > poison.max_effect:
        raise Refusal(f"{poison.name} cannot go above its Max Effect, {poison.max_effect.label}.")
    return replace(poisoning, course=replace(poisoning.course, level=level))


def set_rolls_left(victim: Victim, poisoning: Poisoning, left: int, at: int) -> Step:
    within("Rolls left", left, 0, MOST_ACTIVE_RESISTS)
    after = replace(poisoning, active_resists=poisoning.rolled + left)
    if after.is_lasting == poisoning.is_lasting:
        return victim.with_poisoning(poisoning, after), []
    after = replace(after, lasting_failures=0)
    return _schedule(victim.with_poisoning(poisoning, after), after, at)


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
                now + each.poison.duration.length(victim.round_length)
                if each.rolled
                else max(due, now)
            )
        return replace(each, holds=False, due=due)

    calls = (
        replace(c, at=now) if now is not None and c.poison in holding else c for c in body.calls
    )
    return victim.with_body(poisonings=tuple(map(released, body.poisonings)), calls=tuple(calls))
