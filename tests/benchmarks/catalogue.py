"""`python -m tests.benchmarks.catalogue`: unattended play of each built-in poison, beside its odds.

It exits with 1 if a result is further from its odds than chance allows, or a tier is left open.
"""

import math
import random
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from bot.engine import odds
from bot.engine.events import Felt, Hurt, Rolled
from bot.engine.levels import LEVELS
from bot.engine.roll import RollKind
from bot.game import transaction
from bot.game.actions import clock, dosing
from bot.game.core import visibility
from bot.game.core.people import Actor
from bot.game.core.slices import at_once
from bot.poisons.catalogue import built_in
from bot.store import database
from tests.engine.strategies import exposed

RUNS = 2000
GROUP = 25  # The NPCs in one campaign.
SIGMAS = 4.5  # Of the 224 comparisons in a whole run, all are within this 998 times in 1,000.


def _play_group(db, guild, poison, size, dice):
    """Dose NPCs, jump to the end, and return each one's body and events."""

    def act(work):
        gm = Actor(1, "GM", manager=True)
        request = transaction.Request(actor=gm, guild=guild, place=(guild,), now_ms=0)
        return transaction.act(db, request, dice, work).value

    def dose(unit):
        names = ", ".join(f"Victim {number}" for number in range(size))
        strangers = dosing.dose(unit, dosing.Order(poison=poison.name), names)
        dosing.dose_with_new_npcs(unit, strangers.token)

    def results(unit):
        events = {}
        for entry in visibility.history(unit, unit.viewer):
            events.setdefault(entry.character, []).extend(entry.events)
        return [(c.open.body, events[c.id]) for c in visibility.characters(unit, unit.viewer)]

    act(dose)
    act(lambda unit: at_once(clock.advance_in_slices(unit, "365 days")))
    return act(results)


def _outcome(body, events):
    """What happened in one run, by the name of the figure in the odds."""
    worst = max((event.level for event in events if isinstance(event, Felt)), default=None)
    failed = {e.roll.kind for e in events if isinstance(e, Rolled) and not e.success}
    return {
        "never fails": worst is None,
        "knocked out": RollKind.KNOCKOUT in failed,
        "dying": body.dying is not None,
        **{f"worst {level.label}": worst is level for level in LEVELS},
    }


def compare(db, poison, runs, *, seed=0):
    """For each figure: what was played, the odds, and how far apart they may be."""
    source, played = random.Random(f"{poison.name} {seed}"), []
    for start in range(0, runs, GROUP):
        guild = source.randrange(1, 2**60)
        size = min(GROUP, runs - start)
        played += _play_group(db, guild, poison, size, lambda: source.randrange(100))
    assert len(played) == runs
    for body, events in played:
        assert body.dying or not body.poisonings, f"{poison.name} did not end"
        opened = [event for event in events if isinstance(event, Felt) and event.opens_tier]
        assert not opened and all(tier.chosen for tier in body.tiers), f"{poison.name} left a tier"

    victim = exposed(poison)
    exact = odds.calculate(odds.input_for(victim, victim.body.poisonings[0], 0))
    chances = [exact.never_fails, exact.knocked_out, exact.dying, *exact.worst_felt]
    outcomes = [_outcome(*run) for run in played]
    figures = {}
    for name, chance in zip(outcomes[0], chances, strict=True):
        # Two runs more, as the count of a rare outcome is far from a bell curve.
        allowed = SIGMAS * math.sqrt(max(0, chance * (1 - chance)) / runs) + 2 / runs * (chance > 0)
        figures[name] = statistics.fmean(each[name] for each in outcomes), chance, allowed
    damage = [sum(e.damage for e in events if isinstance(e, Hurt)) for _, events in played]
    allowed = SIGMAS * statistics.stdev(damage) / math.sqrt(runs) + 10 / runs
    return figures | {"damage": (statistics.fmean(damage), exact.damage, allowed)}


def misses(figures):
    return [name for name, (got, exact, allowed) in figures.items() if abs(got - exact) > allowed]


def main():
    missed = False
    for poison in built_in().values():
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(database.connect(Path(folder) / "catalogue.sqlite3")) as db,
        ):
            figures = compare(db, poison, RUNS)
        shown = [
            f"{name} {figures[name][0]:.3f} ({figures[name][1]:.3f})"
            for name in ("knocked out", "dying", "damage")
        ]
        verdict = f"MISSES {', '.join(misses(figures))}" if misses(figures) else "agrees"
        print(f"{poison.name:20}{', '.join(shown)}: {verdict}", flush=True)
        missed = missed or bool(misses(figures))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
