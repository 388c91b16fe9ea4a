"""What must hold whatever people do. HYPOTHESIS_EXAMPLES=500 makes these search for longer."""

import os
import re
from contextlib import ExitStack

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.engine import targets
from bot.engine.body import Victim
from bot.poisons import catalogue
from bot.store import outbox
from tests.commands import moves
from tests.commands.ids import Press
from tests.commands.moves import POISONS, command, evenly, introduce, make, sitting
from tests.commands.stage import (
    boards,
    brew,
    campaign,
    everyone,
    leave,
    put_up_board,
    rolls_made,
    toml,
    watch,
)

EXAMPLES = int(os.environ.get("HYPOTHESIS_EXAMPLES", "10"))


@settings(max_examples=EXAMPLES)
@given(
    st.lists(
        command("gm", "poison dose", poison=POISONS, characters=st.sampled_from(["Guard", "Rat*"])),
        min_size=1,
        max_size=3,
    ),
    st.lists(st.sampled_from([7, 10, 900, 3600, 20_000, 90_000]), min_size=2, max_size=6),
    st.booleans(),
    st.integers(),
)
def test_one_jump_is_the_same_as_the_same_time_in_small_steps(dosed, steps, real_time, seed):
    def evening(lengths, passing):
        with sitting() as (table, run):
            # NPCs never have a roll that waits for a person.
            run(introduce(table, seed))
            run(table.gm("character create", name="Rat", count=2))
            run(table.gm("campaign settings", rolls="auto"))
            for dose in dosed:
                run(make(table, dose))
            for length in lengths:
                run(
                    leave(table, seconds=length)
                    if passing
                    else table.gm("clock advance", time=f"{length}s")
                )
            run(table.gm("clock pause"))
            return [(entry.name, event) for entry, event in rolls_made(table)], table.state()

    assert evening([sum(steps)], passing=False) == evening(steps, passing=real_time)


def undoable_state(table):
    """The game, with the calls, cover names and fight that `Table.state` leaves out."""
    characters = everyone(table).values()
    asked = {c.name: ([(a.roll, a.optional) for a in c.called], c.covers) for c in characters}
    return table.state(), asked, campaign(table).fight


@settings(max_examples=2 * EXAMPLES)
@given(st.lists(moves.moves, min_size=6, max_size=14), st.integers())
def test_any_action_followed_by_its_undo_gives_the_state_before_it(evening, seed):
    with sitting() as (table, run):
        run(introduce(table, seed))
        for move in evening:
            before = undoable_state(table)
            run(make(table, move))
            if undoable_state(table) != before:
                run(table.undo())
                assert undoable_state(table) == before
                run(make(table, move))


VIEWS = "poison status", "character show", "character list", "history", "clock show", "poison list"
SUGGESTIONS = {
    "character show": "character",
    "character damage": "character",
    "poison odds": "character",
    "poison info": "poison",
    "poison treat": "remedy",
}


def turns(of):
    """Each is a move, the number that all dice show meanwhile, and the seconds that follow."""
    turn = st.tuples(of, st.sampled_from([0, 45, 99]), st.sampled_from([0, 2, 15, 4000, 6000]))
    return st.lists(turn, min_size=4, max_size=8)


class Onlooker:
    """All that Fred can find out, and when the bot posts or edits where he can see it."""

    def __init__(self, table):
        self.table, self.events = table, watch(table, "MESSAGE_CREATE", "MESSAGE_UPDATE")

    async def findings(self):
        table, fred = self.table, self.table.fred
        for view in VIEWS:
            await fred(view)
        data = (await fred("privacy")).files["my-data.json"].decode()
        suggested = [await fred.suggestions(*option) for option in SUGGESTIONS.items()]
        public = {post.stored.id for post in table.posts()}
        return {
            "messages": [(each.markdown, each.buttons, each.files) for each in fred.sees()[:-1]],
            "times": [at for at, message in self.events if int(message["id"]) in public],
            "suggested": suggested,
            "pinged": [user for user in table.pinged if user != table.gm.id],
            "data": re.sub(r"\d{12,}", "", data),  # Tokens are random, and so tell nothing.
        }


def assert_alike(one, other):
    for key in one:
        assert one[key] == other[key], key


@settings(max_examples=EXAMPLES)
@given(
    turns(moves.open_moves),
    POISONS,
    st.tuples(st.integers(0, 2), st.integers(2, 3)),
    st.booleans(),
    st.booleans(),
)
def test_a_player_sees_the_same_with_and_without_a_secret(
    evening, poison, when, has_character, is_live
):
    dosed_in, treated_in = when
    remedy = catalogue.find(poison, catalogue.built_in()).remedies[-1].name

    def seen(secret):
        with sitting() as (table, run):
            onlooker = Onlooker(table)
            if has_character:
                run(introduce(table, 0))
            run(table.gm("campaign settings", style="live" if is_live else "always-on"))
            run(table.gm("poison apply", poison="ale", target=table.mira))
            run(put_up_board(table))
            for turn, (move, die, seconds) in enumerate(evening):
                # All dice of a turn show the same, so a secret roll uses up no open one's.
                table.dice.show(then=die)
                if secret and turn == dosed_in:
                    dose = table.gm("poison apply", poison=poison, target=table.fred, secret=True)
                    assert not run(dose).refused
                if has_character and turn == treated_in:
                    request = run(table.mira("poison treat", remedy=remedy, character="Fred"))
                    if not request.refused:
                        run(table.gm.press("Allow", request))
                if has_character or move[0] != "gm" or "Fred" not in str(move):
                    run(make(table, move))
                run(leave(table, seconds=seconds / 2))
                if secret and turn > dosed_in:
                    run(table.gm("call", resist="stun", characters="everyone", secret=True))
                run(leave(table, seconds=seconds / 2))
            return run(onlooker.findings())

    assert_alike(seen(secret=True), seen(secret=False))


def twin(name, remedy, resists):
    return toml(
        name,
        f'description = "Brewed against {remedy}."',
        f'remedies = [{{ name = "{remedy}", cures = true }}]',
        'max_effect = "possibly-fatal"',
        "first_effect = { all_resists = -5 }",
        "overdose_servings = 1",
        "each_failure = { resist_poison = -5 }",
        'levels.somewhat = { text = "Cold sweat.", conditions = ["dizzy"], damage = 1 }',
        resists=resists,
    )


GUESSES = st.sampled_from(["Nightcap", "Gloom", "Marsh fever"])
guesses = st.one_of(
    command("fred", "poison info", poison=GUESSES),
    command("fred", "poison odds", poison=GUESSES, character=st.just("Fred")),
    command("fred", "poison dose", poison=GUESSES, characters=st.just("Fred")),
    command("fred", "character tolerance", poison=GUESSES),
    command("fred", "poison treat", remedy=st.sampled_from(["Tea", "Antivenom"])),
)
gm_moves = st.one_of(
    command("gm", "clock advance", time=st.sampled_from(["1 round", "3h"])),
    command("gm", "clock round"),
    command("gm", "poison status", share=moves.YES),
    command("gm", "character show", character=st.just("Fred"), share=moves.YES),
    command("gm", "poison adjust", poison=st.just("Marsh fever"), modifier=st.just(10)),
    command("gm", "poison cure", poison=st.just("Marsh fever")),
)
further_doses = st.just(("gm", "again", {}))


@settings(max_examples=EXAMPLES)
@given(
    turns(
        evenly(guesses, guesses, gm_moves, moves.rolls, moves.edits, moves.presses, further_doses)
    ),
    st.booleans(),
    st.booleans(),
)
def test_two_poisons_under_one_cover_name_look_the_same(evening, listed, secret_at_first):
    def seen(poison):
        with sitting() as (table, run):
            onlooker, gm, fred = Onlooker(table), table.gm, table.fred
            run(introduce(table, 0))
            # Neither runs out of rolls in one evening, and nobody tries the right remedy.
            run(brew(table, twin("Nightcap", "Sunwort", 60), twin("Gloom", "Brine", 90)))
            for name in ("Nightcap", "Gloom") * listed:
                run(gm("poison dose", poison=name, characters="Guard"))
                run(gm("poison cure"))
            run(put_up_board(table))
            table.dice.show(then=99)
            if secret_at_first:
                run(gm("poison apply", poison=poison, target=fred, secret=True))
                run(gm("poison reveal", known_as="Marsh fever"))
            else:
                run(gm("poison apply", poison=poison, target=fred, known_as="Marsh fever"))
            assert "Marsh fever" in table.transcript()
            for move, die, seconds in evening:
                table.dice.show(then=die)
                if move[1] != "again":
                    run(make(table, move))
                # Only a dose that joins: a new one goes by Fred's tolerance to the real poison.
                elif table.body("Fred").poisoning("Marsh fever"):
                    run(gm("poison dose", poison=poison, characters="Fred"))
                run(leave(table, seconds=seconds))
            return run(onlooker.findings())

    assert_alike(seen("Nightcap"), seen("Gloom"))


class Evening(RuleBasedStateMachine):
    """Random commands, undos, time and restarts."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.table, self.run = self.stack.enter_context(sitting())

    def teardown(self):
        self.stack.close()

    @initialize(seed=st.integers())
    def begin(self, seed):
        self.run(introduce(self.table, seed))
        self.run(put_up_board(self.table))

    @rule(several=st.lists(moves.moves, min_size=2, max_size=4))
    def act(self, several):
        for move in several:
            before = undoable_state(self.table)
            answer = self.run(make(self.table, move))
            if answer and answer.refused:
                assert undoable_state(self.table) == before

    @rule(seconds=st.sampled_from([5, 600, 3600, 30_000]))
    def wait(self, seconds):
        self.run(leave(self.table, seconds=seconds + 2))
        self.run(self.table.gm("clock show"))

    @rule(seconds=st.sampled_from([0, 30, 9000]))
    def restart(self, seconds):
        self.run(self.table.restart(seconds=seconds))

    @rule(back=st.integers(0, 4))
    def undo(self, back):
        gm = self.table.gm
        preview = self.run(gm("undo"))
        others = [option for control in preview.controls for option in control.get("options", [])]
        if others[:back]:
            menu = next(each["custom_id"] for each in preview.controls if "options" in each)
            preview = self.run(gm.forge(menu, [others[:back][-1]["value"]]))
        if "Undo" in preview.buttons:
            self.run(gm.press("Undo", preview))

    @rule()
    def look_at_the_board(self):
        """Once the game has stood still for a moment, it shows what the status does."""
        table = self.table
        before = undoable_state(table)[1:], table.state()["characters"], len(table.posts())
        self.run(table.wait(seconds=7))
        if before == (undoable_state(table)[1:], table.state()["characters"], len(table.posts())):
            status = self.run(table.mira("poison status"))
            (board,) = boards(table)
            assert "Next" in status.buttons or board.markdown == status.markdown

    @invariant()
    def each_die_is_one_roll_in_the_history(self):
        made = rolls_made(self.table, undone=True)
        by_the_bot = [e.die for entry, e in made if not entry.entered and e.die is not None]
        assert by_the_bot == self.table.dice.rolled

    @invariant()
    def every_due_roll_is_asked_for_and_every_later_one_scheduled(self):
        found = campaign(self.table)
        now = found.clock.now(found.seen)
        for character in everyone(self.table).values():
            assert not character.called or character.id in found.agenda
            for tag, track in character.tracks.items():
                open_body = character.open.body if tag else None
                due = targets.next_due(Victim(character.sheet, track.body, open_body))
                assert bool(track.ask and track.ask.roll) == (due is not None and due <= now)
                assert track.ask or due is None or found.agenda[character.id][0] <= due
                assert all(p.course.level <= p.poison.max_effect for p in track.body.poisonings)

    @invariant()
    def every_ask_has_a_button_and_every_such_button_an_ask(self):
        table = self.table
        with table.database() as db:
            assert db.execute("SELECT count(*) FROM outbox WHERE pending").fetchone() == (0,)
            kept = outbox.asking(db, 1)
        posted = {post.nonce: {e.ask.token for e in post.entries if e.ask} for post in kept}
        waiting = {ask.token for each in everyone(table).values() for ask in each.asks}
        messages, answerable = table.posts() + table.dms(table.gm), set()
        for id in (Press.parse(each["custom_id"]) for m in messages for each in m.controls):
            if id.verb in ("roll", "dead"):
                answerable.add(id.number)
            elif id.verb == "card-roll" and id.track:
                assert posted[id.track]
                answerable |= posted[id.track]
        # The verdicts that do not fit on a card are behind its GM button.
        verdicts = {a.token for c in everyone(table).values() for a in c.asks if not a.roll}
        assert waiting - verdicts <= answerable <= waiting
        assert set().union(*posted.values()) == waiting


Evening.TestCase.settings = settings(max_examples=EXAMPLES, stateful_step_count=15)
TestEvening = Evening.TestCase
