"""No server's load delays another's, and no secret moves an open tick."""

import pytest

from bot.game.core import limits
from tests.commands.test_discord import prepared, shift_the_hosts_clock
from tests.table import Answer, Server, seated

BACKLOG = 1500
TO_THE_MILLISECOND = len("2026-01-01T00:00:00.000")


async def brew(gm, name, *, rolls, every):
    block = (
        f"Name: {name}\nImmediate Effect: No Effect\nMax Effect: No Effect\nResist Penalty: 0\n"
        f"Active Resists: {rolls}\nDuration: {every}\n"
    )
    await gm.press("Import", await gm("homebrew import", file=("poison.txt", block.encode())))


async def plan_a_backlog(gm):
    """All of it is due 100 minutes from now."""
    await gm("character create", name="Rat", count=BACKLOG // 100)
    await gm("poison dose", poison="drip", characters="npcs", delay="1m")


def servers_of_rolls(table):
    """In the order in which the rolls were made."""
    query = (
        "SELECT guild FROM history JOIN campaigns ON campaigns.id = campaign "
        "WHERE instr(history.doc, '\"die\"') ORDER BY history.id"
    )
    with table.database() as db:
        return [guild for (guild,) in db.execute(query)]


async def test_views_make_none_of_the_rolls_that_are_overdue(table, monkeypatch):
    await brew(table.gm, "Drip", rolls=100, every="1 minute")
    await plan_a_backlog(table.gm)
    shift_the_hosts_clock(monkeypatch, minutes=100)
    for _ in range(6):
        await table.fred("clock show")
    assert len(table.dice.rolled) == limits.ROLLS_IN_A_TICK  # The scheduler's first slice.
    await table.fred("resist magic")
    assert len(table.dice.rolled) == BACKLOG + 1


async def test_another_server_ticks_after_one_slice_of_a_servers_backlogs(table):
    keep = table.guild.create_text_channel("keep")
    await brew(table.gm, "Drip", rolls=100, every="1 minute")
    await table.gm.at(keep)("campaign create")
    for gm in table.gm, table.gm.at(keep):
        await plan_a_backlog(gm)
    other = Server(table, "Elsewhere")
    await other.gm("poison apply", poison="ale", target=other.fred, delay="100m")
    await other.gm("campaign settings", rolls="auto")
    await table.restart(minutes=100)
    await table.wait(seconds=10)
    order = servers_of_rolls(table)
    assert order.index(other.guild.id) <= limits.ROLLS_IN_A_TICK
    assert order.count(table.guild.id) == 2 * BACKLOG


async def test_a_command_does_not_wait_behind_all_of_another_servers(table):
    other = Server(table, "Elsewhere")
    await table.env.settle()
    people = [*[table.gm, table.fred, table.mira] * 8, other.fred]
    for arrive in [prepared(person, "resist magic") for person in people]:
        arrive()
    await table.env.settle()
    order = servers_of_rolls(table)
    assert len(order) == 25 and order.index(other.guild.id) <= 1


async def jump_beside(table, person, command):
    """The command arrives just after a jump of many rolls. Returns the jump's answer."""
    await brew(table.gm, "Drip", rolls=100, every="1 minute")
    await plan_a_backlog(table.gm)
    jump, other = prepared(table.gm, "clock advance", time="100m"), prepared(person, command)
    result, _ = jump(), other()
    await table.env.settle()
    return Answer(table.env, result)


async def test_another_servers_roll_passes_a_long_jump_which_is_still_one_action(table):
    other = Server(table, "Elsewhere")
    await jump_beside(table, other.fred, "resist magic")
    assert servers_of_rolls(table) == [other.guild.id, *[table.guild.id] * BACKLOG]
    assert len(table.dice.rolled) == BACKLOG + 1
    await table.undo()
    assert table.poisoning("Rat 1").rolled == 0


async def test_a_jump_keeps_what_a_player_did_between_its_slices(table):
    assert not (await jump_beside(table, table.fred, "resist magic")).refused
    assert len(servers_of_rolls(table)) == BACKLOG + 1
    with table.database() as db:
        query = "SELECT count(DISTINCT action) FROM history WHERE instr(doc, '\"die\"')"
        assert db.execute(query).fetchone() == (2,)


async def times_of_open_ticks(path, open_every, secret_every):
    async with seated(path) as table:
        await brew(table.gm, "Drip", rolls=8, every=open_every)
        await brew(table.gm, "Hush", rolls=100, every=secret_every or "1s")
        await table.gm("campaign settings", rolls="auto")
        await table.gm("poison apply", poison="drip", target=table.fred, delay="10s")
        if secret_every:
            await table.gm("poison apply", poison="hush", target=table.mira, secret=True)
        await table.wait(minutes=2)
        assert bool(table.dms(table.gm)) == bool(secret_every)
        return [(post.stored.timestamp[:TO_THE_MILLISECOND], post.text) for post in table.posts()]


@pytest.mark.parametrize(("open_every", "secret_every"), [("7s", "3s"), ("1s", "3s"), ("5s", "1s")])
async def test_a_secret_tick_neither_delays_nor_hastens_an_open_one(
    tmp_path, open_every, secret_every
):
    alone = await times_of_open_ticks(tmp_path / "alone", open_every, None)
    assert await times_of_open_ticks(tmp_path / "beside", open_every, secret_every) == alone
    assert len(alone) > 4
