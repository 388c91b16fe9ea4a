"""The book's examples and their edge cases, through `mithridate simulate`."""

import json

import pytest

from bot.cli import main
from tests.engine.playing import MOSS_TOML

# Each roll is: kind, game time, target, dice, and for Resist Poison the level felt and the next.
CASES = {
    "arsenic example": (
        "arsenic --resist-poison=90",
        {"outcome": "clear", "red": 0},
        """
        poison 0 60 60 passes - possibly-fatal
        poison 10 50 12 passes - dangerous
        poison 20 40 41 fails dangerous possibly-fatal
        knockout 20 10 10 passes
        poison 30 50 50 passes - dangerous
        lasting 3630 50 77 fails
        lasting 7230 60 55 passes
        """,
    ),
    "snake bite example": (
        "snakebite --resist-poison=90",
        {"outcome": "clear", "red": 0},
        """
        poison 0 90 5 passes - minor
        poison 3600 80 5 passes - no-effect
        poison 7200 70 5 passes - no-effect
        poison 10800 60 5 passes - no-effect
        poison 14400 50 5 passes - no-effect
        poison 18000 40 5 passes - no-effect
        poison 21600 30 5 passes - no-effect
        poison 25200 20 80 fails no-effect minor
        poison 28800 0 80 fails minor slight
        poison 32400 0 80 fails slight somewhat
        poison 36000 0 80 fails somewhat considerable
        poison 39600 0 80 fails considerable serious
        poison 43200 0 80 fails serious unconscious
        poison 46800 0 80 fails unconscious dangerous
        knockout 46800 30 5 passes
        poison 50400 0 80 fails dangerous dangerous
        knockout 50400 10 5 passes
        poison 54000 0 80 fails dangerous dangerous
        knockout 54000 10 5 passes
        poison 57600 0 80 fails dangerous dangerous
        knockout 57600 10 5 passes
        poison 61200 0 80 fails dangerous dangerous
        knockout 61200 10 5 passes
        poison 64800 0 80 fails dangerous dangerous
        knockout 64800 10 5 passes
        poison 68400 0 80 fails dangerous dangerous
        knockout 68400 10 5 passes
        lasting 154800 50 90 fails
        lasting 241200 60 90 fails
        lasting 327600 70 70 passes
        """,
    ),
    "never failing, on 00": (
        "arsenic --resist-poison=50 --injected",
        {"outcome": "clear", "red": 0},
        """
        poison 0 -10 0 passes - possibly-fatal
        poison 10 -20 0 passes - dangerous
        poison 20 -30 0 passes - unconscious
        poison 30 -40 0 passes - serious
        """,
    ),
    "99 fails, then a failed Death": (
        "arsenic --resist-poison=120 --tolerant",
        {"outcome": "dying", "red": 0},
        """
        poison 0 110 99 fails lethal lethal
        death 0 10 11 fails
        """,
    ),
    "unconscious, and waking hourly": (
        "arsenic --resist-poison=90 --servings=2 --recent",
        {"outcome": "clear", "red": 0},
        """
        poison 0 60 1 passes - possibly-fatal
        poison 10 50 1 passes - dangerous
        poison 20 40 1 passes - unconscious
        poison 30 30 90 fails unconscious dangerous
        knockout 30 30 95 fails
        lasting 3630 50 80 fails
        wake 3630 40 70 fails
        lasting 7230 60 61 fails
        wake 7230 50 45 passes
        lasting 10830 70 20 passes
        """,
    ),
    "the poison rolls before the waking try": (
        "snakebite --resist-poison=20",
        {"outcome": "unfinished", "red": 0},
        """
        poison 0 20 90 fails slight somewhat
        poison 3600 -10 90 fails somewhat considerable
        poison 7200 -10 90 fails considerable serious
        poison 10800 -10 90 fails serious unconscious
        poison 14400 -10 90 fails unconscious dangerous
        knockout 14400 30 90 fails
        poison 18000 -10 90 fails dangerous dangerous
        wake 18000 40 90 fails
        poison 21600 -10 90 fails dangerous dangerous
        wake 21600 50 35 passes
        poison 25200 -10 90 fails dangerous dangerous
        knockout 25200 10 5 passes
        """,
    ),
    "every level in turn": (
        "gravemoss --resist-poison=60 --resist-knockout=70",
        {"outcome": "clear", "red": 2, "damage": 5},
        """
        poison 0 50 95 fails slight somewhat
        poison 3600 60 95 fails somewhat considerable
        poison 7200 70 95 fails considerable serious
        poison 10800 70 95 fails serious unconscious
        poison 14400 80 95 fails unconscious dangerous
        knockout 14400 15 10 passes
        poison 18000 80 95 fails dangerous dangerous
        knockout 18000 -15 5 fails
        poison 21600 80 10 passes - unconscious
        wake 21600 -5 60 fails
        wake 25200 5 0 passes
        lasting 43200 0 60 fails
        lasting 64800 10 10 passes
        """,
    ),
    "two overdose steps": (
        "gravemoss --resist-poison=60 --resist-knockout=70 --servings=5",
        {"outcome": "clear", "red": 0, "damage": 0},
        """
        poison 0 10 5 passes - somewhat
        poison 3600 0 0 passes - slight
        poison 7200 -10 95 fails slight somewhat
        poison 10800 0 95 fails somewhat considerable
        poison 14400 10 0 passes - somewhat
        poison 18000 0 0 passes - slight
        poison 21600 -10 0 passes - minor
        poison 25200 -20 0 passes - no-effect
        poison 28800 -30 0 passes - no-effect
        lasting 50400 30 0 passes
        """,
    ),
}


@pytest.fixture
def simulate(capsys):
    def run(*arguments):
        assert main(["simulate", *arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def row(roll):
    said = [roll["kind"], roll["at"], roll["target"], roll["roll"]]
    said.append("passes" if roll["success"] else "fails")
    if roll["kind"] == "poison":
        said += [roll["felt"] or "-", roll["level"]]
    return " ".join(map(str, said))


@pytest.mark.parametrize("case", CASES)
def test_known_courses(simulate, tmp_path, case):
    arguments, ending, rolls = CASES[case]
    expected = [line.strip() for line in rolls.strip().splitlines()]
    dice = ",".join(line.split()[3] for line in expected)
    (tmp_path / "moss.toml").write_text(MOSS_TOML)
    found = simulate(*arguments.split(), f"--rolls={dice}", f"--file={tmp_path}/moss.toml")
    assert list(map(row, found["rolls"])) == expected
    assert {key: found[key] for key in ending} == ending


@pytest.fixture
def wasp(tmp_path):
    def write(**fields):
        fields = {"immediate_effect": '"minor"', "max_effect": '"serious"'} | fields
        lines = [f"{name} = {value}" for name, value in fields.items()]
        basics = 'name = "Wasp"\nresist_penalty = 0\nactive_resists = 3\nduration = "1 minute"'
        (tmp_path / "wasp.toml").write_text("\n".join(["[[poison]]", basics, *lines]))
        return "wasp", f"--file={tmp_path / 'wasp.toml'}"

    return write


def targets(found):
    return [(roll["kind"], roll["target"]) for roll in found["rolls"]]


def test_red_costs_ten_on_every_resist_and_calls_for_death_at_the_limit(simulate, wasp):
    found = simulate(*wasp(each_failure="{ red = 2 }"), "--red-limit=4", "--rolls=90,90,5,90,0,0")
    assert targets(found) == [
        ("poison", 50),
        ("poison", 40),
        ("death", 10),  # Slight calls for no roll, so it adds no modifier.
        ("poison", 30),
        ("death", -10),
        ("lasting", -10),
    ]
    assert (found["red"], found["outcome"]) == (6, "clear")


def test_red_at_the_limit_turns_a_knockout_into_one_death_roll(simulate, wasp):
    poison = wasp(immediate_effect='"dangerous"', max_effect='"dangerous"', first_effect="{red=6}")
    assert targets(simulate(*poison, "--rolls=90,0,90,0")) == [
        ("poison", 50),
        ("death", -10),
        ("poison", 0),
        ("knockout", -50),  # No new Red, so the level's own roll again.
    ]


def test_a_level_that_calls_for_death_keeps_its_modifier_at_the_red_limit(simulate, wasp):
    poison = wasp(immediate_effect='"lethal"', max_effect='"lethal"', first_effect="{ red = 6 }")
    assert targets(simulate(*poison, "--rolls=90,1")) == [("poison", 50), ("death", -50)]


def test_all_resists_counts_in_poison_knockout_lasting_and_waking_rolls(simulate, wasp):
    poison = wasp(
        immediate_effect='"unconscious"',
        max_effect='"unconscious"',
        first_effect="{ all_resists = -15 }",
        lasting='{ every = "90 minutes", all_resists = -5 }',
    )
    assert targets(simulate(*poison, "--rolls=90,90,1,1,90,1,90")) == [
        ("poison", 50),
        ("knockout", 15),
        ("poison", 45),
        ("poison", 35),
        ("wake", 20),  # 50 - 15 own - 5 lasting - 20 level + 10
        ("lasting", 35),  # The lasting penalty spares these rolls.
        ("wake", 50),  # The poison is gone, and its percentages with it.
    ]


def test_each_level_follows_the_worst_level_felt(simulate, wasp):
    poison = wasp(immediate_effect='"somewhat"', each_level="{ resist_poison = -10 }")
    assert [t for _, t in targets(simulate(*poison, "--rolls=90,90,90"))] == [50, 30, 30]


def test_an_onset_delays_the_first_roll(simulate, wasp):
    found = simulate(*wasp(onset='"10 minutes"'), "--rolls=1,1")
    assert [roll["at"] for roll in found["rolls"]] == [600, 660]


def test_a_seed_gives_the_same_course(simulate):
    assert simulate("snakebite", "--seed=7") == simulate("Snake Bite", "--seed=7")
    assert simulate("snakebite", "--seed=7") != simulate("snakebite", "--seed=8")


def test_the_plain_output_shows_each_sum(capsys):
    main(["simulate", "arsenic", "--resist-poison=90", "--rolls=60,12,41"])
    printed = capsys.readouterr().out
    assert "90 Resist Poison − 30 Arsenic − 20 for 2 successes = 40" in printed
    assert "Outcome: unfinished" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("arsnic", "Did you mean Arsenic?"),
        ("arsenic --rolls=100", "from 0 to 99"),
        ("arsenic --rolls=a,b", "numbers from 0 to 99"),
        ("arsenic --servings=0", "Servings must be from 1"),
        ("arsenic --red-limit=0", "Red Limit must be from 1"),
        ("arsenic --file=nowhere.toml", "Cannot read nowhere.toml"),
    ],
)
def test_bad_input_gets_one_line(capsys, arguments, cause):
    assert main(["simulate", *arguments.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
