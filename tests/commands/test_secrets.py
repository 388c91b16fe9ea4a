"""Secret poisonings, the GM channel, symptoms and the reveal."""

import pytest

from tests.commands.reading import filled_in
from tests.commands.stage import FAIL, PASS, leave


async def test_a_secret_is_rolled_by_the_bot_and_told_only_in_the_gm_channel(table):
    screen = await table.hide_gm_channel()
    answer = await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.wait(hours=2)
    assert answer.private
    assert "Resist 3 of 20" in table.posts(screen)[-1]
    assert table.fred.sees() == table.dms(table.gm) == table.pinged == []


async def test_its_penalties_count_only_in_its_own_rolls_and_its_damage_lands_on_reveal(table):
    screen = await table.hide_gm_channel()
    await table.fred("character set", red=1)
    await table.gm("clock pause")
    table.dice.show(FAIL, PASS)
    await table.gm("poison apply", poison="blade venom", target=table.fred, secret=True)
    await table.gm("clock round")
    assert "− 20 Red" in table.posts(screen)[-1]
    assert "50 Resist Stun − 10 Red = 40" in await table.fred("resist stun")
    assert "Hitpoints 15 of 15 · Red 1" in await table.fred("character show")

    await table.gm.at(screen).decide("Reveal")
    assert "Fred has been poisoned in secret: Blade Venom" in table.posts()[-1]
    assert "Hitpoints 13 of 15 · Red 2" in await table.fred("character show")
    assert "Resist 3 of 4" in await table.gm("clock round")


async def test_its_knockout_waits_for_the_gm_stops_no_jump_and_takes_effect_on_reveal(table):
    screen = await table.hide_gm_channel()
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="tranquilizer", target=table.fred, secret=True)
    assert "stopped" not in await table.gm("clock advance", time="3h")
    assert table.poisoning("Fred").rolled == 4

    answer = await table.gm("resist knockout", character="Fred", roll=90)
    assert answer.private and "on the reveal" in answer
    assert table.body("Fred").condition == "awake"
    assert "Falls unconscious" in await table.gm("poison reveal")
    assert table.body("Fred").unconscious.due == 4 * 3600
    assert not any("Roll" in post.buttons for post in table.posts(screen))


async def test_a_secret_and_an_open_dose_merge_only_on_reveal(table):
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="relaxant", target=table.fred, secret=True, servings=2)
    known = await table.gm("poison apply", poison="relaxant", target=table.fred)
    assert "50 Resist Poison = 50" in known
    await table.gm("poison reveal")
    assert table.poisoning("Fred").servings == 3


async def test_secret_npcs_and_unused_homebrew_are_the_gms_alone(table):
    gm, fred = table.gm, table.fred
    await gm("homebrew copy", poison="ale", name="Nightcap")
    await gm("poison dose", poison="nightcap", characters="Duke", secret=True)
    await gm.press("Create 1 NPC and dose")
    assert "Duke" in await gm("character list") and "Nightcap" in await gm("poison list")
    assert "Duke" not in await gm("poison status", share=True)
    assert "Duke" not in await fred("character list") and "Nightcap" not in await fred(
        "poison list"
    )
    assert "Nightcap" not in await fred("poison info", poison="nightcop")
    assert await fred.suggestions("character show", "character") == []

    assert not (await fred("character create", name="Duke")).refused
    assert "Duke 2" in await gm("poison reveal")
    assert "Nightcap" in await fred("poison list")


async def test_a_character_made_after_a_secret_dose_carries_it(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.fred("character create", name="Aldric")
    assert "🔒 Aldric · Snake Bite" in await table.gm("poison status")


async def test_undoing_a_secret_leaves_what_the_players_have_seen_since(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.fred("character damage", hitpoints=3)
    await table.wait(hours=1)
    posts = len(table.posts())
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "takes Snake Bite"))
    assert (table.body("Fred").damage, len(table.posts())) == (3, posts)
    assert "Snake" not in await table.gm("poison status")
    await table.undo()  # Nor does the later action's record bring the secret back.
    assert "Snake" not in await table.gm("poison status")


async def test_a_secret_given_behind_the_screen_is_not_revealed_there(table):
    gm = table.gm.at(await table.hide_gm_channel())
    await gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    assert (await gm("poison reveal")).refuses("where the players should see it")
    await table.gm("poison reveal")
    await table.wait(hours=1)
    assert "Resist 2 of 20" in table.posts()[-1]


async def test_a_secret_stops_while_its_victim_is_dying(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.fred("resist death", roll=90)
    await table.gm.decide("Dying")
    await leave(table, hours=10)
    await table.gm.press("Spare")
    assert len(table.dice.rolled) == 1


@pytest.mark.parametrize(("red_first", "deaths"), [(True, 0), (False, 1)])
async def test_revealed_red_at_the_limit_calls_for_death_unless_it_has_already(
    table, red_first, deaths
):
    await table.fred("character set", red=5 * red_first)
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="blade venom", target=table.fred, secret=True)
    if red_first:
        assert (await table.gm("resist death", character="Fred", roll=0)).private
    await table.fred("character set", red=5)
    await table.gm("poison reveal")
    assert len(table.body("Fred").calls) == deaths


async def test_a_players_dose_does_not_expose_homebrew_of_the_same_name(table):
    await table.gm("homebrew copy", poison="cyanide", name="Ale")
    await table.fred("poison apply", poison="ale", target=table.fred)
    assert "Lethal" not in await table.mira("poison info", poison="ale")


async def test_undoing_a_secret_cure_does_not_poison_the_dead(table):
    await table.fred("character create", name="Fred")
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.gm("poison cure")
    await table.gm("character set", character="Fred", condition="dead")
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "cured"))
    await table.wait(hours=3)
    assert len(table.dice.rolled) == 1


async def test_a_secret_knockout_is_not_asked_of_someone_who_has_fallen_openly(table):
    await table.gm("clock pause")
    await table.fred("character create", name="Fred")
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="tranquilizer", target=table.fred, secret=True)
    assert "to stay awake" in await table.gm("poison status")
    await table.gm("character set", character="Fred", condition="unconscious")
    assert "to stay awake" not in await table.gm("poison status")


@pytest.mark.parametrize("told", [{"symptoms": "Fred sweats."}, {"known_as": "Marsh fever"}])
async def test_what_hides_a_poison_is_a_plain_message_with_a_private_answer(table, told):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    answer = await table.gm("poison reveal", **told)
    (post,) = table.posts()
    assert answer.private and post.stored.interaction_metadata is None
    assert all(words in post for words in told.values()) and "Snake" not in post


async def test_the_box_for_symptoms_has_its_limit_and_a_refused_one_reopens_as_typed(table):
    gm = table.gm.at(await table.hide_gm_channel())
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    form = await gm.decide("Tell symptoms")
    (row,) = form.result.modal["components"]
    assert row["component"]["max_length"] == 200
    refusal = await gm.fill(form, {"symptoms": "\u202e"})
    assert refusal.refuses("Write what")
    form = await gm.press("Fix it", refusal)
    assert filled_in(form) == {"symptoms": "\u202e"}
    await gm.fill(form, {"symptoms": "x" * 200})
    assert "x" * 200 in table.posts()[-1]


@pytest.mark.parametrize(
    ("command", "options"),
    [("character damage", {"hitpoints": 3}), ("character penalty", {"text": "Cursed"})],
)
async def test_open_harm_to_a_character_whom_a_secret_dose_made_is_open(table, command, options):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    harm = await table.gm(command, character="Fred", **options)
    assert not harm.private and "Fred" in await table.mira("character list")
    history = await table.mira("history")
    assert str(*options.values()) in history and "Fred" in history and "Snake" not in history


async def test_a_secret_dose_counts_what_was_felt_openly(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=90)
    await table.gm("poison cure")
    await table.gm("clock advance", time="1 day")
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    assert "+ 10 affected recently = 60" in table.dms(table.gm)[-1]


async def test_a_roll_that_is_undone_with_the_reveal_waits(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.gm("poison reveal")
    await table.wait(hours=1)
    await table.fred("resist poison", roll=20)
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "in secret"))
    await table.wait(minutes=30)
    assert table.body("Fred").poisonings == () and table.dice.rolled == [PASS]
    await table.gm.press("Roll", await table.gm("gm"))
    assert table.dice.rolled == [PASS, PASS]
