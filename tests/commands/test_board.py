"""The board: one message that keeps itself current."""

import asyncio
from itertools import pairwise

import discord
import pytest

from tests.commands.stage import FAIL, boards, deny, leave, party, put_up_board, rollers, watch


@pytest.fixture
async def board(table):
    await party(table)
    return await put_up_board(table)


def edits_of(board, edits):
    return [at for at, message in edits if int(message["id"]) == board.stored.id]


async def test_it_shows_poison_level_wounds_conditions_and_next_roll(table, board):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison adjust", level="somewhat")
    await table.fred("resist poison", roll=FAIL)
    await table.fred("character damage", hitpoints=4)
    await table.wait(seconds=6)
    for shown in ("Fred", "Snake Bite", "Considerable", "11/15", "Dizzy"):
        assert shown in board
    assert ":R>" in board.markdown and "Mira" not in board
    assert (await table.mira("poison status")).markdown == board.markdown


async def test_its_buttons_roll_and_run_the_clock(table, board):
    assert "Roll" not in board.buttons
    await table.gm("poison apply", poison="ale", target=table.fred)
    for person, label in [
        (table.fred, "Roll"),
        (table.gm, "Pause"),
        (table.gm, "Next round"),
        (table.gm, "End the fight"),
        (table.gm, "Resume"),
    ]:
        await table.wait(seconds=6)
        assert not (await person.press(label, board)).refused
    await table.wait(seconds=6)
    assert rollers(table) == ["Fred"] and board.buttons == ["My sheet", "Pause", "GM"]


async def test_it_is_edited_at_most_every_five_seconds_and_ends_up_current(table, board):
    edits = watch(table, "MESSAGE_UPDATE")
    for _ in range(12):
        await table.fred("character damage", hitpoints=1)
        await table.wait(seconds=1)
    await table.wait(seconds=6)
    times = edits_of(board, edits)
    assert len(times) > 1 and all(b - a >= 5 for a, b in pairwise(times)) and "3/15" in board


async def test_it_is_edited_after_the_tick(table, board):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="ale", target=table.fred)
    await table.wait(seconds=6)
    events = watch(table, "MESSAGE_CREATE", "MESSAGE_UPDATE")
    await table.wait(minutes=21)
    assert [int(message["id"]) == board.stored.id for _, message in events] == [False, True]


async def test_it_is_not_edited_for_what_it_does_not_show(table, board):
    edits = watch(table, "MESSAGE_UPDATE")
    table.dice.show(then=FAIL)
    await table.gm("poison apply", poison="ale", target=table.fred, secret=True)
    await table.mira("resist magic")
    await table.mira("character set", wisdom=9)
    await leave(table, hours=5)
    assert not edits_of(board, edits)


async def test_a_penalty_that_runs_out_leaves_it(table, board):
    await table.gm("character penalty", character="Fred", text="Hexed", lasts="1 hour")
    await table.wait(minutes=59)
    assert "Hexed" in board
    await table.wait(minutes=2)
    assert "Hexed" not in board


async def test_it_outlives_a_restart(table, board):
    await table.gm("character penalty", character="Fred", text="Hexed", lasts="1 hour")
    await table.wait(seconds=6)
    await table.restart(hours=2)
    await table.wait(seconds=6)
    assert "Hexed" not in board
    await table.mira("character damage", hitpoints=1)
    await table.wait(seconds=6)
    assert "14/15" in board and len(boards(table)) == 1


async def test_it_may_be_deleted_and_put_up_again(table, board):
    table.env.backend.delete_message(table.channel.id, board.stored.id)
    await table.mira("character damage", hitpoints=1)
    await table.wait(minutes=5)
    assert not boards(table)
    assert "14/15" in await put_up_board(table)


async def test_a_campaign_has_one(table, board):
    await put_up_board(table)
    (new,) = boards(table)
    assert new.stored.id != board.stored.id


async def test_it_is_pinned_where_the_bot_may(table, board):
    assert board.stored.pinned
    no_pins = discord.PermissionOverwrite(manage_messages=False, pin_messages=False)
    other = table.guild.create_text_channel("other", overwrites={table.guild.me: no_pins})
    await table.gm.at(other)("board")
    await table.wait(seconds=6)
    (moved,) = table.posts(other)
    assert not moved.stored.pinned and not boards(table)


async def test_a_refused_edit_is_not_tried_again_at_every_change(table, board, caplog):
    deny(table, table.channel, "view_channel")
    fred = table.fred.at(table.guild.create_text_channel("other"))
    for _ in range(5):
        await fred("character damage", hitpoints=1)
        await table.wait(seconds=6)
    assert caplog.text.count("Could not update a board") == 1


async def test_an_undo_reaches_it(table, board):
    await table.gm("poison apply", poison="ale", target=table.fred)
    await table.wait(seconds=6)
    await table.undo()
    await table.wait(seconds=6)
    assert "Ale" not in board and "Roll" not in board.buttons


async def test_it_fits_the_largest_campaign(table, board):
    for name in "ABC":
        await table.gm("character create", name=name * 28, count=50)
        await table.gm("poison dose", poison="snakebite", characters=f"{name}*")
    await table.gm("poison dose", poison="ale", characters="party")
    await table.wait(seconds=6)
    assert "Fred" in board and "more" in board and len(board.markdown) <= 4000


async def test_a_change_late_in_a_slow_edit_is_still_shown(table, board, monkeypatch):
    http = table.env.bot.http
    edit, answered = http.edit_message, asyncio.Event()

    async def slow_edit(*arguments, **options):
        await table.env.external_wait(answered.wait(), reason="Discord is slow")
        return await edit(*arguments, **options)

    await table.wait(seconds=6)
    monkeypatch.setattr(http, "edit_message", slow_edit)
    await table.fred("character damage", hitpoints=1)
    await table.wait(seconds=13)
    await table.fred("character damage", hitpoints=1)
    answered.set()
    await table.wait(minutes=2)
    assert "13/15" in board
