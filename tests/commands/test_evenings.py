"""Three evenings at the table."""

import re

from tests.commands.stage import FAIL, PASS, leave


async def test_a_fight(table):
    gm, fred, mira, bystander = table.gm, table.fred, table.mira, table.join("Osric")
    await fred("character set", poison=90)
    await mira("character set", poison=70)

    # The assassin's dust catches both players and a guard whom nobody has written up.
    await gm("poison dose", poison="arsenic", characters="Fred, Mira, Guard")
    table.dice.show(15)
    dusted = await gm.press("Create 1 NPC and dose")
    assert "✅ Guard" in dusted and table.poisoning("Guard").rolled == 1
    await fred("resist poison", roll=30)
    table.dice.show(25)
    await mira.press("Roll", dusted)
    await gm.press("Step by rounds", dusted)

    # A slip of the finger poisons a bystander, and is taken back.
    await gm("poison apply", poison="arsenic", target=bystander)
    await table.undo()
    assert "Osric" not in await gm("character list")

    # Round two. The guard fails, and fails to resist death.
    table.dice.show(80, 80)
    second = await gm.press("Next round")
    assert "fails Resist Death" in second and table.body("Guard").dying
    await fred("resist poison", roll=12)
    await gm("poison adjust", character="Mira", modifier=40, level="slight", reason="antidote")
    assert "+ 40 GM's adjustment = 70" in await mira("resist poison", roll=65)
    await gm.press("Dead: Guard", second)

    # Two more rounds, in which the players leave the dice to the bot.
    for _ in range(3):
        await gm.press("Next round")
    assert table.transcript().count("All clear: Arsenic is gone") == 2
    assert [table.body(n).condition for n in ("Fred", "Mira", "Guard")] == [
        "awake",
        "awake",
        "dead",
    ]


async def test_a_week_of_play_by_post(table):
    thread = table.thread("the-marsh")
    gm, fred = table.gm.at(thread), table.fred.at(thread)
    await fred("character set", poison=90)
    await fred("character preferences", quiet_hours="23:00-08:00", time_zone="Europe/Berlin")

    # At one in the morning in Berlin, Fred is bitten. He sleeps, and the bot rolls for him.
    table.dice.show(then=5)
    await gm("poison apply", poison="snakebite", target=fred)
    await table.wait(hours=6, minutes=30)
    assert (table.poisoning("Fred").rolled, table.pinged) == (7, [])

    # The host restarts the bot. In the morning Fred is pinged, once, and fails.
    await table.restart(minutes=2)
    await table.wait(minutes=30)
    assert table.pinged == [fred.id]
    assert "−30 to Resist Poison" in await fred("resist poison", roll=80)

    # The GM means to skip eight hours, types eight days, and takes it back.
    before = table.state()
    assert "all clear" in (await gm("clock advance", time="8d")).text.lower()
    await gm.press("Undo", await gm("undo"))
    assert table.state() == before
    table.dice.show(then=PASS)
    await gm("clock advance", time="8h")
    assert table.poisoning("Fred").rolled == 16

    # The active rolls end, and the poison lingers for three days.
    await table.wait(hours=5)
    table.dice.show(90, 90, 10)
    await leave(table, days=6)
    checks = [post for post in table.posts(thread)[-3:] if "Lasting check" in post]
    assert ["• 3 damage" in check for check in checks] == [True, True, False]
    assert "All clear" in checks[-1] and table.posts() == []


async def test_a_tavern(table):
    gm, fred, mira = table.gm, table.fred, table.mira
    screen = await table.hide_gm_channel()
    await fred("character create", name="Fred")
    await mira("character create", name="Mira")
    await gm("clock pause")

    # Three rounds of ale.
    await gm("poison dose", poison="ale", characters="Fred, Mira")
    for _ in range(2):
        await gm("clock advance", time="10m")
        served = await gm.press("Serve another")
    assert served.text.count("3 servings") == 2

    # There is something else in Mira's cup. She feels it, and is told only that.
    await gm("poison apply", poison="morphine", target=mira, secret=True, delay="30m")
    table.dice.show(PASS, PASS, FAIL)
    await gm("clock advance", time="30m")
    assert "Feels Considerable" in table.posts(screen)[-1]
    form = await gm.at(screen).decide("Tell symptoms")
    await gm.at(screen).fill(form, {"symptoms": "The room swims, and your hands go numb."})
    assert table.posts()[-1].text == "Mira · The room swims, and your hands go numb."
    await mira("character show")
    assert not any(re.search("(?i)morphine|secret", message.text) for message in mira.sees())

    # Fred sniffs the cup, and the GM lets it out.
    await gm.at(screen).decide("Reveal")
    assert "Morphine" in table.posts()[-1]
    assert "−10 to Resist Distraction · Dizzy and Disoriented" in await mira("character show")
