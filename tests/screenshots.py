"""`python -m tests.screenshots FOLDER [WIDTH]`: every kind of message, as SimCord draws it.

docs/images has some of these, at the default width, which is a phone's.
"""

import asyncio
import random
import sys
import tempfile
from pathlib import Path

from simcord.backend import serializers

from tests.browser import browser
from tests.commands.reading import brew
from tests.commands.stage import boards
from tests.engine.test_files import BLOCKS
from tests.table import seated


async def snake_bite(table):
    """Like each scene, it yields a name, who looks, and the message that they see."""
    gm, fred, mira = table.gm, table.fred, table.mira
    await fred("character set", fortitude=15, stamina=7)
    await mira("character create", name="Mira")
    ask = await gm("poison apply", poison="snakebite", target=mira)
    yield "ask", mira, ask
    yield "style", gm, ask.followups[-1]
    yield "spending", mira, await mira.press("Ki or Chakra", ask)
    yield "tick", mira, await mira("resist poison", roll=73)
    await table.wait(hours=1)
    yield "success", mira, await mira("resist poison", roll=7)
    await gm("poison apply", poison="ale", target=fred, servings=2)
    await gm("board")
    await table.wait(seconds=6)
    yield "board", fred, boards(table)[-1]
    await gm("poison cure", character="Fred")
    table.dice.show(4, 61, 88, 35, 52, 90)
    digest = await gm("clock advance", time="6h")
    yield "digest", mira, digest
    yield "sums", mira, await mira.press("Sums", digest)
    yield "course", mira, await mira.press("Course", digest)
    yield "sheet", mira, await mira("character show")
    yield "history", fred, await fred("history", character="Mira")
    yield "undo", gm, await gm("undo")
    yield "long-digest", mira, await gm("clock advance", time="3d")
    await table.undo()
    yield "undone", mira, table.posts()[-1]
    yield "cure", mira, await gm("poison cure", reason="a healer")


async def fight(table):
    gm, fred, mira = table.gm, table.fred, table.mira
    await gm("character heal", character="party", hitpoints=20)
    yield "npcs", gm, await gm("character create", name="Bandit", count=6)
    yield "strangers", gm, await gm("poison dose", poison="gas", characters="everyone, Guard")
    yield "dose", fred, await gm("poison dose", poison="gas", characters="everyone")
    await gm.press("Step by rounds")
    round_card = await gm.press("Next round")
    await fred.press("Roll", round_card)
    yield "round", mira, round_card
    yield "choice", gm, await gm.press("Roll", round_card)
    await gm("board")
    await table.wait(seconds=6)
    yield "fight-board", fred, boards(table)[-1]
    call = await gm("call", resist="magic", characters="everyone", modifier=-20, reason="terror")
    await mira("resist magic")
    yield "call", fred, call
    yield "blow", fred, await gm("character damage", character="Fred", hitpoints=4, red=1)
    yield "status", gm, await gm("poison status")
    await gm("poison cure", character="everyone")
    clearing = await gm.press("End the fight", round_card)
    yield "clear-away", gm, clearing
    await gm.press(clearing.buttons[0], clearing)
    await gm("clock advance", time="1h")


async def deadly_dose(table):
    gm, fred = table.gm, table.fred
    await brew(table)
    dose = await gm("poison apply", poison="bane", target=fred)
    yield "warning", gm, dose.followups[0]
    yield "failure", fred, await fred("resist poison", roll=81)
    yield "dying", gm, await fred("resist death", roll=64)
    yield "gm", gm, await gm("gm")
    picker = await gm("poison penalty", character="Fred")
    yield "picker", gm, picker
    await gm.choose(picker, "Cannot spend Chakra", "Agility drops")
    yield "picked", fred, table.posts()[-1]
    await gm("character set", character="Fred", condition="awake")
    await gm("poison cure", character="Fred")


async def mystery(table):
    gm, fred, mira = table.gm, table.fred, table.mira
    screen = await table.hide_gm_channel()
    table.dice.show(88)
    await gm("poison apply", poison="morphine", target=fred, secret=True)
    yield "secret", gm.at(screen), table.posts(screen)[-1]
    await gm("poison reveal", symptoms="The room swims, and his hands go numb.")
    yield "symptoms", fred, table.posts()[-1]
    yield "reveal", fred, await gm("poison reveal")
    await gm("poison apply", poison="spider bite", target=mira, known_as="Marsh fever")
    yield "mystery", mira, table.posts()[-1]
    await table.wait(minutes=10)
    yield "mystery-tick", mira, await mira("resist poison", roll=77)
    request = await fred("poison treat", remedy="Antivenom", character="Mira")
    yield "remedy-request", gm, request
    await gm.press("Allow", request)
    yield "remedy", mira, table.posts()[-1]
    yield "uncovered", mira, await gm("poison reveal", character="Mira")


async def views(table):
    gm, fred = table.gm, table.fred
    backend = table.env.backend
    joined = serializers.guild_create_payload(backend, backend.get_guild(table.guild.id))
    for event, payload in (
        ("GUILD_DELETE", {"id": joined["id"]}),
        ("GUILD_CREATE", joined | {"unavailable": None}),
    ):
        backend.emit(event, payload)
        await table.env.settle()
    yield "welcome", gm, table.posts()[-1]
    yield "help", fred, await fred("help")
    yield "rules", fred, await fred("help", topic="knockout")
    yield "error", gm, await gm("poison apply", poison="arsnic", target=fred)
    yield "odds", gm, await gm("poison odds", poison="snakebite", resist_poison=90)
    yield "short-odds", gm, await gm("poison odds", poison="arsenic", resist_poison=90)
    yield "party-odds", gm, await gm("poison odds", poison="cyanide", character="party")
    yield "info", fred, await fred("poison info", poison="snakebite")
    yield "editor", gm, await gm("homebrew copy", poison="spider bite", name="Cave Spider")
    blocks = f"Marsh poisons\n{BLOCKS}".encode()
    yield "import", gm, await gm("homebrew import", file=("p.txt", blocks))
    for view in "poison list", "character list", "clock show", "campaign settings", "privacy":
        yield view.replace(" ", "-"), gm, await gm(view)
    yield "delete", gm, await gm("campaign delete")


async def scenes(table):
    dice = random.Random(3)
    table.dice.show(then=lambda: dice.randrange(100))
    for scene in snake_bite, fight, deadly_dose, mystery, views:
        async for shot in scene(table):
            yield shot


async def main(folder, width=375):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        async with seated(Path(scratch, "game.sqlite3")) as table, browser() as chromium:
            table.env.backend.bot_user.name = "Mithridate"
            async for name, viewer, message in scenes(table):
                options = {
                    "viewers": [viewer.member],
                    "display": "fixed",
                    "width": width,
                    "height": 1400,
                }
                async with table.env.preview(viewer.channel, **options) as preview:
                    await preview.show(message.handle)
                    page = await chromium.new_page(viewport={"width": 1300, "height": 1600})
                    await page.goto(preview.url)
                    await page.locator("#preview-app[aria-busy=false]").wait_for()
                    await page.locator("#focused-content").screenshot(path=folder / f"{name}.png")
                    await page.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), *map(int, sys.argv[2:])))
