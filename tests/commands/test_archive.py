"""`/campaign export` and `/campaign import`."""

import gzip
import json
import tracemalloc

import discord
import pytest

from bot.engine.basics import Refusal
from bot.game.actions import archive
from bot.store import campaigns
from tests.table import Server

FAIL = 99


async def a_rich_campaign(table):
    await table.fred("character set", fortitude=9, poison=80)
    await table.fred("character preferences", quiet_hours="1-2", time_zone="UTC", rolls="manual")
    await table.gm("campaign settings", wait="1h", round_length="6s")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=FAIL)
    await table.gm("character penalty", character="Fred", text="Sees double", lasts="1d")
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
    await table.fred.press("Roll")
    assert table.poisoning("Fred").rolled == 2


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


def body(campaign):
    return campaign["characters"][0]["open"]["body"]


def first_poison(campaign):
    return body(campaign)["poisonings"][0]["poison"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file[:-20], "not a file from /campaign export"),
        (lambda file: b'{"x":' + b"[" * 100_000, "not a file from /campaign export"),
        (lambda file: file + b" " * 8_000_000, "8,000,000 bytes at most"),
        (with_edit(lambda c: c.update(mithridate_campaign=3)), "newer Mithridate"),
        (with_edit(lambda c: c["clock"].update(speed=0)), "$.clock.speed"),
        (with_edit(lambda c: first_poison(c).update(duration={})), "time between its rolls"),
        (with_edit(lambda c: c["characters"].append(c["characters"][0])), "same name"),
        (with_edit(lambda c: c["characters"][0].update(owner=2**63)), "An id in that file"),
        (with_edit(lambda c: c["clock"].update(game=10**15)), "1,000 years"),
        (with_edit(lambda c: first_poison(c).update(name="x" * 95)), "80 characters at most"),
        (with_edit(lambda c: body(c).update(calls=[{"kind": "wake", "at": 0}])), "no other roll"),
        (with_edit(lambda c: body(c).update(dying={"kind": "wake", "at": 0})), "Resist Death"),
        (with_edit(lambda c: body(c)["poisonings"][0].update(due=10**13)), "1,000 years"),
        (with_edit(lambda c: body(c).update(penalties=[{"text": "x"}] * 5000)), "100 penalties"),
        (with_edit(lambda c: c["history"][0].update(events=[])), "history is empty"),
        (with_edit(lambda c: c.update(charcters=[])), "“charcters”, which I do not know"),
        (with_edit(lambda c: body(c).update(dammage=3)), "“dammage”, which I do not know"),
        (with_edit(lambda c: c["characters"][0].update(called=[{"token": 0}])), "no resist"),
        (with_edit(lambda c: c.update(clock=[])), "$.clock must be named values"),
        (with_edit(lambda c: c.pop("clock")), "lacks “clock”"),
        (lambda file: file.decode().encode("utf-16"), "UTF-8"),
    ],
)
async def test_a_bad_campaign_file_changes_nothing(table, spoil, cause):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    before = table.state()
    answer = await import_(table.gm, spoil(await exported(table.gm)))
    assert answer.refuses(cause), answer
    assert table.state() == before


async def test_a_huge_file_is_refused_by_its_limit_before_it_fills_the_memory(table):
    await table.fred("character create", name="Fred")
    file = await exported(table.gm)
    penalties = b",".join([b'{"text":"x"}'] * 5000)
    one = b'{"id":1,"name":"Fred","open":{"body":{"penalties":[%b]}}},' % penalties
    crowded = file.replace(b'"characters":[', b'"characters":[' + one * 200)
    for content, limit in (crowded, "100 penalties"), (file + b" " * 64_000_000, "64 MB"):
        packed = gzip.compress(content, 1)
        tracemalloc.start()
        with pytest.raises(Refusal, match=limit):
            archive.read("campaign.json.gz", packed)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < 3 * len(content)


async def test_an_action_whose_result_could_not_be_read_back_is_refused(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    at_the_limit = with_edit(lambda c: body(c)["poisonings"][0]["course"].update(drift=-(10**6)))
    await import_(table.gm, at_the_limit(await exported(table.gm)))
    await table.fred("resist poison", roll=0)
    assert "Fred" in await table.gm("character show", character="Fred")


async def test_an_import_has_no_gm_channel_if_the_export_had_none(table):
    file = await exported(table.gm)
    await table.hide_gm_channel()
    await import_(table.gm, file)
    assert "secrets go by DM" in await table.gm("campaign settings")


async def test_the_homebrew_that_a_campaign_uses_comes_along(table):
    for name in "Grog", "Nightcap", "Swill", "Unused":
        await table.gm("homebrew copy", poison="ale", name=name)
    await table.gm("poison apply", poison="grog", target=table.fred)
    await table.gm("poison apply", poison="swill", target=table.fred)
    await table.gm("poison apply", poison="nightcap", target=table.mira, secret=True)
    file, other = await exported(table.gm), Server(table, "Elsewhere")
    await other.gm("homebrew copy", poison="arsenic", name="Swill")

    preview = await other.gm("campaign import", file=("campaign.json", file))
    adds, clashes = preview.text.split("clash")
    assert "Grog, Nightcap." in adds and "Swill" in clashes and "Unused" not in preview
    await other.gm.press("Import", preview)
    assert not (await other.fred("poison info", poison="grog")).refused
    assert (await other.fred("poison info", poison="nightcap")).refused
    assert not (await other.gm("poison info", poison="nightcap")).refused
    assert "Arsenic" in await other.gm("poison info", poison="swill")


async def test_a_campaign_keeps_its_name_and_its_players_are_told(table):
    keep = table.guild.create_text_channel("keep")
    gm = table.gm.at(keep)
    await gm("campaign create", name="The Siege")
    unnamed, named = await exported(table.gm), await exported(gm)
    await import_(gm, unnamed)
    await import_(table.gm, named)
    with table.database() as db:
        assert sorted(c.name for c in campaigns.of_guild(db, table.guild.id)) == ["", "The Siege"]
    assert "imported" in table.posts(keep)[-1] and "imported" in table.posts()[-1]


@pytest.mark.parametrize("way_out", ["delete", "import"])
@pytest.mark.parametrize("damaged", ["campaigns", "characters"])
async def test_a_campaign_that_cannot_be_read_can_be_deleted_or_replaced(table, damaged, way_out):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    before, file = table.state(), await exported(table.gm)
    with table.database() as db:
        db.execute(f"UPDATE {damaged} SET doc = '[]'")
    if way_out == "delete":
        await table.gm.press("Delete", await table.gm("campaign delete"))
        assert table.state()["campaigns"] == []
    else:
        await import_(table.gm, file)
        assert table.state() == before


async def test_calls_cover_names_a_fight_and_the_style_come_through(table):
    await table.gm("homebrew copy", poison="ale", name="Grog")
    await table.gm("campaign settings", style="play-by-post")
    await table.gm("poison apply", poison="grog", target=table.fred, known_as="Marsh fever")
    await table.gm("clock round")
    await table.gm("call", resist="magic", characters="Fred", modifier=-20)
    file, other = await exported(table.gm), Server(table, "Elsewhere")
    posts = len(table.posts())

    await import_(other.gm, file)
    assert "play-by-post" in await other.fred("campaign settings")
    assert "Grog" not in other.transcript() + (await other.fred("poison list")).text
    assert "needed 30" in await other.gm("resist magic", character="Fred")
    assert "Round 3" in await other.gm.press("Next round")
    await other.gm("poison reveal")
    assert "Grog" in await other.fred("history") and "Grog" in await other.fred("poison list")
    assert len(table.posts()) == posts


async def test_the_board_outlives_an_import_and_goes_with_its_campaign(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    file = await exported(table.gm)
    await table.gm("poison cure")
    await table.gm("board")
    await table.wait(seconds=10)
    board = next(post for post in table.posts() if post.stored.pinned)
    assert "Snake Bite" not in board

    await import_(table.gm, file)
    await table.wait(seconds=10)
    assert "Snake Bite" in board
    await table.gm.press("Delete", await table.gm("campaign delete"))
    assert board.stored.id not in [post.stored.id for post in table.posts()]


async def test_an_import_is_refused_where_the_bot_cannot_post(table):
    file = await exported(table.gm)
    mute = {table.guild.me: discord.PermissionOverwrite(send_messages=False)}
    closed = table.guild.create_text_channel("closed", overwrites=mute)
    assert (await import_(table.gm.at(closed), file)).refuses("Send Messages")
