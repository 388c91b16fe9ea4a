"""`mithridate simulate` and `mithridate odds`: the engine alone, with no GM and no Discord."""

import json
import random
from argparse import Namespace
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import asdict

from bot.cards.kit import text
from bot.cards.posts import tick, wording
from bot.cards.views import odds as odds_cards
from bot.engine import exposure, odds, span, targets
from bot.engine.basics import Refusal, within
from bot.engine.body import Victim
from bot.engine.course import succeed
from bot.engine.dice import RollDie, middle_face
from bot.engine.events import Event, Felt, Hurt, Rolled
from bot.engine.levels import LEVELS
from bot.engine.poison import Poison
from bot.engine.resolve import resolve
from bot.engine.roll import Roll, RollKind
from bot.engine.sheet import Resist, Sheet, Vital
from bot.poisons import catalogue, files
from bot.store.entries import Entry

Turn = tuple[Roll, list[Event], Victim]


def _poison(given: Namespace) -> Poison:
    homebrew = []
    if given.file:
        try:
            with given.file.open("rb") as file:
                files.check_size(given.file.stat().st_size)
                homebrew = files.read(file.read(files.LARGEST_FILE + 1)).poisons
        except OSError as error:
            raise Refusal(f"Cannot read {given.file}: {error.strerror}.") from None
    return catalogue.find(" ".join(given.poison), catalogue.with_homebrew(homebrew))


def _exposed(given: Namespace, roll_die: RollDie) -> Victim:
    poison = _poison(given)
    sheet = (
        Sheet()
        .with_resist(Resist.POISON, given.resist_poison)
        .with_resist(Resist.KNOCKOUT, given.resist_knockout)
        .with_resist(Resist.PRIMAL_NATURE, given.resist_primal)
        .with_vital(Vital.RED_LIMIT, given.red_limit)
        .with_tolerance(poison.name, given.tolerant)
    )
    dose = exposure.Dose(given.servings, given.injected, given.recent)
    return exposure.expose(Victim(sheet), poison, dose, 0, roll_die)[0]


def play(victim: Victim, dice: Iterable[int], roll_die: RollDie = middle_face) -> Iterator[Turn]:
    """Each roll with what followed from it, until the rolls or the dice run out."""
    for die in dice:
        roll = targets.next_roll(victim)
        if roll is None:
            return
        victim, events = resolve(victim, roll, die, roll_die)
        yield roll, events, victim


def _dice(given: Namespace) -> Iterable[int]:
    if given.rolls is None:
        seeded = random.Random(given.seed)
        return iter(lambda: seeded.randrange(100), None)
    try:
        return [within("A roll", int(die), 0, 99) for die in given.rolls.replace(",", " ").split()]
    except ValueError:
        raise Refusal("Give --rolls as numbers from 0 to 99, like 60,12,41.") from None


def simulate(given: Namespace) -> str:
    # Damage and time dice have a source of their own, so that they never change the resist rolls.
    unseeded = given.rolls is None and given.seed is None
    roll_die = partial(random.Random(None if unseeded else f"dice {given.seed}").randint, 1)
    start = _exposed(given, roll_die)
    turns = list(play(start, _dice(given), roll_die))
    end = turns[-1][2] if turns else start
    outcome = "dying" if end.body.dying else "unfinished" if targets.next_roll(end) else "clear"
    damage = sum(e.damage for _, events, _ in turns for e in events if isinstance(e, Hurt))
    name = start.body.poisonings[0].poison.name
    if given.json:
        befores = [start, *(victim for _, _, victim in turns)]
        rolls = [_as_json(before, *turn) for before, turn in zip(befores, turns, strict=False)]
        summary = {"poison": name, "outcome": outcome, "red": end.red, "damage": damage}
        return json.dumps(summary | {"rolls": rolls}, indent=1)
    blocks = []
    for roll, events, _ in turns:
        when = f"after {span.spell(roll.at)}" if roll.at else "at exposure"
        said = tick.happened(Entry(roll.at, tuple(events)), "", wording.after(roll.at, span.ROUND))
        blocks.append("\n  ".join([text.capital(when), *filter(None, map(text.plain, said))]))
    return "\n".join([*blocks, f"Outcome: {outcome}. {damage} damage, {end.red} Red."])


def _as_json(before: Victim, roll: Roll, events: list[Event], after: Victim) -> dict[str, Any]:
    rolled = events[0]
    assert isinstance(rolled, Rolled)
    found: dict[str, Any] = {"kind": roll.kind, "at": roll.at, "target": roll.target}
    found |= {"roll": rolled.die, "success": rolled.success}
    if roll.kind is RollKind.POISON:
        felt = [event.level.slug for event in events if isinstance(event, Felt)]
        # One who never fails is clear after the last roll, and has no poisoning left to ask.
        eased = succeed(before.body.poisonings[0].course)
        course = after.body.poisonings[0].course if felt else eased
        found |= {"felt": felt[0] if felt else None, "level": course.level.slug}
    return found | {"terms": roll.terms}


def exact_odds(given: Namespace) -> str:
    victim = _exposed(given, middle_face)
    running = victim.body.poisonings[0]
    found = odds.calculate(odds.input_for(victim, running, 0))
    if not given.json:
        title = f"{running.poison.name} at Resist Poison {given.resist_poison}"
        return "\n".join([title, *map(text.plain, odds_cards.lines(found))])
    slugs = [level.slug for level in LEVELS]
    return json.dumps(
        {"poison": running.poison.name}
        | asdict(found)
        | {
            "worst_felt": dict(zip(slugs, found.worst_felt, strict=True)),
            "levels": [dict(zip(slugs, chances, strict=True)) for chances in found.levels],
        },
        indent=1,
    )
