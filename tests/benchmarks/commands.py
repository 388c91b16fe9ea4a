"""Round trips over the loopback Discord: from the gateway event until the reply is stored."""

import asyncio
import statistics
import time
from collections import defaultdict

import psutil

from bot.poisons import files
from tests.engine.test_files import MINIMAL
from tests.wire.rig import Room, until

_BREATH = 0.004  # For the bot to finish what follows a reply, as it could between real commands.


class Evening:
    """One server's evening, with every use timed."""

    def __init__(self, rig, times):
        self.room, self.times = Room(rig.discord), times

    async def _timed(self, name, use):
        answer = await use
        assert not answer.refused, (name, answer)
        self.times[name].append(answer.seconds)
        await asyncio.sleep(_BREATH)
        return answer

    def gm(self, name, /, **options):
        label = f"autocomplete {name}" if "focused" in options else f"/{name}"
        return self._timed(label, self.room.command(self.room.gm, name, **options))

    def fred(self, name, /, **options):
        return self._timed(f"/{name}", self.room.command(self.room.fred, name, **options))

    def press(self, message, label):
        return self._timed(f"button {label}", self.room.press(self.room.gm, message, label))

    async def steps(self):
        """Yields after each use, so that two bots can take turns."""
        gm, fred, press, him = self.gm, self.fred, self.press, {"character": "Fred"}
        yield await fred("character create", name="Fred")
        yield await fred("character set", poison=70)
        yield await gm("poison apply", poison="snakebite", target=self.room.fred)
        yield await fred("resist poison")
        yield await fred("resist stun")
        yield await gm("poison adjust", level="somewhat")
        yield await gm("clock advance", time="3590s")
        yield (tick := await gm("clock round"))
        yield await press(tick, "Roll")
        yield await press(tick, "Next round")
        yield (strangers := await gm("poison dose", poison="ale", characters="Fred, Guard"))
        yield await press(strangers, "Create 1 NPC and dose")
        yield (preview := await gm("undo"))
        yield await press(preview, "Undo")
        yield await gm("character damage", hitpoints=1, **him)
        yield await gm("campaign settings", wait="1h")
        yield await gm("homebrew copy", poison="ale", name="Grog")
        yield await gm("poison info", poison="grog")
        yield await gm("character show", **him)
        yield (history := await gm("history"))
        yield await press(history, "Older")
        for view in "poison status", "poison list", "character list", "clock show", "privacy":
            yield await gm(view)
        yield await gm("poison apply", focused="poison", poison="sn")
        yield await gm("resist poison", focused="character", character="f")
        yield await gm("poison cure", focused="poison", poison="")
        yield await gm("poison cure", **him)


async def round_trips(large, small, noop, evenings):
    """The median seconds of each use, for each of the three bots."""
    times = {name: defaultdict(list) for name in ("large", "small", "noop")}
    for evening in range(evenings + 1):
        if evening == 1:  # The first was to warm up.
            for each in times.values():
                each.clear()
        both = [Evening(large, times["large"]).steps(), Evening(small, times["small"]).steps()]
        idle = Evening(noop, times["noop"])
        await asyncio.sleep(0.02)
        while all([await anext(steps, None) for steps in both[:: 1 if evening % 2 else -1]]):
            await idle.gm("noop")
    return {
        bot: {name: statistics.median(seconds) for name, seconds in uses.items()}
        for bot, uses in times.items()
    }


def resident(rig):
    return psutil.Process(rig.bot.process.pid).memory_info().rss


async def start_up(rig, command):
    """Seconds from the start of the process until it answers."""
    start = time.perf_counter()
    await rig.bot.start()
    await rig.room.command(rig.room.gm, command)
    return time.perf_counter() - start


async def slowest_while_catching_up(rig):
    await rig.bot.start()
    room, seconds = rig.room, []
    while not seconds or rig.bot.count(f"campaigns WHERE wake_at <= {time.time() * 1000}"):
        seconds.append((await room.command(room.fred, "resist magic")).seconds)
    return max(seconds)


async def slowest_beside_the_largest_odds(rig, poison):
    """In one server, while another works out the costliest poison three times."""
    busy, other, seconds = Room(rig.discord), Room(rig.discord), []
    file = ("p.toml", files.write([poison]).encode())
    preview, _ = await _finished(busy.command(busy.gm, "homebrew import", file=file))
    await busy.press(busy.gm, preview, "Import")
    uses = (
        busy.command(busy.gm, "poison odds", poison=poison.name, resist_poison=r)
        for r in (50, 150, 250)
    )
    working = asyncio.gather(*map(_finished, uses))
    while not working.done():
        seconds.append((await other.command(other.fred, "resist magic")).seconds)
    await working
    return max(seconds)


async def _finished(use):
    """Seconds until the whole answer is there, after any defer."""
    answer = await use
    await until(lambda: answer.stored.content or answer.stored.embeds)
    assert not answer.refused, answer
    return answer, time.perf_counter() - answer.started


async def growth(rig, scale):
    """Seconds for five jobs, at `scale` times their usual size."""
    room, found = Room(rig.discord), {}

    def gm(name, /, **options):
        return _finished(room.command(room.gm, name, **options))

    def press(message, label):
        return _finished(room.press(room.gm, message, label))

    poisons = [MINIMAL.replace("Nettle", f"Brew {n}") for n in range(100 * scale)]
    poisons[0] = poisons[0].replace(": 2", f": {10 * scale}")
    preview, reading = await gm("homebrew import", file=("p.txt", "\n".join(poisons).encode()))
    found["import of 100 poisons"] = reading + (await press(preview, "Import"))[1]
    for group in range(scale):
        names = ",".join(f"N{group}x{n}" for n in range(8))
        strangers, _ = await gm("poison dose", poison="snakebite", characters=names, delay="1h")
        await press(strangers, "Create 8 NPCs and dose")
    found["jump of 8 victims by 20 hours"] = (await gm("clock advance", time="20h"))[1]
    found["history after that jump"] = (await gm("history", character="N0x0"))[1]
    found["export of that campaign"] = (await gm("campaign export"))[1]
    resist = len(rig.discord.backend.guilds)  # So that no chart comes from the cache.
    found["odds and chart of 10 rolls"] = (
        await gm("poison odds", poison="brew 0", resist_poison=resist)
    )[1]
    return found
