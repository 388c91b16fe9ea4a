"""Things that people do at a table, for the property tests to do at random."""

import asyncio
import contextvars
import random
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from tests.table import seated

PLAYERS = st.sampled_from(["fred", "mira"])
NAMES = st.sampled_from(["Fred", "Mira", "Guard"])
POISONS = st.sampled_from(["snakebite", "arsenic", "strong alcohol", "tranquilizer", "blade venom"])
DICE = st.sampled_from([0, 30, 60, 99, 99])


def command(who, name, /, **options):
    who = st.just(who) if isinstance(who, str) else who
    return st.tuples(who, st.just(name), st.fixed_dictionaries(options))


doses = command("gm", "poison dose", poison=POISONS, characters=NAMES | st.just("Fred, Guard"))
secret_doses = command("gm", "poison dose", poison=POISONS, characters=NAMES, secret=st.just(True))
rolls = st.one_of(
    command(PLAYERS, f"resist {resist}", roll=DICE, ki=st.sampled_from([0, 0, 1]))
    for resist in ("poison", "poison", "knockout", "death", "primal-nature", "stun")
)
clock_moves = st.one_of(
    command("gm", "clock advance", time=st.sampled_from(["1 round", "20m", "3h", "2d"])),
    command("gm", "clock round"),
    command("gm", "clock pause"),
    command("gm", "clock resume"),
)
edits = st.one_of(
    command(PLAYERS, "character set", fortitude=st.integers(1, 20)),
    command(PLAYERS, "character damage", hitpoints=st.integers(0, 20), red=st.integers(0, 4)),
    command(PLAYERS, "character heal", red=st.just(2)),
    command(PLAYERS, "character preferences", rolls=st.sampled_from(["auto", "manual", "ask"])),
    command(PLAYERS, "character tolerance", poison=POISONS),
    command(PLAYERS, "character revive", character=NAMES),
    command(
        "gm", "character penalty", character=NAMES, text=st.just("Hex"), all_resists=st.just(-5)
    ),
    command("gm", "campaign settings", rolls=st.sampled_from(["auto", "manual", "ask"])),
)
OPENLY = {"character": NAMES, "secret": st.just(False)}
treatments = st.one_of(
    command("gm", "poison cure", **OPENLY),
    command("gm", "poison adjust", rolls_left=st.integers(0, 3), **OPENLY),
)
# The nth newest button that the GM sees in public.
presses = st.tuples(st.just("gm"), st.just("press"), st.integers(0, 5))
open_moves = st.one_of(doses, doses, rolls, rolls, clock_moves, edits, treatments, presses)
moves = st.one_of(
    open_moves,
    open_moves,
    open_moves,
    secret_doses,
    command("gm", "poison reveal", character=NAMES),
    command("gm", "poison cure", character=NAMES),
    command("gm", "resist knockout", character=NAMES, roll=DICE),
    command("gm", "homebrew copy", poison=POISONS, name=st.just("Grog")),
    command("gm", "clock speed", speed=st.sampled_from([1.0, 60.0])),
    command(PLAYERS, "character create", name=st.just("Bryn")),
    command(PLAYERS, "character rename", name=st.just("Cass")),
)


async def make(table, move):
    who, name, options = move
    person = getattr(table, who)
    if name != "press":
        return await person(name, **options)
    buttons = [c["custom_id"] for post in table.posts() for c in post.controls]
    if not buttons:
        return None
    answer = await person.forge(buttons[-1 - options % len(buttons)])
    if answer.stored and answer.private and "Pick for me" in answer.buttons:
        return await person.choose(answer, answer.controls[0]["options"][0]["label"])
    return answer


async def introduce(table, seed):
    dice = random.Random(seed)
    table.dice.show(then=lambda: dice.randrange(100))
    await table.fred("character create", name="Fred")
    await table.mira("character create", name="Mira")
    await table.gm("character create", name="Guard", npc=True)


@contextmanager
def sitting():
    """A table for a test that is not itself async, and a function that runs things at it."""
    with tempfile.TemporaryDirectory() as folder, asyncio.Runner() as runner:
        seat, context = seated(Path(folder, "game.sqlite3")), contextvars.copy_context()

        def run(coroutine):
            return runner.run(coroutine, context=context)

        table = run(seat.__aenter__())
        try:
            yield table, run
        finally:
            run(seat.__aexit__(None, None, None))
