"""The playground in a real browser."""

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
from tests.wire.rig import until

ROLL, ROLLED_62 = re.compile("^Roll"), re.compile(r"\b62\b")


@pytest.fixture
async def page():
    if not CHROMIUM:
        assert not os.environ.get("CI"), "CI must have a browser"
        pytest.skip("needs Chromium")
    dice, errors = Dice(), []
    dice.show(62, then=17)
    async with playground.opened(dice=dice) as opened, browser() as chromium:
        beating = asyncio.create_task(opened.keep_time())
        page = await chromium.new_page(viewport={"width": 620, "height": 700})
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(opened.preview.url)
        page.playground, page.timeline = opened, page.locator("#channel-timeline")
        page.messages = page.timeline.locator("article")
        await page.messages.first.wait_for()
        yield page
        async with opened.lock:
            beating.cancel()
        assert not errors and not opened.env.errors


def button(page, name):
    return page.timeline.get_by_role("button", name=name).last


async def paste(page, line):
    await expect(page.get_by_role("button", name="Send", exact=True)).to_be_enabled()
    await page.locator("#channel-composer-input").fill(line)
    await page.keyboard.press("Enter")


async def run(page, line):
    await paste(page, line)
    await expect(page.locator("#channel-composer-input")).to_be_empty()


async def pick(page, command):
    await page.locator("#channel-composer-input").fill(command)
    await page.get_by_role("option", name=command).click()


async def test_a_scene_needs_no_typing_and_its_next_tick_arrives_by_itself(page):
    await button(page, "Snake bite").click()
    countdown = page.timeline.locator("time.discord-timestamp", has_text="second").first
    await expect(countdown).not_to_have_text(await countdown.inner_text())

    opened = page.playground
    async with opened.lock:  # The click arrives in the middle of a beat, which republishes.
        await button(page, ROLL).click()
        await asyncio.sleep(0.2)
        await opened.preview.refresh()
    await expect(page.timeline).to_contain_text(ROLLED_62)
    await expect(button(page, ROLL)).to_have_count(0)

    await run(page, "/clock speed 3600")
    await expect(button(page, ROLL)).to_be_in_viewport(timeout=15_000)


async def test_pasted_commands_run_and_their_answers_scroll_into_view(page):
    await paste(page, "/poison apply snakebite @Nobody")
    await expect(page.messages.last).to_contain_text("Nobody")
    await expect(page.locator("#channel-composer-input")).to_have_value(re.compile("@Nobody"))

    await run(page, "/poison info poison:Arsenic")
    await run(page, "/poison info poison:Ale")
    await page.timeline.evaluate("timeline => timeline.scrollTo(0, 0)")
    await expect(page.messages.last).not_to_be_in_viewport()
    await run(page, "/poison apply snakebite @Fred")
    await expect(button(page, ROLL)).to_be_in_viewport()
    await run(page, "/gm")
    await expect(page.messages.last).to_contain_text("For the GM")


async def test_a_secret_tick_can_be_seen_and_pressed_by_the_gm_alone(page):
    await run(page, "/poison apply snakebite @Mira secret:True")
    direct_message = page.messages.filter(has_text="Mithridate (DM)").last
    await expect(direct_message).to_contain_text(ROLLED_62)
    pressed = int(await direct_message.get_attribute("data-message-id"))
    await direct_message.locator("button:not([aria-label])").first.click()
    interactions = page.playground.env.backend.interactions.values()
    await until(lambda: any(i.source_message_id == pressed and i.responded for i in interactions))

    await page.locator("#viewer-picker").select_option(label="Mira")
    await expect(page.messages).to_have_count(1)
    await expect(page.messages).to_contain_text("Try Mithridate")


async def test_picked_commands_list_members_after_a_cancelled_form_and_take_07_and_plus_30(page):
    await pick(page, "/homebrew create")
    await page.keyboard.press("Enter")
    await page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    await pick(page, "/poison apply")
    await page.locator("input[data-option=target]").fill("Fr")
    await page.get_by_role("option", name="Fred Fred").wait_for()
    await page.get_by_role("button", name="Exit command mode").click()

    await pick(page, "/resist magic")
    for option, typed in (("roll", "07"), ("modifier", "+30")):
        await page.locator(".command-ghost").click()
        await page.get_by_role("option", name=re.compile(f"^{option}")).click()
        await page.keyboard.type(typed)
    await page.keyboard.press("Enter")
    await expect(page.messages.last).to_contain_text(re.compile(r"\b80\b"))
    await expect(page.messages.last).to_contain_text(re.compile(r"\b07\b"))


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
