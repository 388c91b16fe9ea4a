"""All that follows from a failed Resist Poison, in the rules' order."""

from msgspec.structs import replace

from bot.engine import condition, dice, menus
from bot.engine.basics import bounded, later
from bot.engine.body import Call, OpenTier, Poisoning, Victim
from bot.engine.course import Hits, called_for, fail
from bot.engine.dice import RollDie
from bot.engine.events import Event, Felt, OwnEffect, TimedPenalty
from bot.engine.levels import LEVEL_RULES, Level, Tier
from bot.engine.names import key
from bot.engine.poison import NO_EFFECT, percentages_of
from bot.engine.span import DAY, HOUR

RECENTLY = 7 * DAY


def feel(
    victim: Victim, poisoning: Poisoning, slow_red: int, roll_die: RollDie
) -> tuple[Victim, Poisoning, list[Event]]:
    """Also returns the poisoning as the failure leaves it, for the caller to put in the body."""
    poison, at, level = poisoning.poison, poisoning.due, poisoning.course.level
    course, hits = fail(poison, poisoning.course)
    entry, _ = poison.entry_for(level)
    rules = LEVEL_RULES[level]
    number = bounded(victim.body.failures + 1)
    tier = OpenTier(
        level=level,
        tier=rules.tier or Tier.SMALL,
        poison=poison.name,
        until=later(at, rules.hours * HOUR) if rules.hours else None,
        failure=number,
        asks_damage=any(hit.asks_damage for hit in hits),
        chosen=entry is not None or rules.tier is None,
        red_given=bool(hits.level.red),
    )
    victim, gained = _give_conditions(victim, hits, tier, at)
    worst_before = poisoning.course.worst or Level.NO_EFFECT
    felt = Felt(
        level,
        repeated=level is poisoning.last_level,
        described=entry is not None,
        symptoms="" if entry is poisoning.last_entry else hits.level.text,
        conditions=gained,
        percentages=(
            percentages_of(poison.effects_up_to(level, above=worst_before))
            if level > worst_before
            else NO_EFFECT
        ),
        red_given=tier.red_given,
    )
    events: list[Event] = [felt, *_own_effects(hits, told_before=bool(worst_before))]

    red = slow_red + hits.red
    damage, throws = dice.throw([hit.damage for hit in hits], roll_die)
    victim, wounds = condition.hurt(victim, damage, red, at, throws=throws)
    events += wounds

    at_limit = condition.reaches_red_limit(victim, red, at)
    kind, modifier = called_for(level, red_reaches_limit=at_limit)
    if kind:
        call = Call(kind, at, poison.name, modifier, number, level=level)
        victim, called = condition.call(victim, call)
        events += called

    # At No Effect there is no tier, but the GM needs its record to give damage that was asked for.
    tiers = (replace(tier, called=kind),) if rules.tier or tier.asks_damage else ()
    victim = victim.with_body(failures=number, tiers=victim.body.tiers + tiers)
    if level:
        victim = _remember_felt(victim, poisoning)
    after = replace(
        poisoning, course=course, last_level=level, last_entry=entry or poisoning.last_entry
    )
    return victim, after, events


def _give_conditions(
    victim: Victim, hits: Hits, tier: OpenTier, at: int
) -> tuple[Victim, tuple[TimedPenalty, ...]]:
    """A level's conditions last as its tier does, and the others until the poison is gone."""
    gained = []
    for hit, until in zip(hits, (None, None, tier.until), strict=True):
        for entry in menus.conditions(hit.conditions):
            new = replace(entry, poison=tier.poison, until=until, failure=tier.failure)
            victim, is_new = menus.give_condition(victim, new, at)
            if is_new:
                gained.append(TimedPenalty.of(new, at))
    return victim, tuple(gained)


def _own_effects(hits: Hits, *, told_before: bool) -> list[OwnEffect]:
    """What `Felt` and `Hurt` do not report already."""
    each = replace(hits.each_failure, text="") if told_before else hits.each_failure
    events = []
    for effect, first in (hits.first_effect, True), (each, False):
        if effect.text or effect.asks_damage or effect.has_percentages:
            events.append(OwnEffect(replace(effect, damage=0, red=0, conditions=()), first))
    return events


def felt_key(name: str) -> str:
    """A poison's key in `Body.last_felt`, cut to the length that can be stored."""
    return key(name)[:100]


def _remember_felt(victim: Victim, poisoning: Poisoning) -> Victim:
    body, at = victim.body, poisoning.due
    earlier = body.felt_under_cover if poisoning.cover else body.last_felt
    felt = {name: when for name, when in earlier.items() if at - when <= RECENTLY}
    felt[felt_key(poisoning.real_name)] = at
    if poisoning.cover:
        return victim.with_body(felt_under_cover=felt)
    return victim.with_body(last_felt=felt)
