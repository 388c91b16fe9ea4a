"""The bot dies at chosen points of a roll, and starts again."""

import pytest

from tests.wire.launch import CRASHED
from tests.wire.rig import until
from tests.wire.rolls import resist_numbers, stored_rolls, untold_or_repeated

# By now the character has been saved with the roll, and at the second so has the history.
HALFWAY = ["INSERT INTO history", "INSERT INTO outbox"]
AFTER_THE_MESSAGE = "DELETE FROM outbox"


@pytest.mark.parametrize("statement", [*HALFWAY, AFTER_THE_MESSAGE])
async def test_a_crash_in_a_tick_loses_and_repeats_nothing(rig, statement):
    bot, room = rig.bot, rig.room
    with bot.database() as db:
        room.brew_drip(db, 2, "1s")
        room.dose(db, "Ann", delay="1s", ago=10)
        db.execute("DELETE FROM outbox")
    await bot.launch(CRASH_BEFORE=statement)
    assert await bot.ended() == CRASHED

    await bot.start()
    await until(bot.is_drained)
    assert resist_numbers(stored_rolls(bot, room)) == {"Ann": [1, 2]}
    assert not untold_or_repeated(bot, room), room.posts()


@pytest.mark.parametrize("statement", [*HALFWAY, AFTER_THE_MESSAGE])
async def test_a_crash_in_a_command_does_all_of_it_or_none(rig, statement):
    """A reply has no nonce, so after the last of these the bot must ask whether it arrived."""
    bot, room = rig.bot, rig.room
    await bot.start(CRASH_BEFORE=statement)
    answer = room.command(room.fred, "resist magic")
    assert await bot.ended() == CRASHED
    answer.cancel()

    await bot.start()
    await until(bot.is_drained)
    done = int(statement == AFTER_THE_MESSAGE)
    assert (bot.count("characters"), len(room.posts())) == (done, done)
    assert not done or not untold_or_repeated(bot, room)
