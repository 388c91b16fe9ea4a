"""`/call`, and the Resist Stun that a blow calls for."""

import pytest

from bot.engine.roll import RollKind
from tests.commands.stage import FAIL, everyone, leave, party, put_up_board, rollers, rolls_made


@pytest.fixture(autouse=True)
async def characters(table):
    await party(table)
    await table.gm("character create", name="Guard", npc=True)


async def test_it_is_one_card_that_fills_in(table):
    table.dice.show(61, 12)
    card = await table.gm(
        "call", resist="magic", characters="everyone", modifier=-20, reason="A hex"
    )
    assert rollers(table) == ["Guard"] and "A hex" in card
    assert set(table.pinged) == {table.fred.id, table.mira.id}
    await table.fred.press("Roll", card)
    await table.mira("resist magic", roll=34, ki=1)
    assert [event.roll.target for _, event in rolls_made(table)] == [30, 30, 40]
    assert all(result in card for result in ("❌ Guard", "12", "34")) and "Roll" not in card.buttons
    assert "61" in await table.fred.press("Sums", card)
    assert len(table.posts()) == 1


@pytest.mark.parametrize(
    "resist", ["poison", "stun", "distraction", "magic", "knockout", "death", "primal-nature"]
)
async def test_any_resist_can_be_called_and_answered(table, resist):
    await table.gm("call", resist=resist, characters="Fred", modifier=7)
    await table.fred(f"resist {resist}")
    ((_, made),) = rolls_made(table)
    assert made.roll.target == 57 and not everyone(table)["Fred"].called


async def test_it_holds_up_no_poisoning_and_resist_answers_the_oldest(table):
    await table.gm("campaign settings", rolls="manual")
    await table.gm("call", resist="poison", characters="Fred", modifier=1)
    await table.wait(seconds=5)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(seconds=5)
    await table.gm("call", resist="poison", characters="Fred", modifier=2)
    for _ in range(3):
        await table.fred("resist poison")
    assert [event.roll.target for _, event in rolls_made(table)] == [51, 50, 52]
    await table.gm("call", resist="magic", characters="Fred")
    await table.wait(hours=1)
    await table.fred("resist poison")
    assert table.poisoning("Fred").rolled == 2


async def test_the_bot_rolls_it_after_the_wait_which_a_pause_stops(table):
    await table.gm("call", resist="magic", characters="Fred")
    await table.wait(minutes=6)
    await table.gm("clock pause")
    await leave(table, days=1)
    await table.gm("clock resume")
    await table.wait(minutes=3)
    assert not rollers(table)
    await table.wait(minutes=2)
    assert rollers(table) == ["Fred"]


@pytest.mark.parametrize("move", [("clock round", {}), ("clock advance", {"time": "1h"})])
async def test_jumps_and_rounds_roll_it_but_never_a_players_resist_death(table, move):
    await table.gm("call", resist="magic", characters="Fred")
    death = await table.gm("call", resist="death", characters="Mira, Guard")
    await table.gm(move[0], **move[1])
    await table.wait(hours=1)
    assert rollers(table) == ["Guard", "Fred"] and "Roll" in death.buttons


async def test_undo_takes_it_back_with_its_answers(table):
    before = table.state()
    card = await table.gm("call", resist="stun", characters="everyone")
    await table.fred("resist stun", roll=FAIL, ki=2)
    preview = await table.gm.choose(await table.gm("undo"), "Resist Stun")
    await table.gm.press("Undo", preview)
    assert table.state() == before and not rollers(table) and "Roll" not in card.buttons
    assert not any(each.called for each in everyone(table).values())


async def test_an_undone_answer_is_asked_for_again(table):
    await table.gm("call", resist="magic", characters="party", modifier=-20)
    await table.fred("resist magic")
    await table.undo()
    await table.fred.press("Roll")
    assert [event.roll.target for _, event in rolls_made(table)] == [30]


async def test_a_secret_call_is_told_only_to_the_gm(table):
    before = table.state()
    table.dice.show(then=FAIL)
    answer = await table.gm("call", resist="stun", characters="party", reason="Eyes", secret=True)
    assert answer.private and "Fred" in answer and rollers(table) == ["Fred", "Mira"]
    assert not table.posts() and not table.pinged and table.state() == before
    assert "Stun" not in await table.fred("history")


async def test_red_offers_resist_stun_at_minus_thirty_a_point(table):
    blow = await table.gm("character damage", character="Fred", hitpoints=3, red=2)
    await table.fred.press("Roll Resist Stun", blow)
    ((_, made),) = rolls_made(table)
    assert made.roll.kind is RollKind.STUN and made.roll.target == 50 - 2 * 30 - 2 * 10
    assert not (await table.gm("character damage", character="Mira", hitpoints=3)).buttons


async def test_the_offer_of_resist_stun_lapses(table):
    blow = await table.gm("character damage", character="Fred, Guard", red=1)
    assert "Roll" in blow.buttons
    await table.wait(minutes=11)
    assert not rollers(table) and "Roll" not in blow.buttons


async def test_resist_stun_answers_the_offer_and_counts_the_red_once(table):
    await table.gm("character damage", character="Fred", red=1)
    await table.fred("resist stun", red=1)
    assert [event.roll.target for _, event in rolls_made(table)] == [10]


@pytest.mark.parametrize(
    "end", [("clock round", {}), ("character lift", {"character": "Fred", "penalty": "Stunned"})]
)
async def test_a_failed_stun_is_on_the_board_for_a_round_or_until_lifted(table, end):
    await table.gm("clock round")
    await table.gm("character damage", character="Fred", red=1)
    await table.fred("resist stun", roll=FAIL)
    board = await put_up_board(table)
    assert "Stunned" in board
    assert not (await table.gm(end[0], **end[1])).refused
    await table.wait(seconds=6)
    assert "Stunned" not in board


async def test_a_blow_that_leaves_someone_dying_offers_no_stun(table):
    await table.gm("character create", name="Guard", npc=True)
    table.dice.show(99)
    blow = await table.gm("character damage", character="Guard", red=7)
    assert table.body("Guard").dying and "Dead" in blow.buttons
    assert not any("Roll Resist Stun" in post.buttons for post in table.posts())


async def test_a_second_poison_says_that_its_roll_waits_behind_the_first(table):
    await table.gm("poison apply", poison="ale", target=table.fred)
    second = await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "after the one that is waiting" in second and "Roll" not in second.buttons
