"""A Discord on 127.0.0.1: SimCord's backend behind real sockets, with limits and faults."""

import asyncio
import io
import json
import random
import re
import time
from collections import Counter, defaultdict, deque
from contextlib import contextmanager
from types import SimpleNamespace

import discord
import simcord
from aiohttp import WSMsgType, web
from simcord.backend import serializers
from simcord.http import router

TOKEN = "loopback.only.token"
FAULTS = ("429", "500", "502 after", "503", "drop", "drop after")
_MESSAGES = re.compile(r"/channels/(\d+)/messages")
_FORWARDED = ("INTERACTION_", "GUILD_", "CHANNEL_", "THREAD_")


def _json(body, status=200, **headers):
    # discord.py wants exactly this type, and takes a 429 without `Via` for a ban.
    headers |= {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _too_many(retry_after, *, everywhere=False):
    return _json({"message": "Slow down", "retry_after": retry_after, "global": everywhere}, 429)


class Window:
    """So many requests in so many seconds."""

    def __init__(self, most, seconds):
        self.most, self.seconds, self.times = most, seconds, deque()

    def admits(self):
        now = time.monotonic()
        while self.times and self.times[0] <= now - self.seconds:
            self.times.popleft()
        admitted = len(self.times) < self.most
        self.times += [now] * admitted
        return admitted

    @property
    def reset_after(self):
        return max(0.01, self.times[0] + self.seconds - time.monotonic())


class Loopback:
    def __init__(self, *, limited=True, nonce_window=120):
        # Never started: it is here for its builders, and the bot lives in another process.
        self.world = simcord.Env(discord.Client(intents=discord.Intents(guilds=True)))
        self.backend = self.world.backend
        self.limited, self.nonce_window = limited, nonce_window
        self.failure_rate, self.chance = 0, random.Random(6)
        self.script = []  # Faults for the next requests to a channel.
        self.counts = Counter()
        self.sent_to = []  # The channel of each new message, in order.
        self.crowd = []  # The ids of more servers, which exist only on the gateway.
        self.closed_dms = set()  # Users.
        self.uploads_blocked = False  # As Discord does to a whole server, with code 400001.
        self.ahead = 0  # Seconds of sleep that the bot's host has been put through.
        self.connected = asyncio.Event()
        self._overall, self._channels = Window(50, 1), defaultdict(lambda: Window(5, 5))
        self._nonces, self._answers = {}, {}
        self._withholding, self._withheld = False, deque()
        self._socket, self._sequence, self._outgoing = None, 0, asyncio.Queue()
        self.backend.subscribers.append(self._forward)
        self.keep_time()

    def keep_time(self):
        self.backend.advance_clock(time.time() + self.ahead - self.backend.clock.now().timestamp())

    async def __aenter__(self):
        app = web.Application(client_max_size=2**25)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/cdn", self._cdn)
        app.router.add_route("*", "/api/v10/{path:.*}", self._api)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def expect_answer(self, interaction):
        """A future of the moment at which the first answer to it has been stored."""
        return self._answers.setdefault(interaction, asyncio.get_running_loop().create_future())

    async def drop_gateway(self):
        self.connected.clear()
        await self._socket.close(code=4000)

    @contextmanager
    def withholding(self):
        """Events raised inside reach the bot only when `replay` is called, as after a resume."""
        self._withholding = True
        yield
        self._withholding = False

    def replay(self):
        while self._withheld:
            self._outgoing.put_nowait(self._withheld.popleft())

    def _forward(self, event, payload):
        if self._withholding:
            self._withheld.append((event, payload))
        elif event.startswith(_FORWARDED) and self._socket is not None:
            self._outgoing.put_nowait((event, payload))

    def _rights(self, channel):
        """The bot's permissions in a server's channel."""
        backend = self.backend
        guild = backend.get_channel(channel).guild_id
        return discord.Permissions(backend.compute_permissions(guild, backend.bot_user.id, channel))

    def _as_the_bot_sees(self, event, payload):
        """The gateway hides the name of a channel that the bot cannot view."""

        def seen(channel):
            id = int(channel["id"])
            hidden = id in self.backend.channels and not self._rights(id).view_channel
            return channel | {"name": "___hidden___"} if hidden else channel

        if event in ("CHANNEL_CREATE", "CHANNEL_UPDATE") and payload.get("guild_id"):
            return seen(payload)
        if event == "GUILD_CREATE":
            return payload | {"channels": [seen(each) for each in payload["channels"]]}
        return payload

    def _search_members(self, asked):
        guild = self.backend.get_guild(int(asked["guild_id"]))
        start, ids = (asked.get("query") or "").lower(), asked.get("user_ids")

        def matches(member):
            user = member["user"]
            names = filter(None, [member.get("nick"), user.get("global_name"), user["username"]])
            if ids:
                return user["id"] in map(str, ids)
            return any(name.lower().startswith(start) for name in names)

        members = [
            serializers.member_payload(self.backend, guild, m) for m in guild.members.values()
        ]
        chunk = {"guild_id": str(guild.id), "chunk_index": 0, "chunk_count": 1}
        found = list(filter(matches, members))[: asked["limit"] or None]
        self._forward(
            "GUILD_MEMBERS_CHUNK", chunk | {"members": found, "nonce": asked.get("nonce")}
        )

    async def _pump(self, socket):
        while True:
            event, payload = await self._outgoing.get()
            payload = self._as_the_bot_sees(event, payload)
            self._sequence += 1
            await socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": payload})
            if event in ("RESUMED", "LOOPBACK_READY"):
                self.connected.set()

    async def _gateway(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        self._socket, self._outgoing = socket, asyncio.Queue()
        pump = asyncio.create_task(self._pump(socket))
        try:
            async for frame in socket:
                op = frame.json()["op"] if frame.type is WSMsgType.TEXT else None
                if op == 1:
                    await socket.send_json({"op": 11})
                elif op == 2:
                    self._identify()
                elif op == 6:
                    self._outgoing.put_nowait(("RESUMED", {}))
                elif op == 8:
                    self._search_members(frame.json()["d"])
        except ConnectionError:
            pass  # The bot was killed.
        finally:
            pump.cancel()
            await asyncio.gather(pump, return_exceptions=True)
        return socket

    def _identify(self):
        backend = self.backend
        guilds = [serializers.guild_create_payload(backend, g) for g in backend.guilds.values()]
        guilds += [guilds[0] | {"id": str(id), "members": []} for id in self.crowd]
        ready = {
            "user": serializers.user_payload(backend.bot_user),
            "guilds": [{"id": guild["id"], "unavailable": True} for guild in guilds],
            "session_id": "loopback",
            "resume_gateway_url": f"{self.url}/gateway",
            "shard": [0, 1],
            "application": {"id": str(backend.application_id), "flags": 0},
        }
        for event in (
            ("READY", ready),
            *(("GUILD_CREATE", g) for g in guilds),
            ("LOOPBACK_READY", {}),
        ):
            self._outgoing.put_nowait(event)

    async def _cdn(self, request):
        return web.Response(body=self.backend.cdn.get(request.query["url"]))

    async def _api(self, request):
        self.keep_time()
        path = "/" + request.match_info["path"]
        try:
            body, files = await self._read(request)
        except ConnectionError:
            return web.Response(status=400)  # The bot was killed halfway through its request.
        if path == "/users/@me":
            if request.headers["Authorization"] != f"Bot {TOKEN}":
                return _json({"message": "401: Unauthorized", "code": 0}, 401)
            return _json(serializers.user_payload(self.backend.bot_user))
        if path == "/gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return _json({"url": f"{self.url}/gateway", "shards": 1, "session_start_limit": limit})

        headers, fault = {}, ""
        if channel := _MESSAGES.match(path):
            self.counts["requests"] += 1
            window = self._channels[request.method, channel[1]]
            if self.limited and not self._overall.admits():
                self.counts["over the global limit"] += 1
                return _too_many(self._overall.reset_after, everywhere=True)
            if self.limited and not window.admits():
                self.counts["over a channel's limit"] += 1
                return _too_many(window.reset_after)
            if self.limited:
                headers = {
                    "X-RateLimit-Bucket": request.method,
                    "X-RateLimit-Limit": str(window.most),
                    "X-RateLimit-Remaining": str(window.most - len(window.times)),
                    "X-RateLimit-Reset-After": str(window.reset_after),
                }
            if self.script or self.chance.random() < self.failure_rate:
                fault = self.script.pop(0) if self.script else self.chance.choice(FAULTS)
                self.counts[fault] += 1
        if not fault or fault.endswith("after"):
            response = self._dispatch(request, path, body, files, headers)
        if fault.startswith("drop"):
            request.transport.abort()
            return web.Response()
        if fault:
            return _too_many(0.2) if fault == "429" else _json({"message": fault}, int(fault[:3]))
        return response

    async def _read(self, request):
        if not request.content_type.startswith("multipart/"):
            return (await request.json() if request.can_read_body else None), []
        form = await request.post()
        body = json.loads(form["payload_json"])
        alts = {
            each.get("filename"): each.get("description") for each in body.get("attachments", [])
        }
        uploads = [part for part in form.values() if isinstance(part, web.FileField)]
        return body, [
            SimpleNamespace(
                fp=io.BytesIO(u.file.read()), filename=u.filename, description=alts.get(u.filename)
            )
            for u in uploads
        ]

    def _refusal(self, path, body, files):
        """What Discord does to a message, and SimCord does not. It may strip `body`'s embeds."""
        if files and self.uploads_blocked:
            return _json(
                {"message": "Access to file uploads has been limited", "code": 400001}, 403
            )
        found = _MESSAGES.match(path)
        channel = found and self.backend.channels.get(int(found[1]))
        if not (channel and body):
            return None
        if not channel.guild_id:
            if self.closed_dms & set(channel.recipient_ids):
                return _json({"message": "Cannot send messages to this user", "code": 50007}, 403)
            return None
        if files and not self._rights(channel.id).attach_files:
            return _json({"message": "Missing Permissions", "code": 50013}, 403)
        if not self._rights(channel.id).embed_links and body.get("embeds"):
            body["embeds"] = []
            body["content"] = body.get("content") or "\u200b"  # SimCord takes no empty message.
        return None

    def _dispatch(self, request, path, body, files, headers):
        if (refusal := self._refusal(path, body, files)) is not None:
            self.counts[refusal.status] += 1
            return refusal
        nonce = isinstance(body, dict) and body.get("enforce_nonce") and (path, body["nonce"])
        first, expires = self._nonces.get(nonce, (None, 0))
        if time.monotonic() < expires:
            self.counts["repeats caught by nonce"] += 1
            return _json(first, **headers)
        try:
            found = router.dispatch(
                self.backend,
                request.method,
                path,
                json=body,
                params=dict(request.query),
                files=files,
            )
        except simcord.BackendError as error:
            self.counts[error.status] += 1
            return _json(error.to_json(), error.status)
        finally:
            self.backend.transcript.clear()
            self.backend.http_requests.clear()
        if nonce:
            self.sent_to.append(int(found["channel_id"]))
            self._nonces[nonce] = found, time.monotonic() + self.nonce_window
        if path.startswith("/interactions/"):
            answered = self._answers.pop(int(path.split("/")[2]), None)
            if answered and not answered.done():
                answered.set_result(time.perf_counter())
        return web.Response(status=204) if found is None else _json(found, **headers)
