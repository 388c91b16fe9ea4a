import json

import pytest
from hypothesis import given, settings
from msgspec.structs import replace

from bot.cli import main
from bot.cli.offline import play
from bot.engine import odds, targets
from bot.engine.basics import Refusal
from bot.engine.events import Felt, Hurt
from bot.engine.poison import Lasting
from bot.engine.resolve import resolve
from bot.engine.roll import RollKind
from bot.poisons.catalogue import built_in
from tests.benchmarks.odds import PAST_THE_LIMIT
from tests.engine import peer
from tests.engine.playing import MOSS
from tests.engine.strategies import exposed, victims

# By poison and Resist Poison: never fails, knocked out and dying; then each worst level felt.
KNOWN = {
    ("arsenic", 50): (
        [2.31e-06, 0.024992266299, 0.974444319231],
        [0, 0, 0, 0, 0, 0, 0.00022869, 0.00251559, 0.1614816, 0.83577181],
    ),
    ("arsenic", 90): (
        [0.03954081, 0.232188374739, 0.688371880358],
        [0, 0, 0, 0, 0, 0, 0.08801019, 0.09360999, 0.352702, 0.42613701],
    ),
    ("snakebite", 50): (
        [0.0, 0.999997706505, 0],
        [
            3.46e-10,
            5.686e-09,
            3.565e-09,
            1.04592e-07,
            3.4782e-08,
            1.465715e-06,
            3.6432e-07,
            0.999998020994,
            0,
            0,
        ],
    ),
    ("snakebite", 90): (
        [0.0, 0.912179303255, 0],
        [
            0.000262167864,
            0.002622176303,
            0.005431005422,
            0.010753272248,
            0.017717592732,
            0.035130245588,
            0.048782098862,
            0.879301440981,
            0,
            0,
        ],
    ),
}


def calculate(victim):
    return odds.calculate(odds.input_for(victim, victim.body.poisonings[0], 0))


def headline(found):
    return [found.never_fails, found.knocked_out, found.dying, *found.worst_felt]


@pytest.mark.parametrize(("poison", "resist"), KNOWN)
def test_known_odds(capsys, poison, resist):
    main(["odds", poison, f"--resist-poison={resist}", "--json"])
    found, (fates, worst) = json.loads(capsys.readouterr().out), KNOWN[poison, resist]
    assert [found["never_fails"], found["knocked_out"], found["dying"]] == pytest.approx(
        fates, abs=1e-9
    )
    assert list(found["worst_felt"].values()) == pytest.approx(worst, abs=1e-9)


WITH_LEVELS = {
    1: ([1.49737e-07, 0.006326488953, 0],
        [0.035020100411, 0.163760564713, 0.4002649102, 0.254254180616,
         0.112088490388, 0.027318111625, 0.0067133108, 0.000580181511, 0, 0]),
    3: ([1e-12, 0.344288012774, 0],
        [8.5100329e-05, 0.001635703473, 0.03133679679, 0.127896508739,
         0.254504192704, 0.21331814611, 0.228554804624, 0.142668747231, 0, 0]),
}  # fmt: skip


@pytest.mark.parametrize("servings", WITH_LEVELS)
def test_known_odds_with_levels_and_an_overdose(servings):
    fates, worst = WITH_LEVELS[servings]
    found = calculate(exposed(MOSS, 60, 70, servings=servings))
    assert headline(found) == pytest.approx(fates + worst, abs=1e-9)


def test_odds_past_the_limit_on_states_are_refused_with_the_limit():
    with pytest.raises(Refusal, match="1,500,000 states at most"):
        calculate(exposed(PAST_THE_LIMIT, 100, 999, red_limit=999))


def average_face(sides):
    return (sides + 1) / 2


def brute_force(victim):
    """Play every course through the whole engine: the headline odds, damage and lasting time."""
    totals = [0.0] * 15
    poison = victim.body.poisonings[0].poison

    def follow(victim, chance, worst, out):
        roll = targets.next_roll(victim)
        if roll is None or not victim.body.poisonings:
            totals[0 if worst is None else 3 + worst] += chance
            totals[1] += chance * out
            totals[2] += chance * bool(victim.body.dying)
            return
        if roll.kind is RollKind.WAKE:  # Waking changes none of these, so one way is enough.
            follow(resolve(victim, roll, 0, average_face)[0], chance, worst, out)
            return
        if roll.kind is RollKind.LASTING:
            totals[14] += chance * poison.lasting.every.length(10)
        passing = sum(map(roll.passes, range(100))) / 100
        for die, share in ((0, passing), (99, 1 - passing)):
            if chance * share < 1e-15:
                continue
            after, events = resolve(victim, roll, die, average_face)
            felt = [e.level for e in events if isinstance(e, Felt)] + [worst] * (worst is not None)
            totals[13] += chance * share * sum(e.damage for e in events if isinstance(e, Hurt))
            fell = out or (roll.kind is RollKind.KNOCKOUT and die == 99)
            follow(after, chance * share, max(felt, default=None), fell)

    worst = victim.body.poisonings[0].course.worst
    follow(victim, 1.0, worst, False)
    return totals


@settings(max_examples=60)
@given(victims(most_rolls=3))
def test_the_odds_agree_with_playing_out_every_course(victim):
    found = calculate(victim)
    expected = pytest.approx(brute_force(victim), rel=1e-9, abs=1e-9)
    assert [*headline(found), found.damage, found.lasting_seconds] == expected


@pytest.mark.parametrize("dice", [[60], [60, 12, 41], [60, 12, 41, 10], [60, 12, 41, 10, 5, 77]])
def test_the_odds_of_a_running_poisoning_start_from_where_it_stands(dice):
    poison = replace(built_in()["cyanide"], active_resists=4)
    *_, (_, _, victim) = play(exposed(poison, 90, 60), dice)
    found = calculate(victim)
    expected = pytest.approx(brute_force(victim), rel=1e-9, abs=1e-9)
    assert [*headline(found), found.damage, found.lasting_seconds] == expected


@settings(max_examples=30)
@given(victims(most_rolls=14))
def test_the_odds_agree_with_icepool(victim):
    given = odds.input_for(victim, victim.body.poisonings[0], 0)
    given = replace(given, poison=replace(given.poison, lasting=Lasting()))  # The peer has none.
    assert headline(odds.calculate(given)) == pytest.approx(peer.odds(given), abs=1e-9)


# At every resist 50: the least and the most chance of a knockout, then of dying.
PROMISES = {
    "arsenic": (0, 0.1, 0.9, 1),
    "snakebite": (0.9, 1, 0, 0),
    "ale": (0, 0, 0, 0),
    "countermedication": (0, 0, 0, 0),
    "relaxant": (0, 0, 0, 0),
    "strongalcohol": (0.001, 0.1, 0, 0),
    "morphine": (0.1, 0.5, 0, 0),
    "minornervetoxin": (0, 0, 0, 0),
    "crack": (0.1, 0.5, 0.001, 0.05),
    "heroin": (0.2, 0.7, 0.01, 0.15),
    "cyanide": (0, 0.1, 0.95, 1),
    "tranquilizer": (0.9, 1, 0, 0),
    "chokinggas": (0.05, 0.4, 0, 0),
    "spiderbite": (0, 0, 0, 0),
    "bladevenom": (0.5, 0.95, 0.1, 0.4),
    "widowspatience": (0.3, 0.8, 0.1, 0.4),
}


@pytest.mark.parametrize("name", built_in())
def test_each_built_in_poison_plays_as_its_name_promises(name):
    poison, (low, high, least, most) = built_in()[name], PROMISES[name]
    found = calculate(exposed(poison))
    assert low <= found.knocked_out <= high
    assert least <= found.dying <= most
    assert "book" in poison.source or "House values" in poison.source
    if most == 0:  # No amount of it kills, however frail the victim.
        assert calculate(exposed(poison, 0, 0, servings=1000, injected=True)).dying == 0


def test_every_built_in_poison_has_symptoms_of_its_own_at_each_level():
    told = []
    for poison in built_in().values():
        assert [level for level, _ in poison.levels] == list(range(1, poison.max_effect + 1))
        told += [effect.text for _, effect in poison.levels]
    assert len(set(told)) == len(told)
    assert all(4 <= len(text.split()) <= 12 for text in told)


def test_the_books_base_penalties():
    by_penalty = {
        0: "ale countermedication relaxant snakebite",
        -10: "strongalcohol morphine minornervetoxin tranquilizer",
        -20: "crack heroin",
        -30: "arsenic cyanide",
    }
    for penalty, names in by_penalty.items():
        assert {built_in()[name].resist_penalty for name in names.split()} == {penalty}
