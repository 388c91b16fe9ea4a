"""Wounds, being knocked out, waking, dying and death."""

from msgspec.structs import replace

from bot.engine.basics import LARGEST, bounded, later, within
from bot.engine.body import Body, Call, Condition, OpenTier, Unconscious, Victim
from bot.engine.dice import Throw
from bot.engine.events import Became, Called, Event, Hurt, Step, WokeCrippled
from bot.engine.levels import Level, Tier
from bot.engine.roll import RollKind
from bot.engine.sheet import Vital
from bot.engine.span import HOUR


def hurt(victim: Victim, damage: int, red: int, at: int, *, throws: tuple[Throw, ...] = ()) -> Step:
    if not (damage or red or throws):
        return victim, []
    body = victim.body
    victim = victim.with_body(
        damage=bounded(body.damage + min(damage, victim.hitpoints)),
        red=min(body.red + red, LARGEST),
    )
    if red and victim.open_body:
        victim = victim.with_body(red_at_limit=reaches_red_limit(victim, red, at))
    event = Hurt(
        bounded(damage),
        bounded(red),
        bounded(victim.hitpoints),
        bounded(victim.red),
        bounded(victim.red_limit(at)),
        throws,
    )
    return victim, [event]


def set_hitpoints(victim: Victim, hitpoints: int) -> Victim:
    """Type the hitpoints. They are also the maximum while none was typed and nothing has hurt."""
    sheet = victim.sheet
    within("Hitpoints", hitpoints, 0, LARGEST)
    is_maximum = hitpoints and not (sheet.has_typed_maximum or victim.body.damage)
    if is_maximum or hitpoints > sheet.vital(Vital.HITPOINTS):
        implied = not sheet.has_typed_maximum
        sheet = replace(sheet.with_vital(Vital.HITPOINTS, hitpoints), hitpoints_implied=implied)
    damage = bounded(sheet.vital(Vital.HITPOINTS) - hitpoints)
    return replace(victim, sheet=sheet).with_body(damage=damage)


def reaches_red_limit(victim: Victim, red_taken: int, at: int) -> bool:
    return red_taken > 0 and victim.red >= victim.red_limit(at)


def wound(
    victim: Victim,
    damage: int,
    red: int,
    at: int,
    poison: str = "",
    *,
    throws: tuple[Throw, ...] = (),
) -> Step:
    """Deal damage and Red, and call for Resist Death if the Red leaves them at their limit."""
    victim, events = hurt(victim, damage, red, at, throws=throws)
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


def knock_out(victim: Victim, at: int, modifier: int = 0, level: Level | None = None) -> Step:
    victim = without_knockouts(victim).with_body(
        unconscious=Unconscious(later(at, HOUR), modifier, level=level)
    )
    return victim, [Became(Condition.UNCONSCIOUS)]


def wake(victim: Victim, at: int) -> Step:
    body = victim.body
    events: list[Event] = [Became(Condition.AWAKE)]
    crippling = [each for each in body.penalties if each.crippling_on_waking and each.stands(at)]
    tiers = [
        OpenTier(
            level=Level.DANGEROUS,
            tier=Tier.CRIPPLING,
            poison=penalty.poison,
            until=penalty.until,
            failure=bounded(failure),
        )
        for failure, penalty in enumerate(crippling, body.failures + 1)
    ]
    if tiers:
        events.append(WokeCrippled())
    victim = victim.with_body(
        unconscious=None,
        penalties=tuple(each for each in body.penalties if not each.crippling_on_waking),
        tiers=(*body.tiers, *tiers),
        failures=bounded(body.failures + len(tiers)),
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
    failed = victim.body.dying
    assert failed
    return knock_out(stop_dying(victim, at), at, failed.modifier, failed.level)


def die(victim: Victim) -> Step:
    body = Body(damage=victim.body.damage, red=victim.body.red, failures=victim.body.failures)
    return replace(victim, body=replace(body, dead=True)), [Became(Condition.DEAD)]


def delayed(body: Body, seconds: int) -> Body:
    """The same body with its rolls due later."""
    asleep = body.unconscious
    return replace(
        body,
        poisonings=tuple(replace(each, due=later(each.due, seconds)) for each in body.poisonings),
        calls=tuple(replace(each, at=later(each.at, seconds)) for each in body.calls),
        unconscious=asleep and replace(asleep, due=later(asleep.due, seconds)),
    )


def redated(body: Body, seconds: int) -> Body:
    """The same body on a clock that shows `seconds` more, with all its time left intact."""

    def moved(time: int | None) -> int | None:
        return None if time is None else later(time, seconds)

    body = delayed(body, seconds)
    return replace(
        body,
        tiers=tuple(replace(each, until=moved(each.until)) for each in body.tiers),
        penalties=tuple(
            replace(each, until=moved(each.until), at_least_until=moved(each.at_least_until))
            for each in body.penalties
        ),
        unconscious=body.unconscious and replace(body.unconscious, last_revival=None),
        dying=body.dying and replace(body.dying, at=later(body.dying.at, seconds)),
        last_felt={name: later(at, seconds) for name, at in body.last_felt.items()},
        felt_under_cover={name: later(at, seconds) for name, at in body.felt_under_cover.items()},
        stun=None,
    )
