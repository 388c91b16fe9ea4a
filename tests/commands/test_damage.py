"""Damage to the database stops only the campaign that it is in."""

import pytest

from bot.cli import main
from tests.table import Server


async def two_poisoned_servers(table):
    """Returns the other. Its Fred is on another page of the file than this one's."""
    other = Server(table, "Elsewhere")
    for server in other, table:
        await server.gm("campaign settings", rolls="auto")
        await server.gm("poison apply", poison="snakebite", target=server.fred)
    return other


def tear_a_page(table):
    """Pad the newest character so that it spills onto pages of its own, and break their chain."""
    with table.database() as db:
        padded = "CAST(doc || printf('%20000s', '') AS BLOB)"
        db.execute(
            f"UPDATE characters SET doc = {padded} WHERE id = (SELECT max(id) FROM characters)"
        )
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (size,) = db.execute("PRAGMA page_size").fetchone()
    content = bytearray(table.path.read_bytes())
    start = content.index(b" " * (size - 4)) // size * size
    content[start : start + size] = b"\xff" * size
    table.path.write_bytes(content)


def garble(name):
    def garbled(table):
        with table.database() as db:
            db.execute(f"UPDATE {name} SET doc = '{{]' WHERE id = (SELECT max(id) FROM {name})")

    return garbled


async def damage_while_offline(table, damage):
    await table.env.settle()
    await table.env.shutdown()
    damage(table)
    table.env.bot = table._bot()
    await table.env.start()


@pytest.mark.parametrize("damage", [tear_a_page, garble("characters")], ids=["page", "record"])
async def test_only_the_damaged_campaign_stops_and_its_gm_and_the_log_are_told(
    table, logged_errors, damage, monkeypatch, capsys
):
    other = await two_poisoned_servers(table)
    await damage_while_offline(table, damage)
    await table.wait(hours=3)
    assert (len(table.posts()), len(other.posts())) == (1, 4)
    (warning,) = table.dms(table.gm)
    (logged,) = logged_errors
    assert "damaged" in warning and "damaged" in logged and "\n" not in logged

    assert (await table.fred("character show")).refuses("damaged")
    logged_errors.clear()
    monkeypatch.setenv("MITHRIDATE_DATABASE", str(table.path))
    monkeypatch.setenv("DISCORD_TOKEN", "a.b.c")
    assert main(["doctor"]) == 1 and "restore a backup" in capsys.readouterr().out


async def test_a_campaign_whose_own_record_is_damaged_stops_alone(table, logged_errors):
    other = await two_poisoned_servers(table)
    await damage_while_offline(table, garble("campaigns"))
    await table.wait(hours=3)
    assert (len(table.posts()), len(other.posts()), len(logged_errors)) == (1, 4, 1)
    assert (await table.gm("poison status")).refuses("damaged")
    logged_errors.clear()


async def test_the_gm_is_told_of_a_waiting_post_that_is_damaged(table, logged_errors):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.env.inject_error("POST", f"/channels/{table.channel.id}/*", status=503, times=None)
    await table.wait(hours=1)
    await damage_while_offline(table, garble("outbox"))
    await table.wait(minutes=10)
    (warning,) = table.dms(table.gm)
    assert "damaged" in warning and "damaged" in logged_errors.pop() and not logged_errors
