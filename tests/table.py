"""A game table on SimCord: the real bot, a real SQLite file, and dice that the test scripts."""

import sqlite3
from contextlib import asynccontextmanager, closing
from datetime import timedelta
from functools import partial

import discord
import simcord
from simcord.components import walk_components

from bot.cards.kit.text import plain
from bot.client import create_bot
from bot.store import campaigns, characters

MANAGE_SERVER = discord.Permissions(manage_guild=True)


class Dice:
    """The scripted results in order, and after them always `otherwise`."""

    def __init__(self):
        self.script, self.otherwise, self.rolled = [], lambda: 0, []

    def show(self, *results, then=None):
        self.script += results
        if then is not None:
            self.otherwise = then if callable(then) else lambda: then

    def __call__(self):
        result = self.script.pop(0) if self.script else self.otherwise()
        if isinstance(result, Exception):
            raise result
        self.rolled.append(result)
        return result


class Message:
    """What a person sees of one message. It follows later edits."""

    def __init__(self, env, stored):
        self.env, self.stored = env, stored

    @property
    def markdown(self):
        embeds = [e.get(part) for e in self.stored.embeds for part in ("title", "description")]
        framed = [c["content"] for c in walk_components(self.stored.components) if "content" in c]
        return "\n".join(filter(None, [self.stored.content, *embeds, *framed]))

    @property
    def text(self):
        return plain(self.markdown)

    @property
    def private(self):
        return self.stored.is_ephemeral

    @property
    def controls(self):
        return [c for c in walk_components(self.stored.components) if "custom_id" in c]

    @property
    def buttons(self):
        return [control["label"] for control in self.controls if "label" in control]

    @property
    def files(self):
        return {a["filename"]: self.env.backend.cdn.get(a["url"]) for a in self.stored.attachments}

    @property
    def handle(self):
        return simcord.ResponseMessage(self.env, self.stored)

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{'private ' * self.private}{self.text} {self.buttons}>"


class Answer(Message):
    def __init__(self, env, result):
        assert result.acknowledged, "the bot did not answer"
        super().__init__(env, result.response and result.response._message)
        self.result = result
        self.followups = [Message(env, each._message) for each in result.followups]

    @property
    def refused(self):
        return bool(self.stored) and self.private and self.markdown.startswith("⚠️")

    def refuses(self, cause):
        return self.refused and cause in self

    def __repr__(self):
        return super().__repr__() if self.stored else f"<form {self.result.modal['title']}>"


class Person:
    def __init__(self, table, member, channel):
        self.table, self.member, self.channel, self.id = table, member, channel, member.id

    def at(self, channel):
        return Person(self.table, self.member, channel)

    async def __call__(self, command, /, **options):
        options = {
            name.replace("_", "-"): value.member if isinstance(value, Person) else value
            for name, value in options.items()
        }
        return self._answer(await self.member.slash(self.channel, command, **options))

    def _answer(self, result):
        return Answer(self.table.env, result)

    def sees(self):
        stored = self.table.env.backend.messages[self.channel.id].values()
        return [Message(self.table.env, each) for each in stored if each.visible_to(self.id)]

    async def press(self, label, on=None):
        """The newest button with that label."""
        on = on or next((m for m in reversed(self.sees()) if label in m.buttons), None)
        assert on, f"no {label} button in {self.sees()[-3:]}"
        return self._answer(await self.member.click(on.handle, label=label))

    async def decide(self, label, on=None):
        """A button behind the newest GM button, or behind the one on that message."""
        return await self.press(label, await self.press("GM", on))

    async def spend(self, label, on=None):
        """A button behind the newest Ki or Chakra button."""
        offers = {"Ki or Chakra", "Ki", "Chakra"}
        on = on or next(m for m in reversed(self.sees()) if not m.private and offers & {*m.buttons})
        return await self.press(label, await self.press(next(iter(offers & {*on.buttons})), on))

    async def choose(self, on, *labels):
        """The menu entries whose labels contain these words."""
        for menu in on.controls:
            options = menu.get("options", [])
            found = [next((o for o in options if label in o["label"]), None) for label in labels]
            if all(found):
                values, id = [option["value"] for option in found], menu["custom_id"]
                return self._answer(await self.member.select(on.handle, values, custom_id=id))
        raise AssertionError(f"no menu has {labels}")

    async def fill(self, form, values):
        return self._answer(await self.member.submit_modal(form.result, values))

    async def suggestions(self, command, option, typed="", **filled):
        found = await self.member.autocomplete(self.channel, command, option, typed, **filled)
        return [choice["value"] for choice in found]

    async def forge(self, custom_id, values=None, typed=None):
        """Use a control by its id alone, as a changed client could."""
        data, kind = {"custom_id": custom_id, "component_type": 3 if values else 2}, 3
        data |= {"values": values} if values else {}
        if typed is not None:
            boxes = [{"type": 4, "custom_id": name, "value": v} for name, v in typed.items()]
            rows = [{"type": 18, "component": box} for box in boxes]
            data, kind = {"custom_id": custom_id, "components": rows}, 5
        return self._answer(await self.member._dispatch_interaction(kind, self.channel, data))


class Server:
    def __init__(self, table, name):
        self.table, self.guild = table, table.env.create_guild(name)
        self.channel = self.guild.create_text_channel("table")
        self.managers = self.guild.create_role("Managers", permissions=MANAGE_SERVER)
        self.gm = self.join("Gamemaster", self.managers)
        self.fred, self.mira = self.join("Fred"), self.join("Mira")

    def join(self, name, *roles):
        member = self.guild.add_member(self.table.env.create_user(name), roles=roles)
        return Person(self.table, member, self.channel)

    def posts(self, channel=None):
        """The messages that everyone in a channel sees."""
        env = self.table.env
        stored = env.backend.messages[(channel or self.channel).id].values()
        bot = env.backend.bot_user.id
        return [Message(env, m) for m in stored if m.author_id == bot and not m.is_ephemeral]

    def transcript(self, channel=None):
        posts = self.posts(channel)
        return "\n".join(post.text for post in posts)

    def dms(self, person):
        return self.posts(person.member.user.dm_channel)

    def thread(self, name, parent=None):
        thread = self.table.env.backend.create_thread((parent or self.channel).id, name, self.gm.id)
        return simcord.ChannelHandle(self.table.env, self.guild, thread)

    async def hide_gm_channel(self):
        bot = discord.PermissionOverwrite(view_channel=True)
        await self.table.env.settle()
        overwrites = {
            self.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            self.managers: bot,
            self.guild.me: bot,
        }
        screen = self.guild.create_text_channel("behind-the-screen", overwrites=overwrites)
        assert "⚠️" not in await self.gm("campaign settings", gm_channel=screen)
        return screen


class Table(Server):
    """A fresh server with a GM and two players, Fred and Mira."""

    def __init__(self, path):
        self.path, self.dice, self.pinged = path, Dice(), []
        self.env = simcord.Env(self._bot(), settle_timeout=60)
        # By default SimCord waits 50 ms to be sure that the bot has finished, after most commands.
        self.env._settle_internal = partial(self.env._settle_internal, idle=0.001)

    def _bot(self):
        def idle(waiting):
            return self.env.external_wait(waiting, reason="idle")

        return create_bot(self.path, dice=self.dice, idle=idle)

    async def start(self):
        await self.env.start()
        super().__init__(self, "Server")
        self.env.backend.subscribers.append(self._note_pings)
        await self.env.settle()

    def _note_pings(self, event, payload):
        if event == "MESSAGE_CREATE":
            stored = self.env.backend.get_message(int(payload["channel_id"]), int(payload["id"]))
            self.pinged += stored.ping_user_ids

    async def wait(self, **length):
        await self.env.advance_time(timedelta(**length).total_seconds())

    async def restart(self, **downtime):
        await self.env.settle()
        await self.env.shutdown()
        self.env.backend.advance_clock(timedelta(**downtime).total_seconds())
        self.env.bot = self._bot()
        await self.env.start()

    def database(self):
        return closing(sqlite3.connect(self.path, isolation_level=None))

    def state(self):
        """The game as stored, without the tokens and deadlines that differ each time it asks."""
        real = round(self.env.now().timestamp() * 1000)
        with self.database() as db:
            found = [campaigns.decode(doc) for (doc,) in db.execute("SELECT doc FROM campaigns")]
            cast = [characters.decode(doc) for (doc,) in db.execute("SELECT doc FROM characters")]
            homebrew = sorted(db.execute("SELECT * FROM homebrew"))
        return {
            "campaigns": [
                (c.scope, c.clock.now(real), c.clock.paused, c.clock.speed, c.settings, c.gms)
                for c in found
            ],
            "characters": {
                c.name: (
                    (c.owner, c.sheet, c.hidden, c.chosen, c.rolls),
                    c.open.body,
                    {tag: track.body for tag, track in c.secrets.items()},
                )
                for c in cast
            },
            "homebrew": homebrew,
        }

    def body(self, name):
        return self.state()["characters"][name][1]

    def poisoning(self, name):
        (only,) = self.body(name).poisonings
        return only

    async def undo(self):
        answer = await self.gm.press("Undo", await self.gm("undo"))
        assert "Undone." in answer, answer


@asynccontextmanager
async def seated(path):
    table = Table(path)
    await table.start()
    try:
        yield table
    finally:
        await table.env.shutdown()
    table.env.raise_errors()
