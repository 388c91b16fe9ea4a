"""Wounds, being knocked out, waking, dying and death."""

from msgspec.structs import replace

from bot.engine.body import Body, Call, Condition, OpenTier, Unconscious, Victim
from bot.engine.events import Agony, Became, Called, Event, Hurt, Step
from bot.engine.levels import Level, Tier
from bot.engine.roll import RollKind
from bot.engine.sheet import LARGEST
from bot.engine.span import HOUR


def hurt(victim: Victim, damage: int, red: int, at: int) -> Step:
    if not (damage or red):
        return victim, []
    body = victim.body
    victim = victim.with_body(
        damage=body.damage + min(damage, victim.hitpoints), red=min(body.red + red, LARGEST)
    )
    if red and victim.open_body:
        victim = victim.with_body(red_at_limit=reaches_red_limit(victim, red, at))
    return victim, [Hurt(damage, red, victim.hitpoints, victim.red, victim.red_limit(at))]


def reaches_red_limit(victim: Victim, red_taken: int, at: int) -> bool:
    return red_taken > 0 and victim.red >= victim.red_limit(at)


def wound(victim: Victim, damage: int, red: int, at: int, poison: str = "") -> Step:
    """Deal damage and Red, and call for Resist Death if the Red leaves them at their limit."""
    victim, events = hurt(victim, damage, red, at)
    if not reaches_red_limit(victim, red, at):
        return victim, events
    victim, called = call(victim, Call(RollKind.DEATH, at, poison))
    return victim, events + called


def call(victim: Victim, roll: Call) -> Step:
    if roll.kind is RollKind.KNOCKOUT and victim.is_unconscious:
        return victim, []
    roll = replace(roll, at=victim.dated(roll.at))
    return victim.with_body(calls=(*victim.body.calls, roll)), [Called(roll.kind, roll.modifier)]


def without_knockouts(victim: Victim) -> Victim:
    return victim.with_body(
        calls=tuple(c for c in victim.body.calls if c.kind is not RollKind.KNOCKOUT)
    )


def knock_out(victim: Victim, at: int, modifier: int = 0) -> Step:
    victim = without_knockouts(victim).with_body(unconscious=Unconscious(at + HOUR, modifier))
    return victim, [Became(Condition.UNCONSCIOUS)]


def wake(victim: Victim, at: int) -> Step:
    body = victim.body
    events: list[Event] = [Became(Condition.AWAKE)]
    agonies = [each for each in body.penalties if each.crippling_on_waking and each.stands(at)]
    reactions = [
        OpenTier(
            level=Level.DANGEROUS,
            tier=Tier.CRIPPLING,
            poison=agony.poison,
            until=agony.until,
            failure=failure,
        )
        for failure, agony in enumerate(agonies, body.failures + 1)
    ]
    if reactions:
        events.append(Agony())
    victim = victim.with_body(
        unconscious=None,
        penalties=tuple(each for each in body.penalties if not each.crippling_on_waking),
        tiers=(*body.tiers, *reactions),
        failures=body.failures + len(reactions),
    )
    return victim, events


def start_dying(victim: Victim, failed: Call) -> Step:
    return victim.with_body(dying=failed), [Became(Condition.DYING)]


def stop_dying(victim: Victim, at: int) -> Victim:
    """Every due time moves on by the time spent dying."""
    body = victim.body
    assert body.dying
    return replace(victim, body=replace(delayed(body, at - body.dying.at), dying=None))


def spare(victim: Victim, at: int) -> Step:
    assert victim.body.dying
    return knock_out(stop_dying(victim, at), at, victim.body.dying.modifier)


def die(victim: Victim) -> Step:
    body = Body(damage=victim.body.damage, red=victim.body.red, failures=victim.body.failures)
    return replace(victim, body=replace(body, dead=True)), [Became(Condition.DEAD)]


def delayed(body: Body, seconds: int) -> Body:
    """The same body with its rolls due later."""
    asleep = body.unconscious
    return replace(
        body,
        poisonings=tuple(replace(each, due=each.due + seconds) for each in body.poisonings),
        calls=tuple(replace(each, at=each.at + seconds) for each in body.calls),
        unconscious=asleep and replace(asleep, due=asleep.due + seconds),
    )


def redated(body: Body, seconds: int) -> Body:
    """The same body on a clock that shows `seconds` more, with all its time left intact."""

    def later(time: int | None) -> int | None:
        return None if time is None else time + seconds

    body = delayed(body, seconds)
    return replace(
        body,
        tiers=tuple(replace(each, until=later(each.until)) for each in body.tiers),
        penalties=tuple(replace(each, until=later(each.until)) for each in body.penalties),
        unconscious=body.unconscious and replace(body.unconscious, last_revival=None),
        dying=body.dying and replace(body.dying, at=body.dying.at + seconds),
        last_felt={poison: at + seconds for poison, at in body.last_felt.items()},
        stun=None,
    )
