import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cards.kit import text
from bot.cards.posts import wording
from bot.cli.offline import play
from bot.engine import span
from bot.engine.basics import Refusal
from bot.engine.events import Felt
from bot.engine.levels import Level
from bot.engine.roll import Roll, RollKind
from bot.engine.sheet import Resist, Sheet, Stat, Vital
from tests.engine.strategies import spans, victims


def course(victim, seed):
    dice = random.Random(seed)
    return list(play(victim, iter(lambda: dice.randrange(100), None)))


@given(victims(), st.integers())
def test_the_level_stays_within_its_bounds_and_moves_one_step_at_most(victim, seed):
    poison = victim.body.poisonings[0].poison
    level = victim.body.poisonings[0].course.level
    for _, events, after in course(victim, seed):
        assert all(event.level == level for event in events if isinstance(event, Felt))
        for running in after.body.poisonings:
            assert Level.NO_EFFECT <= running.course.level <= poison.max_effect
            assert abs(running.course.level - level) <= 1
            level = running.course.level


@given(victims(), st.integers())
def test_there_are_exactly_as_many_active_rolls_as_listed_one_duration_apart(victim, seed):
    poison, turns = victim.body.poisonings[0].poison, course(victim, seed)
    times = [roll.at for roll, _, _ in turns if roll.kind is RollKind.POISON]
    extra = (victim.body.poisonings[0].servings - 1) // (poison.overdose_servings or 1000)
    expected = [n * poison.duration.length(10) for n in range(poison.active_resists + extra)]
    assert times == (expected[: len(times)] if turns[-1][2].body.dying else expected)


@given(victims(), st.integers())
def test_the_terms_shown_add_up_to_the_target_that_decides(victim, seed):
    for roll, events, _ in course(victim, seed):
        terms, target = text.plain(wording.addition(roll)).replace("−", "-").split(" = ")
        shown = [int(term.replace(" ", "")) for term in re.findall(r"(?:^|[+-] ?)\d+", terms)]
        assert sum(shown) == int(target)
        die = events[0].die
        assert events[0].success == (die == 0 or (die != 99 and die <= int(target)))


@pytest.mark.parametrize(("target", "passing"), [(-20, 1), (0, 1), (50, 51), (98, 99), (110, 99)])
def test_how_many_results_pass(target, passing):
    roll = Roll(RollKind.MAGIC, 0, (("Resist Magic", target),))
    assert [die for die in range(100) if roll.passes(die)] == list(range(passing))


@pytest.mark.parametrize(
    ("score", "resist", "red_limit"),
    [
        (1, 30, 4), (2, 35, 5), (3, 40, 5), (4, 45, 6), (5, 50, 6), (6, 54, 6), (7, 58, 7),
        (9, 66, 7), (10, 70, 8), (12, 78, 8), (13, 82, 9), (15, 90, 9), (16, 94, 10),
        (18, 102, 10), (19, 106, 11), (20, 110, 11),
    ],
)  # fmt: skip
def test_what_fortitude_gives(score, resist, red_limit):
    sheet = Sheet().with_stat(Stat.FORTITUDE, score)
    found = sheet.resist(Resist.POISON), sheet.vital(Vital.RED_LIMIT), sheet.vital(Vital.KI)
    assert found == (resist, red_limit, score)


@pytest.mark.parametrize(
    ("stat", "resists"),
    [
        ("fortitude", {"poison"}),
        ("stamina", {"knockout"}),
        ("agility", {"stun"}),
        ("intelligence", {"distraction"}),
        ("wisdom", {"magic", "primal-nature"}),
    ],
)
def test_each_resist_starts_at_50_and_follows_its_stat(stat, resists):
    sheet = Sheet().with_stat(Stat(stat), 15)
    assert {r: sheet.resist(r) for r in Resist} == {r: 90 if r in resists else 50 for r in Resist}


@given(spans)
def test_a_span_reads_back_as_it_is_written(length):
    assert span.parse(str(length)) == length


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("Days", 86400), ("an hour", 3600), (" 1.5 H ", 5400), ("1 day and 2 hours", 93600)],
)
def test_times_as_people_type_them(typed, seconds):
    assert span.parse(typed).seconds == seconds


@pytest.mark.parametrize("typed", ["1:30", "1h30", "half an hour", "0 rounds", "0.5s", "", "1e9h"])
def test_a_time_that_could_mean_two_things_is_refused(typed):
    with pytest.raises(Refusal, match="like 1 round"):
        span.parse(typed)
