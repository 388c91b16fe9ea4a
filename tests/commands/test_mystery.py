"""Poisonings under a cover name, and remedies."""

import pytest

from bot.engine.levels import Level
from tests.commands.stage import FAIL, brew, everyone, party, rolls_made, toml

NIGHTCAP = toml(
    "Nightcap",
    'max_effect = "serious"',
    'onset = "2 hours"',
    "overdose_servings = 2",
    "first_effect = { resist_poison = -5 }",
    'remedies = [{ name = "Sunwort", cures = true },',
    '  { name = "Brine", levels = -1, modifier = 30 }]',
    'levels.slight = { text = "Cold sweat.", conditions = ["dizzy"], damage = 1 }',
    resists=17,
)
FEVER = {"known_as": "Marsh fever"}


@pytest.fixture(autouse=True)
async def guests(table):
    await party(table)
    await brew(table, NIGHTCAP)


async def all_that_is_told(player):
    """Every message and view, and the download."""
    for view in ("poison status", "character show", "history"):
        await player(view)
    data = (await player("privacy")).files["my-data.json"].decode()
    suggested = await player.suggestions("poison treat", "remedy")
    suggested += await player.suggestions("poison info", "poison")
    return "\n".join([*map(repr, player.sees()), data, *suggested])


async def test_a_poisoned_banquet(table):
    gm, mira = table.gm, table.mira

    async def undoable(action):
        before = table.state()
        await action()
        await table.undo()
        assert table.state() == before
        return await action()

    async def try_remedy(remedy):
        async def ask_and_allow():
            await mira("poison treat", remedy=remedy, character="Fred")
            await gm.press("Allow")

        await undoable(ask_and_allow)
        return table.posts()[-1]

    await undoable(lambda: gm("poison dose", poison="nightcap", characters="Fred", secret=True))
    table.dice.show(then=FAIL)
    await table.wait(minutes=119)
    assert not rolls_made(table)
    await table.wait(minutes=2)
    assert len(rolls_made(table)) == 1 and not table.posts()

    await undoable(lambda: gm("poison reveal", character="Fred", **FEVER))
    assert "Marsh fever" in table.transcript() and table.body("Fred").damage == 1
    await table.wait(hours=1)
    await table.fred.press("Roll")
    ill = table.poisoning("Fred")
    assert ill.rolled == 2

    assert "Nothing seems to change" in await try_remedy("Willow bark")
    assert table.poisoning("Fred") == ill and "Sunwort" not in await all_that_is_told(table.fred)
    assert "Marsh fever is gone" in await try_remedy("sunwort")
    assert not table.body("Fred").poisonings
    assert "Nightcap" not in await all_that_is_told(table.fred)

    await gm("poison reveal", character="Fred")
    assert "Nightcap" in table.posts()[-1]
    await table.undo()
    assert not everyone(table)["Fred"].covers[0].revealed
    await gm("poison reveal", character="Fred")
    assert "fails against Nightcap" in await table.fred.press("Older", await table.fred("history"))


async def test_players_learn_only_the_cover_name_and_gms_both_in_private(table):
    answer = await table.gm(
        "poison dose", poison="nightcap", characters="Fred", servings=2, delay="1s", **FEVER
    )
    assert answer.private and "Nightcap" in answer and "Marsh fever" in answer
    assert not table.posts()[-1].stored.interaction_metadata
    table.dice.show(then=FAIL)
    await table.wait(minutes=75)
    assert "Cold sweat" in table.transcript() and table.body("Fred").damage == 2
    assert "50 Resist Poison − 25 Marsh fever" in table.transcript()
    await table.gm("poison status", share=True)
    await table.gm("character show", character="Fred", share=True)
    told = await all_that_is_told(table.fred)
    for hidden in ("Nightcap", "of 17", "17 resists", "serving", "Sunwort", "First Effect"):
        assert hidden not in told
    assert (await table.fred("poison info", poison="Marsh fever")).refused
    assert (await table.fred("poison odds", poison="Marsh fever", character="Fred")).refused
    for view in ("poison status", "gm", "history"):
        seen = await table.gm(view)
        assert seen.private and "Nightcap" in seen and "Marsh fever" in seen


async def test_a_gms_further_dose_joins_and_keeps_the_cover_name(table):
    await table.gm("poison apply", poison="nightcap", target=table.fred, **FEVER)
    answer = await table.gm("poison apply", poison="nightcap", target=table.fred)
    assert table.poisoning("Fred").servings == 2 and answer.private
    assert "Nightcap" not in await all_that_is_told(table.fred)


async def test_nothing_posted_says_that_there_was_a_dose(table):
    await table.gm("poison dose", poison="nightcap", characters="party", servings=3, **FEVER)
    await table.gm("poison dose", poison="nightcap", characters="Fred", servings=2)
    posted = repr(table.posts()).lower()
    assert "dose" not in posted and "serv" not in posted


async def test_no_button_under_a_further_dose_gives_a_player_the_real_name(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, **FEVER)
    await table.gm("poison dose", poison="snakebite", characters="Fred")
    for control in [each for post in table.posts() for each in post.controls]:
        await table.fred.forge(control["custom_id"])
    assert "Snake Bite" not in repr(table.fred.sees())


async def test_a_players_own_dose_runs_apart_until_the_reveal(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, **FEVER)
    await table.fred("poison apply", poison="snakebite", target=table.fred)
    assert [each.servings for each in table.body("Fred").poisonings] == [1, 1]
    await table.gm("poison reveal", character="Fred")
    assert (table.poisoning("Fred").servings, table.poisoning("Fred").cover) == (2, None)


@pytest.mark.parametrize(("tolerant_first", "target"), [(True, 70), (False, 50)])
async def test_tolerance_counts_as_it_stood_at_the_dose(table, tolerant_first, target):
    await table.fred("character tolerance", poison="snakebite", tolerant=tolerant_first)
    await table.gm("poison apply", poison="snakebite", target=table.fred, **FEVER)
    await table.fred("character tolerance", poison="snakebite", tolerant=not tolerant_first)
    await table.fred.press("Roll")
    assert rolls_made(table)[-1][1].roll.target == target


async def test_recently_goes_by_the_real_poison(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=FAIL)
    await table.gm("poison cure")
    await table.gm("poison apply", poison="snakebite", target=table.fred, **FEVER)
    await table.fred.press("Roll")
    assert rolls_made(table)[-1][1].roll.target == 60


async def test_a_players_odds_ignore_it(table):
    async def odds():
        await table.fred("poison odds", poison="ale", character="Fred")
        return table.fred.sees()[-1].text

    healthy = await odds()
    await table.gm("poison apply", poison="ale", target=table.fred, servings=3, **FEVER)
    await table.fred.press("Roll")
    assert await odds() == healthy


async def test_the_reveal_names_it_from_then_on_and_lists_the_homebrew(table):
    await table.gm("poison apply", poison="nightcap", target=table.fred, delay="1s", **FEVER)
    await table.wait(seconds=5)
    await table.gm("poison reveal")
    await table.fred.press("Roll")
    assert "Resist 1 of 17" in table.transcript()
    assert "Sunwort" in await table.fred("poison info", poison="nightcap")


async def test_a_gms_remedy_works_at_once_and_once(table):
    await table.gm("poison apply", poison="nightcap", target=table.fred)
    for _ in range(2):
        await table.gm("poison treat", remedy="brine")
        assert table.poisoning("Fred").course.level is Level.MINOR
    await table.wait(minutes=121)
    await table.fred.press("Roll")
    assert rolls_made(table)[-1][1].roll.target == 50 - 10 + 30


async def test_a_remedy_acts_on_each_poisoning_that_lists_it(table):
    for poison in ("snakebite", "spider bite", "ale"):
        await table.gm("poison apply", poison=poison, target=table.fred)
    await table.gm("poison treat", remedy="Antivenom", character="Fred")
    assert table.poisoning("Fred").poison.name == "Ale"


async def test_a_players_remedy_waits_for_the_gm(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    request = await table.mira("poison treat", remedy="Antivenom", character="Fred")
    assert not request.private and request.buttons == ["Allow", "Refuse"]
    await table.gm.press("Refuse", request)
    assert table.poisoning("Fred") and not request.buttons
    await table.fred("poison treat", remedy="Antivenom")
    await table.restart()
    await table.gm.press("Allow")
    assert not table.body("Fred").poisonings


async def test_a_request_goes_with_its_character(table):
    request = await table.mira("poison treat", remedy="Antivenom", character="Fred")
    await table.gm.press("Delete", await table.gm("character delete", character="Fred"))
    assert not request.buttons and not (await table.gm("gm")).buttons


async def test_what_a_remedy_does_to_a_secret_is_told_to_the_gm_alone(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.fred("poison treat", remedy="Antivenom")
    await table.gm.press("Allow")
    assert "Nothing seems to change" in table.posts()[-1] and "Snake" not in table.transcript()
    assert "Snake Bite is gone" in table.dms(table.gm)[-1]
    assert not everyone(table)["Fred"].secrets


async def test_a_reveal_leaves_a_note_alone_that_only_starts_like_the_cover_name(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, known_as="Pen")
    await table.gm("character penalty", character="Fred", text="Limps")
    await table.gm("poison adjust", modifier=10)
    await table.gm("poison reveal")
    history = await table.fred("history")
    assert "Penalty" in history and "Snake Bite adjusted" in history


async def test_a_remedy_cannot_be_allowed_for_one_who_has_died_since(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    request = await table.mira("poison treat", remedy="Antivenom", character="Fred")
    await table.gm("character set", character="Fred", condition="dead")
    assert (await table.gm.press("Allow", request)).refuses("Fred is dead")
