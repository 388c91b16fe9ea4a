"""Exact odds from cold, beside icepool on the same model."""

import gc
import statistics
import time

import pytest
from msgspec.structs import replace

from bot.engine import odds
from bot.engine.basics import Refusal
from bot.engine.levels import LEVELS, Level
from bot.engine.poison import Effect
from bot.poisons.catalogue import built_in
from tests.engine import peer
from tests.engine.playing import MOSS
from tests.engine.strategies import exposed

SNAKE_BITE = built_in()["snakebite"]
SEVENTY_ROLLS = replace(
    SNAKE_BITE,
    active_resists=70,
    max_effect=Level.LETHAL,
    each_failure=Effect(),
    first_effect=Effect(-30),
)
# Its levels have percentages, damage and Red.
WITH_LEVELS = replace(MOSS, active_resists=20)
# The costliest shape with no Red: a small stacking penalty keeps each count of failures distinct.
LARGEST = replace(
    SNAKE_BITE,
    active_resists=100,
    immediate_effect=Level.NO_EFFECT,
    max_effect=Level.LETHAL,
    first_effect=Effect(),
    each_failure=Effect(-1),
)
LARGEST_HOMEBREW = replace(LARGEST, name="Slow Death", aliases=())

PAST_THE_LIMIT = replace(
    LARGEST,
    each_failure=Effect(resist_poison=9),
    levels=tuple((level, Effect(red=level % 3)) for level in LEVELS[1:]),
)
# What `odds_vs_icepool` is the worst of.
CASES = {"the snake bite": SNAKE_BITE, "70 rolls": SEVENTY_ROLLS, "levels with Red": WITH_LEVELS}


def _input(poison, resist):
    victim = exposed(poison, resist)
    return odds.input_for(victim, victim.body.poisonings[0], 0)


def _timed(work, given):
    gc.collect()
    start = time.perf_counter()
    found = work(given)
    return time.perf_counter() - start, found


def compare(poison, repeats):
    """Median seconds: ours, and icepool's."""
    given, ours, theirs = _input(poison, 90), [], []
    for _ in range(repeats):
        seconds, found = _timed(odds.calculate, given)
        ours.append(seconds)
        seconds, expected = _timed(peer.odds, given)
        theirs.append(seconds)
        headline = [found.never_fails, found.knocked_out, found.dying, *found.worst_felt]
        assert headline == pytest.approx(expected, abs=1e-9)
    return statistics.median(ours), statistics.median(theirs)


def _refused(given):
    with pytest.raises(Refusal, match="states at most"):
        odds.calculate(given)


def largest():
    """The most seconds that odds were found to take, with a refusal at the limit on states."""
    times = [_timed(odds.calculate, _input(LARGEST, resist))[0] for resist in (-50, 50, 150)]
    tough = replace(_input(PAST_THE_LIMIT, 100), resist_knockout=999, red_limit=999)
    return max(*times, _timed(_refused, tough)[0])
