"""What Discord itself does to commands and answers: late, refused, or without the bot."""

from datetime import timedelta

import discord
import pytest
from simcord import InteractionResult, interactions
from simcord.backend import serializers

from tests.commands.stage import deny
from tests.table import Answer

JOINED = {"unavailable": None}  # False would mean the end of an outage.


def game_seconds(table):
    ((_, seconds, *_),) = table.state()["campaigns"]
    return seconds


def prepared(person, command, **options):
    """A command that has been typed. Call the result to have it reach the bot."""
    env, channel = person.table.env, person.channel
    root = env.backend.find_command(command.split()[0], None, type=1)
    leaf, nesting = interactions.walk_to_subcommand(root, command.split()[1:])
    given, resolved = interactions.build_options(
        person.member, command, leaf, options, channel_id=channel.id
    )
    data = {"id": root["id"], "name": root["name"], "type": 1, "resolved": resolved}
    data["options"] = interactions.nest_options(root, nesting, given)
    record, payload = interactions.base_payload(
        env.backend,
        type=2,
        channel_id=channel.id,
        guild_id=env.backend.get_channel(channel.id).guild_id,
        user_id=person.id,
        data=data,
    )

    def arrive():
        env.backend.emit("INTERACTION_CREATE", payload)
        return InteractionResult(env, record)

    arrive.payload = payload
    return arrive


def shift_the_hosts_clock(monkeypatch, **by):
    utcnow = discord.utils.utcnow
    monkeypatch.setattr(discord.utils, "utcnow", lambda: utcnow() + timedelta(**by))


async def ticking(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)


@pytest.mark.parametrize("clock_error", [0, 600, -600])
async def test_a_command_replayed_after_the_gm_has_repeated_it_is_dropped(
    table, monkeypatch, clock_error
):
    shift_the_hosts_clock(monkeypatch, seconds=clock_error)
    await table.gm("clock pause")
    replay = prepared(table.gm, "clock advance", time="8h")
    await table.wait(seconds=20)
    await table.gm("clock advance", time="8h")
    replay()
    await table.env.settle()
    assert game_seconds(table) == 8 * 3600


async def test_a_command_that_is_late_but_still_counts_is_done_and_its_answer_edited_in(table):
    late = prepared(table.fred, "character create", name="Aldric")
    await table.wait(seconds=2)
    result = late()
    await table.env.settle()
    assert "Aldric" in table.state()["characters"] and result.response
    sent = [
        (each.method, each.path) for each in table.env.http_requests if "/webhooks" in each.path
    ]
    assert [(method, path.rpartition("/")[2]) for method, path in sent] == [("PATCH", "@original")]


async def test_a_host_whose_clock_is_ahead_refuses_nothing(table, monkeypatch):
    shift_the_hosts_clock(monkeypatch, minutes=10)
    assert (await table.gm("homebrew create")).result.modal
    await table.fred("resist magic")
    assert not (await table.fred("resist magic")).private
    assert len(table.dice.rolled) == len(table.posts()) == 2


async def test_a_host_that_has_slept_catches_up_within_a_minute(table, monkeypatch):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="7d")
    shift_the_hosts_clock(monkeypatch, days=7, hours=2)
    await table.wait(minutes=1)
    assert len(table.dice.rolled) == 3 and len(table.posts()) == 2


async def test_a_held_post_is_retried_within_a_minute_of_the_hosts_waking(table, monkeypatch):
    table.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    await table.gm("clock pause")
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.wait(hours=1, minutes=10)
    table.env.backend.faults.clear()
    shift_the_hosts_clock(monkeypatch, hours=8)
    await table.wait(minutes=1)
    assert table.dms(table.gm)


@pytest.mark.parametrize(
    ("in_thread", "permission", "named"),
    [
        (False, "view_channel", "View Channel"),
        (False, "send_messages", "Send Messages"),
        (True, "send_messages_in_threads", "Send Messages in Threads"),
    ],
)
async def test_a_dose_where_the_bot_cannot_post_is_refused(table, in_thread, permission, named):
    place = table.thread("marsh") if in_thread else table.channel
    deny(table, table.channel, permission)
    answer = await table.gm.at(place)("poison apply", poison="snakebite", target=table.fred)
    assert answer.refuses(named) and table.state()["characters"] == {}


async def test_only_an_unknown_channel_counts_as_deleted(table):
    await ticking(table)
    table.env.inject_error("POST", f"/channels/{table.channel.id}/*", status=404, times=2)
    await table.wait(hours=2)
    assert (len(table.posts()), table.dms(table.gm)) == (3, [])


async def test_an_invalid_post_goes_to_the_gm_and_the_log_has_discords_reason(table, caplog):
    await ticking(table)
    why = "Invalid Form Body\nIn components.0: too long"
    table.env.inject_error("POST", "/channels/*", status=400, code=50035, message=why)
    await table.wait(hours=1)
    warning, tick = table.dms(table.gm)
    assert "AutoMod" not in warning and "Snake Bite" in tick
    assert "50035" in caplog.text and "components.0" in caplog.text


@pytest.mark.parametrize("command", ["clock show", "resist magic"])
async def test_an_invalid_reply_still_gets_the_person_an_answer(table, caplog, command):
    why = "Invalid Form Body\nIn data.content: too long"
    table.env.inject_error("POST", "/interactions/*", status=400, code=50035, message=why)
    assert (await table.fred(command)).private
    assert len(table.posts()) == len(table.dice.rolled)
    assert "50035" in caplog.text and "data.content" in caplog.text


async def test_a_reply_whose_upload_is_refused_arrives_without_it(table):
    table.env.inject_error("POST", "/interactions/*", status=403, code=400001)
    answer = await table.fred("privacy")
    assert "would not take the file" in answer and answer.buttons and not answer.files


async def test_an_option_that_cannot_be_resolved_gets_an_answer(table):
    cellar = table.guild.create_text_channel("cellar")
    command = prepared(table.gm, "campaign create", where=cellar)
    command.payload["data"]["options"][0]["options"][0]["value"] = "1"
    result = command()
    await table.env.settle()
    assert Answer(table.env, result).refuses("that channel")


async def test_the_campaigns_of_a_server_that_kicks_the_bot_stand_still_until_it_returns(table):
    backend = table.env.backend
    await ticking(table)
    await table.wait(minutes=20)
    backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    await table.wait(days=2)
    assert (len(table.dice.rolled), table.dms(table.gm)) == (1, [])

    guild = backend.get_guild(table.guild.id)
    backend.emit("GUILD_CREATE", serializers.guild_create_payload(backend, guild))
    await table.wait(minutes=39)
    assert len(table.dice.rolled) == 1
    await table.wait(minutes=1)
    assert len(table.dice.rolled) == 2 and "Snake Bite" in table.posts()[-1]


async def test_without_the_bots_user_commands_get_the_invite_link_and_keep_the_data(table):
    await table.fred("character create", name="Fred")
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.guild.id)})
    for _ in range(2):
        await table.wait(days=20)
        answer = await table.gm("poison apply", poison="snakebite", target=table.fred)
        assert answer.refused and table.env.bot.invite_link in answer.markdown
    assert not table.body("Fred").poisonings


async def test_a_flood_is_refused_politely_and_only_for_that_person(table):
    flood = [prepared(table.fred, "resist magic") for _ in range(40)]
    results = [arrive() for arrive in (*flood, prepared(table.mira, "resist magic"))]
    await table.env.settle()
    *freds, miras = (Answer(table.env, result) for result in results)
    refused = sum(answer.refuses("try again in a moment") for answer in freds)
    assert refused > 0 and len(table.dice.rolled) == 41 - refused and not miras.refused
    assert not (await table.fred("resist magic")).refused


@pytest.mark.parametrize("system_channel", ["open", "closed to the bot", "none"])
async def test_a_new_server_is_welcomed_in_its_system_channel_or_the_first_open_one(
    table, system_channel
):
    backend = table.env.backend
    second, lobby = (table.guild.create_text_channel(name) for name in ("second", "lobby"))
    deny(table, table.channel, "send_messages")
    guild = backend.get_guild(table.guild.id)
    guild.system_channel_id = None if system_channel == "none" else lobby.id
    if system_channel == "closed to the bot":
        deny(table, lobby, "view_channel")
    backend.emit("GUILD_DELETE", {"id": str(guild.id)})
    await table.env.settle()
    backend.emit("GUILD_CREATE", serializers.guild_create_payload(backend, guild) | JOINED)
    await table.env.settle()

    (welcome,) = table.posts(lobby if system_channel == "open" else second)
    assert (
        f"</poison apply:{backend.find_command('poison', None, type=1)['id']}>" in welcome.markdown
    )
    await table.restart()
    assert sum(len(table.posts(each)) for each in (table.channel, second, lobby)) == 1
