"""Running the bot against Discord until it is told to stop."""

import asyncio
import logging
import re
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import aiohttp
import discord

from bot.cli.config import Config
from bot.client import create_bot
from bot.engine.basics import Refusal

log = logging.getLogger(__name__)

_INTERACTION_TOKEN = re.compile(r"(/(?:webhooks|interactions)/\d+/)[^/\s'\"?]+")


class _Redacting(logging.Formatter):
    """Keeps tokens out of the log, whichever library or traceback would have put them there."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        line = _INTERACTION_TOKEN.sub(r"\1[token]", super().format(record))
        return line.replace(self._token, "[token]") if self._token else line


def start_logging(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(token))
    # The libraries' debug output holds whole payloads, and so the players' secrets.
    logging.basicConfig(level="INFO" if level == "DEBUG" else level, handlers=[handler])
    logging.getLogger("discord.client").setLevel("WARNING")
    for ours in ("bot", "cogs"):
        logging.getLogger(ours).setLevel(level)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def on_stop_signal(stop: Callable[[], object]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows, Ctrl-C cancels the main task instead.
            asyncio.get_running_loop().add_signal_handler(number, stop)


async def _wait_to_log_in(database: Path, gap: int) -> None:
    """Discord resets a token after 1,000 logins in a day. A file's date outlives any crash."""
    stamp = Path(f"{database}.login")
    try:
        since = time.time() - stamp.stat().st_mtime if stamp.exists() else gap
        if (wait := min(gap - since, gap)) > 0:  # The clock may have been set back.
            log.info("Waiting %.0f seconds, since the last login was so recent", wait)
            await asyncio.sleep(wait)
        stamp.touch()
    except OSError as error:
        raise Refusal(f"Cannot write {stamp}: {error.strerror}.") from None


async def run(config: Config, *, login_gap: int) -> None:
    bot = create_bot(config.database)
    bot.shard_count = None  # type: ignore[assignment]  # Discord says how many it wants.

    async def serve() -> None:
        if login_gap:
            await _wait_to_log_in(config.database, login_gap)
        await bot.login(config.token)
        log.info("Database: %s", config.database)
        log.info("Invite the bot to a server with %s", bot.invite_link)
        await bot.connect()

    async with bot:
        serving, stop = asyncio.create_task(serve()), asyncio.Event()
        on_stop_signal(stop.set)
        serving.add_done_callback(lambda _: stop.set())
        await stop.wait()
        if not serving.done():
            log.info("Stopping")
            await bot.close()
            serving.cancel()
        try:
            with suppress(asyncio.CancelledError):
                await serving
        except discord.LoginFailure:
            raise Refusal(
                "Discord rejected DISCORD_TOKEN. Reset it on your application's Bot page, "
                "and put the new one in .env."
            ) from None
        except aiohttp.ClientConnectorCertificateError:
            raise Refusal(
                "Python cannot verify Discord's certificate. On macOS, run “Install "
                "Certificates.command” in Python's folder under Applications. Elsewhere, check "
                "the system's date and its ca-certificates package."
            ) from None
        except (aiohttp.ClientError, OSError, discord.DiscordException) as error:
            raise Refusal(f"Cannot reach Discord ({type(error).__name__}).") from None
