"""Campaigns: their places, GMs and settings, and how long a server's data is kept."""

import discord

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


async def test_a_gm_channel_that_players_can_read_is_refused(table):
    hidden = {table.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    sees = discord.PermissionOverwrite(view_channel=True)
    players = table.guild.create_role("Players")
    await table.env.settle()
    overwrites = {
        "everyone": {},
        "Players": hidden | {table.managers: sees, table.guild.me: sees, players: sees},
        "Mira": hidden | {table.managers: sees, table.guild.me: sees, table.mira.member: sees},
        "View Channel": hidden | {table.managers: sees},
    }
    for number, (cause, rights) in enumerate(overwrites.items()):
        channel = table.guild.create_text_channel(f"screen-{number}", overwrites=rights)
        answer = await table.gm("campaign settings", gm_channel=channel, rolls="auto")
        assert answer.refuses(cause), answer
    shown = await table.gm("campaign settings")
    assert "secrets go by DM" in shown and "Rolls: ask" in shown


async def test_no_option_is_accepted_and_then_ignored(table):
    screen = await table.hide_gm_channel()
    both = await table.gm("campaign settings", gm_channel=screen, no_gm_channel=True)
    assert both.refuses("not both")
    assert (await table.gm("campaign gm", remove=True)).refuses("whom")


async def test_the_stand_in_for_a_hidden_channels_name_is_never_kept(table):
    vault, crypt = (table.guild.create_text_channel(name) for name in ("vault", "crypt"))
    await table.env.settle()
    for channel in vault, crypt:
        table.env.bot.get_channel(channel.id).name = "___hidden___"
    assert "vault" in await table.gm("campaign create", where=vault)
    assert "hidden" not in await table.gm.at(crypt)("campaign create")
    assert await table.gm.suggestions("campaign export", "campaign") == ["Campaign 1", "vault"]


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


async def test_a_style_sets_the_wait_unless_one_is_given_with_it(table):
    assert "1 day" in await table.gm("campaign settings", style="play-by-post")
    shown = await table.gm("campaign settings", style="live", wait="3 minutes")
    assert "Style: live" in shown and "3 minutes" in shown
    assert (await table.fred("campaign settings", style="always-on")).refused


async def test_a_moved_character_keeps_their_call_and_their_cover_name(table):
    keep = table.guild.create_text_channel("keep")
    gm, fred = table.gm.at(keep), table.fred.at(keep)
    await gm("clock advance", time="3 days")
    await gm("poison apply", poison="snakebite", target=table.fred, known_as="Fever")
    await gm("call", resist="magic", characters="Fred", modifier=-20)
    await gm.press("Move 1 character", await gm("campaign create"))
    assert "needed 30" in await fred("resist magic")
    await fred("resist poison")
    assert "Snake Bite" not in table.transcript(keep) + (await fred("history")).text
    assert "Fever (Snake Bite)" in await gm("history")
