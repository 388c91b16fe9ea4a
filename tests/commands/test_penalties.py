"""The tiers, their picker, and what picks do to later rolls."""

import pytest

from bot.engine.tiers import MENUS


async def feel(table, level, poison="cyanide"):
    """Fred fails a roll at that level, on a paused clock. Returns the tick."""
    await table.gm("clock pause")
    await table.gm("homebrew copy", poison="arsenic", name=poison)
    await table.gm("poison apply", poison=poison, target=table.fred)
    await table.gm("poison adjust", level=level)
    return await table.fred("resist poison", roll=99)


async def pick(table, *labels):
    return await table.gm.choose(await table.gm.press("Pick penalty"), *labels)


async def test_a_major_penalty_changes_a_later_stun_and_ends_with_the_poison(table):
    await feel(table, "somewhat")
    assert "= 50 ·" in await table.fred("resist stun")
    await pick(table, "−20 to all resists", "Disoriented and Awkward")
    assert "Major penalty from cyanide" in table.posts()[-1]
    assert "− 20 cyanide penalty = 30" in await table.fred("resist stun", roll=0)
    distraction = await table.fred("resist distraction", disoriented=True)
    assert "− 20 Awkward or Disoriented = 10" in distraction

    assert "All clear" in await table.gm("clock advance", time="2h")
    assert "50 Resist Stun = 50" in await table.fred("resist stun")


@pytest.mark.parametrize(
    ("level", "hours"),
    [
        ("minor", 3),
        ("slight", 3),
        ("unconscious", 72),
        ("dangerous", 3),
        ("possibly-fatal", 24),
        ("lethal", 168),
    ],
)
async def test_a_timed_pick_outlasts_the_poison_and_runs_out_on_the_game_clock(table, level, hours):
    await feel(table, level)
    await pick(table, "Dizzy")
    await table.gm("poison cure")
    await table.gm("clock advance", time=f"{hours * 60 - 1}m")
    assert "Dizzy and Disoriented (cyanide, ends in 1 minute)" in await table.fred("character show")
    await table.gm("clock advance", time="1m")
    assert "50 Resist Distraction = 50" in await table.fred("resist distraction")


async def test_ki_is_refused_under_an_extreme_penalty_until_it_is_lifted(table):
    await feel(table, "serious")
    await pick(table, "Cannot spend Ki")
    await table.gm("clock round")
    for attempt in await table.fred("resist magic", ki=1), await table.fred.press("1 Ki (+10)"):
        assert attempt.refuses("A penalty from cyanide bars Ki")
    (name,) = await table.gm.suggestions("character lift", "penalty", character="Fred")
    await table.gm("character lift", character="Fred", penalty=name)
    assert "+ 10 Ki" in await table.fred.press("1 Ki (+10)")


async def test_penalties_stack_and_one_picker_serves_every_open_tier(table):
    await feel(table, "somewhat")
    await table.gm("clock round")
    await table.fred("resist poison", roll=99)
    assert sum("Pick penalty" in post.buttons for post in table.posts()) == 1
    picker = await pick(table, "−20 to all resists")
    await table.gm.choose(await table.gm.press("Next tier", picker), "−20 to all resists")
    assert "− 40 cyanide penalty = 10" in await table.fred("resist magic")
    assert (await table.gm.press("Pick penalty")).refuses("no tier left")


async def test_a_pick_never_counts_in_the_roll_that_the_same_failure_calls_for(table):
    await table.fred("character set", stamina=15)
    await feel(table, "dangerous")
    picker = await pick(table, "2 Red damage at once", "Stamina drops to 1", "Cannot spend Chakra")
    await table.gm.choose(picker, "−20 to all resists")
    called = await table.fred("resist knockout", chakra=True)
    assert "90 Resist Knockout − 40 level = 50" in called
    later = await table.fred("resist knockout", roll=1)
    assert "− 20 Red − 20 cyanide penalty + 40 Chakra − 60 Stamina at 1 = 30" in later
    assert (await table.fred("resist magic", chakra=True)).refuses("bars Chakra")


async def test_an_automatic_failure_passes_on_00_and_spares_lasting_rolls(table):
    await feel(table, "serious")
    await pick(table, "Fails Resist Primal Nature")
    assert "rolled 01: failure" in await table.fred("resist primal-nature", roll=1)
    assert "rolled 00: critical success" in await table.fred("resist primal-nature", roll=0)
    table.dice.show(then=1)
    assert "All clear" in await table.gm("clock advance", time="2h")


async def test_red_over_time_comes_a_point_with_each_later_roll(table):
    await feel(table, "dangerous")
    await table.fred("resist knockout", roll=0)
    await pick(table, "a point with each later roll")
    await table.gm("poison adjust", rolls_left=0, lasting_every="1 day")
    table.dice.show(then=99)
    reds = []
    for _ in range(3):  # The tier's own three hours are long over.
        await table.gm("clock advance", time="1 day")
        reds.append(table.body("Fred").red)
    assert reds == [1, 2, 2]


async def test_serious_offers_the_knockout_roll(table):
    assert "Resist Knockout" not in await feel(table, "serious")
    assert "50 Resist Knockout = 50" in await table.gm.press("Call for Knockout")
    assert (await table.gm.press("Call for Knockout")).refused


async def test_lethal_asks_for_its_red_which_calls_no_second_death(table):
    await table.fred("character set", red_limit=3)
    await feel(table, "lethal")
    form = await table.gm.press("Deal damage or Red")
    assert "4 damage" in await table.gm.fill(form, {"damage": "4", "red": "3"})
    assert "50 Resist Death − 40 level = 10" in await table.fred("resist death", roll=1)
    assert table.body("Fred").calls == ()


async def test_picked_red_calls_for_death_if_the_failure_did_not(table):
    await table.fred("character set", red_limit=1)
    await feel(table, "somewhat")
    await pick(table, "1 Red damage")
    assert "50 Resist Death − 10 Red = 40" in table.posts()[-1]


async def test_the_lethal_tier_brings_a_crippling_one_on_waking(table):
    await feel(table, "lethal")
    await pick(table, "Wakes to a Crippling tier")
    await table.fred("resist death", roll=90)
    await table.gm.press("Spare")
    woken = await table.mira("character revive", character="Fred")
    assert "Wakes to a Crippling penalty" in woken and woken.buttons == ["Pick penalty"]
    assert "Crippling, to be chosen" in await table.fred("character show")


async def test_the_gm_writes_their_own_penalty(table):
    await feel(table, "minor")
    picker = await table.gm("poison penalty")
    form = await table.gm.press("Write my own", picker)
    assert (await table.gm.fill(form, {"all_resists": "15"})).refuses("Give it a sign")
    form = await table.gm.press("Write my own", picker)
    await table.gm.fill(form, {"text": "Sees double", "all_resists": "−15%", "damage": "2"})
    sheet = await table.fred("character show")
    assert "Sees double, −15 to all resists (cyanide, ends in 3 hours)" in sheet
    assert "Stun 50 (now 35)" in sheet and "Hitpoints 13" in sheet


async def test_pick_for_me_takes_two_of_the_tiers_own_entries(table):
    await feel(table, "serious")
    await table.gm.press("Pick for me", await table.gm.press("Pick penalty"))
    (reaction,) = table.body("Fred").tiers
    assert [MENUS["extreme"][name].grim for name in reaction.picked] == [False, False]


async def test_a_penalty_without_a_poison(table):
    await table.fred("character create", name="Fred")
    await table.gm("character penalty", character="Fred", text="Cursed", all_resists=-5, lasts="1h")
    assert "− 5 penalty = 45" in await table.fred("resist magic")
    await table.wait(hours=1)
    assert "50 Resist Magic = 50" in await table.fred("resist magic")
