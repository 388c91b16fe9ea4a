"""The built-in poisons, left to run by themselves."""

import random
from contextlib import closing

import pytest

from bot.engine import targets
from bot.engine.body import Victim
from bot.poisons.catalogue import built_in
from bot.store import database
from tests.benchmarks import catalogue


@pytest.mark.parametrize("name", built_in())
def test_unattended_play_leaves_no_tier_and_agrees_with_the_odds(tmp_path, name):
    with closing(database.connect(tmp_path / "game.sqlite3")) as db:
        figures = catalogue.compare(db, built_in()[name], runs=50)
    del figures["damage"]  # Its dice are not seeded.
    assert catalogue.misses(figures) == []


async def test_each_round_of_a_drinking_contest_is_harder_and_somebody_ends_under_the_table(table):
    drinkers, dice = ["Ada", "Bram", "Cato", "Dagny"], random.Random(5)
    table.dice.show(then=lambda: dice.randrange(100))
    for name in drinkers:
        await table.gm("character create", name=name, npc=True)

    def before_drift(name):
        (_, sheet, *_), body, _ = table.state()["characters"][name]
        (drink,) = body.poisonings
        return targets.roll_for(Victim(sheet, body), drink.due, drink).target - drink.course.drift

    rounds = []
    for _ in range(5):
        await table.gm("poison dose", poison="strong alcohol", characters=", ".join(drinkers))
        rounds.append([before_drift(name) for name in drinkers])
        await table.gm("clock advance", time="5 minutes")
    for one_drinker in zip(*rounds, strict=True):
        assert list(one_drinker) == sorted(set(one_drinker), reverse=True)
    await table.gm("clock advance", time="1 hour")
    bodies = list(map(table.body, drinkers))
    assert any(body.unconscious for body in bodies) and not any(body.dying for body in bodies)
