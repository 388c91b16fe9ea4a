"""Each feature at its usual size, and at ten times that."""

import asyncio

from tests.benchmarks.server import Server, stat_block


async def seconds_for_jobs(rig, scale):
    server, found = Server(rig.discord), {}

    async def timed(job, use):
        answer = await use
        found[job] = answer.seconds
        await asyncio.sleep(0.01 * scale)  # For the posts that follow it.
        return answer

    def run(job, name, /, **options):
        return timed(job, server.run(name, **options))

    # A number of its own, so that no chart comes from the cache.
    resist = len(rig.discord.backend.guilds)
    poisons = [stat_block(f"Brew {n}", 10 * scale, worst="Dangerous") for n in range(100 * scale)]
    found["import 100 poisons"] = await server.import_poisons(poisons)
    await run("odds and chart of 10 rolls", "poison odds", poison="brew 0", resist_poison=resist)
    await server.run("character create", name="Model", npc=True)
    await server.run("character set", character="Model", poison=90, knockout=90, max_hitpoints=99)
    await run("create 5 NPCs", "character create", name="Ape", count=5 * scale, like="Model")
    them = {"characters": "Ape*"}
    await run("dose 5", "poison dose", poison="snakebite", **them)
    await run("dose 5 under a cover", "poison dose", poison="ale", known_as="Fever", **them)
    await run("call 5", "call", resist="magic", **them)
    await run("damage 5", "character damage", hitpoints=1, character="Ape*")
    await run("status of 5", "poison status")
    await run("GM's panel for 5", "gm")
    await run("round with 5", "clock round")
    await server.run("clock resume")
    await run("jump 5 by 20 hours", "clock advance", time="20h")
    await run("history after that jump", "history", character="Ape 1")
    await run("export that campaign", "campaign export")
    preview = await server.run("undo")
    await timed("undo that jump", server.click(preview, "Undo"))
    await run("cure 5", "poison cure", character="Ape*", poison="snakebite")
    return found
