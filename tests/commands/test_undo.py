"""Undo and the history."""

import json

from bot.game import undo_records
from bot.game.core import limits
from tests.commands.stage import FAIL, leave
from tests.commands.test_archive import exported, import_


async def test_undo_shows_what_it_would_reverse_and_changes_nothing_until_pressed(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=90)
    before = table.state()
    preview = await table.gm("undo")
    assert preview.private and "90" in preview and "takes Snake Bite" not in preview
    assert table.state() == before


async def test_an_earlier_action_goes_with_the_later_ones_on_the_same_characters_only(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    await table.wait(hours=2)
    preview = await table.gm.choose(await table.gm("undo"), "Fred takes Snake Bite")
    assert preview.text.count("Fred resists") == 3 and "Mira" not in preview
    await table.gm.press("Undo", preview)
    assert list(table.state()["characters"]) == ["Mira"]
    assert table.poisoning("Mira").rolled == 3

    await table.undo()
    assert table.state()["characters"] == {}


async def test_an_undone_roll_waits_for_a_person_or_the_next_jump(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(hours=1)
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "01:00:00"))
    await table.wait(minutes=50)
    assert table.poisoning("Fred").rolled == 1 and "Roll" in table.posts()[-1].buttons
    await table.gm("clock advance", time="1s")
    assert table.poisoning("Fred").rolled == 2


async def test_a_roll_that_was_never_made_is_asked_as_usual_after_an_undo(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison cure")
    await table.undo()
    await table.wait(minutes=10)
    assert table.poisoning("Fred").rolled == 1


async def test_undoing_a_clock_change_undoes_all_that_followed(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    before = table.state()
    await table.gm("clock advance", time="3h")
    await table.gm("poison apply", poison="ale", target=table.mira)
    await table.gm("campaign settings", rolls="auto")
    await table.gm("clock pause")
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "3 hours later"))
    assert table.state() == before


async def test_an_undo_that_has_grown_since_its_preview_asks_again(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    preview = await table.gm("undo")
    await table.fred("resist poison", roll=42)
    again = await table.gm.press("Undo", preview)
    assert "More has happened" in again and "42" in again
    assert "Undone" in await table.gm.press("Undo", again)
    assert (await table.gm("undo")).refuses("nothing to undo")


async def test_a_deleted_character_comes_back_even_if_the_name_was_taken(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred.press("Delete", await table.fred("character delete", character="Fred"))
    await table.mira("character create", name="Fred")
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "Deleted"))
    await table.fred.press("Roll")
    assert table.poisoning("Fred 2").rolled == 1


async def test_the_history_keeps_undone_rolls_and_marks_who_did_what(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=90)
    await table.undo()
    await table.gm("poison adjust", modifier=10, reason="a poultice")
    await table.gm("clock round")
    lines = (await table.mira("history", character="Fred")).text.splitlines()
    failure, its_marks, adjustment, ruling, success, by_bot = lines[-6:]
    assert "90" in failure and its_marks.endswith(f"by <@{table.fred.id}> · undone")
    assert "a poultice" in adjustment and ruling.endswith(f"by <@{table.gm.id}> · GM override")
    assert "00" in success and "= 60" in by_bot and by_bot.endswith("by the bot")


async def test_the_history_is_paged_and_filtered(table):
    for die in range(20):
        await table.fred("resist magic", roll=die)
        await table.mira("resist stun", roll=die)
    page = await table.fred("history", character="Fred")
    assert "19, needed" in page and "Mira" not in page and page.buttons == ["Older"]
    await table.fred.press("Older", page)
    await table.fred.press("Older", page)
    assert "00 (critical)" in page and page.buttons == ["Newer"]


async def test_the_notice_says_what_was_undone(table):
    await table.gm("poison apply", poison="ale", target=table.mira)
    await table.undo()
    assert "~~**Mira** takes **Ale**" in table.posts()[-1].markdown


async def test_undoing_a_jump_leaves_later_homebrew_to_be_undone_by_itself(table):
    await table.gm("clock advance", time="1h")
    await table.gm("homebrew copy", poison="ale", name="Grog")
    preview = await table.gm.choose(await table.gm("undo"), "1 hour later")
    assert "Grog" not in preview
    await table.gm.press("Undo", preview)
    assert table.state()["homebrew"]
    await table.undo()
    assert not table.state()["homebrew"]


async def test_go_on_is_offered_again_after_it_is_undone(table):
    await table.gm("campaign settings", rolls="manual")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    stopped = await table.gm("clock advance", time="5h")
    await table.gm.press("Go on", stopped)
    await table.undo()
    await table.gm.press("Go on")
    assert table.state()["campaigns"][0][1] == 5 * 3600


async def test_rolls_go_on_by_themselves_once_the_clock_is_back_before_them(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("poison adjust", modifier=5)
    await table.gm("clock advance", time="8h")
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "adjusted"))
    await table.undo()
    await table.wait(hours=1)
    assert table.poisoning("Fred").rolled == 2


async def test_undoing_one_dose_keeps_homebrew_known_that_another_has_used(table):
    await table.gm("homebrew copy", poison="ale", name="Grog")
    for player in table.fred, table.mira:
        await table.gm("poison apply", poison="grog", target=player)
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "Fred takes"))
    assert not (await table.mira("poison info", poison="grog")).refused


async def test_a_roll_made_after_a_reveal_waits_when_the_reveal_is_undone(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.gm("poison reveal")
    await table.wait(hours=1)
    await table.fred("resist poison")
    rolled = len(table.dice.rolled)
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "in secret"))
    await table.wait(minutes=30)
    (secret,) = table.state()["characters"]["Fred"][2].values()
    assert secret.poisonings[0].rolled == 1 and len(table.dice.rolled) == rolled
    assert "Roll" in table.dms(table.gm)[-1].buttons


async def test_the_preview_puts_peoples_actions_first_and_names_every_character(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("clock advance", time="12h")
    await table.mira("character create", name="Bryn")
    text = (await table.gm.choose(await table.gm("undo"), "12 hours later")).text
    assert text.index("Bryn") < text.index("Fred")
    assert "Deletes: Bryn" in text and "Changes: Fred" in text


async def test_the_menu_pages_through_all_that_is_kept(table):
    await table.gm("poison apply", poison="ale", target=table.mira)
    for _ in range(50):
        await table.gm("clock round")
    preview = await table.gm("undo")
    for _ in range(2):
        await table.gm.press("Older", preview)
    assert preview.buttons == ["Undo", "Newer"]
    (menu,) = (control for control in preview.controls if "options" in control)
    await table.gm.press("Undo", await table.gm.choose(preview, menu["options"][-1]["label"]))
    assert table.state()["characters"] == {}


async def test_a_secret_call_is_undone_in_secret(table):
    await table.fred("character create", name="Fred")
    posts = len(table.posts())
    await table.gm("call", resist="magic", characters="Fred", secret=True)
    await table.undo()
    assert "undone" in await table.gm("history") and "Fred" in table.state()["characters"]
    assert "undone" not in await table.fred("history") and len(table.posts()) == posts


async def test_the_undo_records_of_large_ticks_stay_under_their_cap(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    file = json.loads(await exported(table.gm))
    (fred,) = file["characters"]
    fred["open"]["body"]["penalties"] = [{"text": "x" * 4000}] * 100
    file["characters"] = [fred | {"id": n, "name": f"Fred {n}"} for n in range(1, 9)]
    await import_(table.gm, json.dumps(file).encode())
    evening = paused(table.state())
    for _ in range(12):
        await table.wait(hours=1)
        with table.database() as db:
            (size,) = db.execute("SELECT sum(length(doc)) FROM actions").fetchone()
        assert 3_000_000 < size <= undo_records.MOST_BYTES
    await take_back_the_idle_time(table)
    assert table.state() == evening


def paused(state):
    ((scope, now, _, *rest),) = state["campaigns"]
    return state | {"campaigns": [(scope, now, True, *rest)]}


async def take_back_the_idle_time(table):
    preview = await table.gm.choose(await table.gm("undo"), "nobody acted")
    assert "Undone." in await table.gm.press("Undo", preview)


async def test_an_idle_stretch_is_one_choice_however_many_ticks_it_had(table):
    table.dice.show(then=FAIL)
    await table.gm("character create", name="Guard", npc=True)
    await table.gm("poison dose", poison="ale", characters="Guard")
    await table.gm("poison adjust", rolls_left=0, lasting_every="1 minute")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=5)
    await table.fred("character set", poison=70)
    evening = paused(table.state())
    await table.wait(hours=5, minutes=10)
    assert table.poisoning("Guard").lasting_failures > limits.UNDO + limits.PRUNE_EVERY
    await table.fred("history")
    await table.gm("clock pause")
    await table.wait(hours=3)
    await table.mira("resist magic")

    await take_back_the_idle_time(table)
    await leave(table, days=1)
    assert table.state() == evening
    assert "nobody acted" not in await table.gm("undo")
    await table.fred.press("Roll")
    assert table.poisoning("Fred").rolled == 1


async def test_a_short_wait_or_one_without_ticks_is_no_idle_stretch(table):
    await table.fred("character create", name="Fred")
    await leave(table, days=1)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=89)
    assert "nobody acted" not in await table.gm("undo")
    await table.wait(minutes=1)
    assert "nobody acted" in await table.gm("undo")


async def test_a_week_that_the_bot_was_down_can_be_taken_back(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    evening = paused(table.state())
    await table.restart(days=7)
    await take_back_the_idle_time(table)
    assert table.state() == evening


async def test_taking_back_a_stretch_of_secret_ticks_tells_the_players_only_of_the_pause(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.wait(hours=5)
    posts = len(table.posts())
    await take_back_the_idle_time(table)
    (pause,) = table.posts()[posts:]
    assert "paused" in pause and "undone" not in pause and "Resume" in pause.buttons


async def test_a_call_goes_with_its_answers_and_an_undone_answer_waits_for_a_person(table):
    await table.fred("character create", name="Fred")
    await table.gm("call", resist="magic", characters="Fred", reason="A hex")
    await table.fred.press("Roll")
    await table.undo()
    await table.wait(hours=1)
    assert len(table.dice.rolled) == 1
    await table.fred.press("Roll")
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "A hex"))
    assert not any("Roll" in post.buttons for post in table.posts())
    assert (await table.fred("history")).text.count("· undone") == 3


async def test_an_undone_request_for_a_remedy_cannot_be_allowed(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    request = await table.fred("poison treat", remedy="Antivenom")
    allow = request.controls[0]["custom_id"]
    await table.undo()
    assert not request.buttons and (await table.gm.forge(allow)).refused


async def test_undoing_the_end_of_a_fight_brings_back_its_buttons(table):
    await table.gm("clock round")
    await table.gm.press("End the fight")
    await table.undo()
    assert "Round 3" in await table.gm.press("Next round")


async def test_a_live_games_pause_is_undone_to_where_it_paused(table):
    await table.gm("campaign settings", style="live")
    await table.restart(days=7)
    await table.gm.press("Undo", await table.gm.choose(await table.gm("undo"), "01:30:00"))
    assert table.state()["campaigns"][0][1:3] == (90 * 60, False)
