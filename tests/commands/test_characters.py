"""The sheet, the other resists, Ki and Chakra, wounds and waking."""

import pytest

from tests.commands.reading import brew, fails, filled_in, passes, target
from tests.commands.stage import leave


async def test_a_typed_resist_moves_by_the_difference_when_its_stat_changes(table):
    await table.fred("character set", fortitude=10, poison=85)
    sheet = await table.fred("character set", fortitude=12, stamina=7, bonus=5, bonus_to="magic")
    assert "Poison 93 · Knockout/Death 58" in sheet and "Magic 55" in sheet
    assert "Hitpoints 21 of 21 · Red 0, limit 8\nKi 12 · Chakra 4" in sheet
    vitals = {"hitpoints": 9, "max_hitpoints": 30, "red": 1, "red_limit": 3, "ki": 0, "chakra": 2}
    sheet = await table.fred("character set", **vitals)
    assert "Hitpoints 9 of 30 · Red 1, limit 3\nKi 0 · Chakra 2" in sheet


async def test_a_player_switches_renames_and_deletes_characters(table):
    fred = table.fred
    await fred("character create", name="Aldric")
    await fred("character create", name="Bryn")
    assert "Bryn passes Resist Stun" in await fred("resist stun")
    await fred("character switch", character="aldric")
    await fred("character rename", name="Aldric the Bold")
    assert "Aldric the Bold · yours, active\nBryn · yours" in await fred("character list")

    question = await fred("character delete", character="Aldric the Bold")
    assert len(table.state()["characters"]) == 2
    await fred.press("Delete", question)
    assert "Bryn passes Resist Stun" in await fred("resist stun")


async def test_resist_finds_the_players_other_character_if_only_that_one_waits(table):
    await table.gm("poison apply", poison="ale", target=table.fred)
    await table.fred("character create", name="Bryn")
    assert "Fred resists Ale" in await table.fred("resist poison")


@pytest.mark.parametrize(
    ("resist", "options", "total"),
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
async def test_the_listed_modifiers(table, resist, options, total):
    roll = await table.fred(f"resist {resist}", **options)
    assert target(roll) == int(total.replace("−", "-"))


async def test_stun_carries_over_to_the_next_distraction_roll(table):
    fred = table.fred
    await fred("character set", red=1)
    await fred("resist stun", knockbacks=2, roll=5)
    assert "− 10 Red − 20 from the Stun roll = 20" in await fred("resist distraction")
    assert "Stun roll" not in await fred("resist distraction")

    await fred("resist stun", roll=90)
    assert fails(await fred("resist distraction", roll=1), 1, at=40)
    await fred("resist stun", roll=90)
    assert passes(await fred("resist distraction", roll=1, after_stun=False), 1, at=40)
    await fred("resist stun", roll=90)
    await table.wait(minutes=6)
    assert passes(await fred("resist distraction", roll=1), 1, at=40)


async def test_a_failed_knockout_shows_its_margin_and_offers_the_gm_the_state(table):
    failed = await table.fred("resist knockout", roll=73)
    assert fails(failed, 73, at=50) and "missed by 23" in failed
    assert table.body("Fred").condition == "awake"
    await table.gm.decide("Unconscious")
    await table.fred("resist death", roll=73)
    await table.gm.decide("Dying")
    assert table.body("Fred").condition == "dying"


async def knocked_out(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="tranquilizer", target=table.fred)
    await table.fred("resist poison", roll=90)
    assert "Fred falls unconscious" in await table.fred("resist knockout", roll=90)


@pytest.mark.parametrize("button", ["Only stunned", "Wake"])
async def test_the_gm_can_soften_a_knockout(table, button):
    await knocked_out(table)
    await table.gm.decide(button)
    assert "awake" in table.posts()[-1] and table.body("Fred").condition == "awake"


async def test_anyone_else_can_try_to_revive_once_a_round_even_after_the_poison_is_gone(table):
    await knocked_out(table)
    await table.gm("poison cure")
    assert (await table.fred("character revive", character="Fred")).refuses("Someone else")
    table.dice.show(21, 30)
    first_try = await table.mira("character revive", character="Fred")
    assert "− 40 Dangerous level + 10 for try 1 = 20" in first_try
    assert (await table.gm("character revive", character="Fred")).refuses("this round")
    assert table.body("Fred").unconscious.due == 3600
    await table.gm("clock round")
    assert "Fred wakes" in await table.mira("character revive", character="Fred")


async def test_ki_as_an_option_and_as_a_button(table):
    await table.fred("character set", ki=3)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.dice.show(70)
    await table.fred.spend("Roll with 2 Ki (+20)")
    assert passes(table.posts()[-1], 70, at=70) and "+ 20 Ki = 70" in table.posts()[-1]
    assert (await table.fred("resist magic", ki=2)).refuses("there is 1 left")
    assert "+ 10 Ki = 60" in await table.fred("resist magic", ki=1)
    assert "now 2 Ki" in await table.fred("character heal", ki=2)


async def test_chakra_passes_outright_and_gives_40_once_until_the_poison_is_gone(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred.spend("Chakra")
    assert "Resists Snake Bite: spends Chakra" in table.posts()[-1]
    for total in 80, 70:
        await table.wait(hours=1)
        assert f"+ 40 Chakra = {total}" in await table.fred("resist poison", chakra=True)
    await table.wait(hours=1)
    assert table.posts()[-1].buttons == ["Roll", "Ki", "Real dice"]
    assert (await table.fred("resist poison", chakra=True)).refuses("last point")
    await table.gm("poison cure")
    assert "50 Resist Poison = 50" in await table.fred("resist poison", roll=1)
    assert table.dice.rolled == []


async def test_chakra_undoes_a_failed_death(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=90)
    verdict = await table.fred("resist death", roll=90)
    assert "awake" in await table.fred.press("Chakra", verdict)
    assert table.body("Fred").condition == "awake"
    assert "Dead" not in verdict.buttons
    assert "Chakra 3" in await table.fred("character show")


async def test_red_reaching_the_limit_calls_for_resist_death(table):
    await table.fred("character damage", red=5)
    assert table.body("Fred").calls == ()
    hurt = await table.fred("character damage", red=1)
    assert "1 Red (6 of 6)" in hurt and "to survive" in hurt
    assert "50 Resist Death − 60 Red = −10" in hurt
    await leave(table, days=1)
    assert "Fred is dying" in await table.fred("resist death", roll=1)


async def test_hitpoints_stop_at_zero_where_the_gm_is_offered_a_knockout(table):
    assert "(0 left)" in await table.fred("character damage", hitpoints=40)
    assert table.body("Fred").calls == ()
    await table.gm.decide("Knockout at 0 hitpoints")
    assert "50 Resist Knockout = 50" in table.posts()[-1]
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
    await table.gm.decide("Unconscious")
    await table.wait(hours=1)
    assert "Waking try 1" in table.posts()[-1]
    await table.gm.at(screen)("clock advance", time="1m")
    assert "Fred wakes" in table.posts()[-1] and table.dms(table.gm) == []


async def test_a_waking_try_cannot_jump_ahead_of_the_poisons_roll(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison")
    await table.gm("character set", character="Fred", condition="unconscious")
    await table.wait(hours=1)
    assert "did not count" in await table.fred("resist knockout")
    await table.fred("resist poison")
    assert "Waking try 1" in await table.fred("resist knockout")


async def test_the_sheet_lists_a_poisons_own_penalties(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=90)
    assert "• −40 to Resist Poison" in await table.fred("character show")


async def test_the_sheet_sums_up_a_poison_however_many_failures_there_were(table):
    await table.fred("character set", knockout=200, max_hitpoints=100)
    await table.gm("clock pause")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.dice.show(then=90)
    await table.gm("clock advance", time="15h")
    await table.gm("clock resume")
    await table.wait(hours=1)
    sheet = await table.fred("character show")
    about_the_poison = sheet.text.split("\n\n")[-1].splitlines()
    assert len(about_the_poison) <= 2 and "Snake Bite, resist 17 of 20" in about_the_poison[0]
    assert "needs 20" in sheet and "Poison 50 ·" in sheet and "(now −" not in sheet


async def test_a_bonus_adds_to_a_typed_resist(table):
    await table.fred("character set", poison=90)
    assert "Poison 95" in await table.fred("character set", bonus=5, bonus_to="poison")
    assert "Poison 92" in await table.fred("character set", bonus=2, bonus_to="poison")


async def test_a_stat_moves_typed_numbers_only_from_its_second_typing_and_says_so(table):
    await table.fred("character set", poison=90, red_limit=9, ki=3)
    first = await table.fred("character set", fortitude=9)
    assert "Poison 90" in first and "limit 9\nKi 3" in first and "moved" not in first
    second = await table.fred("character set", fortitude=10)
    assert "Poison 94" in second and "Fortitude moved Poison from 90 to 94" in second


async def test_mistyped_hitpoints_can_be_corrected_until_something_hurts(table):
    await table.fred("character set", hitpoints=120)
    assert "Hitpoints 12 of 12 " in await table.fred("character set", hitpoints=12)
    await table.fred("character damage", hitpoints=2)
    assert "Hitpoints 5 of 12 " in await table.fred("character set", hitpoints=5)


async def test_healing_stops_at_the_maximum(table):
    await table.fred("character set", fortitude=13)
    await table.fred("resist magic", ki=2)
    await table.fred("character damage", hitpoints=2)
    await table.fred("character heal", ki=50, hitpoints=50)
    assert "Hitpoints 15 of 15 · Red 0, limit 9\nKi 13 " in await table.fred("character show")


@pytest.mark.parametrize("spending", [{"chakra": True}, {"ki": 2}])
async def test_nothing_is_spent_on_a_roll_that_is_not_due_unless_it_is_plain(table, spending):
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="1h")
    before = table.state()
    assert (await table.fred("resist poison", **spending)).refuses("plain:True")
    assert table.state() == before
    assert "did not count" in await table.fred("resist poison", plain=True, **spending)
    assert table.state() != before


async def test_nothing_is_spent_just_after_the_bot_has_made_the_last_roll(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison adjust", rolls_left=1)
    await table.wait(minutes=10, seconds=5)
    assert table.body("Fred").poisonings == ()
    assert (await table.fred("resist poison", ki=2)).refuses("plain:True")
    await table.wait(hours=1)
    assert "+ 20 Ki = 70" in await table.fred("resist poison", ki=2)


async def test_a_changed_sheet_shows_the_waiting_roll_at_its_new_target(table):
    ask = await table.gm("poison apply", poison="arsenic", target=table.fred)
    sheet = await table.fred("character set", poison=95)
    assert "needs 65" in sheet and "95 Resist Poison − 30 Arsenic = 65" in ask


async def test_a_dying_player_cannot_delete_their_character(table):
    await table.fred("character create", name="Fred")
    earlier = await table.fred("character delete", character="Fred")
    await table.gm("character set", character="Fred", condition="dying")
    assert (await table.fred("character delete", character="Fred")).refuses("dying")
    assert (await table.fred.press("Delete", earlier)).refuses("dying")
    assert table.body("Fred").condition == "dying"


@pytest.mark.parametrize(
    ("name", "typed"), [("Zoë", "Zoe"), ("D'Arcy", "D\u2019Arcy"), ("Jo “Ox” Lee", 'Jo "Ox" Lee')]
)
async def test_accents_and_curly_quotes_need_not_be_typed(table, name, typed):
    await table.gm("character create", name=name, npc=True)
    assert await table.gm.suggestions("character show", "character", typed) == [name]
    assert (await table.gm("character show", character=typed)).text.startswith(name)
    await table.gm("poison dose", poison="ale", characters=typed)
    assert table.poisoning(name)


async def test_every_poison_that_is_suggested_for_a_tolerance_is_accepted(table):
    await brew(table)
    await table.gm("character create", name="Guard", npc=True)
    for name in await table.gm.suggestions("character tolerance", "poison", "an"):
        assert name in (sheet := await table.gm("character tolerance", poison=name))
        assert not sheet.refused
    await table.gm("poison dose", poison="bane", characters="Guard")
    assert await table.gm.suggestions("character tolerance", "poison", "bane") == ["Bane"]
    assert "Bane" in (sheet := await table.gm("character tolerance", poison="Bane"))
    assert not sheet.refused


@pytest.mark.parametrize(
    ("typed", "in_january", "in_july"),
    [("GMT-5", "19:00", "19:00"), ("utc+5:30", "05:30", "05:30"), ("EST", "19:00", "20:00")],
)
async def test_a_time_zone_means_what_people_mean_by_it(table, typed, in_january, in_july):
    suggested, *_ = await table.fred.suggestions("character preferences", "time-zone", typed)
    for zone in typed, suggested:
        answer = await table.fred("character preferences", quiet_hours="23-8", time_zone=zone)
        assert f"now {in_january}" in answer
    await table.restart(days=190)
    assert f"now {in_july}" in await table.fred("character preferences")


async def test_a_refused_sheet_reopens_as_typed(table):
    form = await table.fred.press("Edit sheet", await table.fred("character create", name="Fred"))
    typed = {"stats": "Fortitude: 90", "resists": "Poison: 70", "vitals": "Ki: 3"}
    refusal = await table.fred.fill(form, typed)
    assert refusal.refuses("Fortitude must be from 1 to 20")
    form = await table.fred.press("Fix it", refusal)
    assert filled_in(form) == typed
    assert "Poison 70" in await table.fred.fill(form, typed | {"stats": "Fortitude: 9"})


async def test_refused_real_dice_reopen_as_typed(table):
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    form = await table.fred.press("Real dice")
    refusal = await table.fred.fill(form, {"roll": "o7", "ki": "1"})
    form = await table.fred.press("Fix it", refusal)
    assert refusal.refused and filled_in(form) == {"roll": "o7", "ki": "1"}
    await table.fred.fill(form, {"roll": "07", "ki": "1"})
    assert passes(ask, 7, at=60)


async def test_quiet_hours_with_pm_on_one_side_only_are_refused(table):
    answer = await table.fred("character preferences", quiet_hours="10-11pm", time_zone="UTC")
    assert answer.refuses("am or pm for both")
