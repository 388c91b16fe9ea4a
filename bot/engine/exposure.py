"""Taking a dose: a new poisoning, more servings of a running one, and overdoses."""

from msgspec.structs import replace

from bot.engine.basics import Record, Refusal, later, within
from bot.engine.body import Body, Cover, Poisoning, Victim
from bot.engine.course import Course
from bot.engine.dice import RollDie
from bot.engine.events import Event, Exposed, Overdosed, Step
from bot.engine.failure import RECENTLY, felt_key
from bot.engine.levels import LEVELS
from bot.engine.names import clean_name, key
from bot.engine.poison import MOST_ACTIVE_RESISTS, MOST_SERVINGS, Poison
from bot.engine.span import Span


class Dose(Record, frozen=True):
    servings: int = 1
    injected: bool = False
    recent: bool | None = None  # None: go by when it was last felt.
    delay: Span | None = None
    holds: bool = False
    by_gm: bool = False
    known_as: str = ""  # The cover name to run under.


def joined_by(body: Body, poison: Poison, dose: Dose) -> Poisoning | None:
    """The running poisoning that this dose adds to. Only a GM's dose joins one under a cover."""
    same = [each for each in body.poisonings if poison.is_called(each.real_name)]
    covered = [each for each in same if each.cover and (dose.by_gm or dose.known_as)]
    named = [each for each in same if not each.cover and not dose.known_as]
    # After a rename and a reveal there can be two, of which the one with today's name is meant.
    named.sort(key=lambda each: key(each.real_name) != key(poison.name))
    return next(iter(covered + named), None)


def offers_raise(poisoning: Poisoning) -> bool:
    """Whether the GM decides what its servings do to the level and the number of rolls."""
    return poisoning.servings > 1 and poisoning.poison.overdose_servings is None


def expose(victim: Victim, poison: Poison, dose: Dose, at: int, roll_die: RollDie) -> Step:
    """The first event is `Exposed`, with the name that the poisoning runs under."""
    within("Servings", dose.servings, 1, MOST_SERVINGS)
    running = joined_by(victim.body, poison, dose)
    joins = running is not None and not running.is_lasting
    new = _with_more(running, dose) if running else _new(victim, poison, dose, at)
    if dose.recent is not None:
        new = replace(new, recent=dose.recent)

    steps = new.poison.overdose_steps(new.servings)
    onset = dose.delay or new.poison.onset or Span()
    wait = onset.rolled(roll_die)
    due = later(victim.dated(at), wait.length(victim.round_length))
    if running and joins:
        steps -= new.poison.overdose_steps(running.servings)
        # A GM's dose does not wait out the delay of an earlier one, which a player may have given.
        if dose.by_gm and not running.rolled:
            new = replace(new, due=min(due, running.due))
    else:
        new = replace(new, due=due, holds=dose.holds)
    new = overdosed(new, steps)

    if running:
        victim = victim.with_poisoning(running, new)
    else:
        victim = victim.with_body(poisonings=(*victim.body.poisonings, new))
    exposed = Exposed(
        new.poison.name,
        new.course.level,
        new.servings,
        new.known_resists,
        new.poison.duration,
        new.due,
        joined=joins,
        afresh=bool(running) and not joins,
        onset=wait if wait and not joins else None,
        onset_dice=onset if onset.dice and not joins else None,
    )
    events: list[Event] = [exposed]
    if steps:
        events.append(Overdosed(steps, new.course.level, new.known_resists))
    return victim, events


def _new(victim: Victim, poison: Poison, dose: Dose, at: int) -> Poisoning:
    name = clean_name(dose.known_as) if dose.known_as else poison.name
    if taken := victim.body.poisoning(name):
        raise Refusal(f"A different poisoning of theirs is called {taken.poison.name} already.")
    tolerated = [
        each for each in (poison.name, *poison.former_names) if victim.sheet.tolerates(each)
    ]
    former = tuple(each for each in tolerated if each != name)
    copy = replace(poison, name=name, aliases=(), description="", source="", notes="")
    return Poisoning(
        # Of its former names the copy needs only those under which the sheet has a tolerance.
        replace(copy, former_names=() if dose.known_as else former),
        Course(poison.immediate_effect),
        due=at,
        active_resists=poison.active_resists,
        servings=dose.servings,
        injected=dose.injected,
        recent=_was_felt_recently(victim, poison, dose, at),
        cover=Cover(poison.name, bool(tolerated)) if dose.known_as else None,
    )


def _was_felt_recently(victim: Victim, poison: Poison, dose: Dose, at: int) -> bool:
    felt = [each for body in victim.bodies for each in body.last_felt.items()]
    if dose.known_as or victim.open_body:  # In an open sum, this would give the real name away.
        felt += [each for body in victim.bodies for each in body.felt_under_cover.items()]
    keys = {felt_key(name) for name in (poison.name, *poison.former_names)}
    return any(felt_key(name) in keys and at - when <= RECENTLY for name, when in felt)


def _with_more(running: Poisoning, dose: Dose) -> Poisoning:
    poison = running.poison
    if dose.known_as and key(dose.known_as) != key(poison.name):
        raise Refusal(f"They have that poison already, known as {poison.name}. Leave out known-as.")
    # In the lasting phase a delay would put off the checks, which is the GM's to allow.
    if dose.delay and not (running.is_lasting and dose.by_gm):
        raise Refusal(
            f"{poison.name} is at work already, and a further dose adds to it at once. "
            "Leave out delay."
        )
    more = replace(
        running,
        servings=within("Servings in all", running.servings + dose.servings, 1, MOST_SERVINGS),
        injected=running.injected or dose.injected,
    )
    if not running.is_lasting:
        return more
    return replace(
        more,
        course=replace(running.course, level=poison.immediate_effect, drift=0),
        active_resists=poison.active_resists,
        rolled=0,
        lasting_failures=0,
        recent=True,
    )


def overdosed(poisoning: Poisoning, steps: int) -> Poisoning:
    if not steps:
        return poisoning
    level = LEVELS[min(poisoning.course.level + steps, poisoning.poison.max_effect)]
    resists = poisoning.active_resists
    return replace(
        poisoning,
        course=replace(poisoning.course, level=level),
        active_resists=max(resists, min(resists + steps, MOST_ACTIVE_RESISTS)),
    )
