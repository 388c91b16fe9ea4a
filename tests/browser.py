"""The installed Chromium, driven by Playwright."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


@asynccontextmanager
async def browser():
    async with async_playwright() as playwright:
        opened = await playwright.chromium.launch(executable_path=CHROMIUM)
        try:
            yield opened
        finally:
            await opened.close()
