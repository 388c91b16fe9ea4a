"""What the clock does while people are away, in each style of campaign."""

import discord
import pytest

from bot.cards.views.help import welcome
from bot.engine.roll import RollKind
from bot.engine.span import DAY, HOUR, MINUTE
from tests.commands.stage import FAIL, campaign, leave, party, rolls_made, seed_dice


def offers(person):
    return [each for each in person.sees() if each.private and "Live" in each.buttons]


async def test_the_styles_are_offered_once_in_private_with_a_gms_first_poisoning(table):
    await table.fred("poison apply", poison="ale", target=table.fred)
    await table.gm("poison apply", poison="ale", target=table.mira)
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    (offer,) = offers(table.gm)
    assert not offers(table.fred) and campaign(table).settings.style == "always-on"
    await table.gm.press("Play by post", offer)
    settings = campaign(table).settings
    assert (settings.style, settings.wait) == ("play-by-post", DAY)


async def test_the_welcome_offers_them_to_gms(table):
    live = next(each.control.id for each in welcome({}).rows[0] if each.label == "Live")
    assert (await table.fred.forge(live)).refused
    await table.gm.forge(live)
    await table.gm("poison apply", poison="ale", target=table.fred)
    assert campaign(table).settings.style == "live" and not offers(table.gm)


async def test_a_style_sets_defaults_that_can_still_be_changed(table):
    await table.gm("campaign settings", style="play-by-post")
    assert campaign(table).settings.wait == DAY
    await table.gm("campaign settings", wait="12 hours")
    settings = campaign(table).settings
    assert (settings.style, settings.wait) == ("play-by-post", 12 * HOUR)
    await table.gm("campaign settings", style="live", wait="2 minutes")
    assert campaign(table).settings.wait == 2 * MINUTE


async def cliffhanger(table, style):
    await party(table)
    await table.gm("campaign settings", style=style)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=5)
    await table.fred.press("Roll")


@pytest.mark.parametrize("down", [False, True], ids=["up", "down"])
async def test_a_live_game_pauses_as_of_the_ninetieth_idle_minute(table, down):
    await cliffhanger(table, "live")
    await table.wait(minutes=20)
    await table.gm("poison apply", poison="ale", target=table.mira, secret=True)
    await table.fred("poison status")
    await (table.restart(days=7) if down else leave(table, days=7))
    await table.wait(seconds=5)
    clock = campaign(table).clock
    assert clock.paused and clock.game == 95 * MINUTE * 1000
    assert all(entry.at <= 95 * MINUTE for entry, _ in rolls_made(table))
    assert table.poisoning("Fred").rolled == 2
    (notice,) = [post for post in table.posts() if "Resume" in post.buttons]
    assert "Fred" in notice and "Snake Bite" in notice and "Mira" not in notice
    assert "<@" not in notice.markdown
    assert notice.stored.flags & discord.MessageFlags.suppress_notifications.flag
    await table.gm.press("Resume", notice)
    await table.wait(minutes=36)
    assert table.poisoning("Fred").rolled == 3


@pytest.mark.parametrize("down", [False, True], ids=["up", "down"])
async def test_an_open_ask_freezes_in_a_live_games_pause(table, down):
    await table.gm("campaign settings", style="live", wait="2 hours")
    tick = await table.gm("poison apply", poison="snakebite", target=table.fred)
    await (table.restart(days=7) if down else leave(table, days=7))
    await table.wait(seconds=5)
    assert not rolls_made(table) and ":R>" not in tick.markdown
    await table.gm.press("Resume")
    await table.wait(minutes=29)
    assert not rolls_made(table)
    await table.wait(minutes=2)
    assert rolls_made(table)


async def test_only_an_open_action_puts_off_a_live_games_pause(table):
    await cliffhanger(table, "live")
    await table.wait(minutes=80)
    await table.mira("resist magic")
    await table.wait(minutes=80)
    await table.mira("resist magic", private=True)
    await table.gm("poison apply", poison="ale", target=table.mira, secret=True)
    await table.undo()
    assert not campaign(table).clock.paused
    await table.wait(minutes=11)
    assert campaign(table).clock.paused


async def test_one_undo_brings_back_an_evening_that_was_always_on(table):
    await cliffhanger(table, "always-on")
    evening = table.state()["characters"]
    await leave(table, days=7)
    assert not table.body("Fred").poisonings
    preview = await table.gm("undo")
    menu = preview.controls[-1]
    await table.gm.press("Undo", await table.gm.choose(preview, menu["options"][0]["label"]))
    assert table.state()["characters"] == evening and campaign(table).clock.paused


@pytest.mark.parametrize("seed", range(3))
async def test_by_post_a_player_who_looks_in_twice_a_day_makes_every_roll(table, seed):
    seed_dice(table, seed)
    await table.gm("campaign settings", style="play-by-post")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    for visit in range(14):
        await (table.restart(hours=12) if visit == 1 else leave(table, hours=12))
        await table.wait(seconds=5)
        if any("Roll" in post.buttons for post in table.posts()):
            posts = len(table.posts())
            assert not (await table.fred.press("Roll")).refused
            assert len(table.posts()) <= posts + 1
            assert not any("Roll" in post.buttons for post in table.posts())
    own = [entry.by for entry, made in rolls_made(table) if made.roll.kind is RollKind.POISON]
    assert own == [table.fred.id] * 20


async def test_by_post_one_press_stops_at_resist_death(table):
    await table.gm("campaign settings", style="play-by-post")
    await table.gm("poison apply", poison="cyanide", target=table.fred)
    await table.fred.press("Roll")
    await table.gm.press("Let it run")
    await leave(table, hours=5)
    table.dice.show(0, then=FAIL)
    await table.fred.press("Roll")
    kinds = [made.roll.kind for _, made in rolls_made(table)]
    assert kinds.count(RollKind.POISON) > 2 and RollKind.DEATH not in kinds
    await table.fred.press("Roll")
    assert table.body("Fred").dying


@pytest.mark.parametrize(("down", "left"), [(0, 24), (10, 14), (30, 24)])
async def test_by_post_the_wait_is_a_day_and_starts_again_if_it_ends_in_downtime(table, down, left):
    await table.gm("campaign settings", style="play-by-post")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.restart(hours=down)
    await leave(table, hours=left, minutes=-5)
    assert not rolls_made(table)
    await table.wait(minutes=10)
    assert rolls_made(table)


async def test_by_post_a_roll_that_fell_due_in_downtime_is_asked_for(table):
    await table.gm("campaign settings", style="play-by-post")
    await table.gm("poison apply", poison="snakebite", target=table.fred, delay="1h")
    await table.restart(days=3)
    await leave(table, hours=23)
    assert not rolls_made(table) and "Roll" in table.posts()[-1].buttons
