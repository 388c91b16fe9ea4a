"""Bringing a secret poisoning into the open."""

from typing import TypeVar

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.body import Body, Call, OpenTier, Penalty, Poisoning, Victim
from bot.engine.events import Continues, Step
from bot.engine.poisoning import MOST_SERVINGS
from bot.engine.roll import RollKind

_FromFailure = TypeVar("_FromFailure", Call, Penalty, OpenTier)


def reveal(victim: Victim, secret: Body, at: int) -> Step:
    """Add all that happened in `secret` to the body that the players know."""
    body = victim.body
    if secret.dying:  # It takes effect only now, so no time has been spent dying.
        secret = condition.delayed(secret, at - secret.dying.at)
    twin = next((t for p in secret.poisonings if (t := body.poisoning(p.poison.name))), None)

    def renumbered(things: tuple[_FromFailure, ...]) -> tuple[_FromFailure, ...]:
        return tuple(
            replace(
                each,
                failure=each.failure and each.failure + body.failures,
                poison=twin.poison.name if twin else each.poison,
            )
            for each in things
        )

    calls = [
        c for c in renumbered(secret.calls) if c.kind is RollKind.DEATH or not body.unconscious
    ]
    last_felt = sorted([*body.last_felt.items(), *secret.last_felt.items()], key=lambda f: f[1])
    victim = victim.with_body(
        poisonings=body.poisonings if twin else body.poisonings + secret.poisonings,
        calls=(*body.calls, *calls),
        tiers=body.tiers + renumbered(secret.tiers),
        penalties=body.penalties + renumbered(secret.penalties),
        failures=body.failures + secret.failures,
        last_felt=dict(last_felt),
    )
    if twin:
        victim = victim.with_poisoning(twin, _merged(twin, secret.poisonings[0]))

    poison = (twin or secret.poisonings[0]).poison.name if secret.poisonings else ""
    if secret.red_at_limit:
        victim, events = condition.hurt(victim, secret.damage, secret.red, at)
    else:
        victim, events = condition.wound(victim, secret.damage, secret.red, at, poison)
    if secret.unconscious and not body.unconscious:
        victim, fell = condition.knock_out(victim, at, secret.unconscious.modifier)
        events += fell
    if secret.dying and not body.dying:
        victim, fell = condition.start_dying(victim, replace(secret.dying, at=at))
        events += fell
    if (running := victim.body.poisoning(poison)) and not victim.body.dying:
        events.append(Continues(running.due, None if running.is_lasting else running.course.level))
    return victim, events


def _merged(known: Poisoning, secret: Poisoning) -> Poisoning:
    """One poisoning from two: the one still in its active rolls goes on, with both penalties."""
    kept = secret if known.is_lasting and not secret.is_lasting else known
    servings = sum(each.servings for each in (known, secret) if not each.is_lasting)
    felt = [each.course.worst for each in (known, secret) if each.course.worst is not None]
    course = replace(
        kept.course,
        worst=max(felt, default=None),
        stacks=known.course.stacks + secret.course.stacks,
    )
    poison = replace(kept.poison, name=known.poison.name)
    return replace(kept, poison=poison, course=course, servings=min(servings or 1, MOST_SERVINGS))
