"""`python -m tests.screenshots FOLDER [WIDTH]`: every kind of message, as SimCord draws it.

docs/images has some of these, at the default width.
"""

import asyncio
import random
import sys
import tempfile
from pathlib import Path

from tests.browser import browser
from tests.engine.test_files import BLOCKS
from tests.table import seated


async def scenes(table):
    """Yields a name, who looks, and the message that they see."""
    gm, fred, mira, dice = table.gm, table.fred, table.mira, random.Random(3)
    table.dice.show(then=lambda: dice.randrange(100))
    screen = await table.hide_gm_channel()
    yield "help", fred, await fred("help")
    yield "rules", fred, await fred("help", topic="knockout")
    await fred("character set", fortitude=15, stamina=7)
    yield "ask", fred, await gm("poison apply", poison="snakebite", target=mira)
    yield "tick", fred, await mira("resist poison", roll=73)
    yield "error", gm, await gm("poison apply", poison="arsnic", target=fred)
    yield "strangers", gm, await gm("poison dose", poison="arsenic", characters="Fred, Guard")
    table.dice.show(12)
    fight = await gm.press("Create 1 NPC and dose")
    yield "dose", gm, fight
    yield "warning", gm, fight.followups[0]
    await fred("resist poison", roll=60)
    await gm("clock round")
    await fred("resist poison", roll=12)
    yield "dying", gm, next(post for post in reversed(table.posts()) if "Dead" in str(post.buttons))
    await gm("character set", character="Guard", condition="dead")
    await gm("clock round")
    yield "failure", gm, await fred("resist poison", roll=41)
    await fred("resist knockout", roll=7)
    picker = await gm("poison penalty", character="Fred")
    yield "picker", gm, picker
    await gm.choose(picker, "Cannot spend Chakra", "Agility drops")
    yield "sheet", fred, await fred("character show")
    yield "status", gm, await gm("poison status")
    await gm("poison cure", character="Fred")
    yield "digest", gm, await gm("clock advance", time="6h")
    yield "undo", gm, await gm("undo")
    yield "history", fred, await fred("history", character="Mira")
    await gm("poison dose", poison="snakebite", characters="Fred")
    yield "long-digest", gm, await gm("clock advance", time="3d")
    table.dice.show(88)
    await gm("poison apply", poison="morphine", target=fred, secret=True)
    yield "secret", gm.at(screen), table.posts(screen)[-1]
    yield "reveal", fred, await gm("poison reveal")
    yield "odds", gm, await gm("poison odds", poison="snakebite", resist_poison=90)
    yield "short-odds", gm, await gm("poison odds", poison="arsenic", resist_poison=90)
    yield "editor", gm, await gm("homebrew copy", poison="spider bite", name="Cave Spider")
    yield (
        "import",
        gm,
        await gm("homebrew import", file=("p.txt", f"Marsh poisons\n{BLOCKS}".encode())),
    )
    for view in "poison list", "character list", "clock show", "campaign settings", "privacy":
        yield view.replace(" ", "-"), gm, await gm(view)
    yield "delete", gm, await gm("campaign delete")


async def main(folder, width=620):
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
