"""Campaigns, export and import, and people's rights to their data."""

import gzip
import json

import pytest

from tests.table import Server

FAIL = 99


async def test_a_channel_beats_its_category_and_threads_go_with_their_channel(table):
    category = table.guild.create_category("North")
    inn, keep = (table.guild.create_text_channel(n, category=category) for n in ("inn", "keep"))
    await table.gm("campaign create", where=category)
    await table.gm.at(keep)("campaign create", name="The Siege")
    places = {
        table.channel: "This server's campaign",
        inn: "North",
        table.thread("cellar", inn): "North",
        keep: "The Siege",
        table.thread("tower", keep): "The Siege",
    }
    for place, name in places.items():
        assert (await table.fred.at(place)("campaign settings")).text.startswith(name)


async def test_a_campaign_has_its_own_gms_clock_and_settings(table):
    keep = table.guild.create_text_channel("keep")
    keepers = table.guild.create_role("Keepers")
    keeper = table.join("Keeper", keepers)
    await table.gm.at(keep)("campaign create")
    await table.gm.at(keep)("campaign gm", who=keepers)
    assert not (await keeper.at(keep)("clock pause")).refused
    assert (await keeper("clock pause")).refused
    assert "running" in await table.fred("clock show")
    await table.gm.at(keep)("campaign gm", who=keepers, remove=True)
    assert (await keeper.at(keep)("clock resume")).refused


async def test_creating_a_campaign_offers_to_move_those_poisoned_there_with_their_time_left(table):
    keep = table.guild.create_text_channel("keep")
    await table.gm("clock advance", time="3 days")
    await table.gm.at(table.thread("tower", keep))(
        "poison apply", poison="snakebite", target=table.fred
    )
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    await table.fred("resist poison", roll=FAIL)
    await table.wait(minutes=20)

    await table.gm.at(keep).press("Move 1 character", await table.gm.at(keep)("campaign create"))
    assert "Fred" not in await table.gm("character list")
    assert table.poisoning("Fred").due == 40 * 60
    assert table.body("Fred").tiers[0].until == 160 * 60


async def test_a_campaign_whose_channel_is_gone_can_be_exported_and_deleted_by_name(table):
    keep = table.guild.create_text_channel("keep")
    await table.gm.at(keep)("campaign create")
    await table.fred.at(keep)("character create", name="Bryn")
    table.env.backend.delete_channel(keep.id)
    (name,) = await table.gm.suggestions("campaign export", "campaign")
    assert b"Bryn" in (await table.gm("campaign export", campaign=name)).files["campaign.json"]
    await table.gm.press("Delete", await table.gm("campaign delete", campaign=name))
    assert table.state()["characters"] == {}


async def a_rich_campaign(table):
    await table.fred("character set", fortitude=9, poison=80)
    await table.fred("character preferences", quiet_hours="1-2", time_zone="UTC", rolls="manual")
    await table.gm("campaign settings", wait="1h", round_length="6s")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=FAIL)
    await table.gm.press("Pick for me", await table.gm("poison penalty"))
    await table.gm("poison apply", poison="ale", target=table.mira, secret=True)
    await table.gm("clock advance", time="1h")
    await table.gm("clock speed", speed=2.0)
    await table.undo()


async def exported(gm):
    return (await gm("campaign export")).files["campaign.json"]


async def import_(gm, content, name="campaign.json"):
    preview = await gm("campaign import", file=(name, content))
    return preview if preview.refused else await gm.press("Import", preview)


async def test_an_export_imports_to_an_equal_campaign_that_goes_on(table):
    await a_rich_campaign(table)
    state, file = table.state(), await exported(table.gm)
    await table.gm.press("Delete", await table.gm("campaign delete"))
    assert table.state()["characters"] == {}

    await import_(table.gm, file)
    assert table.state() == state
    assert await exported(table.gm) == file
    assert "resist 2 of 20" in await table.fred.press("Roll")


async def test_an_import_never_posts_into_the_server_that_the_file_came_from(table):
    await table.gm("campaign settings", rolls="auto")
    screen = await table.hide_gm_channel()
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison apply", poison="snakebite", target=table.mira, secret=True)
    file, other = await exported(table.gm), Server(table, "Elsewhere")
    await table.gm("clock pause")
    posts = len(table.posts()), len(table.posts(screen))

    await import_(other.gm, gzip.compress(b"\xef\xbb\xbf" + file), "Campaign.JSON.gz")
    await table.wait(hours=1)
    assert (len(table.posts()), len(table.posts(screen))) == posts
    assert "Fred" in other.posts()[-1] and "Mira" in other.dms(other.gm)[-1]


def with_edit(edit):
    def edited(file):
        campaign = json.loads(file)
        edit(campaign)
        return json.dumps(campaign).encode()

    return edited


def first_poison(campaign):
    return campaign["characters"][0]["open"]["body"]["poisonings"][0]["poison"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file[:-20], "not a file from /campaign export"),
        (lambda file: b'{"x":' + b"[" * 100_000, "not a file from /campaign export"),
        (lambda file: file + b" " * 8_000_000, "8,000,000 bytes at most"),
        (with_edit(lambda c: c.update(mithridate_campaign=2)), "newer Mithridate"),
        (with_edit(lambda c: c["clock"].update(speed=0)), "$.clock.speed"),
        (with_edit(lambda c: first_poison(c).update(duration={})), "time between its rolls"),
        (with_edit(lambda c: c["characters"].append(c["characters"][0])), "same name"),
        (with_edit(lambda c: c["characters"][0].update(owner=2**63)), "An id in that file"),
    ],
)
async def test_a_bad_campaign_file_changes_nothing(table, spoil, cause):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    before = table.state()
    answer = await import_(table.gm, spoil(await exported(table.gm)))
    assert answer.refuses(cause), answer
    assert table.state() == before


async def test_privacy_shows_and_erases_ones_own_data(table):
    await table.gm("campaign gm", who=table.fred)
    await table.fred("homebrew copy", poison="ale", name="Grog")
    await table.fred("poison apply", poison="snakebite", target=table.mira, secret=True)
    await a_rich_campaign(table)
    await table.fred("character rename", name="Aldric")
    shown = await table.fred("privacy")
    mine = json.loads(shown.files["my-data.json"])
    assert [character["name"] for character in mine["characters"]] == ["Aldric"]

    await table.fred.press("Erase", await table.fred.press("Erase my data", shown))
    with table.database() as db:
        tables = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
        ]
        left = str([db.execute(f"SELECT * FROM {name}").fetchall() for name in tables])
    assert "Mira" in left and "Grog" in left
    assert [trace for trace in (str(table.fred.id), "Fred", "Aldric") if trace in left] == []


async def leave(table):
    await table.fred("character create", name="Fred")
    await table.gm("homebrew copy", poison="ale", name="Grog")
    guild = table.env.backend.guilds[table.guild.id]
    table.env.backend.remove_guild(table.guild.id)
    return guild


async def test_a_servers_data_goes_30_days_after_the_bot_leaves(table):
    await leave(table)
    await table.wait(days=29, hours=23)
    assert table.state()["characters"]
    await table.wait(hours=1)
    assert not any(table.state().values())


async def test_a_server_that_takes_the_bot_back_while_it_is_offline_keeps_its_data(table):
    guild = await leave(table)
    await table.env.settle()
    table.env.backend.guilds[guild.id] = guild
    guild.channel_ids.clear()
    await table.restart(days=40)
    await table.wait(days=40)
    assert table.state()["characters"]


async def test_a_removal_while_offline_is_noticed_at_the_next_start(table):
    await table.fred("character create", name="Fred")
    del table.env.backend.guilds[table.guild.id]
    await table.restart()
    await table.wait(days=30)
    assert table.state()["characters"] == {}


async def test_an_outage_is_no_removal(table):
    await table.fred("character create", name="Fred")
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id), "unavailable": True})
    await table.wait(days=60)
    assert table.state()["characters"]
