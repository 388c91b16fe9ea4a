"""Things that people do at a table, for the property tests to do at random."""

import asyncio
import contextvars
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from tests.commands.stage import party, seed_dice
from tests.table import Answer, seated

PLAYERS = st.sampled_from(["fred", "mira"])
ANYONE = st.sampled_from(["gm", "fred", "mira"])
NAMES = st.sampled_from(["Fred", "Mira", "Guard"])
LISTS = NAMES | st.sampled_from(["Fred, Guard", "party", "npcs", "everyone", "Rat*"])
# None of these rolls dice for damage, so two evenings with the same resists are the same.
POISONS = st.sampled_from(["snakebite", "gas", "strong alcohol", "tranquilizer", "spider bite"])
DEADLY = st.sampled_from(["arsenic", "blade venom"])
REMEDIES = st.sampled_from(["Antivenom", "Tourniquet", "Fresh Air", "Smelling Salts", "Tea"])
COVERS = st.sampled_from(["Marsh fever", "Ale"])
RESISTS = st.sampled_from(["poison", "knockout", "death", "stun", "magic"])
DICE = st.sampled_from([0, 30, 60, 99, 99])
YES = st.just(True)


def command(who, name, /, **options):
    who = st.just(who) if isinstance(who, str) else who
    return st.tuples(who, st.just(name), st.fixed_dictionaries(options))


def evenly(*kinds):
    """Each as often as the next, where `one_of` would favour the kind with the most variants."""
    return st.sampled_from(range(len(kinds))).flatmap(lambda index: kinds[index])


doses = command("gm", "poison dose", poison=POISONS, characters=LISTS)
covered_doses = command("gm", "poison dose", poison=POISONS, characters=LISTS, known_as=COVERS)
rolls = st.one_of(
    command(PLAYERS, f"resist {resist}", roll=DICE, ki=st.sampled_from([0, 0, 1]))
    for resist in ("poison", "poison", "knockout", "death", "primal-nature", "stun", "magic")
)
calls = command("gm", "call", resist=RESISTS, characters=LISTS, modifier=st.sampled_from([0, -20]))
clock_moves = st.one_of(
    command("gm", "clock advance", time=st.sampled_from(["1 round", "20m", "3h", "2d"])),
    command("gm", "clock round"),
    command("gm", "clock pause"),
    command("gm", "clock resume"),
    command("gm", "campaign settings", style=st.sampled_from(["live", "play-by-post"])),
)
edits = st.one_of(
    command(PLAYERS, "character set", fortitude=st.integers(1, 20)),
    command(PLAYERS, "character damage", hitpoints=st.integers(0, 20), red=st.integers(0, 4)),
    command(ANYONE, "character damage", character=LISTS, red=st.integers(1, 6)),
    command(ANYONE, "character heal", character=LISTS, red=st.just(2)),
    command(PLAYERS, "character preferences", rolls=st.sampled_from(["auto", "manual", "ask"])),
    command(PLAYERS, "character tolerance", poison=POISONS),
    command(PLAYERS, "character revive", character=NAMES),
    command(
        "gm", "character penalty", character=NAMES, text=st.just("Hex"), all_resists=st.just(-5)
    ),
    command("gm", "campaign settings", rolls=st.sampled_from(["auto", "manual", "ask"])),
    command("gm", "character create", name=st.just("Rat"), count=st.just(2), like=NAMES),
    command("gm", "character give", character=NAMES, player=PLAYERS),
    command("gm", "character give", character=NAMES),
)
remedies = command(ANYONE, "poison treat", remedy=REMEDIES, character=NAMES)
treatments = st.one_of(
    command("gm", "poison cure", character=LISTS, secret=st.just(False)),
    command(
        "gm", "poison adjust", character=NAMES, rolls_left=st.integers(0, 3), secret=st.just(False)
    ),
)
# The nth newest button in public, then the nth in each private answer, until the game changes.
presses = st.tuples(ANYONE, st.just("press"), st.lists(st.integers(0, 7), min_size=1, max_size=1))
decisions = st.tuples(ANYONE, st.just("press"), st.lists(st.integers(0, 7), min_size=2, max_size=3))
open_moves = evenly(
    *(doses, covered_doses, rolls, rolls, calls, clock_moves, edits, edits),
    *(remedies, treatments, presses, presses),
)
secret_moves = st.one_of(
    command("gm", "poison dose", poison=POISONS | DEADLY, characters=LISTS, secret=YES),
    command("gm", "call", resist=RESISTS, characters=LISTS, secret=YES),
)
other_moves = st.one_of(
    command("gm", "poison dose", poison=DEADLY, characters=LISTS),
    command("gm", "poison reveal", character=NAMES),
    command("gm", "poison reveal", character=NAMES, known_as=COVERS),
    command("gm", "poison cure", character=LISTS),
    command("gm", "resist knockout", character=NAMES, roll=DICE),
    command("gm", "homebrew copy", poison=POISONS, name=st.just("Grog")),
    command("gm", "clock speed", speed=st.sampled_from([1.0, 60.0])),
    command(PLAYERS, "character create", name=st.just("Bryn")),
    command(PLAYERS, "character rename", name=st.just("Cass")),
)
moves = evenly(*[open_moves] * 5, secret_moves, other_moves, decisions, decisions)

# Drawing a picture is slow, and changes nothing.
_NEVER_PRESSED = ("course:",)
_FORM_VALUES = {"roll": "99", "symptoms": "Pale", "known_as": "Ague", "text": "Sick", "red": "1"}


async def make(table, move):
    who, name, options = move
    person = getattr(table, who)
    if name != "press":
        people = {key: getattr(table, options[key]) for key in options.keys() & {"player"}}
        return await person(name, **options | people)
    answer, messages, before = None, table.posts(), table.state()
    for nth in options:
        controls = [
            (message, control)
            for message in messages
            for control in message.controls
            if not control["custom_id"].startswith(_NEVER_PRESSED)
        ]
        if not controls:
            break
        answer = await _use(person, *controls[-1 - nth % len(controls)])
        if not (answer.stored and answer.private) or answer.refused or table.state() != before:
            break
        messages = [answer]
    return answer


async def _use(person, message, control):
    """Press a button or pick a menu's first entry, and fill in the form if one opens."""
    if "options" in control:
        return await person.choose(message, control["options"][0]["label"])
    pressed = await person.member.click(message.handle, custom_id=control["custom_id"])
    answer = Answer(message.env, pressed)
    if form := answer.result.modal:
        return await person.fill(answer, {k: v for k, v in _FORM_VALUES.items() if _has(form, k)})
    return answer


def _has(form, field):
    return any(row["component"]["custom_id"] == field for row in form["components"])


async def introduce(table, seed):
    seed_dice(table, seed)
    await party(table)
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
