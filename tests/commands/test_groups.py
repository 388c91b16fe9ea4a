"""Groups of characters, NPCs in bulk, and the end of a fight."""

import pytest

from bot.engine.sheet import Resist, Stat, Vital
from tests.commands.stage import campaign, everyone, party, rollers, rolls_made, seed_dice

BANDITS = {"Bandit 1", "Bandit 2", "Bandit 3"}


@pytest.fixture
async def crowd(table):
    """Fred has put Bryn aside, and the Duke is known only to the GM."""
    await table.fred("character create", name="Bryn")
    await party(table)
    await table.gm("character create", name="Bandit", count=3)
    await table.gm("character create", name="Guard", npc=True)
    await table.gm("poison dose", poison="ale", characters="Duke", secret=True, delay="1d")
    await table.gm.press("Create 1 NPC and dose")


def those(table, test):
    return {name for name, each in everyone(table).items() if test(each.open.body)}


async def test_a_whole_fight_takes_the_gm_eight_moves_besides_next_round(table):
    players = await party(table, "Bryn", "Cass")
    seed_dice(table, 1)
    gm = table.gm
    moves = [
        await gm("character create", name="Bandit", count=6),
        await gm("poison dose", poison="gas", characters="everyone"),
        await gm.press("Step by rounds"),
    ]
    for player in players:
        assert not (await player.press("Roll")).refused
    await gm.press("Next round")
    moves.append(call := await gm("call", resist="magic", characters="party", reason="A hex"))
    for player in players:
        assert not (await player.press("Roll", call)).refused
    await gm.press("Next round")
    moves.append(blow := await gm("character damage", character="Fred", hitpoints=2, red=1))
    assert not (await table.fred.press("Roll Resist Stun", blow)).refused
    await gm.press("Next round")
    moves += [await gm.press("End the fight"), await gm.press("Clear away 6 NPCs")]

    assert len(moves) <= 8 and not any(move.refused for move in moves)
    kinds = [event.roll.kind for _, event in rolls_made(table)]
    assert kinds.count("magic") == 4 and kinds.count("stun") == 1
    assert set(everyone(table)) == {"Fred", "Mira", "Bryn", "Cass"}
    clock = campaign(table).clock
    assert not clock.paused and clock.game == 30_000
    told = len(table.posts())
    await table.wait(hours=1)
    assert table.posts()[told:] and not any("Bandit" in post for post in table.posts()[told:])


@pytest.mark.parametrize(
    ("group", "held"),
    [
        ("party", {"Fred", "Mira"}),
        ("NPCs", {*BANDITS, "Guard"}),
        ("everyone", {*BANDITS, "Guard", "Fred", "Mira"}),
        ("bandit*", BANDITS),
        ("Bandit*, Bandit 2 and Bryn", {*BANDITS, "Bryn"}),
    ],
)
async def test_a_group_works_wherever_a_list_does(table, crowd, group, held):
    await table.gm("poison dose", poison="snakebite", characters=group)
    assert those(table, lambda body: body.poisonings) == held
    await table.gm("poison cure", character=group)
    assert not those(table, lambda body: body.poisonings)
    await table.gm("character damage", character=group, hitpoints=3)
    await table.gm("character heal", character=group, hitpoints=1)
    assert those(table, lambda body: body.damage == 2) == held
    before = everyone(table).keys()
    await table.gm.press("Delete", await table.gm("character delete", character=group))
    assert before - everyone(table).keys() == held


async def test_an_exact_name_wins_over_a_group(table, crowd):
    await table.gm("character create", name="Bandit*", npc=True)
    await table.gm("character damage", character="Bandit*", hitpoints=1)
    assert those(table, lambda body: body.damage) == {"Bandit*"}


async def test_the_partys_odds_are_one_table(table, crowd):
    await table.fred("poison odds", poison="ale", character="party")
    odds = table.fred.sees()[-1]
    assert "Fred" in odds and "Mira" in odds and "Bryn" not in odds


async def test_a_group_holds_only_those_whom_the_user_may_see_and_act_for(table, crowd):
    await table.fred("character damage", character="everyone", hitpoints=1)
    assert those(table, lambda body: body.damage) == {"Fred"}
    assert (await table.fred("character damage", character="npcs", hitpoints=1)).refused
    assert (await table.fred("poison odds", poison="ale", character="D*")).refused
    await table.gm("call", resist="magic", characters="npcs")
    assert "Duke" not in rollers(table)
    await table.gm("call", resist="magic", characters="npcs", secret=True)
    assert "Duke" in rollers(table)


async def test_autocomplete_offers_the_groups(table, crowd):
    groups = {"party", "npcs", "everyone", "Bandit*"}
    for command in ("poison dose", "call"):
        assert groups <= {*await table.gm.suggestions(command, "characters")}
    for command in ("poison cure", "poison odds", *(f"character {c}" for c in ("heal", "delete"))):
        assert groups <= {*await table.gm.suggestions(command, "character")}
    assert await table.mira.suggestions("character damage", "character") == ["Mira"]


async def test_nobody_or_too_many_is_a_private_error_that_changes_nothing(table, crowd):
    await table.gm("character create", name="Orc", count=50)
    before, posts = table.state(), len(table.posts())
    for group in ("Goblin*", "Fred, Goblin*", "everyone"):
        for answer in (
            await table.gm("poison dose", poison="ale", characters=group),
            await table.gm("call", resist="magic", characters=group),
            await table.gm("poison cure", character=group),
            await table.gm("poison odds", poison="ale", character=group),
            await table.gm("character damage", character=group, red=1),
            await table.gm("character heal", character=group, red=1),
            await table.gm("character delete", character=group),
        ):
            assert answer.refused, (group, answer)
    for count in (0, -1, 51):
        assert (await table.gm("character create", name="Rat", count=count)).refused
    for name in ("Party", "npcs", "everyone"):
        assert (await table.gm("character create", name=name)).refused
    assert table.state() == before and len(table.posts()) == posts


async def test_npcs_in_bulk_are_numbered_on_and_copy_a_sheet(table, crowd):
    await table.gm("character set", character="Guard", fortitude=9, magic=33)
    await table.gm("character damage", character="Guard", hitpoints=2)
    await table.gm("character create", name="Bandit", count=2, like="Guard")
    found = everyone(table)
    for copy in (found["Bandit 4"], found["Bandit 5"]):
        assert (copy.sheet, copy.owner, copy.open.body.damage) == (found["Guard"].sheet, 0, 0)


async def test_the_gm_makes_a_character_for_a_player(table):
    await table.gm("character create", name="Aldric", player=table.mira)
    await table.mira("resist magic")
    assert rollers(table) == ["Aldric"]


async def test_a_character_is_handed_over_with_its_poisonings(table, crowd):
    await table.gm("poison dose", poison="snakebite", characters="Fred")
    await table.gm("character give", character="Fred", player=table.mira)
    assert table.pinged[-1] == table.mira.id
    assert (await table.fred.press("Roll")).refused
    await table.mira.press("Roll")
    await table.gm("character give", character="Fred")
    await table.wait(minutes=61)
    assert table.poisoning("Fred").rolled == 2 and not everyone(table)["Fred"].owner


async def test_a_secret_dose_goes_to_the_character_that_a_player_was_given(table):
    await table.gm("poison apply", poison="ale", target=table.fred, secret=True)
    await table.gm("character create", name="Guard", npc=True)
    await table.gm("character give", character="Guard", player=table.fred)
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    assert everyone(table)["Guard"].secrets


async def test_a_whole_sheet_is_typed_in_one_form(table):
    form = await table.fred.press("Edit sheet", await table.fred("character create", name="Fred"))
    typed = {"stats": "Fortitude: 9\nWisdom 7", "resists": "Magic: 33", "vitals": "Chakra: lots"}
    before = table.state()
    mistake = await table.fred.fill(form, typed)
    assert mistake.refused and table.state() == before
    form = await table.fred.press("Fix it", mistake)
    await table.fred.fill(form, typed | {"vitals": "Chakra: 3"})
    sheet = everyone(table)["Fred"].sheet
    assert (sheet.stats[Stat.WISDOM], sheet.vital(Vital.CHAKRA)) == (7, 3)
    assert (sheet.resist(Resist.POISON), sheet.resist(Resist.MAGIC)) == (66, 33)


async def test_the_end_of_a_fight_offers_its_npcs_by_name_but_none_with_a_secret(table, crowd):
    await table.wait(hours=1)
    await table.gm("clock round")
    await table.gm("character damage", character="Bandit*", hitpoints=1)
    await table.gm("poison dose", poison="ale", characters="Bandit 2", secret=True)
    offer = await table.gm.press("End the fight")
    assert offer.private and "Bandit 1" in offer and "Bandit 3" in offer
    before = everyone(table).keys()
    await table.gm.press("Clear away 2 NPCs", offer)
    assert before - everyone(table).keys() == {"Bandit 1", "Bandit 3"}


@pytest.mark.parametrize("paused", [False, True])
async def test_the_end_of_a_fight_leaves_the_clock_as_it_was_before(table, paused):
    await table.gm("clock speed", speed=60.0)
    if paused:
        await table.gm("clock pause")
    await table.gm("clock round")
    await table.gm.press("Next round")
    await table.gm.press("End the fight")
    clock = campaign(table).clock
    assert (clock.paused, clock.speed, clock.game) == (paused, 60, 20_000)


async def test_rounds_say_that_they_hold_up_another_channel(table):
    tavern = table.guild.create_text_channel("tavern")
    await table.gm.at(tavern)("poison apply", poison="ale", target=table.fred, secret=True)
    assert "<#" not in (await table.gm("clock round")).markdown
    await table.gm.press("End the fight")
    await table.gm.at(tavern)("poison apply", poison="ale", target=table.mira)
    assert f"<#{tavern.id}>" in (await table.gm("clock round")).markdown


async def test_clearing_away_spares_those_handed_over_or_given_a_secret_since_the_offer(table):
    gm = table.gm
    await gm("character create", name="Bandit", count=3)
    await gm("poison dose", poison="gas", characters="npcs")
    await gm("clock round")
    offer = await gm.press("End the fight")
    await gm("character give", character="Bandit 1", player=table.mira)
    await gm("poison dose", poison="ale", characters="Bandit 2", secret=True)
    await gm.press("Clear away 3 NPCs", offer)
    assert set(everyone(table)) == {"Bandit 1", "Bandit 2"}


async def test_everyone_holds_a_character_that_is_not_being_played(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("character create", name="Dog")
    await table.gm("poison cure", character="everyone")
    assert not table.body("Fred").poisonings


async def test_a_waiting_call_goes_to_the_new_player(table):
    await table.mira("character create", name="Bryn")
    old = await table.gm("call", resist="magic", characters="Bryn")
    await table.gm("character give", character="Bryn", player=table.fred)
    assert table.pinged[-1] == table.fred.id and "Roll" not in old.buttons
    assert not (await table.fred.press("Roll")).refused


async def test_a_group_called_for_stun_leaves_out_the_unconscious(table):
    await table.gm("character create", name="Bandit", count=2)
    await table.gm("character set", character="Bandit 1", condition="unconscious")
    await table.gm("call", resist="stun", characters="npcs")
    assert len(table.dice.rolled) == 1
