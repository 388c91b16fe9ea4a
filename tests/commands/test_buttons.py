"""A post shows only the buttons that can be used, and each works once."""

import re

import pytest

from bot.engine.sheet import Vital
from tests.commands.stage import FAIL, everyone, party, rollers, rolls_made


def id_of(message, label):
    return next(each["custom_id"] for each in message.controls if each.get("label") == label)


@pytest.fixture
async def card(table):
    await party(table)
    return await table.gm("poison dose", poison="snakebite", characters="party")


@pytest.fixture
async def tick(table):
    return await table.gm("poison apply", poison="snakebite", target=table.fred)


async def test_the_shared_roll_button_answers_the_pressers_ask(table, card):
    table.dice.show(17, 23)
    await table.mira.press("Roll", card)
    assert rollers(table) == ["Mira"] and "17" in card
    assert (await table.mira.press("Roll", card)).refused
    assert (await table.join("Onlooker").press("Roll", card)).refused
    await table.fred.press("Roll", card)
    assert rollers(table) == ["Mira", "Fred"] and "23" in card
    assert len(table.posts()) == 1 and "Roll" not in card.buttons


async def test_the_shared_roll_button_leaves_an_ask_on_another_card_alone(table, card):
    call = await table.gm("call", resist="magic", characters="party")
    await table.fred.press("Roll", call)
    assert (await table.fred.press("Roll", call)).refused
    assert table.poisoning("Fred").rolled == 0


async def test_a_gm_chooses_in_private_whom_to_roll_for(table, card):
    choice = await table.gm.press("Roll", card)
    assert choice.private and not rollers(table)
    await table.gm.press("Roll: Mira", choice)
    assert rollers(table) == ["Mira"]
    await table.gm.press("Roll: Fred", await table.gm.press("Roll", card))
    assert "Roll" not in card.buttons


async def test_a_player_with_several_asks_chooses_or_rolls_all(table):
    await party(table)
    await table.fred("character create", name="Bryn")
    card = await table.gm("poison dose", poison="ale", characters="Fred, Bryn, Mira")
    choice = await table.fred.press("Roll", card)
    assert choice.private and "Fred" in choice and "Bryn" in choice and "Mira" not in choice
    await table.fred.press("Roll all", choice)
    assert rollers(table) == ["Fred", "Bryn"]


@pytest.mark.parametrize("characters", ["Fred", "party"])
async def test_ki_chakra_and_real_dice_are_on_every_ask(table, characters):
    await party(table)

    async def ask():
        return await table.gm("call", resist="magic", characters=characters)

    table.dice.show(70)
    await table.fred.spend("Roll with 2 Ki (+20)", await ask())
    await table.fred.spend("Chakra", await ask())
    form = await table.fred.press("Real dice", await ask())
    await table.fred.fill(form, {"roll": "07", "ki": "1"})
    made = [(event.die, event.roll.target, event.success) for _, event in rolls_made(table)]
    assert made == [(70, 70, True), (None, 50, True), (7, 60, True)]
    sheet = everyone(table)["Fred"].sheet
    assert (sheet.vital(Vital.KI), sheet.vital(Vital.CHAKRA)) == (2, 3)
    assert table.dice.rolled == [70]


async def test_a_mistyped_die_rolls_nothing(table, tick):
    for typed in ("100", "x", "-1"):
        form = await table.fred.press("Real dice", tick)
        assert (await table.fred.fill(form, {"roll": typed})).refused
    assert not rollers(table)


async def test_an_ask_offers_only_what_can_be_used(table, tick):
    assert tick.buttons == ["Roll", "Ki or Chakra", "Real dice"]
    await table.fred("character set", ki=1, chakra=1)
    assert (await table.fred.press("Ki", tick)).buttons == ["Roll with 1 Ki (+10)"]
    await table.fred("character set", ki=0)
    assert tick.buttons == ["Roll", "Real dice"]
    await table.gm("campaign settings", typed_dice=False)
    assert tick.buttons == ["Roll"]


async def test_spent_and_undone_buttons_go(table, tick):
    await table.fred.press("Roll", tick)
    assert not tick.buttons
    await party(table)
    dose = await table.gm("poison dose", poison="ale", characters="Mira")
    assert {"Roll", "Serve another"} <= {*dose.buttons}
    await table.undo()
    assert not dose.buttons
    paused = await table.gm("clock pause")
    await table.gm("clock resume")
    assert not paused.buttons


async def test_a_decision_that_the_game_waits_for_stays_on_the_message(table):
    await table.gm("poison apply", poison="cyanide", target=table.fred)
    await table.fred("resist poison", roll=FAIL)
    await table.fred("resist death", roll=FAIL)
    verdict = table.posts()[-1]
    assert {"Dead", "Spare", "Chakra"} <= {*verdict.buttons}
    await table.gm.press("Spare", verdict)
    assert not {"Dead", "Spare", "Chakra"} & {*verdict.buttons}


def countdowns(message):
    return [int(at) for at in re.findall(r"<t:([0-9]+):R>", message.markdown)]


async def test_a_pause_corrects_the_countdown(table, tick):
    (deadline,) = countdowns(tick)
    await table.gm("clock pause")
    assert not countdowns(tick)
    await table.wait(hours=1)
    await table.gm("clock resume")
    assert countdowns(tick) == [deadline + 3600]


@pytest.mark.parametrize("label", ["Serve another", "Next round", "End the fight", "Allow", "Roll"])
async def test_a_double_tap_works_once(table, label):
    await party(table)
    await table.gm("clock round")
    await table.gm("poison dose", poison="ale", characters="Fred")
    await table.mira("poison treat", remedy="Cold Water", character="Fred")
    id = id_of(next(post for post in table.posts() if label in post.buttons), label)
    assert not (await table.gm.forge(id)).refused
    once = table.state()
    assert (await table.gm.forge(id)).refused and table.state() == once


async def test_a_double_tap_on_a_shared_button_does_not_make_the_next_roll(table):
    await party(table)
    card = await table.gm("poison dose", poison="cyanide", characters="party")
    table.dice.show(then=FAIL)
    id = id_of(card, "Roll")
    await table.fred.forge(id)
    await table.fred.forge(id)
    assert rollers(table) == ["Fred"]
