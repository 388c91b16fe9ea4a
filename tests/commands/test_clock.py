"""The game clock: pausing, speed, rounds, jumps and downtime."""

import re

import pytest

from tests.commands.reading import sums
from tests.commands.stage import FAIL, PASS, leave
from tests.engine.test_files import MINIMAL


async def test_a_pause_freezes_the_wait_across_a_restart(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=4)
    await table.gm("clock pause")
    await table.restart(days=2)
    await leave(table, days=1)
    assert "day 1, 00:04:00. The clock is paused" in await table.fred("clock show")
    await table.gm("clock resume")
    await table.wait(minutes=5, seconds=59)
    assert table.dice.rolled == []
    await table.wait(seconds=1)
    assert table.dice.rolled == [PASS]


async def test_speed(table):
    await table.gm("campaign settings", rolls="auto")
    assert "a game hour takes 1 minute" in await table.gm("clock speed", speed=60.0)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=5)
    assert table.poisoning("Fred").rolled == 6


async def test_a_fast_poison_holds_for_the_gm_and_runs_after_the_wait(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    first = await table.fred.press("Roll")
    assert first.buttons == ["Step by rounds", "Let it run"]
    await table.wait(minutes=9)
    assert len(table.posts()) == 1
    await table.wait(minutes=1)
    assert "Resist 2 of 4" in table.posts()[-1]


async def test_let_it_run(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    offer = await table.fred.press("Roll")
    step = offer.controls[0]["custom_id"]
    await table.gm.press("Let it run")
    await table.wait(seconds=10)
    assert "Resist 2 of 4" in table.posts()[-1]
    assert offer.buttons == [] and (await table.gm.forge(step)).refused


async def test_the_time_spent_holding_does_not_count_when_stepping(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.wait(minutes=3)
    stepped = await table.gm("clock round")
    assert table.dice.rolled == [PASS]
    assert "Resist 2 of 4" in stepped and "Roll" in stepped.buttons
    (button,) = (c["custom_id"] for c in stepped.controls if c["label"] == "Next round")
    await table.gm.press("Next round")
    assert "Next round" not in stepped.buttons
    assert (await table.gm.forge(button)).refuses("That round is over")


async def test_the_length_of_a_round_is_a_setting(table):
    await table.gm("campaign settings", round_length="6s", rolls="auto")
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.gm("clock round")
    assert "00:00:06" in await table.gm("clock show")
    assert table.poisoning("Fred").due == 12


async def test_a_jump_rolls_in_time_order_across_victims_and_posts_one_digest(table):
    await table.gm("poison apply", poison="relaxant", target=table.fred)
    await table.gm("poison apply", poison="ale", target=table.mira, delay="5m")
    posts = len(table.posts())
    digest = await table.gm("clock advance", time="1h")
    assert len(table.posts()) == posts + 1
    told = await sums(table.fred, digest)
    order = ["".join(found) for found in re.findall(r"(\w)\w+ resists .*\nresist (\d)", told)]
    assert order == ["F1", "M1", "M2", "F2", "M3", "F3"]


async def test_a_jump_stops_for_a_person_and_goes_on_without_them(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    await table.gm("poison apply", poison="arsenic", target=table.fred, delay="90m")
    table.dice.show(PASS, PASS, FAIL)
    stopped = await table.gm("clock advance", time="5h")
    assert (
        "day 1, 01:30:00" in stopped and "for Fred to roll, with 3 hours 30 minutes left" in stopped
    )

    button = next(c["custom_id"] for c in stopped.controls if c["label"] == "Go on")
    assert "day 1, 05:00:00" in await table.gm.press("Go on")
    assert (table.poisoning("Mira").rolled, table.poisoning("Fred").rolled) == (6, 1)
    assert "Go on" not in stopped.buttons and (await table.gm.forge(button)).refused


async def test_a_roll_that_waits_holds_only_its_character_in_a_round(table):
    await table.gm("clock pause")
    await table.fred("character preferences", rolls="manual")
    for player in table.fred, table.mira:
        await table.gm("poison apply", poison="arsenic", target=player)
    await table.gm("clock round")
    await table.gm("clock round")
    assert (table.poisoning("Fred").rolled, table.poisoning("Mira").rolled) == (0, 2)


async def test_downtime_gives_one_late_digest_for_each_channel(table):
    cellar = table.guild.create_text_channel("cellar")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm.at(cellar)("poison apply", poison="snakebite", target=table.mira)
    await table.fred.press("Roll")
    await table.restart(hours=7, minutes=30)

    assert len(table.dice.rolled) == 16
    for channel in table.channel, cellar:
        _, digest = table.posts(channel)
        assert "Late" in digest and "to 8 of 20" in digest


async def test_a_wall_clock_that_steps_back_repeats_nothing(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=2)
    await table.restart(minutes=-90)
    assert "day 1, 02:00:00" in await table.fred("clock show")
    await table.wait(hours=3)
    assert re.findall(r"Resist (\d) of", table.transcript()) == list("123456")


async def test_a_one_second_poison_on_the_fastest_clock_cannot_flood_a_channel(table):
    text = MINIMAL.replace(": 2", ": 100").replace("1h", "1s").encode()
    await table.gm.press("Import", await table.gm("homebrew import", file=("f.txt", text)))
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="nettle", target=table.fred)
    await table.wait(seconds=21)
    assert (len(table.dice.rolled), len(table.posts())) == (22, 12)
    await table.gm("clock speed", speed=3600.0)
    await table.wait(seconds=20)
    assert (len(table.dice.rolled), len(table.posts())) == (100, 15)


async def test_the_board_says_who_has_what_and_what_waits(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison apply", poison="ale", target=table.mira, servings=2)
    await table.mira("resist poison")
    board = await table.fred("poison status")
    assert "Fred · Snake Bite, resist 1 of 20 · needs 50\n▰▰▱▱▱▱▱▱▱ Slight" in board
    assert "Mira · Ale ×2, resist 2 of 3 · next at 2026-01-01 00:20 UTC\n▱▱▱▱▱▱▱▱▱ No" in board
    await table.fred.press("Roll", board)
    assert table.poisoning("Fred").rolled == 1


async def test_a_round_names_who_is_behind_and_owes_them_no_rolls_for_the_time_before_it(table):
    await table.gm("campaign settings", rolls="manual")
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.wait(minutes=2)
    assert "Still waiting for Fred" in await table.gm("clock round")
    for _ in range(2):
        await table.fred.press("Roll")
    assert table.poisoning("Fred").due == 140


@pytest.mark.parametrize("fails_before_the_step", [True, False])
async def test_time_spent_holding_is_not_added_again_as_time_spent_dying(
    table, fails_before_the_step
):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=90)
    await table.wait(minutes=5)
    steps = [lambda: table.fred("resist death", roll=90), lambda: table.gm("clock round")]
    for step in steps if fails_before_the_step else reversed(steps):
        await step()
    await table.fred("resist death", chakra=True)
    assert table.poisoning("Fred").due == 310 + 10


async def test_a_pause_before_the_first_roll_keeps_the_hold(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.gm("clock pause")
    await table.gm("clock resume")
    assert "Step by rounds" in (await table.fred.press("Roll")).buttons


async def test_the_status_of_one_character_speaks_of_them(table):
    await table.fred("character create", name="Fred")
    await table.gm("poison apply", poison="ale", target=table.mira)
    status = await table.gm("poison status", character="Fred")
    assert "Fred is not poisoned" in status and "Mira" not in status


async def test_a_roll_is_asked_before_a_round_lets_the_bot_make_it(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=90)
    for _ in range(3):
        await table.gm("clock round")
    await table.fred("resist death", roll=0)
    await table.gm("clock round")
    assert table.dice.rolled == [PASS]
    assert "Resist 3 of 4" in table.posts()[-1] and "Roll" in table.posts()[-1].buttons


@pytest.mark.parametrize("pauses", [True, False])
async def test_a_stopped_jump_ends_where_it_was_aimed(table, pauses):
    await table.gm("poison apply", poison="arsenic", target=table.fred, delay="90m")
    table.dice.show(FAIL)
    stopped = await table.gm("clock advance", time="5h")
    await table.wait(minutes=20)
    if pauses:
        await table.gm("clock pause")
    await table.gm.press("Go on", stopped)
    assert "day 1, 05:00:00" in await table.gm("clock show")


async def test_a_jump_may_be_dice_which_are_shown(table):
    await table.gm("clock pause")
    jumped = await table.gm("clock advance", time="1d4 hours")
    hours = re.search(r"([1-4]) hours? later \(1d4 hours\)", jumped.text)[1]
    assert f"day 1, 0{hours}:00:00" in await table.gm("clock show")
    assert table.dice.rolled == []
