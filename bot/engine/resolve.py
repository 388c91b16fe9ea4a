"""Making a roll: Ki, Chakra, the dice, and what follows."""

from msgspec.structs import replace

from bot.engine import condition, menus, poisoning, spending, targets
from bot.engine.basics import Refusal, bounded, later, within
from bot.engine.body import Penalty, Stun, Victim
from bot.engine.dice import RollDie
from bot.engine.events import Became, Continues, Event, Noted, Rolled, Step
from bot.engine.roll import MODIFIERS, RESIST_OF, Roll, RollKind, modifier_term
from bot.engine.sheet import Vital
from bot.engine.span import HOUR

STUNNED = Penalty(text="Stunned", condition="stunned")


def resolve(victim: Victim, roll: Roll, die: int | None, roll_die: RollDie) -> Step:
    """Make `roll` with `die`, or with Chakra if there is none. `roll_die` is for damage."""
    if die is None:
        victim = _spend_chakra(victim, roll, roll.at)
    success = die is None or roll.passes(die)
    victim, events = _consequences(victim, roll, success, roll_die)
    return _forget_expired(victim, roll.at), [Rolled(roll, die, success), *events]


def _consequences(victim: Victim, roll: Roll, success: bool, roll_die: RollDie) -> Step:
    body = victim.body
    if roll.plain:
        return _carry_stun(victim, roll, success), []
    if roll.kind in (RollKind.POISON, RollKind.LASTING):
        running = body.poisoning(roll.poison)
        assert running
        check = poisoning.lasting_check if running.is_lasting else poisoning.active_resist
        return check(victim, running, success, roll_die)
    if roll.kind is RollKind.WAKE:
        return _try_to_wake(victim, roll, success)
    call = body.calls[0]
    victim = victim.with_body(calls=body.calls[1:])
    if success:
        return victim, []
    if roll.kind is RollKind.DEATH:
        return condition.start_dying(victim, call)
    return condition.knock_out(victim, roll.at, call.modifier, call.level)


def _try_to_wake(victim: Victim, roll: Roll, success: bool) -> Step:
    asleep = victim.body.unconscious
    assert asleep
    if success:
        return condition.wake(victim, roll.at)
    # An early try, when someone revives them, leaves the hourly one where it is.
    due = later(asleep.due, HOUR) if roll.at >= asleep.due else asleep.due
    victim = victim.with_body(unconscious=replace(asleep, due=due, tries=bounded(asleep.tries + 1)))
    return victim, [Continues(due)]


def revival(victim: Victim, at: int) -> tuple[Victim, Roll]:
    """The waking roll that someone's help allows, once a round."""
    asleep = victim.body.unconscious
    if asleep is None or victim.body.dying:
        raise Refusal(f"Only the unconscious can be revived, and they are {victim.body.condition}.")
    if asleep.last_revival is not None and at - asleep.last_revival < victim.round_length:
        raise Refusal("Someone has already tried to revive them this round.")
    asleep = replace(asleep, last_revival=at)
    victim = victim.with_body(unconscious=asleep)
    return victim, targets.roll_for(victim, min(at, asleep.due), asleep)


def _carry_stun(victim: Victim, roll: Roll, success: bool) -> Victim:
    if roll.kind is RollKind.DISTRACTION:
        return victim.with_body(stun=None)
    if roll.kind is not RollKind.STUN:
        return victim
    # Standing penalties count in the Distraction roll anyway; only this blow's carry over.
    standing = targets.plain_roll(victim, RollKind.STUN, roll.at).terms
    penalty = sum(min(0, value) for _, value in roll.terms[len(standing) :])
    if not success:
        stunned = replace(STUNNED, until=later(roll.at, victim.round_length))
        victim, _ = menus.give_condition(victim, stunned, roll.at)
    return victim.with_body(stun=Stun(roll.at, bounded(penalty), not success))


def _forget_expired(victim: Victim, at: int) -> Victim:
    body = victim.body
    if not [s for s in body.tiers + body.penalties if s.until is not None and s.until <= at]:
        return victim
    due = targets.next_due(victim)
    at = at if due is None else min(at, due)  # An overdue roll still takes those of its own time.
    return victim.with_body(
        tiers=tuple(each for each in body.tiers if each.stands(at)),
        penalties=tuple(each for each in body.penalties if each.stands(at)),
    )


def spend_ki(victim: Victim, roll: Roll, points: int) -> tuple[Victim, Roll]:
    if not within("Ki", points, 0, spending.MOST_KI):
        return victim, roll
    if reason := spending.why_no_ki(victim, roll, points):
        raise Refusal(reason)
    victim = replace(victim, sheet=victim.sheet.spending(Vital.KI, points))
    return victim, roll.plus(modifier_term("Ki", points))


def cheat_death(victim: Victim, at: int) -> Step:
    """Undo a failed Resist Death with a point of Chakra."""
    victim = _spend_chakra(victim, None, at)
    victim = condition.stop_dying(victim, at)
    events: list[Event] = [Noted("Spends a point of Chakra, and Resist Death passes after all.")]
    return victim, [*events, Became(victim.body.condition)]


def _spend_chakra(victim: Victim, roll: Roll | None, at: int) -> Victim:
    """With no `roll`, it is spent on the Resist Death that has left them dying."""
    if reason := spending.why_no_chakra(victim, roll, at):
        raise Refusal(reason)
    spent_on = roll or victim.body.dying
    assert spent_on
    poison, resist = spent_on.poison, RESIST_OF[spent_on.kind]
    victim = replace(victim, sheet=victim.sheet.spending(Vital.CHAKRA, 1))
    bonus = Penalty(text="Chakra", poison=poison, resists={resist: MODIFIERS["Chakra"]})
    if victim.body.poisoning(poison) and bonus not in victim.body.penalties:
        return victim.with_body(penalties=(*victim.body.penalties, bonus))
    return victim
