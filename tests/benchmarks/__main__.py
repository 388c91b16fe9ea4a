"""`python -m tests.benchmarks`: Mithridate beside its peers. docs/performance.md has the method."""

import argparse
import asyncio
import json
import logging
import shutil
import statistics
import tempfile
from pathlib import Path

from bot.tasks.pace import REQUESTS_A_SECOND
from tests.benchmarks import commands, odds, ticks, traffic, world
from tests.wire.rig import rigged

MARKS = {
    "ticks_vs_apscheduler": "5 or more",
    "command_vs_noop": "3 or less",
    "command_large_vs_small": "1.2 or less",
    "odds_vs_icepool": "10 or more",
    "memory_vs_noop": "1.5 or less",
}


def ms(seconds):
    return round(seconds * 1000, 2)


async def over_the_wire(folder, servers, quick, ratios, details):
    crowd = range(world.FIRST_GUILD, world.FIRST_GUILD + servers)
    async with (
        rigged(folder / "large", limited=False) as large,
        rigged(folder / "small", limited=False) as small,
        rigged(folder / "noop", ["tests.benchmarks.noop"], limited=False) as noop,
    ):
        large.discord.crowd = noop.discord.crowd = crowd
        small.discord.crowd = crowd[:10]
        shutil.copy(folder / "world.sqlite3", large.bot.path)
        world.build(small.bot.path, 10)
        details["start-up s, large"] = round(await commands.start_up(large, "clock show"), 2)
        details["start-up s, small"] = round(await commands.start_up(small, "clock show"), 2)
        details["start-up s, do-nothing bot"] = round(await commands.start_up(noop, "noop"), 2)
        await asyncio.sleep(2.5 if quick else 6)  # discord.py takes this long to call itself ready.

        times = await commands.round_trips(large, small, noop, 25 if quick else 100)
        ours, nothing = times["large"], times["noop"]["/noop"]
        slower = {name: seconds / times["small"][name] for name, seconds in ours.items()}
        ratios["command_vs_noop"] = max(ours["/resist poison"], ours["/poison apply"]) / nothing
        ratios["command_large_vs_small"] = max(slower.values())
        ratios["memory_vs_noop"] = commands.resident(large) / commands.resident(noop)
        details["worst of large against small"] = max(slower, key=slower.get)
        details["resident MB, ours and do-nothing"] = [
            commands.resident(r) >> 20 for r in (large, noop)
        ]
        details["ms, do-nothing command"] = ms(nothing)
        details |= {f"ms, {name}": ms(seconds) for name, seconds in ours.items()}

        await commands.growth(small, 1)  # Loads matplotlib.
        slowest = await commands.slowest_beside_the_largest_odds(small, odds.LARGEST)
        details["ms, slowest command beside the largest odds"] = ms(slowest)
        runs = [
            [await commands.growth(small, scale) for scale in (1, 10)]
            for _ in range(1 if quick else 5)
        ]
        for job in runs[0][0]:
            medians = [statistics.median(run[size][job] for run in runs) for size in (0, 1)]
            details[f"ms, {job}, and ten times that"] = list(map(ms, medians))


async def measure(folder, quick):
    ratios, servers = {}, 1000 if quick else 10_000
    details = {"servers": servers, "poisonings": servers * 10, "events": servers * world.EVENTS}
    path = folder / "world.sqlite3"
    due = world.build(path, servers)
    await over_the_wire(folder, servers, quick, ratios, details)

    def overdue(name, each):
        (folder / name).mkdir(exist_ok=True)
        world.make_due(copy := shutil.copy(path, folder / name / "game.sqlite3"), due, each)
        return copy

    async with rigged(folder / "ticking", limited=False) as behind:
        overdue("ticking", 2)
        slowest = await commands.slowest_while_catching_up(behind)
    details[f"ms, slowest command while {servers * 2:,} ticks catch up"] = ms(slowest)
    shutil.rmtree(folder / "ticking")

    jobs, seconds = await ticks.apscheduler(folder / "jobs.sqlite3", 1000 if quick else 5000)
    details["APScheduler's jobs a second"] = theirs = round(jobs / seconds)
    for each in 1, 2, world.POISONINGS:
        made, seconds = await ticks.ours(overdue("ticking", each))
        assert made >= servers * each
        details[f"ticks a second, {each} due in each server"] = round(made / seconds)
    ratios["ticks_vs_apscheduler"] = made / seconds / theirs

    compared = {
        "the snake bite": odds.compare(odds.SNAKE_BITE, 3 if quick else 9),
        "70 rolls": odds.compare(odds.SEVENTY_ROLLS, 1 if quick else 5),
    }
    ratios["odds_vs_icepool"] = min(theirs / ours for ours, theirs in compared.values())
    details |= {
        f"ms, odds of {name}, ours and icepool": list(map(ms, both))
        for name, both in compared.items()
    }
    details["ms, odds of the largest poison"] = ms(odds.largest())

    details["queries while idle"] = await traffic.idle_queries(folder / "idle.sqlite3")
    for mode in "auto", "ask":
        requests = await traffic.requests_for_each_tick(folder / f"{mode}.sqlite3", mode)
        details[f"Discord requests for each tick, {mode}"] = requests
        details[f"hourly poisonings within Discord's limit, {mode}"] = round(
            REQUESTS_A_SECOND * 3600 / requests
        )
    return {name: round(ratios[name], 2) for name in MARKS}, details


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--quick", action="store_true", help="a tenth of the servers, and fewer samples"
    )
    given = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        ratios, details = asyncio.run(measure(Path(folder), given.quick))
    if given.json:
        print(json.dumps(ratios | {"details": details}, indent=1))
        return
    for name, ratio in ratios.items():
        print(f"{name:<24}{ratio:>7.2f}   must be {MARKS[name]}")
    print()
    for name, value in details.items():
        print(f"{name:<62}{value}")


main()
