"""The main job: apply a poison, roll, and get ticks until it is gone."""

import re

from tests.commands.reading import brew, fails, headlines, passes, target
from tests.commands.stage import FAIL, PASS, leave
from tests.table import Person, Server


async def test_the_books_arsenic_example(table):
    gm, fred = table.gm, table.fred
    await fred("character create", name="Fred")
    await fred("character set", poison=90)

    applied = await gm("poison apply", poison="arsenic", target=fred)
    assert "90 Resist Poison − 30 Arsenic = 60" in applied
    first = await fred("resist poison", roll=60)
    assert passes(first, 60, at=60) and "real dice" in first
    await gm.press("Step by rounds")

    await gm.press("Next round")
    table.dice.show(12, 41, 10)
    assert passes(await fred.press("Roll"), 12, at=50)

    await gm.press("Next round")
    third = await fred.press("Roll")
    assert headlines(third)[1] == "❌ Fred fails against Arsenic: 41, needed 40"
    assert "Resist 3 of 4 · 90 Resist Poison − 30 Arsenic − 20 for 2 successes = 40" in third
    assert "Feels Dangerous" in third and "Possibly Fatal next, in 1 round" in third
    assert "50 Resist Knockout − 40 Dangerous level = 10" in third
    assert "Stays awake: 10, needed 10" in await fred.press("Roll")
    assert "Spasms and bleeding (ends in 3 hours)" in await fred("character show")

    await gm("clock round")
    assert passes(await fred("resist poison", roll=50), 50, at=50)
    await gm("clock resume")
    await table.wait(hours=1)
    assert fails(await fred("resist primal-nature", roll=77), 77, at=50)
    await table.wait(hours=1)
    last = await fred("resist primal-nature", roll=55)
    assert passes(last, 55, at=60)
    assert "All clear: Arsenic is gone" in last


async def test_the_books_snake_bite_example(table):
    fred = table.fred
    await fred("character set", poison=90)
    await table.gm("poison apply", poison="snakebite", target=fred)

    targets = []
    for hour in range(20):
        table.dice.show(5 if hour < 7 else 80)
        tick = await (fred.press("Roll") if hour % 2 else fred("resist poison"))
        targets.append(target(tick))
        if hour >= 13:
            knockout = await fred("resist knockout", roll=5)
            assert passes(knockout, 5, at=30 if hour == 13 else 10)
        await table.wait(hours=1)
    assert targets == [90, 80, 70, 60, 50, 40, 30, 20, *[0] * 12]

    await leave(table, hours=23)
    left = 15 - table.body("Fred").damage
    for needed, die in (50, 90), (60, 90), (70, 70):
        assert target(await fred("resist primal-nature", roll=die)) == needed
        await leave(table, days=1)
    assert "All clear" in table.posts()[-1]
    assert left == 9  # A hitpoint for each failure at Dangerous.
    assert "Hitpoints 3 of 15" in await fred("character show")


async def test_a_fresh_server_needs_one_command_and_an_absent_player_is_pinged_once_more(table):
    applied = await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "every resist at 50" in applied and "/character set" in applied
    table.dice.show(80, *[PASS] * 19, 90, 90, 10)
    await table.fred("resist poison")
    table.pinged.clear()

    await leave(table, days=6)

    told = table.transcript()
    assert sorted({int(n) for n in re.findall(r"Resist (\d+) of 20", told)}) == list(range(1, 21))
    assert re.findall(r"Lasting check (\d)", told) == ["1", "2", "3"]
    assert "All clear: Snake Bite is gone" in table.posts()[-1]
    assert len(table.dice.rolled) == 23
    assert table.pinged == [table.fred.id]
    assert not any("Roll" in post.buttons for post in table.posts())


async def test_a_restart_loses_and_repeats_nothing(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred.press("Roll")
    await table.wait(minutes=64)
    before, posts = table.state(), len(table.posts())

    await table.restart()
    assert (table.state(), len(table.posts())) == (before, posts)
    assert "Resist 2 of 20" in await table.fred.press("Roll")

    await table.wait(minutes=65)
    await table.restart(seconds=30)
    await table.wait(seconds=29)
    assert len(table.dice.rolled) == 2  # The ask has kept its deadline, which is a second away.
    await table.wait(seconds=1)
    assert len(table.dice.rolled) == 3


async def test_two_servers_never_see_each_other(table):
    other = Server(table, "Elsewhere")
    there = other.guild.add_member(table.fred.member.user)
    fred_there = Person(table, there, other.channel)
    await table.fred("character set", poison=90)
    tick = await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("homebrew copy", poison="ale", name="Grog")

    assert "Nobody is poisoned" in await other.gm("poison status")
    await fred_there("character create", name="Frederick")
    assert "50 Resist Poison = 50" in await fred_there("resist poison")
    assert (await other.gm("poison info", poison="grog")).refused
    assert (await fred_there.forge(tick.controls[0]["custom_id"])).refused
    assert table.poisoning("Fred").rolled == 0


async def test_auto_mode_rolls_and_posts_each_tick_without_a_ping(table):
    await table.gm("campaign settings", rolls="auto")
    assert "Resist 1 of 20" in await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=3)
    assert [f"Resist {n} of 20" in post for n, post in enumerate(table.posts(), 1)] == [True] * 4
    assert table.pinged == []


async def test_manual_mode_waits_and_then_asks_overdue_rolls_one_at_a_time(table):
    await table.gm("campaign settings", rolls="manual")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=2, minutes=30)
    assert table.dice.rolled == []

    for number in 1, 2, 3:
        assert sum("Roll" in post.buttons for post in table.posts()) == 1
        assert f"Resist {number} of 20" in await table.gm.press("Roll")
    assert table.poisoning("Fred").due == 3 * 3600


async def test_after_the_wait_the_bot_rolls_it_and_all_that_fell_due_meanwhile(table):
    await table.gm("campaign settings", wait="2h30m")
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=2, minutes=29)
    assert table.dice.rolled == []
    await table.wait(minutes=1)
    assert len(table.dice.rolled) == 3
    assert passes(ask, 0, at=50) and not ask.buttons


async def test_a_players_own_roll_mode_beats_the_campaigns(table):
    await table.fred("character preferences", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    assert (table.poisoning("Fred").rolled, table.poisoning("Mira").rolled) == (1, 0)


async def test_resist_death_waits_for_a_person_and_only_the_gm_confirms_a_death(table):
    await table.gm("campaign settings", rolls="auto")
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await leave(table, days=3)
    assert table.dice.rolled == [FAIL]
    assert table.pinged == [table.fred.id]

    assert "Fred is dying" in await table.fred("resist death", roll=50)
    assert (await table.fred.press("Spare")).refuses("Only a GM")
    assert (await table.fred("resist poison")).refuses("dying")
    assert (await table.fred("character set", chakra=9)).refuses("dying")
    assert (await table.fred("character heal", red=1)).refuses("dying")
    await table.gm.press("Dead")
    assert table.posts()[-1].text == "🪦 Fred is dead"
    assert table.body("Fred").poisonings == ()
    assert (await table.gm("poison apply", poison="ale", target=table.fred)).refuses("Fred is dead")


async def test_the_spared_are_unconscious_and_their_due_times_move_on(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=90)
    await table.fred("resist death", roll=90)
    await table.gm("clock advance", time="2h")

    await table.gm.press("Spare")
    body = table.body("Fred")
    assert (body.poisonings[0].due, body.unconscious.due) == (7210, 7200 + 3600)


async def test_death_pings_even_after_an_unanswered_ping(table):
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    table.dice.show(FAIL)
    await table.wait(minutes=10)
    assert table.pinged == [table.fred.id] * 2


async def test_a_plain_roll_says_that_it_did_not_count(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "is waiting now" in await table.fred("resist poison", plain=True)
    await table.fred("resist poison")
    await table.wait(minutes=20)
    plain = await table.fred("resist poison")
    assert "did not count" in plain and "due in 40 minutes" in plain
    assert table.poisoning("Fred").rolled == 1


async def test_a_campaign_can_turn_typed_dice_off(table):
    await table.gm("campaign settings", typed_dice=False)
    assert (await table.fred("resist magic", roll=5)).refuses("typed-in dice")


async def test_a_private_roll_is_seen_only_by_its_roller_and_the_gms(table):
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    answer = await table.fred("resist poison", roll=37, private=True)
    assert answer.private and "37, needed 50" in answer
    assert "rolled in private" in ask and "37" not in table.transcript().replace(
        str(table.fred.id), ""
    )
    seen = [
        ("37, needed" in await person("history")) for person in (table.fred, table.gm, table.mira)
    ]
    assert seen == [True, True, False]


async def test_ticks_due_together_share_a_message_and_each_is_edited_in_place(table):
    for player in table.fred, table.mira:
        await table.gm("poison apply", poison="snakebite", target=player)
        await player.press("Roll")
    await table.wait(hours=1)
    shared = table.posts()[-1]
    await table.mira.press("Roll", shared)
    assert "Mira · 00" in shared and "Fred needs" in shared
    await table.fred.press("Roll", shared)
    assert shared.text.count("needed") == 2 and len(table.posts()) == 3
    assert "Roll" not in shared.buttons


async def test_a_poisoning_posts_where_it_was_applied(table):
    elsewhere = table.guild.create_text_channel("elsewhere")
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    answer = await table.fred.at(elsewhere)("resist poison", roll=20)
    await table.wait(hours=1)
    assert answer.private and passes(answer, 20, at=50) and passes(ask, 20, at=50)
    assert table.posts(elsewhere) == [] and "Resist 2 of 20" in table.posts()[-1]


async def test_curing_ends_it_and_takes_the_button_away(table):
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "All clear" in await table.gm("poison cure", reason="a healer")
    await leave(table, days=1)
    assert ask.buttons == [] and table.dice.rolled == []


async def test_felt_only_posts_what_is_felt(table):
    await table.gm("campaign settings", rolls="auto", felt_only=True)
    table.dice.show(PASS, PASS, PASS, FAIL)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=5)
    assert re.findall(r"Resist (\d) of", table.transcript()) == ["4"]
    assert "resist 6 of 20" in await table.fred("history")


async def test_commands_are_synced_only_when_they_differ(table):
    def syncs():
        return sum(request.method == "PUT" for request in table.env.http_requests)

    await table.restart()
    assert syncs() == 1
    with table.database() as db:
        db.execute("UPDATE facts SET value = 'an older tree'")
    await table.restart()
    assert syncs() == 2


async def test_a_private_failure_reaches_its_roller_the_gm_and_nobody_else(table):
    await brew(table)
    await table.gm("poison apply", poison="bane", target=table.fred)
    answer = await table.fred("resist poison", roll=77, private=True)
    assert answer.private and fails(answer, 77, at=20)
    assert "Resist Death" in table.posts()[-1] and "77, needed" not in table.transcript()
    (dm,) = table.dms(table.gm)
    assert fails(dm, 77, at=20) and dm.buttons == ["GM"]
    assert (await table.gm("gm")).buttons == ["Pick penalty", "Deal damage or Red"]
    assert passes(await table.mira("resist magic", roll=5, private=True), 5, at=50)


async def test_a_roll_that_arises_while_dying_holds_nothing_up_afterwards(table):
    await table.fred("character set", red_limit=1)
    await table.gm("character set", character="Fred", condition="dying")
    await table.wait(hours=5)
    await table.gm("character damage", character="Fred", red=1)
    await table.gm.press("Spare")
    assert "Resist Death" in await table.fred.press("Roll")
