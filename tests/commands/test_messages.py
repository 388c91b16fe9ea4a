"""Ticks, cards and digests, as a player on a phone reads them."""

import re
from statistics import median

import pytest

from tests.commands.stage import (
    FAIL,
    PASS,
    brew,
    large_print,
    leave,
    party,
    put_up_board,
    rolls_made,
    seed_dice,
    toml,
    watch,
)
from tests.table import seated


async def test_an_unattended_snake_bite_is_short(tmp_path):
    messages, words = [], []
    for seed in range(5):
        async with seated(tmp_path / f"{seed}.sqlite3") as table:
            seed_dice(table, seed)
            await table.gm("poison apply", poison="snakebite", target=table.fred)
            while table.body("Fred").poisonings:
                await leave(table, days=1)
            posts, transcript = table.posts(), table.transcript()
            assert "All clear" in transcript
            assert all(f"Resist {number} of 20" in transcript for number in range(1, 21))
            messages.append(len(posts))
            words.append(sum(len(line.split()) for post in posts for line in large_print(post)))
    assert median(messages) <= 26 and median(words) <= 500, (messages, words)


@pytest.mark.parametrize("dice", [PASS, FAIL, 1, 2, "all different"])
async def test_a_round_of_gas_is_one_message_of_twelve_lines(table, dice):
    await party(table, "Bryn", "Cass")
    await table.gm("character create", name="Bandit", count=6)
    await table.gm("clock pause")
    if dice == "all different":
        results = iter(range(10**6))
        table.dice.show(then=lambda: 70 + next(results) % 29)
    elif dice in (PASS, FAIL):
        table.dice.show(then=dice)
    else:
        seed_dice(table, dice)
    before = len(table.posts())
    await table.gm("poison dose", poison="gas", characters="everyone")
    for _ in range(6):
        await table.gm("clock round")
    cards = table.posts()[before:]
    assert len(cards) == 7, cards
    for card in cards:
        assert len(card.markdown.splitlines()) <= 12, card
        assert "more lines" not in card


async def test_a_card_has_the_players_first_and_folds_the_npcs(table):
    await table.gm("character create", name="Bandit", count=6)
    await party(table)
    card = await table.gm("poison dose", poison="ale", characters="everyone")
    _, first, second, npcs = large_print(card)
    assert "Fred" in first and "Mira" in second and "Bandit 1, 2, 3, 4, 5 and 6" in npcs


async def test_whatever_pings_has_its_point_in_plain_content(table):
    sent = watch(table, "MESSAGE_CREATE")
    await party(table)
    table.dice.show(then=FAIL)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("call", resist="magic", characters="party", reason="A hex")
    await table.gm("poison apply", poison="cyanide", target=table.mira)
    await table.wait(minutes=15)
    await table.mira("resist death", roll=FAIL)
    pings = [each["content"] for _, each in sent if each["mentions"]]
    assert set(table.pinged) == {table.fred.id, table.mira.id, table.gm.id}
    for content, point in zip(
        pings,
        ["roll.*Snake Bite", "Resist Magic.*A hex", "to survive", "dying"],
        strict=True,
    ):
        assert re.search(point, content, re.I | re.S), content


async def test_a_tick_says_who_and_what_first_and_its_whole_sum_in_small_print(table):
    await table.gm("campaign settings", rolls="auto")
    table.dice.show(PASS, PASS, 71)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=2, seconds=5)
    tick = table.posts()[-1]
    first, *_, small_print = tick.markdown.splitlines()
    assert all(word in first for word in ("Fred", "fails", "Snake Bite", "71", "30"))
    assert small_print.startswith("-#")
    assert "50 Resist Poison − 20 for 2 successes = 30" in small_print


async def test_the_bots_knockout_and_waking_rolls_are_in_their_ticks_message(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison adjust", level="unconscious")
    table.dice.show(90, 91, 92, 93)
    await table.wait(minutes=75)
    first, second = [post for post in table.posts() if "against Snake Bite" in post]
    assert "90" in first and "91" in first and "92" in second and "93" in second
    assert "“Unconscious” level" in first


async def test_a_digest_has_each_run_its_symptoms_and_every_sum_a_press_away(table):
    await party(table)
    await table.gm("poison dose", poison="snakebite", characters="party")
    table.dice.show(*[FAIL, PASS] * 4)
    digest = await table.gm("clock advance", time="3h")
    assert "❌❌❌❌" in digest and "✅✅✅✅" in digest
    assert "Eyelids droop" in digest and "in 1 hour" in digest
    sums = await table.mira.press("Sums", digest)
    assert sums.private and sums.text.count("50 Resist Poison") == len(rolls_made(table)) == 8


async def test_the_course_is_a_picture_on_request(table):
    await table.gm("poison apply", poison="ale", target=table.fred)
    digest = await table.gm("clock advance", time="20m")
    answer = await table.mira.press("Course", digest)
    (picture,) = [m for m in table.mira.sees() if m.files]
    assert picture.private and not answer.refused
    assert all(png.startswith(b"\x89PNG") for png in picture.files.values())
    assert "2 rolls made" in picture.stored.attachments[0]["description"]


async def test_help_opens_with_a_tick_and_leads_to_every_command(table):
    start = await table.fred("help")
    assert start.text.startswith("How to read a tick")
    every = await table.fred.choose(start, "Every command")
    commands = table.gm.member.available_commands(table.channel)
    assert set(re.findall(r"^`/([a-z -]+)`", every.markdown, re.MULTILINE)) == set(commands)


async def test_every_kind_of_message_fits_at_the_games_limits(table):
    """SimCord refuses what Discord would, and the bot then logs an error or apologises."""
    gm, long, worst = table.gm, "*_" * 100, "|~" * 30 + "x"
    symptoms = f'levels.slight = {{ text = "{long}", damage = 1, conditions = ["dizzy"] }}'
    await brew(table, toml(worst, symptoms, 'max_effect = "lethal"', resists=100, every="1 minute"))
    await gm("campaign settings", style="live")
    for number in range(2):
        player = table.join(f"Player {number}")
        for own in range(25):
            await gm("character create", name=f"{worst[:55]}x {number} {own}", player=player)
    board, sent = await put_up_board(table), watch(table, "MESSAGE_CREATE")
    table.dice.show(then=FAIL)
    everybody = f"{worst[:55]}x*"
    answers = [
        await gm("poison dose", poison=worst, characters=everybody, known_as=worst[3:]),
        await gm.press("Roll"),
        await gm.press("Roll all"),
        await gm("call", resist="magic", characters=everybody, reason=long),
        await gm("character damage", character=everybody, red=1),
        await gm("clock round"),
        await gm("clock advance", time="10m"),
        await gm.press("Sums"),
        await gm.press("Roll"),
        await gm.press("Roll all"),
        await gm("gm"),
        await gm("poison status"),
        await gm("undo"),
        await gm("character delete", character=everybody),
        await gm("clock resume"),
    ]
    await leave(table, hours=2)
    assert not [answer for answer in answers if answer.refused or "on its way" in answer]
    assert "dying" in board and "The clock has paused" in sent[-1][1]["content"]
    assert "held" not in await gm("gm")
