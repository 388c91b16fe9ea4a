"""The playground's scenes and pasted commands, without a browser."""

import pytest

from bot.engine.basics import Refusal
from bot.playground import server
from bot.playground.scenes import DRINKING_CONTEST, MYSTERY, SCENES, SNAKE_BITE
from tests.table import Answer, Dice


@pytest.fixture
async def playground():
    dice = Dice()
    dice.show(then=17)
    async with server.opened(dice=dice) as opened:
        yield opened
        assert not opened.env.errors


async def paste(playground, line):
    return Answer(playground.env, await playground.guide.run(playground.guide.gm, line))


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.steps[0].button[2:].strip())
async def test_a_scene_plays_to_its_end_with_no_command_refused(playground, scene):
    for number in range(len(scene.steps)):
        for result in await playground.guide.play(f"{SCENES.index(scene)}:{number}"):
            assert not (answer := Answer(playground.env, result)).refused, answer


async def test_the_mystery_is_solved_if_the_gm_allows_each_remedy(playground):
    gm = playground.guide.gm
    for number in range(len(MYSTERY.steps)):
        for result in await playground.guide.play(f"{SCENES.index(MYSTERY)}:{number}"):
            if "Allow" in (request := Answer(playground.env, result)).buttons:
                await gm.click(request.handle, label="Allow")
    assert "Spider Bite is gone" in await paste(playground, "/history")


async def test_a_scene_leaves_nothing_of_the_one_before(playground):
    await playground.guide.play(f"{SCENES.index(DRINKING_CONTEST)}:0")
    assert "Aldric" in await paste(playground, "/poison status")
    await playground.guide.play(f"{SCENES.index(SNAKE_BITE)}:0")
    status = await paste(playground, "/poison status")
    assert "Snake Bite" in status and "Aldric" not in status


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("/poison apply snakebite @player", ["Snake Bite", "Fred"]),
        ("/poison apply Snake Bite @mira injected:True", ["Snake Bite", "Mira", "30"]),
        ("/poison apply target: @Mira  poison: Snake Bite", ["Snake Bite", "Mira"]),
        ("/poison dose poison:Ale characters:@Fred, @Mira", ["Ale", "Fred", "Mira"]),
        ("/resist magic modifier:+30 roll:07", ["80", "07"]),
    ],
)
async def test_a_pasted_command_runs(playground, line, shown):
    answer = await paste(playground, line)
    assert not answer.refused and all(each in answer for each in shown), answer


async def test_a_pasted_command_that_cannot_run_names_the_cause(playground):
    for line, cause in (
        ("/poison drink ale", "no command /poison drink"),
        ("/poison apply ale", "needs a value for “target”"),
        ("/poison apply ale @Zed", "not “Zed”"),
        ("/poison apply ale @Fred colour:red", "no option “colour”"),
        ("/poison apply ale @Fred servings:two", "a whole number"),
        ("/poison apply ale @Fred secret:maybe", "true, false"),
        ("/clock pause now", "no place for “now”"),
        ("/clock speed nan", "speed"),
        ("/campaign import file:old.json", "from the list"),
    ):
        with pytest.raises(Refusal, match=cause):
            await paste(playground, line)


async def test_members_keep_their_ids_between_starts():
    async def ids():
        async with server.opened() as opened:
            return [member.id for member in opened.guide.members.values()]

    assert await ids() == await ids()
