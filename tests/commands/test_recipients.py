"""Whoever receives a secret is a GM at the moment it is sent or edited."""

import discord
import pytest
from simcord.backend.models import Overwrite

from tests.table import Message

FAIL = 99
VIEW = discord.Permissions(view_channel=True).value
ROLE, MEMBER = 0, 1


async def poison_in_secret(gm, poison="snakebite", **options):
    return await gm("poison apply", poison=poison, target=gm.table.fred, secret=True, **options)


def secrets(messages):
    return [each for each in messages if "Snake Bite" in each]


def dms_by_user(table):
    backend = table.env.backend
    return {
        user: [Message(table.env, each) for each in backend.messages[channel.id].values()]
        for channel in backend.channels.values()
        for user in channel.recipient_ids
    }


def fail_dms(table, person, status=403, code=50007, times=None):
    path = f"/channels/{person.member.user.dm_channel.id}/messages"
    table.env.inject_error("POST", path, status=status, code=code, times=times)


def let_in(table, channel, who, kind):
    table.env.backend.set_overwrite(channel.id, Overwrite(who, kind, allow=VIEW))


async def test_a_gm_who_is_taken_off_the_list_gets_no_more(table):
    await table.gm("campaign gm", who=table.mira)
    await poison_in_secret(table.mira)
    await table.gm("campaign gm", who=table.mira, remove=True)
    await table.wait(hours=2)
    assert (len(table.dms(table.mira)), len(secrets(table.dms(table.gm)))) == (1, 2)


@pytest.mark.parametrize("how", ["loses the role", "loses Manage Server", "leaves"])
async def test_when_the_only_known_gm_stops_being_one_the_owner_gets_them(table, how):
    backend, guild = table.env.backend, table.guild
    role = guild.create_role("Storytellers") if how == "loses the role" else table.managers
    await table.gm("campaign gm", who=role)
    ann = table.join("Ann", role)
    await poison_in_secret(ann)
    if how == "leaves":
        backend.remove_member(guild.id, ann.id)
    else:
        backend.remove_member_role(guild.id, ann.id, role.id)
    await table.wait(hours=2)
    told = dms_by_user(table)
    assert (len(told[ann.id]), len(secrets(told[backend.get_guild(guild.id).owner_id]))) == (1, 2)


async def test_a_gm_who_erases_their_data_leaves_their_secrets_to_another(table):
    await table.gm("campaign gm", who=table.mira)
    await poison_in_secret(table.gm)
    question = await table.gm.press("Erase my data", await table.gm("privacy"))
    await table.gm.press(question.buttons[0], question)
    await table.wait(hours=2)
    assert (len(table.dms(table.gm)), len(secrets(table.dms(table.mira)))) == (1, 2)


async def test_a_former_gms_copy_is_not_edited(table):
    await table.gm("campaign gm", who=table.mira)
    table.dice.show(FAIL)
    await poison_in_secret(table.mira, "arsenic")
    (copy,) = table.dms(table.mira)
    before = copy.text
    await table.gm("campaign gm", who=table.mira, remove=True)
    await table.gm("resist death", character="Fred", roll=17)
    assert [each.text for each in table.dms(table.mira)] == [before]
    assert any("17" in each for each in table.dms(table.gm))


@pytest.mark.parametrize("reader", ["everyone", "a role", "a member"])
async def test_a_gm_channel_that_players_come_to_read_gets_no_more_until_it_is_hidden(
    table, reader
):
    screen = await table.hide_gm_channel()
    await poison_in_secret(table.gm)
    who = {
        "everyone": (table.guild.id, ROLE),
        "a role": (table.guild.create_role("Players").id, ROLE),
        "a member": (table.mira.id, MEMBER),
    }[reader]
    let_in(table, screen, *who)
    await table.wait(hours=2)
    (warning,) = [each for each in table.dms(table.gm) if "Players can read" in each]
    assert f"<#{screen.id}>" in warning.markdown
    assert (len(table.posts(screen)), len(secrets(table.dms(table.gm)))) == (1, 2)

    table.env.backend.set_overwrite(screen.id, Overwrite(*who, deny=VIEW))
    await table.wait(hours=1)
    assert len(secrets(table.posts(screen))) == 2


async def test_a_manager_with_an_exception_does_not_spoil_the_gm_channel(table):
    screen = await table.hide_gm_channel()
    let_in(table, screen, table.join("Ann", table.managers).id, MEMBER)
    await poison_in_secret(table.gm)
    assert (len(table.posts(screen)), table.dms(table.gm)) == (1, [])


async def test_a_press_in_a_gm_channel_that_has_become_public_shows_nothing_there(table):
    screen = await table.hide_gm_channel()
    table.dice.show(FAIL, 17)
    await poison_in_secret(table.gm, "arsenic")
    (ask,) = table.posts(screen)
    before = ask.text
    let_in(table, screen, table.guild.id, ROLE)
    answer = await table.gm.at(screen).press(next(b for b in ask.buttons if b.startswith("Roll")))
    assert answer.private and "17" in answer
    assert [each.text for each in table.posts(screen)] == [before]


async def test_a_gm_whose_dms_are_closed_is_told_at_their_next_command(table):
    fail_dms(table, table.gm)
    await poison_in_secret(table.gm)
    assert (await table.fred("clock show")).followups == []
    (warning,) = (await table.gm("clock show")).followups
    assert warning.private and "Allow direct messages" in warning and "gm-channel" in warning

    table.env.backend.faults.clear()
    await table.wait(seconds=10)
    assert len(secrets(table.dms(table.gm))) == 1
    assert (await table.gm("clock show")).followups == []


@pytest.mark.parametrize(("status", "code"), [(400, 40003), (400, 50035), (404, 0)])
async def test_no_refusal_of_a_dm_drops_a_secret(table, status, code):
    fail_dms(table, table.gm, status, code, times=2)
    await poison_in_secret(table.gm)
    await table.wait(minutes=10)
    assert len(secrets(table.dms(table.gm))) == 1


async def test_a_secret_that_discord_will_not_take_holds_up_no_other(table):
    fail_dms(table, table.gm, 400, 50035, times=1)
    await poison_in_secret(table.gm, "ale")
    await poison_in_secret(table.gm)
    assert "Snake Bite" in table.dms(table.gm)[0]
    await table.wait(minutes=2)
    assert "Ale" in table.dms(table.gm)[1]
