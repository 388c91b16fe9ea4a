"""Faults that users of similar tools have reported, each with its right result."""

import asyncio
import re

import pytest

from bot.poisons import files
from tests.commands.reading import fails, passes, sums
from tests.commands.stage import FAIL, PASS
from tests.engine.test_files import MINIMAL
from tests.table import Server


async def test_the_tens_die(table):
    table.dice.show(7, 0)
    assert passes(await table.fred("resist magic"), 7, at=50)
    assert "passes Resist Magic: 00 (critical)" in await table.fred("resist magic")
    assert (await table.fred("resist magic", roll=100)).refuses("from 0 to 99")


@pytest.mark.parametrize(
    ("die", "total", "result"), [(0, -20, passes), (99, 110, fails), (60, 60, passes)]
)
async def test_automatic_results_at_extreme_targets(table, die, total, result):
    roll = await table.fred("resist magic", roll=die, modifier=total - 50)
    assert result(roll, die, at=total) and ("(critical)" in roll) == (die != 60)


async def test_two_presses_of_one_button_make_one_roll(table):
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    button = ask.controls[0]["custom_id"]
    await table.gm.press("Roll")
    assert (await table.fred.forge(button)).refuses("done already")
    assert table.dice.rolled == [PASS]


async def test_reapplying_makes_no_copy(table):
    for _ in range(3):
        last = await table.gm("poison apply", poison="strong alcohol", target=table.fred)
    assert table.poisoning("Fred").servings == 3
    assert "− 10 Strong Alcohol − 20 extra servings = 20" in last
    assert sum("Roll" in post.buttons for post in table.posts()) == 1


async def arsenic_rounds(table, *dice):
    await table.fred("character set", poison=90)
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    for die in dice:
        await table.fred("resist poison", roll=die)
        if table.body("Fred").calls:
            await table.fred("resist knockout", roll=PASS)
        await table.gm("clock round")


async def test_undoing_the_last_active_resist(table):
    await arsenic_rounds(table, 60, 12, 41)
    before = table.state()
    await table.fred("resist poison", roll=50)
    await table.undo()
    assert table.state() == before and table.poisoning("Fred").rolled == 3
    await table.gm("clock resume")
    await table.wait(hours=3)
    assert "lasting check" not in table.transcript().lower()
    assert "Resist 4 of 4" in await table.fred.press("Roll")


async def test_after_a_round_real_time_moves_nothing(table):
    await arsenic_rounds(table, PASS)
    await table.fred("resist poison", roll=PASS)
    posts = len(table.posts())
    await table.wait(minutes=10)
    assert len(table.posts()) == posts
    assert "Resist 3 of 4" in await table.gm("clock round")
    assert len(table.posts()) == posts + 1


async def test_round_effects_do_not_linger_after_combat(table):
    await arsenic_rounds(table, PASS, PASS)
    digest = await table.gm("clock advance", time="1h")
    assert "resists 3 to 4 of 4\n✅✅\n" in digest


async def test_the_onset_is_kept(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="10m")
    await table.gm("clock advance", time="9m")
    assert table.dice.rolled == []
    assert "resist 1 of 20" in await table.gm("clock advance", time="1m")


async def test_a_hidden_roll_shows_in_no_view(table):
    fred = table.fred
    await fred("character create", name="Fred")
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="arsenic", target=fred, secret=True)
    for view in "poison status", "character show", "character list", "history", "clock show":
        await fred(view)
    await fred("resist poison")
    await fred("resist death")
    mine = (await fred("privacy")).files["my-data.json"].decode()
    seen = " ".join([mine, *(message.text for message in fred.sees())]).lower()
    assert not re.search("arsenic|secret|lethal|did not count|next roll", seen)
    assert await fred.suggestions("poison cure", "poison") == []


@pytest.mark.parametrize("poison", ["arsenic", "no such poison"])
async def test_a_secret_stays_private_on_a_slow_database(table, poison):
    with table.database() as db:
        db.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.3, db.rollback)
        answer = await table.gm("poison apply", poison=poison, target=table.fred, secret=True)
    assert answer.private and table.posts() == []
    assert answer.refused == (poison != "arsenic")


async def test_each_campaign_rolls_its_own_character(table):
    keep = table.guild.create_text_channel("keep")
    await table.gm.at(keep)("campaign create")
    await table.fred("character create", name="Aldric")
    await table.fred.at(keep)("character create", name="Bryn")
    assert "Aldric passes Resist Stun" in await table.fred("resist stun")
    assert "Bryn passes Resist Stun" in await table.fred.at(keep)("resist stun")


async def test_an_import_loses_no_mechanics(table):
    editor = await table.gm("homebrew copy", poison="snakebite", name="Adder")
    form = await table.gm.press("Each failure", editor)
    await table.gm.fill(form, {"each_failure.red": "1", "each_failure.damage": "ask"})
    file = (await table.gm("homebrew export")).files["poisons.toml"]
    other = Server(table, "Elsewhere")
    await other.gm.press("Import", await other.gm("homebrew import", file=("p.toml", file)))
    ours, theirs = (doc.partition(b',"author"')[0] for _, _, doc in table.state()["homebrew"])
    assert ours == theirs and files.read(file).poisons[0].each_failure.red == 1


async def test_a_long_list_of_poisons_is_paged_and_autocomplete_finds_the_last(table):
    many = "\n".join(MINIMAL.replace("Nettle", f"Brew {n}") for n in range(1, 61))
    await table.gm.press("Import", await table.gm("homebrew import", file=("p.txt", many.encode())))
    page = await table.gm("poison list")
    seen = page.text
    while "Next" in page.buttons:
        seen += (await table.gm.press("Next", page)).text
    assert len(set(re.findall(r"Brew \d+", seen))) == 60
    assert await table.gm.suggestions("poison apply", "poison", "60") == ["Brew 60"]


async def test_a_long_digest_is_short_and_has_every_sum_a_press_away(table):
    await table.gm("poison dose", poison="snakebite", characters=",".join("ABCDEFGH"), delay="1h")
    await table.gm.press("Create 8 NPCs and dose")
    digest = await table.gm("clock advance", time="20h")
    assert f"H · Snake Bite · {'✅' * 20} · All clear: Snake Bite is gone" in digest
    assert len(re.findall(r"resist \d+ of 20 · 50", await sums(table.fred, digest))) == 160


@pytest.mark.parametrize(
    ("typed", "echo"),
    [
        ("hour", "1 hour later"), ("1 Round", "10 seconds later"),
        ("1h30m", "1 hour 30 minutes later"), ("90 min", "1 hour 30 minutes later"),
        ("0", None), ("-1h", None), ("5", None), ("99999999999d", None),
    ],
)  # fmt: skip
async def test_intervals(table, typed, echo):
    answer = await table.gm("clock advance", time=typed)
    assert echo in answer if echo else answer.refuses("like 1 round, 90 min, 1h30m")
