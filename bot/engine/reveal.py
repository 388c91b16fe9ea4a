"""Bringing a secret poisoning into the open."""

from typing import TypeVar

from msgspec.structs import replace

from bot.engine import condition, menus
from bot.engine.basics import Refusal, bounded
from bot.engine.body import Body, Call, OpenTier, Penalty, Poisoning, Victim
from bot.engine.events import Continues, Step
from bot.engine.exposure import overdosed
from bot.engine.names import key
from bot.engine.poison import MOST_SERVINGS
from bot.engine.roll import RollKind

_FromFailure = TypeVar("_FromFailure", Call, Penalty, OpenTier)


def reveal(victim: Victim, secret: Body, at: int) -> Step:
    """Add all that happened in `secret` to the body that the players know."""
    body = victim.body
    if secret.dying:  # It takes effect only now, so no time has been spent dying.
        secret = condition.delayed(secret, at - secret.dying.at)
    twin = next((t for p in secret.poisonings if (t := body.poisoning(p.poison.name))), None)
    if twin and _identity(twin) != _identity(secret.poisonings[0]):
        raise Refusal(f"A different poisoning of theirs is called {twin.poison.name} already.")

    def renumbered(things: tuple[_FromFailure, ...]) -> tuple[_FromFailure, ...]:
        return tuple(
            replace(
                each,
                failure=each.failure and bounded(each.failure + body.failures),
                poison=twin.poison.name if twin else each.poison,
            )
            for each in things
        )

    calls = [
        c for c in renumbered(secret.calls) if c.kind is RollKind.DEATH or not body.unconscious
    ]
    victim = victim.with_body(
        poisonings=body.poisonings if twin else body.poisonings + secret.poisonings,
        calls=(*body.calls, *calls),
        tiers=body.tiers + renumbered(secret.tiers),
        penalties=body.penalties + renumbered(secret.penalties),
        failures=bounded(body.failures + secret.failures),
        last_felt=latest_times(body.last_felt, secret.last_felt),
        felt_under_cover=latest_times(body.felt_under_cover, secret.felt_under_cover),
    )
    if twin:
        victim = victim.with_poisoning(twin, merged(twin, secret.poisonings[0]))
    victim = without_repeats(victim, at)

    poison = (twin or secret.poisonings[0]).poison.name if secret.poisonings else ""
    if secret.red_at_limit:
        victim, events = condition.hurt(victim, secret.damage, secret.red, at)
    else:
        victim, events = condition.wound(victim, secret.damage, secret.red, at, poison)
    if secret.unconscious and not body.unconscious:
        asleep = secret.unconscious
        victim, fell = condition.knock_out(victim, at, asleep.modifier, asleep.level)
        events += fell
    if secret.dying and not body.dying:
        victim, fell = condition.start_dying(victim, replace(secret.dying, at=at))
        events += fell
    if (running := victim.body.poisoning(poison)) and not victim.body.dying:
        events.append(Continues(running.due, None if running.is_lasting else running.course.level))
    return victim, events


def _identity(poisoning: Poisoning) -> tuple[bool, str]:
    return poisoning.cover is None, key(poisoning.real_name)


def latest_times(one: dict[str, int], other: dict[str, int]) -> dict[str, int]:
    return dict(sorted([*one.items(), *other.items()], key=lambda felt: felt[1]))


def without_repeats(victim: Victim, at: int) -> Victim:
    """Make one of each condition that two poisonings, now merged, had both given."""
    penalties = victim.body.penalties
    victim = victim.with_body(penalties=tuple(each for each in penalties if not each.condition))
    for each in penalties:
        if each.condition:
            victim, _ = menus.give_condition(victim, each, at)
    return victim


def merged(known: Poisoning, secret: Poisoning) -> Poisoning:
    """One poisoning from two: the one still in its active rolls goes on, with both penalties."""
    kept = secret if known.is_lasting and not secret.is_lasting else known
    servings = min(known.servings + secret.servings, MOST_SERVINGS)
    felt = [each.course.worst for each in (known, secret) if each.course.worst is not None]
    course = replace(
        kept.course,
        worst=max(felt, default=None),
        stacks=bounded(known.course.stacks + secret.course.stacks),
    )
    poison = replace(kept.poison, name=known.poison.name)
    after = replace(
        kept,
        poison=poison,
        course=course,
        servings=servings,
        remedies_used=tuple(dict.fromkeys(known.remedies_used + secret.remedies_used)),
        cover=known.cover,
    )
    steps = poison.overdose_steps(servings) - poison.overdose_steps(kept.servings)
    return after if after.is_lasting else overdosed(after, steps)
