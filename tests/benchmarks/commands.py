"""Round trips over the loopback Discord: from the gateway event until the reply is stored."""

import asyncio
import statistics
import time
from collections import defaultdict

import psutil

from tests.wire.rig import Room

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
        label += " known-as" * ("known_as" in options) + " count" * ("count" in options)
        return self._timed(label, self.room.command(self.room.gm, name, **options))

    def fred(self, name, /, **options):
        return self._timed(f"/{name}", self.room.command(self.room.fred, name, **options))

    def press(self, message, label):
        return self._timed(f"button {label}", self.room.press(self.room.gm, message, label))

    async def steps(self):
        """Yields after each use, so that two bots can take turns."""
        gm, fred, press, him = self.gm, self.fred, self.press, {"character": "Fred"}
        yield await fred("character create", name="Fred")
        yield await fred("character set", poison=300, knockout=300)
        yield (ask := await gm("poison apply", poison="snakebite", target=self.room.fred))
        yield await press(ask, "Ki or Chakra")
        yield await press(ask, "Real dice")
        yield await fred("resist poison")
        yield await fred("resist stun")
        yield await gm("poison adjust", level="somewhat")
        yield await gm("clock advance", time="3590s")
        yield (tick := await gm("clock round"))
        yield await press(tick, "Roll")
        yield (tick := await press(tick, "Next round"))
        yield await gm("character create", name="Bandit", count=3)
        yield (call := await gm("call", resist="magic", characters="everyone"))
        yield await press(call, "Roll")
        yield await press(call, "Sums")
        yield await press(tick, "End the fight")
        yield (offer := await fred("poison treat", remedy="Tourniquet"))
        yield await gm("gm")
        yield await press(offer, "Allow")
        yield (strangers := await gm("poison dose", poison="ale", characters="Fred, Guard"))
        yield await press(strangers, "Create 1 NPC and dose")
        yield (preview := await gm("undo"))
        yield await press(preview, "Undo")
        yield await gm("poison dose", poison="wine", characters="Bandit 1", known_as="Fever")
        yield await gm("poison reveal", character="Bandit 1")
        yield await gm("character give", character="Bandit 2", player=self.room.gm)
        yield await gm("character damage", hitpoints=1, **him)
        yield await gm("campaign settings", wait="1h")
        yield await gm("homebrew copy", poison="ale", name="Grog")
        yield await gm("poison info", poison="grog")
        yield await gm("character show", **him)
        yield (history := await gm("history"))
        yield await press(history, "Older")
        yield (status := await gm("poison status"))
        yield await press(status, "My sheet")
        yield await press(await gm("poison status"), "GM")
        for view in "poison list", "character list", "clock show", "privacy", "help":
            yield await gm(view)
        yield await gm("poison apply", focused="poison", poison="sn")
        yield await gm("resist poison", focused="character", character="f")
        yield await gm("call", focused="characters", characters="Fred, b")
        yield await gm("poison treat", focused="remedy", remedy="t")
        yield await gm("poison cure", focused="poison", poison="")
        yield await gm("poison cure", **him)
        yield await gm("board")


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


async def do_nothing(noop, uses):
    times = defaultdict(list)
    idle = Evening(noop, times)
    for _ in range(uses):
        await idle.gm("noop")
    return statistics.median(times["/noop"])


def resident(rig):
    """Bytes, of the bot and every process that it has started."""
    bot = psutil.Process(rig.bot.process.pid)
    return sum(each.memory_info().rss for each in [bot, *bot.children(recursive=True)])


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
