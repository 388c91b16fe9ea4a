"""What a snake bite costs in Discord requests, and an idle bot in queries, counted on SimCord."""

from tests.table import seated


async def requests_for_each_tick(path, mode, *, board):
    """With nobody answering, which costs the most: interaction replies are not rate limited."""
    async with seated(path) as table:
        await table.gm("campaign settings", rolls=mode)
        await table.gm("poison apply", poison="snakebite", target=table.fred, delay="1h")
        if board:
            await table.gm("board")
        await table.wait(minutes=1)
        before = len(table.env.http_requests)
        await table.wait(hours=21)
        sent = [r for r in table.env.http_requests[before:] if r.path.startswith("/channels")]
        return len(sent) / len(table.dice.rolled)


async def idle_queries(path):
    """In the 59 minutes between two ticks, and in a month after the last."""
    async with seated(path) as table:
        queries, database = [], table.env.bot.database
        await table.gm("poison apply", poison="snakebite", target=table.fred)
        await table.fred("resist poison")
        await table.wait(minutes=10)
        await database.set_trace_callback(queries.append)
        await table.wait(minutes=49)
        between = len(queries)
        await table.wait(days=1)
        assert len(queries) > between  # The ticks show that the trace works.
        queries.clear()
        await table.wait(days=30)
        return between + len(queries)
