"""One snake bite, from the dose to the all-clear, while everything around it goes wrong."""

from tests.wire.rig import until
from tests.wire.rolls import results_of, shown_results, stored_rolls

HOUR = 3600


async def test_every_roll_is_told_once_and_to_the_right_people(rig):
    bot, room, discord = rig.bot, rig.room, rig.discord
    gm, fred = room.gm, room.fred
    mira = room.join("Mira")
    room.take_from_the_bot("embed_links", "attach_files")
    await bot.start(CAN_SLEEP="1")

    def rolls():
        return stored_rolls(bot, room)

    async def sleep(hours, *, until_rolled):
        await bot.suspend(hours * HOUR)
        await until(lambda: len(rolls()) >= until_rolled)

    def told(member):
        return len(shown_results(room.dms(member))["Fred"])

    # Mira is a GM, and her DMs are closed: her next command says so, and the secret waits.
    await room.command(gm, "campaign settings", rolls="auto")
    await room.command(fred, "character set", poison=200)
    await room.command(gm, "campaign gm", who=mira)
    discord.closed_dms.add(mira.id)
    await room.command(mira, "poison apply", poison="snakebite", target=fred, secret=True)
    await until(lambda: bot.count("refusals WHERE address < 0"))
    answer = await room.command(mira, "clock show")
    (warning,) = await until(lambda: answer.result.followups)
    assert "Allow direct messages" in warning.content

    discord.closed_dms.clear()
    await sleep(2, until_rolled=3)
    await room.command(mira, "clock show")
    await until(lambda: told(mira) == 3)

    # She is taken off the list, so the other GM gets the next two.
    await room.command(gm, "campaign gm", who=mira, remove=True)
    await sleep(2, until_rolled=5)
    await until(lambda: told(gm) == 2)
    assert shown_results(room.posts()) == {}
    await room.command(gm, "poison reveal")

    # A jump goes unanswered and is repeated. Then the gateway resumes, and replays the first.
    with discord.withholding():
        unanswered = room.command(gm, "clock advance", time="8h")
    await sleep(10 / HOUR, until_rolled=5)
    await room.command(gm, "clock advance", time="8h")
    discord.replay()
    await until(lambda: "Dropped a command" in bot.log)
    unanswered.cancel()
    assert len(rolls()) == 13

    await sleep(24 * 30, until_rolled=20)
    await until(bot.is_drained)
    assert shown_results([*room.dms(mira), *room.dms(gm)]) == results_of(rolls()[:5])
    assert shown_results(room.posts()) == results_of(rolls()[5:])
    assert (told(mira), told(gm), room.dms(fred)) == (3, 2, [])
    assert "all clear" in room.posts()[-1].text.lower()
    assert "ERROR" not in bot.log, bot.log
