"""The playground in a real browser. SCREENSHOT=docs/images/playground.png keeps the picture."""

import asyncio
import os
import re
import signal
import sys
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from bot.playground import server as playground
from tests.browser import CHROMIUM, browser
from tests.table import Dice


@pytest.fixture
async def page():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have a browser"
        pytest.skip("needs Chromium")
    dice = Dice()
    dice.show(62, then=17)
    async with playground.opened(dice=dice) as opened, browser() as chromium:
        beating = asyncio.create_task(opened.keep_time())
        page = await chromium.new_page(viewport={"width": 1100, "height": 860})
        await page.goto(opened.preview.url)
        await expect(page.locator("#channel-timeline")).to_contain_text("Welcome")
        page.playground = opened
        yield page
        async with opened.lock:
            beating.cancel()


async def apply_snake_bite(page):
    await page.locator("#channel-composer-input").press_sequentially("/poison apply")
    await page.get_by_role("option", name="/poison apply").click()
    await page.keyboard.type("snake")
    await page.get_by_role("option", name="Snake Bite").click()
    await page.keyboard.type("Fred")
    await page.get_by_role("option", name="Fred Fred").click()
    await page.get_by_role("button", name="Send", exact=True).click()


async def test_apply_roll_and_see_the_next_tick_arrive_by_itself(page):
    timeline = page.locator("#channel-timeline")
    await apply_snake_bite(page)
    await timeline.get_by_role("button", name="Roll", exact=True).click()
    await expect(timeline).to_contain_text("rolled 62: failure")
    await expect(timeline).to_contain_text("resist 2 of 20", timeout=30_000)
    if path := os.environ.get("SCREENSHOT"):
        await asyncio.sleep(0.5)
        app = await page.locator("#preview-app").bounding_box()
        top = (await timeline.get_by_text("GM used").bounding_box())["y"] - 6
        bottom = (await page.locator("#channel-composer").bounding_box())["y"]
        clip = {"x": app["x"], "y": top, "width": 620, "height": bottom - top + 4}
        await page.screenshot(path=path, clip=clip)


async def test_a_click_on_a_page_that_has_just_been_replaced_is_not_lost(page):
    timeline, opened = page.locator("#channel-timeline"), page.playground
    await apply_snake_bite(page)
    roll = timeline.get_by_role("button", name="Roll", exact=True)
    await roll.wait_for()
    async with opened.lock:  # The click arrives in the middle of a beat, which republishes.
        await roll.click()
        await asyncio.sleep(0.2)
        await opened.preview.refresh()
    await expect(timeline).to_contain_text("rolled 62: failure")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
async def test_without_a_token_mithridate_says_so_and_starts_the_playground(tmp_path):
    environment = os.environ | {"DISCORD_TOKEN": "", "BROWSER": "true"}
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", cwd=tmp_path, env=environment, stdout=-1, stderr=-1
    )
    try:
        async with asyncio.timeout(60):
            assert b"DISCORD_TOKEN is not set" in await process.stdout.readline()
            address = urlsplit(re.search(r"http\S+", (await process.stdout.readline()).decode())[0])
            assert address.hostname == "127.0.0.1"
            process.send_signal(signal.SIGINT)
            assert (await process.communicate())[1] == b""
        assert (process.returncode, list(tmp_path.iterdir())) == (0, [])
    finally:
        if process.returncode is None:
            process.kill()
