"""The tiers, their picker, and what picks do to later rolls."""

import re
from itertools import cycle

import pytest

from bot.engine.tiers import MENUS
from tests.commands.reading import BANE, brew, fails, filled_in, passes, target
from tests.engine.test_files import MINIMAL

BOTH_REDS = {"two-red", "slow-red"}


async def feel(table, level, text=BANE):
    """Fred fails a roll at that level, on a paused clock. Returns the tick."""
    await table.gm("clock pause")
    await brew(table, text)
    await table.gm("poison apply", poison="bane", target=table.fred)
    await table.gm("poison adjust", level=level)
    return await table.fred("resist poison", roll=99)


async def pick(table, *labels):
    return await table.gm.choose(await table.gm.decide("Pick penalty"), *labels)


async def test_a_major_penalty_changes_a_later_stun_and_ends_with_the_poison(table):
    await feel(table, "somewhat")
    assert target(await table.fred("resist stun")) == 50
    await pick(table, "−20 to all resists", "Disoriented and Awkward")
    assert "Major penalty from Bane" in table.posts()[-1]
    assert "− 20 Bane penalty = 30" in await table.fred("resist stun", roll=0)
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
    await table.gm("poison cure", keep_penalties=True)
    await table.gm("clock advance", time=f"{hours * 60 - 1}m")
    assert "Bane: Dizzy and Disoriented (ends in 1 minute)" in await table.fred("character show")
    await table.gm("clock advance", time="1m")
    assert "50 Resist Distraction = 50" in await table.fred("resist distraction")


async def test_ki_is_refused_under_an_extreme_penalty_until_it_is_lifted(table):
    await feel(table, "serious")
    await pick(table, "Cannot spend Ki")
    ask = await table.gm("clock round")
    assert ask.buttons[:2] == ["Roll", "Chakra"]
    for resist in "magic", "poison":
        assert (await table.fred(f"resist {resist}", ki=1)).refuses("A penalty from Bane bars Ki")
    (name,) = await table.gm.suggestions("character lift", "penalty", character="Fred")
    await table.gm("character lift", character="Fred", penalty=name)
    await table.fred.spend("Roll with 1 Ki (+10)")
    assert "+ 10 Ki" in ask


async def test_penalties_stack_and_one_picker_serves_every_open_tier(table):
    await feel(table, "somewhat")
    await table.gm("clock round")
    await table.fred("resist poison", roll=99)
    assert (await table.gm("gm")).buttons.count("Pick penalty") == 1
    picker = await pick(table, "−20 to all resists")
    await table.gm.choose(await table.gm.press("Next tier", picker), "−20 to all resists")
    assert "− 40 Bane penalty = 10" in await table.fred("resist magic")
    assert (await table.gm("poison penalty")).refuses("No tier is left")


async def test_a_pick_never_counts_in_the_roll_that_the_same_failure_calls_for(table):
    await table.fred("character set", stamina=15)
    await feel(table, "dangerous")
    picker = await pick(table, "2 Red damage at once", "Stamina drops to 1", "Cannot spend Chakra")
    await table.gm.choose(picker, "−20 to all resists")
    called = await table.fred("resist knockout", chakra=True)
    assert "90 Resist Knockout − 40 Dangerous level = 50" in called
    later = await table.fred("resist knockout", roll=1)
    assert "− 20 Red − 20 Bane penalty + 40 Chakra − 60 Stamina at 1 = 30" in later
    assert (await table.fred("resist magic", chakra=True)).refuses("bars Chakra")


async def test_an_automatic_failure_passes_on_00_and_spares_lasting_rolls(table):
    await feel(table, "serious")
    await pick(table, "Fails Resist Primal Nature")
    assert fails(await table.fred("resist primal-nature", roll=1), 1, at=50)
    assert passes(await table.fred("resist primal-nature", roll=0), 0, at=50)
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
    panel = await table.gm.press("GM")
    button = next(c["custom_id"] for c in panel.controls if c["label"] == "Call for Knockout")
    await table.gm.press("Call for Knockout", panel)
    assert "50 Resist Knockout = 50" in table.posts()[-1]
    assert "Call for Knockout" not in panel.buttons and (await table.gm.forge(button)).refused


async def test_lethal_asks_for_its_red_which_calls_no_second_death(table):
    await table.fred("character set", red_limit=3)
    await feel(table, "lethal")
    form = await table.gm.decide("Deal damage or Red")
    await table.gm.fill(form, {"damage": "4", "red": "3"})
    assert "4 damage (11 left) and 3 Red" in table.posts()[-1]
    assert "50 Resist Death − 40 Lethal level = 10" in await table.fred("resist death", roll=1)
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
    assert "Crippling penalty" in woken
    assert "Pick penalty" in (await table.gm.press("GM", woken)).buttons
    assert "1 tier to be chosen (Crippling)" in await table.fred("character show")


async def test_the_gm_writes_their_own_penalty(table):
    await feel(table, "minor")
    picker = await table.gm("poison penalty")
    form = await table.gm.press("Write my own", picker)
    assert (await table.gm.fill(form, {"all_resists": "15"})).refuses("Give it a sign")
    form = await table.gm.press("Write my own", picker)
    await table.gm.fill(form, {"text": "Sees double", "all_resists": "−15%", "damage": "2"})
    sheet = await table.fred("character show")
    assert "Sees double, −15 to all resists (ends in 3 hours)" in sheet
    assert "Stun 50 (now 35)" in sheet and "Hitpoints 13" in sheet


async def test_pick_for_me_takes_two_of_the_tiers_own_entries(table):
    await feel(table, "serious")
    await table.gm.press("Pick for me", await table.gm.decide("Pick penalty"))
    (reaction,) = table.body("Fred").tiers
    assert [MENUS["extreme"][name].never_automatic for name in reaction.picked] == [False, False]


async def test_a_penalty_without_a_poison(table):
    await table.fred("character create", name="Fred")
    await table.gm("character penalty", character="Fred", text="Cursed", all_resists=-5, lasts="1h")
    assert "− 5 penalty = 45" in await table.fred("resist magic")
    await table.wait(hours=1)
    assert "50 Resist Magic = 50" in await table.fred("resist magic")


async def test_a_refused_penalty_reopens_as_typed(table):
    await feel(table, "minor")
    form = await table.gm.press("Write my own", await table.gm("poison penalty"))
    typed = {"text": "Sees double", "all_resists": "-1o", "damage": "2", "red": "1"}
    refusal = await table.gm.fill(form, typed)
    assert refusal.refuses("Modifier to all resists")
    form = await table.gm.press("Fix it", refusal)
    assert filled_in(form) == typed
    await table.gm.fill(form, typed | {"all_resists": "-10"})
    assert "Sees double, −10 to all resists" in await table.fred("character show")


async def test_the_gms_damage_may_be_dice_and_bad_dice_reopen_as_typed(table):
    await feel(table, "lethal")
    refusal = await table.gm.fill(await table.gm.decide("Deal damage or Red"), {"damage": "1d6+"})
    assert refusal.refuses("Hitpoint damage")
    form = await table.gm.press("Fix it", refusal)
    assert filled_in(form)["damage"] == "1d6+"
    await table.gm.fill(form, {"damage": "1d6+2"})
    damage = table.body("Fred").damage
    assert 3 <= damage <= 8 and f"1d6+2 rolled {damage}" in table.posts()[-1]
    assert table.dice.rolled == []


async def test_a_penaltys_length_may_be_dice(table):
    await table.fred("character create", name="Fred")
    given = await table.gm("character penalty", character="Fred", text="Cursed", lasts="1d4 hours")
    hours = int(re.search(r"for ([1-4]) hour", given.text)[1])
    assert table.body("Fred").penalties[0].until == hours * 3600 and "1d4 hours" in given


async def test_a_cure_lifts_the_poisons_penalties_and_tiers_and_says_what_stays(table):
    await feel(table, "slight")
    await pick(table, "Dizzy", "2 hitpoints")
    await table.gm("clock round")
    await table.fred("resist poison", roll=99)
    cured = await table.gm("poison cure")
    sheet = await table.fred("character show")
    assert "Dizzy" not in sheet and "to be chosen" not in sheet and "Hitpoints 13" in sheet
    assert "All clear" in cured and "Still: 2 damage" in cured


async def test_a_poison_that_runs_its_course_says_what_stays(table):
    await feel(table, "slight")
    await pick(table, "Dizzy")
    ended = await table.gm("clock advance", time="2h")
    assert "All clear" in ended and "Still: Dizzy and Disoriented" in ended


async def test_pick_for_me_deals_no_red_for_a_poison_that_cannot_kill(table):
    await table.gm("clock pause")
    await brew(table, BANE.replace('"lethal"', '"dangerous"\nmax_effect = "dangerous"'))
    cast = [f"N{number}" for number in range(20)]
    table.dice.show(then=99)
    await table.gm("poison dose", poison="bane", characters=",".join(cast))
    await table.gm.press("Create 20 NPCs and dose")
    for name in cast:
        await table.gm.press("Pick for me", await table.gm("poison penalty", character=name))
        (tier,) = table.body(name).tiers
        assert len(tier.picked) == 2 and not {*tier.picked} & BOTH_REDS


async def test_pick_for_me_never_takes_both_kinds_of_red(table):
    await table.gm("clock pause")
    await brew(table, BANE.replace("= 4", "= 5"))
    await table.gm("character create", name="Guard", count=50)
    table.dice.show(then=cycle([99, 0]).__next__)  # Each fails, and then resists death.
    await table.gm("poison dose", poison="bane", characters="npcs")
    await table.gm("clock advance", time="3 rounds")
    await table.gm.press("Pick for me: all 200", await table.gm("gm"))
    bodies = [body for _, body, _ in table.state()["characters"].values()]
    reds = {len({*tier.picked} & BOTH_REDS) for body in bodies for tier in body.tiers}
    assert reds == {0, 1}


async def test_red_with_each_later_roll_is_not_offered_once_the_poison_is_gone(table):
    await feel(table, "dangerous")
    await table.fred("resist knockout", roll=0)
    earlier = await table.gm("poison penalty")
    await table.gm("clock advance", time="2h")
    assert table.body("Fred").poisonings == ()
    assert "each later roll" not in str((await table.gm("poison penalty")).controls)
    assert (await table.gm.choose(earlier, "each later roll")).refused


async def test_damage_that_a_first_effect_asks_for_is_offered_at_no_effect(table):
    tick = await feel(table, "no-effect", BANE + 'first_effect = { damage = "ask" }')
    assert "The GM gives its damage" in tick
    await table.gm.fill(await table.gm.decide("Deal damage or Red", tick), {"damage": "3"})
    assert table.body("Fred").damage == 3
    assert "Deal damage or Red" not in (await table.gm("gm")).buttons


@pytest.mark.parametrize(("button", "picks"), [("Pick for me", 2), ("No penalty", 0)])
async def test_one_press_settles_the_open_tiers_of_one_character_or_all(table, button, picks):
    def open_tiers():
        return [len(table.body(name).unchosen(7200)) for name in ("Fred", "Mira", "Guard")]

    await brew(table, MINIMAL.replace(": 2", ": 3"))
    await table.gm("clock pause")
    await table.gm("character create", name="Guard", npc=True)
    table.dice.show(then=99)
    await table.gm("poison dose", poison="nettle", characters="Fred, Mira, Guard")
    await table.gm("clock advance", time="2h")
    assert open_tiers() == [3, 3, 3]

    posts = len(table.posts())
    await table.gm.press(f"{button}: all 3", await table.gm("poison penalty", character="Mira"))
    assert (open_tiers(), len(table.posts())) == ([3, 0, 3], posts + 1)
    await table.gm.press(f"{button}: all 6", await table.gm("gm"))
    assert (open_tiers(), len(table.posts())) == ([0, 0, 0], posts + 2)
    assert "Fred" in table.posts()[-1] and "Guard" in table.posts()[-1]
    assert [len(tier.picked) for tier in table.body("Fred").tiers] == [picks] * 3


async def test_the_gm_can_change_what_a_poisons_own_level_did(table):
    await table.gm("poison apply", poison="morphine", target=table.fred)
    await table.fred("resist poison", roll=99)
    assert "Dizzy" in await table.fred("character show")
    picker = await table.gm.decide("Change the last failure")
    await table.gm.press("Lift its penalties", picker)
    await table.gm.choose(picker, "−20 to all resists")
    assert "Dizzy" not in await table.fred("character show")
    assert "− 20 Morphine penalty = 30" in await table.fred("resist magic")
