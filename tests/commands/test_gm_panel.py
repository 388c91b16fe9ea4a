"""`/gm`: all that waits for the GM, in one private place."""

from tests.commands.stage import FAIL, brew, deny, everyone, leave, party, toml


async def start_dying(table, player):
    await table.gm("poison apply", poison="cyanide", target=player)
    await player("resist poison", roll=FAIL)
    await player("resist death", roll=FAIL)


async def test_the_dying_are_decided_on_it(table):
    assert not (await table.gm("gm")).buttons
    await start_dying(table, table.fred)
    await start_dying(table, table.mira)
    panel = await table.gm("gm")
    assert panel.private
    panel = await table.gm.press("Dead: Fred", panel)
    panel = await table.gm.press("Spare", panel)
    assert table.body("Fred").dead and table.body("Mira").unconscious
    assert "dying" not in panel
    assert not any("Spare" in post.buttons for post in table.posts())


async def test_a_dying_player_character_pings_the_gm_once(table):
    await start_dying(table, table.fred)
    await table.gm("character damage", character="Fred", hitpoints=1)
    await table.mira("resist magic")
    await leave(table, days=2)
    await table.restart(hours=1)
    assert table.body("Fred").dying and table.pinged.count(table.gm.id) == 1


async def test_a_dying_npc_pings_nobody(table):
    await table.gm("character create", name="Guard", npc=True)
    await table.gm("poison dose", poison="cyanide", characters="Guard", delay="1m")
    table.dice.show(then=FAIL)
    await table.wait(minutes=15)
    assert table.body("Guard").dying and not table.pinged


async def test_open_tiers_and_damage_to_give_are_settled_on_it(table):
    await brew(table, toml("Nettle"))
    await table.gm("poison apply", poison="nettle", target=table.fred)
    await table.gm("poison adjust", level="lethal")
    await table.fred("resist poison", roll=FAIL)
    form = await table.gm.press("Deal damage or Red", await table.gm("gm"))
    panel = await table.gm.fill(form, {"red": "2"})
    await table.gm.press("Pick for me", await table.gm.press("Pick penalty", panel))
    assert table.body("Fred").red >= 2 and not table.body("Fred").unchosen(0)
    assert "Pick penalty" not in (await table.gm("gm")).buttons


async def test_secrets_and_requests_are_on_it(table):
    await party(table)
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    await table.mira("poison treat", remedy="Tea", character="Fred")
    panel = await table.gm("gm")
    assert "Snake Bite" in panel and "Tea" in panel
    panel = await table.gm.press("Refuse", panel)
    assert "Tea" not in panel
    await table.gm.press("Reveal", panel)
    assert not everyone(table)["Fred"].secrets and table.poisoning("Fred")


async def test_no_two_of_its_buttons_have_the_same_label(table):
    for poison in ("snakebite", "ale"):
        await table.gm("poison apply", poison=poison, target=table.fred, secret=True)
    await table.gm("poison apply", poison="morphine", target=table.fred, known_as="Ague")
    labels = (await table.gm("gm")).buttons
    assert len(set(labels)) == len(labels), labels


async def test_posts_that_cannot_be_delivered_are_on_it(table):
    await table.gm("campaign settings", rolls="auto")
    await table.gm("poison apply", poison="ale", target=table.fred)
    deny(table, table.channel, "send_messages")
    await table.wait(minutes=21)
    assert f"<#{table.channel.id}>" in (await table.gm("gm")).markdown


async def test_optional_choices_are_behind_the_gm_button(table):
    tick = await table.fred("resist knockout", roll=FAIL)
    assert tick.buttons == ["GM"]
    await table.gm.decide("Unconscious", tick)
    assert table.body("Fred").unconscious
