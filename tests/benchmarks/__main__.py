"""`python -m tests.benchmarks`: Mithridate beside its peers. docs/performance.md has the method."""

import argparse
import asyncio
import json
import logging
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import bystander, commands, growth, odds, ticks, traffic, world
from tests.benchmarks.server import Server
from tests.wire.rig import rigged

AT_LEAST = {"single_ticks_vs_apscheduler": 4, "odds_vs_icepool": 15}
AT_MOST = {
    "bystander_vs_noop": 300,
    "command_vs_noop": 3,
    "command_large_vs_small": 1.2,
    "memory_vs_noop": 1.5,
}


def ms(seconds):
    return round(seconds * 1000, 2)


class Run:
    def __init__(self, folder, quick):
        self.folder, self.quick, self.servers = folder, quick, 1000 if quick else 10_000
        self.world = folder / "world.sqlite3"
        self.due = world.build(self.world, self.servers)
        self.crowd = range(world.FIRST_GUILD, world.FIRST_GUILD + self.servers)
        self.ratios = {}
        self.details = {"servers": self.servers, "poisonings": self.servers * world.POISONINGS}

    async def over_the_wire(self):
        async with (
            rigged(self.folder / "large", limited=False) as large,
            rigged(self.folder / "small", limited=False) as small,
            rigged(self.folder / "noop", ["tests.benchmarks.noop"], limited=False) as noop,
        ):
            large.discord.crowd = noop.discord.crowd = self.crowd
            small.discord.crowd = self.crowd[:10]
            shutil.copy(self.world, large.bot.path)
            world.build(small.bot.path, 10)
            self.details["ms to the first answer: large, small, do-nothing"] = [
                ms(await commands.start_up(rig, command))
                for rig, command in [(large, "clock show"), (small, "clock show"), (noop, "noop")]
            ]
            await asyncio.sleep(6)  # discord.py takes this long to call itself ready.
            await self._commands(large, small, noop)
            await self._memory_and_charts(large, noop)
            await self._growth(small)

    async def bystander(self):
        async with (
            rigged(self.folder / "shared", limited=False) as shared,
            rigged(self.folder / "noop", ["tests.benchmarks.noop"], limited=False) as noop,
        ):
            await commands.start_up(shared, "clock show")
            await commands.start_up(noop, "noop")
            await asyncio.sleep(3)
            nothing = await commands.do_nothing(noop, 500)
            slowest = await bystander.slowest_answers(shared)
        self.ratios["bystander_vs_noop"] = max(p99 for p99, _ in slowest.values()) / nothing
        for load, (p99, uses) in slowest.items():
            self.details[f"bystander's ms and uses beside {load}"] = [ms(p99), uses]
        late = await bystander.latest_tick(self.folder / "budget")
        self.details["ms that a tick is late while another server uses every request"] = ms(late)

    async def _commands(self, large, small, noop):
        times = await commands.round_trips(large, small, noop, 25 if self.quick else 100)
        ours, nothing = times["large"], times["noop"]["/noop"]
        slower = {name: seconds / times["small"][name] for name, seconds in ours.items()}
        usual = max(ours["/resist poison"], ours["/poison apply"])
        self.ratios["command_vs_noop"] = usual / nothing
        self.ratios["command_large_vs_small"] = max(slower.values())
        self.details["worst of large against small"] = max(slower, key=slower.get)
        self.details["ms, do-nothing command"] = ms(nothing)
        self.details |= {f"ms, {name}": ms(seconds) for name, seconds in ours.items()}

    async def _memory_and_charts(self, large, noop):
        ours, theirs = commands.resident(large), commands.resident(noop)
        self.ratios["memory_vs_noop"] = ours / theirs
        server = Server(large.discord)
        self.details["ms, the first chart and a later one"] = [
            ms((await server.run("poison odds", poison="snakebite", resist_poison=resist)).seconds)
            for resist in (90, 80)
        ]
        self.details["resident MB: ours, all our processes after a chart, do-nothing"] = [
            size >> 20 for size in (ours, commands.resident(large), theirs)
        ]

    async def _growth(self, rig):
        runs = [
            [await growth.seconds_for_jobs(rig, scale) for scale in (1, 10)]
            for _ in range(1 if self.quick else 5)
        ]
        for job in runs[0][0]:
            medians = [statistics.median(run[size][job] for run in runs) for size in (0, 1)]
            self.details[f"ms, {job}, and ten times that"] = list(map(ms, medians))

    def _overdue(self, each):
        """A copy of the world in which that many of each server's poisonings are due."""
        shutil.rmtree(self.folder / "ticking", ignore_errors=True)
        (self.folder / "ticking").mkdir()
        copy = shutil.copy(self.world, self.folder / "ticking" / "game.sqlite3")
        world.make_due(copy, self.due, each)
        return copy

    async def ticks(self):
        async with rigged(self.folder / "ticking", limited=False) as behind:
            behind.discord.crowd = self.crowd
            self._overdue(2)
            slowest = await commands.slowest_while_catching_up(behind)
        self.details[f"ms, slowest command while {self.servers * 2:,} ticks catch up"] = ms(slowest)

        ours, theirs = [], []
        for turn in range(3):
            jobs, seconds = await ticks.apscheduler(self.folder / f"jobs-{turn}.sqlite3", 2000)
            theirs.append(jobs / seconds)
            made, seconds = await ticks.ours(self._overdue(1))
            assert made >= self.servers, made
            ours.append(made / seconds)
        single, peer = statistics.median(ours), statistics.median(theirs)
        self.ratios["single_ticks_vs_apscheduler"] = single / peer
        self.details["APScheduler's jobs a second"] = round(peer)
        self.details["ticks a second, 1 poisoning due in each campaign"] = round(single)
        self.details["campaigns a second, the same"] = round(single * self.servers / made)
        made, seconds = await ticks.ours(self._overdue(world.POISONINGS))
        self.details["ticks a second, 10 due in each campaign"] = round(made / seconds)

    async def odds(self):
        compared = {
            name: odds.compare(poison, 1 if self.quick else 5)
            for name, poison in odds.CASES.items()
        }
        self.ratios["odds_vs_icepool"] = min(theirs / ours for ours, theirs in compared.values())
        for name, both in compared.items():
            self.details[f"ms, odds of {name}, ours and icepool"] = list(map(ms, both))
        self.details["ms, odds of the largest poison"] = ms(odds.largest())

    async def traffic(self):
        self.details["queries while idle"] = await traffic.idle_queries(self.folder / "idle.db")
        for mode in "auto", "ask":
            self.details[f"Discord requests for each tick, {mode}: no board, a board"] = [
                await traffic.requests_for_each_tick(
                    self.folder / f"{mode}-{board}.db", mode, board=board
                )
                for board in (False, True)
            ]


PARTS = {
    "commands": Run.over_the_wire,
    "bystander": Run.bystander,
    "ticks": Run.ticks,
    "odds": Run.odds,
    "traffic": Run.traffic,
}


def meets_its_mark(name, ratio):
    return ratio >= AT_LEAST[name] if name in AT_LEAST else ratio <= AT_MOST[name]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--quick", action="store_true", help="a tenth of the servers, and fewer samples"
    )
    parser.add_argument("--only", choices=PARTS, help="one part")
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder), given.quick)
        for part in [given.only] if given.only else PARTS:
            asyncio.run(PARTS[part](run))

    ratios = {name: round(ratio, 2) for name, ratio in run.ratios.items()}
    missed = [name for name, ratio in ratios.items() if not meets_its_mark(name, ratio)]
    if given.json:
        print(json.dumps(ratios | {"missed": missed, "details": run.details}, indent=1))
    else:
        for name, ratio in ratios.items():
            mark = f"{AT_LEAST[name]} or more" if name in AT_LEAST else f"{AT_MOST[name]} or less"
            print(f"{name:<29}{ratio:>8.2f}   must be {mark}{'   MISSED' * (name in missed)}")
        print()
        for name, value in run.details.items():
            print(f"{name:<76}{value}")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
