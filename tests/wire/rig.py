"""The bot in a process of its own, and people who use it through the loopback Discord."""

import asyncio
import os
import sys
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import simcord
from discord import Permissions
from msgspec.structs import replace
from simcord import interactions
from simcord.backend import serializers
from simcord.backend.models import Overwrite

from bot.game import transaction
from bot.game.actions import campaigns, dosing, homebrew
from bot.game.core.people import Actor
from bot.poisons import files
from bot.store import database
from bot.store.records import Mode
from tests.table import MANAGE_SERVER, Answer, Message
from tests.wire.loopback import TOKEN, Loopback

ROOT = Path(__file__).parents[2]


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not (found := condition()):
            await asyncio.sleep(0.005)
    return found


class Room:
    """A server with one channel, a GM and a player."""

    def __init__(self, discord, name="Server"):
        world = discord.world
        self.discord, self.guild = discord, world.create_guild(name)
        self.channel = self.guild.create_text_channel("table")
        self.managers = self.guild.create_role("Managers", permissions=MANAGE_SERVER)
        self.gm, self.fred = self.join("Gamemaster", self.managers), self.join("Fred")

    def join(self, name, *roles):
        return self.guild.add_member(self.discord.world.create_user(name), roles=roles)

    def posts(self, channel=None):
        stored = self.discord.backend.messages[(channel or self.channel).id].values()
        return [Message(self.discord.world, each) for each in stored if not each.is_ephemeral]

    def dms(self, member):
        return self.posts(member.user.dm_channel)

    def take_from_the_bot(self, *permissions):
        backend = self.discord.backend
        refused = Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(target_id=backend.bot_user.id, type=1, allow=0, deny=refused)
        backend.set_overwrite(self.channel.id, overwrite)

    def command(self, who, name, /, focused=None, **options):
        root = self.discord.backend.find_command(name.split()[0], None, type=1)
        leaf, nesting = interactions.walk_to_subcommand(root, name.split()[1:])
        options = {option.replace("_", "-"): value for option, value in options.items()}
        given, resolved = interactions.build_options(
            who, name, leaf, options, partial=bool(focused), channel_id=self.channel.id
        )
        for attachment in resolved.get("attachments", {}).values():
            attachment["url"] = f"{self.discord.url}/cdn?url={quote(attachment['url'], safe='')}"
        for option in given:
            option |= {"focused": True} if option["name"] == focused else {}
        data = {"id": root["id"], "name": root["name"], "type": 1, "resolved": resolved}
        data["options"] = interactions.nest_options(root, nesting, given)
        return self._use(who, 4 if focused else 2, data)

    def press(self, who, message, label):
        (id,) = [c["custom_id"] for c in message.controls if c.get("label") == label]
        return self._use(who, 3, {"custom_id": id, "component_type": 2}, message.stored)

    def _use(self, who, kind, data, source=None):
        """Send the interaction now. The result is a task that gives the first answer."""
        discord = self.discord
        discord.keep_time()
        record, payload = interactions.base_payload(
            discord.backend,
            type=kind,
            channel_id=self.channel.id,
            guild_id=self.guild.id,
            user_id=who.id,
            data=data,
        )
        if source:
            record.source_message_id = source.id
            payload["message"] = serializers.message_payload(discord.backend, source)
        answered, start = discord.expect_answer(record.id), time.perf_counter()
        discord.backend.emit("INTERACTION_CREATE", payload)

        async def answer():
            end = await asyncio.wait_for(answered, 10)
            found = Answer(discord.world, simcord.InteractionResult(discord.world, record))
            found.seconds, found.started = end - start, start
            return found

        return asyncio.create_task(answer())

    def act(self, db, work, *, dice=lambda: 50, ago=0):
        """Do something as the GM straight on the database, while no bot is running."""
        gm, now = Actor(self.gm.id, "Gamemaster", manager=True), round((time.time() - ago) * 1000)
        request = transaction.Request(
            actor=gm, guild=self.guild.id, place=(self.channel.id,), now_ms=now
        )
        return transaction.act(db, request, dice, work).value

    def brew_drip(self, db, rolls, every, mode=Mode.AUTO):
        """A harmless poison that ticks often."""
        block = (
            "Name: Drip\nImmediate Effect: No Effect\nMax Effect: No Effect\nResist Penalty: 0\n"
            f"Active Resists: {rolls}\nDuration: {every}\nRemedies: Tonic: +10\n"
        )
        (drip,) = files.read(block.encode()).poisons
        drip = replace(drip, lasting=replace(drip.lasting, every=drip.duration))
        self.act(db, lambda unit: homebrew.create(unit, drip))
        self.act(
            db,
            lambda unit: campaigns.change_settings(unit, campaigns.Changes(rolls=mode, wait="2s")),
        )

    def dose(self, db, names, poison="Drip", delay=None, **how):
        def work(unit):
            strangers = dosing.dose(unit, dosing.Order(poison=poison, delay=delay), names)
            if isinstance(strangers, dosing.Strangers):
                dosing.dose_with_new_npcs(unit, strangers.token)

        self.act(db, work, **how)


class Process:
    def __init__(self, discord, folder, module=("bot", "run")):
        self.discord, self.folder, self.module = discord, folder, module
        self.path, self.log, self.process = folder / "game.sqlite3", "", None

    def database(self):
        """Only for use while the bot is not running."""
        return closing(database.connect(self.path))

    def count(self, rows):
        with database.read_only(self.path) as db:
            return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def is_drained(self):
        """In one query: between two, the last tick could move from the schedule to the outbox."""
        waiting = "EXISTS (SELECT 1 FROM outbox WHERE pending)"
        return not self.count(f"campaigns WHERE wake_at IS NOT NULL OR {waiting}")

    async def suspend(self, seconds):
        """The host sleeps and wakes: its wall clock moves, its timers do not, and sockets drop."""
        self.discord.ahead += seconds
        fresh = self.folder / "slept.new"
        fresh.write_text(str(self.discord.ahead))
        fresh.replace(self.folder / "slept")
        await self.discord.drop_gateway()
        await self.discord.connected.wait()

    async def launch(self, **environment):
        self.discord.connected.clear()
        defaults = {
            "DISCORD_TOKEN": TOKEN,
            "MITHRIDATE_DATABASE": str(self.path),
            "PYTHONPATH": str(ROOT),
            "PYTHONDONTWRITEBYTECODE": "",  # Compiling the bot anew would be most of each start.
        }
        self.process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "tests.wire.launch", self.discord.url, *self.module),
            env=os.environ | defaults | environment,
            cwd=self.folder,
            stderr=asyncio.subprocess.PIPE,
        )
        self._reader = asyncio.create_task(self._read(self.process.stderr))

    async def _read(self, stream):
        while chunk := await stream.read(65536):
            self.log += chunk.decode(errors="replace")

    async def start(self, **environment):
        await self.launch(**environment)
        await until(
            lambda: self.discord.connected.is_set() or self.process.returncode is not None, 60
        )
        assert self.process.returncode is None, self.log

    async def ended(self):
        async with asyncio.timeout(20):
            await self._reader
            return await self.process.wait()

    async def kill(self):
        if self.process and self.process.returncode is None:
            self.process.kill()
            await self.ended()


@asynccontextmanager
async def rigged(folder, module=("bot", "run"), **options):
    folder.mkdir(exist_ok=True)
    async with Loopback(**options) as discord:
        bot = Process(discord, folder, module)
        try:
            yield SimpleNamespace(discord=discord, bot=bot, room=Room(discord))
        finally:
            await bot.kill()
