"""The sheet, the other resists, Ki and Chakra, wounds and waking."""

import pytest


async def test_a_typed_resist_moves_by_the_difference_when_its_stat_changes(table):
    await table.fred("character set", fortitude=10, poison=85)
    sheet = await table.fred("character set", fortitude=12, stamina=7, bonus=5, bonus_to="magic")
    assert "Poison 93 · Knockout/Death 58" in sheet and "Magic 55" in sheet
    assert "Hitpoints 21 of 21 · Red 0, limit 8 · Ki 12 · Chakra 4" in sheet
    vitals = {"hitpoints": 9, "max_hitpoints": 30, "red": 1, "red_limit": 3, "ki": 0, "chakra": 2}
    sheet = await table.fred("character set", **vitals)
    assert "Hitpoints 9 of 30 · Red 1, limit 3 · Ki 0 · Chakra 2" in sheet


async def test_a_player_switches_renames_and_deletes_characters(table):
    fred = table.fred
    await fred("character create", name="Aldric")
    await fred("character create", name="Bryn")
    assert "Bryn · Resist Stun" in await fred("resist stun")
    await fred("character switch", character="aldric")
    await fred("character rename", name="Aldric the Bold")
    assert "Aldric the Bold · yours, active\nBryn · yours" in await fred("character list")

    question = await fred("character delete", character="Aldric the Bold")
    assert len(table.state()["characters"]) == 2
    await fred.press("Delete", question)
    assert "Bryn · Resist Stun" in await fred("resist stun")


async def test_resist_finds_the_players_other_character_if_only_that_one_waits(table):
    await table.gm("poison apply", poison="ale", target=table.fred)
    await table.fred("character create", name="Bryn")
    assert "Fred · Ale · resist 1 of 3" in await table.fred("resist poison")


@pytest.mark.parametrize(
    ("resist", "options", "target"),
    [
        ("stun", {"knockbacks": 2, "red": 1}, "0"),
        (
            "distraction",
            {"noise": True, "exhausted": True, "disoriented": True, "shaken": True},
            "−30",
        ),
        ("magic", {"modifier": -15}, "35"),
        ("primal-nature", {"modifier": 60}, "110"),
        ("knockout", {"half_blood": True, "ambush": True, "red_given_up": 2}, "−40"),
        ("knockout", {"care": "helped to stay awake"}, "60"),
        ("knockout", {"care": "first aid"}, "70"),
        ("death", {"care": "paramedic", "half_blood": True}, "50"),
        ("death", {"care": "emergency care"}, "100"),
    ],
)
async def test_the_listed_modifiers(table, resist, options, target):
    assert f"= {target} · rolled" in await table.fred(f"resist {resist}", **options)


async def test_stun_carries_over_to_the_next_distraction_roll(table):
    fred = table.fred
    await fred("character set", red=1)
    await fred("resist stun", knockbacks=2, roll=5)
    assert "− 10 Red − 20 from the Stun roll = 20" in await fred("resist distraction")
    assert "Stun roll" not in await fred("resist distraction")

    await fred("resist stun", roll=90)
    assert "rolled 01: failure" in await fred("resist distraction", roll=1)
    await fred("resist stun", roll=90)
    assert "rolled 01: success" in await fred("resist distraction", roll=1, after_stun=False)
    await fred("resist stun", roll=90)
    await table.wait(minutes=6)
    assert "rolled 01: success" in await fred("resist distraction", roll=1)


async def test_a_failed_knockout_shows_its_margin_and_offers_the_gm_the_state(table):
    assert "rolled 73: failure by 23" in await table.fred("resist knockout", roll=73)
    assert table.body("Fred").condition == "awake"
    await table.gm.press("Unconscious")
    await table.fred("resist death", roll=73)
    await table.gm.press("Dying")
    assert table.body("Fred").condition == "dying"


async def knocked_out(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="tranquilizer", target=table.fred)
    await table.fred("resist poison", roll=90)
    assert "Falls unconscious." in await table.fred("resist knockout", roll=90)


@pytest.mark.parametrize("button", ["Only stunned", "Wake"])
async def test_the_gm_can_soften_a_knockout(table, button):
    await knocked_out(table)
    assert "Is awake." in await table.gm.press(button)


async def test_anyone_else_can_try_to_revive_once_a_round_even_after_the_poison_is_gone(table):
    await knocked_out(table)
    await table.gm("poison cure")
    assert (await table.fred("character revive", character="Fred")).refuses("Someone else")
    table.dice.show(21, 30)
    assert "− 40 level + 10 tries = 20" in await table.mira("character revive", character="Fred")
    assert (await table.gm("character revive", character="Fred")).refuses("this round")
    assert table.body("Fred").unconscious.due == 3600
    await table.gm("clock round")
    assert "Is awake." in await table.mira("character revive", character="Fred")


async def test_ki_as_an_option_and_as_a_button(table):
    await table.fred("character set", ki=3)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.dice.show(70)
    assert "+ 20 Ki = 70 · rolled 70: success" in await table.fred.press("2 Ki (+20)")
    assert (await table.fred("resist magic", ki=2)).refuses("there is 1 left")
    assert "+ 10 Ki = 60" in await table.fred("resist magic", ki=1)
    assert "and 2 Ki" in await table.fred("character heal", ki=2)


async def test_chakra_passes_outright_and_gives_40_once_until_the_poison_is_gone(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "spends Chakra: success" in await table.fred.press("Chakra")
    for target in 80, 70:
        await table.wait(hours=1)
        assert f"+ 40 Chakra = {target}" in await table.fred("resist poison", chakra=True)
    await table.wait(hours=1)
    assert (await table.fred.press("Chakra")).refuses("last point")
    await table.gm("poison cure")
    assert "50 Resist Poison = 50" in await table.fred("resist poison", roll=1)
    assert table.dice.rolled == []


async def test_chakra_undoes_a_failed_death(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=90)
    verdict = await table.fred("resist death", roll=90)
    assert "Is awake." in await table.fred.press("Chakra", verdict)
    assert "Dead" not in verdict.buttons
    assert "Chakra 3" in await table.fred("character show")


async def test_red_reaching_the_limit_calls_for_resist_death(table):
    await table.fred("character damage", red=5)
    assert table.body("Fred").calls == ()
    hurt = await table.fred("character damage", red=1)
    assert "1 Red (6 of a limit of 6). Resist Death." in hurt
    assert "50 Resist Death − 60 Red = −10" in hurt
    await table.wait(days=1)
    assert "Is dying." in await table.fred("resist death", roll=1)


async def test_hitpoints_stop_at_zero_where_the_gm_is_offered_a_knockout(table):
    assert "(0 hitpoints left)" in await table.fred("character damage", hitpoints=40)
    assert table.body("Fred").calls == ()
    assert "Resist Knockout" in await table.gm.press("Knockout at 0 hitpoints")
    assert "now 4 of 15 hitpoints" in await table.fred("character heal", hitpoints=4)


async def test_the_gm_can_bring_back_the_dead(table):
    await table.fred("character create", name="Fred")
    await table.gm("character set", character="Fred", condition="dead")
    await table.gm("character set", character="Fred", condition="awake")
    assert "Resist Stun" in await table.fred("resist stun")


async def test_autocomplete_offers_only_what_one_may_use(table):
    await table.fred("character create", name="Fred")
    await table.mira("character create", name="Mira")
    await table.gm("character create", name="Miller", npc=True)
    assert await table.fred.suggestions("resist stun", "character") == ["Fred"]
    assert await table.gm.suggestions("resist stun", "character", "mi") == ["Miller", "Mira"]
    found = await table.gm.suggestions("poison dose", "characters", "Mira,mi")
    assert found == ["Mira, Miller"]
    assert await table.fred.suggestions("poison apply", "poison", "whisk") == ["Strong Alcohol"]
    zones = await table.fred.suggestions("character preferences", "time-zone", "berl")
    assert zones == ["Europe/Berlin"]


async def test_waking_rolls_are_asked_where_the_character_fell(table):
    screen = await table.hide_gm_channel()
    await table.fred("resist knockout", roll=90)
    await table.gm.press("Unconscious")
    await table.wait(hours=1)
    assert "waking try 1" in table.posts()[-1]
    await table.gm.at(screen)("clock advance", time="1m")
    assert "Is awake" in table.posts()[-1] and table.dms(table.gm) == []


async def test_a_waking_try_cannot_jump_ahead_of_the_poisons_roll(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison")
    await table.gm("character set", character="Fred", condition="unconscious")
    await table.wait(hours=1)
    assert "did not count" in await table.fred("resist knockout")
    await table.fred("resist poison")
    assert "waking try 1" in await table.fred("resist knockout")


async def test_the_sheet_lists_a_poisons_own_penalties(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=90)
    sheet = await table.fred("character show")
    assert "• −40 to Resist Poison. (Snake Bite, until it is gone)" in sheet
