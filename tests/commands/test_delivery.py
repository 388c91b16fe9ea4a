"""Posts reach the right people, whatever Discord refuses."""

import re

import discord
import pytest

from bot.cards.posts import layout
from tests.table import Server

FAIL = 99


def resists(messages):
    """The number of each Active Resist that they tell, alone or in a digest."""
    said = "\n".join(message.text for message in messages)
    runs = re.findall(r"[Rr]esists? (\d+)(?: to (\d+))? of", said)
    return [n for first, last in runs for n in range(int(first), int(last or first) + 1)]


async def test_one_campaigns_exception_does_not_end_the_timer_loop(table, logged_errors):
    other = Server(table, "Elsewhere")
    for server in table, other:
        await server.gm("campaign settings", rolls="auto")
        await server.gm("poison apply", poison="snakebite", target=server.fred)
    table.dice.show(RuntimeError("a die fell off the table"))
    await table.wait(hours=1, seconds=59)
    assert (len(table.posts()), len(other.posts())) == (1, 2)
    assert "a die fell off" in logged_errors.pop() and not logged_errors
    await table.wait(seconds=1)
    assert resists(table.posts()) == [1, 2]


async def ticking_in(table, channel):
    await table.gm("campaign settings", rolls="auto")
    await table.gm.at(channel)("poison apply", poison="snakebite", target=table.fred)


def sends(table, channel):
    path = f"/channels/{channel.id}/messages"
    return sum(request.path == path for request in table.env.http_requests)


async def test_a_lost_permission_keeps_the_results_until_it_is_back(table):
    await ticking_in(table, table.channel)
    role = table.env.backend.get_guild(table.guild.id).members[table.guild.me.id].role_ids[0]
    rights = table.env.backend.get_role(table.guild.id, role).permissions
    everyone = discord.Permissions(view_channel=True, use_application_commands=True).value
    table.env.backend.edit_role(table.guild.id, role, {"permissions": 0})
    table.env.backend.edit_role(table.guild.id, table.guild.id, {"permissions": everyone})
    await table.wait(hours=3)
    await table.restart()
    await table.wait(hours=3)
    (notice,) = table.dms(table.gm)
    assert f"I cannot post in <#{table.channel.id}>" in notice.markdown
    assert sends(table, table.channel) <= 10

    table.env.backend.edit_role(table.guild.id, role, {"permissions": rights})
    await table.wait(seconds=10)
    assert resists(table.posts()) == [1, 2, 3, 4, 5, 6, 7]
    assert (len(table.posts()), len(table.dice.rolled)) == (3, 7)  # The backlog is one digest.


async def test_a_locked_thread_gets_its_results_once_it_is_open(table):
    thread = table.thread("marsh")
    await ticking_in(table, thread)
    table.env.inject_error("POST", f"/channels/{thread.id}/*", status=403, code=160005, times=3)
    await table.wait(hours=1, minutes=10)
    assert resists(table.posts(thread)) == [1, 2]
    assert len(table.dms(table.gm)) == 1


@pytest.mark.parametrize(("status", "code"), [(400, 50083), (404, 10008)])
async def test_an_ask_that_is_archived_or_deleted_gets_its_result_as_a_new_post(
    table, status, code
):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.env.inject_error("PATCH", "/channels/*", status=status, code=code, times=None)
    await table.wait(minutes=10)
    assert ["✅" in post for post in table.posts()] == [False, True]


async def test_a_deleted_channels_results_go_to_the_gm_until_the_poisoning_is_moved(table):
    cellar = table.guild.create_text_channel("cellar")
    await ticking_in(table, cellar)
    table.env.backend.delete_channel(cellar.id)
    await table.wait(hours=2)
    told = table.transcript(table.gm.member.user.dm_channel)
    assert told.count("It has been deleted") == 1 and resists(table.dms(table.gm)) == [2, 3]
    assert sends(table, cellar) == 1
    await table.gm("poison adjust", here=True)
    await table.wait(hours=1)
    assert resists(table.posts()) == [4]


async def test_a_message_that_automod_blocks_holds_up_no_other(table):
    await ticking_in(table, table.channel)
    table.env.inject_error("POST", f"/channels/{table.channel.id}/*", status=400, code=200000)
    await table.wait(hours=2)
    assert (resists(table.dms(table.gm)), resists(table.posts())) == ([2], [1, 3])


async def test_a_bug_in_the_wording_of_one_post_holds_up_no_other(
    table, monkeypatch, logged_errors
):
    await ticking_in(table, table.channel)
    with monkeypatch.context() as bug:
        bug.delattr(layout, "card")
        await table.wait(hours=1)
    await table.wait(hours=1)
    assert resists(table.posts()) == [1, 3] and "could not word" in table.posts()[1]
    assert "AttributeError" in logged_errors.pop()


async def test_a_result_whose_reply_fails_is_posted_through_the_outbox(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await table.fred.member.slash(table.channel, "resist poison")
    assert table.transcript().count("✅") == 1
    assert len(table.dice.rolled) == 1


@pytest.mark.parametrize("mode", ["ask", "manual"])
async def test_no_ping_at_night_and_one_afterwards(table, mode):
    await table.fred("character preferences", quiet_hours="23:00-08:00", time_zone="europe/berlin")
    await table.gm("campaign settings", rolls=mode)
    await table.wait(hours=2)  # 03:00 in Berlin.
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=4, minutes=59)
    assert table.pinged == []
    await table.wait(hours=9)
    assert table.pinged == [table.fred.id]


async def test_without_a_gm_channel_it_goes_by_dm_where_its_buttons_work(table):
    table.dice.show(FAIL)
    await table.gm("poison apply", poison="arsenic", target=table.fred, secret=True)
    (dm,) = table.dms(table.gm)
    await table.gm.member.user.click(dm.handle, label="Roll")
    assert "Resist Death" in dm and "✅" in dm

    table.env.backend.remove_member_role(table.guild.id, table.gm.id, table.managers.id)
    refusal = await table.gm.member.user.click(dm.handle, label="GM")
    assert "Only a GM" in refusal.response.content and table.posts() == []


async def test_a_secret_that_cannot_be_delivered_is_held_and_never_public(table):
    dm = table.gm.member.user.dm_channel
    table.env.inject_error(
        "POST", f"/channels/{dm.id}/messages", status=403, code=50007, times=None
    )
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.wait(hours=3)
    assert table.posts() == table.dms(table.gm) == []
    screen = await table.hide_gm_channel()
    assert resists(table.posts(screen)) == [1, 2, 3, 4]


async def test_a_deleted_gm_channel_sends_secrets_by_dm(table):
    screen = await table.hide_gm_channel()
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    table.env.backend.delete_channel(screen.id)
    await table.wait(hours=2)
    told = table.transcript(table.gm.member.user.dm_channel)
    assert told.count("I cannot post") == 1 and resists(table.dms(table.gm)) == [2, 3]
    assert table.posts() == []


async def test_a_post_delayed_into_quiet_hours_is_silent_and_a_later_ask_pings(table):
    await table.fred("character preferences", quiet_hours="02:00-05:00", time_zone="UTC")
    await table.gm("campaign settings", wait="3h")
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="100m")
    table.env.inject_error("POST", "/channels/*", status=503, times=None)
    await table.wait(hours=2, minutes=5)
    table.env.backend.faults.clear()
    await table.wait(minutes=1)
    assert table.pinged == [] and is_silent(table)
    await table.wait(hours=6)
    assert table.pinged == [table.fred.id]


async def test_a_post_is_silent_only_if_everyone_whom_it_concerns_is_quiet(table):
    await table.fred("character preferences", quiet_hours="00:00-08:00", time_zone="UTC")
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="1h")
    await table.gm("poison apply", poison="snakebite", target=table.mira, delay="2h")
    await table.wait(hours=1)
    assert is_silent(table)
    await table.wait(hours=1)
    assert not is_silent(table)


def is_silent(table):
    """The last message sent."""
    sent = [each.json for each in table.env.http_requests if each.path.endswith("/messages")]
    return bool(sent[-1].get("flags", 0) & discord.MessageFlags.suppress_notifications.flag)
