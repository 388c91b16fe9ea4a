"""One server's load leaves the others their share."""

import asyncio

from bot.tasks import pace
from tests.wire.rig import Room, until


async def test_a_tick_does_not_wait_behind_another_servers_two_hundred_channels(rig):
    bot, busy, bystander = rig.bot, rig.room, Room(rig.discord)
    with bot.database() as db:
        for number in range(200):
            busy.channel = busy.guild.create_text_channel(f"table-{number}")
            busy.dose(db, f"N{number}", "snakebite")
        bystander.dose(db, "Ann", "snakebite")
    await bot.start()
    await until(lambda: rig.discord.sent_to.count(bystander.channel.id))
    assert rig.discord.sent_to.index(bystander.channel.id) < pace.REQUESTS_A_SECOND


async def test_requests_go_to_servers_in_turn_and_low_priority_behind_its_servers_ticks():
    budget, order = pace.Pace(), []

    async def request(name, guild, low_priority=False):
        with pace.on_behalf_of(guild, low_priority=low_priority):
            await budget.wait_for_a_slot()
        order.append(name)

    await asyncio.gather(
        *(request("busy", 1) for _ in range(12)),
        request("busy board", 1, low_priority=True),
        request("bystander", 2),
        request("another's board", 3, low_priority=True),
    )
    assert {"bystander", "another's board"} <= set(order[:4]) and order[-1] == "busy board"
