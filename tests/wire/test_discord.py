"""What the real Discord does and SimCord does not."""

from tests.wire.rig import until


async def test_a_hidden_channel_is_mentioned_and_its_false_name_is_never_shown(rig):
    room = rig.room
    with rig.bot.database() as db:
        room.dose(db, "Ann", "snakebite")
    room.take_from_the_bot("view_channel")
    await rig.bot.start()
    (warning,) = await until(lambda: room.dms(room.gm))
    assert f"<#{room.channel.id}>" in warning.markdown

    await room.command(room.gm, "campaign create")
    await rig.bot.kill()
    with rig.bot.database() as db:
        docs = [doc for (doc,) in db.execute("SELECT doc FROM campaigns")]
    assert len(docs) == 2 and not any(b"___hidden___" in doc for doc in docs)


async def test_a_member_is_found_by_name_and_an_answer_survives_blocked_uploads(rig):
    room = rig.room
    rig.discord.uploads_blocked = True
    await rig.bot.start()
    await room.command(room.gm, "poison dose", poison="ale", characters="@Fred")
    assert rig.bot.count(f"characters WHERE owner = {room.fred.id}") == 1
    assert "would not take the file" in await room.command(room.fred, "privacy")
