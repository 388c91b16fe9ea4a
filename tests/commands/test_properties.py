"""What must hold whatever people do. HYPOTHESIS_EXAMPLES=500 makes these search for longer."""

import os
import re
from contextlib import ExitStack

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.engine import targets
from bot.engine.body import Victim
from bot.engine.events import Rolled
from bot.store import campaigns, characters, history
from tests.commands.moves import POISONS, doses, introduce, make, moves, open_moves, sitting

EXAMPLES = int(os.environ.get("HYPOTHESIS_EXAMPLES", "25"))


def rolls_made(table, *, undone=False):
    with table.database() as db:
        entries = history.latest(db, 1, player=None)[::-1]
    made = [(entry, entry.events[0]) for entry in entries if undone or not entry.undone]
    return [(entry, event) for entry, event in made if isinstance(event, Rolled)]


@settings(max_examples=EXAMPLES)
@given(
    st.lists(doses.filter(lambda dose: dose[2]["characters"] != "Mira"), min_size=1, max_size=3),
    st.lists(st.sampled_from([7, 10, 900, 3600, 20_000, 90_000]), min_size=2, max_size=6),
    st.booleans(),
    st.integers(),
)
def test_one_jump_is_the_same_as_the_same_time_in_small_steps(dosed, steps, real_time, seed):
    def evening(lengths, passing):
        with sitting() as (table, run):
            run(introduce(table, seed))
            # As an NPC, Fred never has a roll that waits for a person.
            run(table.fred("character rename", name="Away"))
            run(table.gm("character create", name="Fred", npc=True))
            run(table.gm("campaign settings", rolls="auto"))
            for dose in dosed:
                run(make(table, dose))
            for length in lengths:
                run(
                    table.wait(seconds=length)
                    if passing
                    else table.gm("clock advance", time=f"{length}s")
                )
            run(table.gm("clock pause"))
            return [(entry.name, event) for entry, event in rolls_made(table)], table.state()

    assert evening([sum(steps)], passing=False) == evening(steps, passing=real_time)


@settings(max_examples=2 * EXAMPLES)
@given(st.lists(moves, min_size=4, max_size=14), st.integers())
def test_any_action_followed_by_its_undo_gives_the_state_before_it(evening, seed):
    with sitting() as (table, run):
        run(introduce(table, seed))
        for move in evening:
            before = table.state()
            run(make(table, move))
            if table.state() != before:
                run(table.undo())
                assert table.state() == before
                run(make(table, move))


VIEWS = "poison status", "character show", "character list", "history", "clock show", "poison list"


@settings(max_examples=EXAMPLES)
@given(
    st.lists(
        st.tuples(open_moves, st.integers(0, 99), st.sampled_from([0, 0, 15, 4000])),
        min_size=3,
        max_size=8,
    ),
    POISONS,
    st.integers(0, 2),
    st.booleans(),
)
def test_a_player_sees_the_same_with_and_without_a_secret_poisoning(
    evening, poison, when, has_character
):
    def seen(secret):
        with sitting() as (table, run):
            if has_character:
                run(introduce(table, 0))
            run(table.gm("poison apply", poison="ale", target=table.mira))
            for turn, (move, die, seconds) in enumerate(evening):
                # All dice of a turn show the same, so a secret roll uses up no open one's.
                table.dice.show(then=die)
                if secret and turn == when:
                    assert not run(
                        table.gm("poison apply", poison=poison, target=table.fred, secret=True)
                    ).refused
                if has_character or move[0] != "gm" or "Fred" not in str(move):
                    run(make(table, move))
                run(table.wait(seconds=seconds))
            for view in VIEWS:
                run(table.fred(view))
            data = run(table.fred("privacy")).files["my-data.json"].decode()
            suggested = run(table.fred.suggestions("character show", "character"))
            messages = [(message.text, message.buttons) for message in table.fred.sees()]
            # Tokens are random, and so tell nothing.
            return messages, suggested, table.pinged, re.sub(r"\d{12,}", "", data)

    assert seen(secret=True) == seen(secret=False)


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

    @rule(several=st.lists(moves, min_size=1, max_size=3))
    def act(self, several):
        for move in several:
            before = self.table.state()
            answer = self.run(make(self.table, move))
            assert not (answer and answer.refused) or self.table.state() == before

    @rule(seconds=st.sampled_from([5, 600, 3600, 30_000]))
    def wait(self, seconds):
        self.run(self.table.wait(seconds=seconds + 2))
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
            menu = preview.controls[-1]["custom_id"]
            preview = self.run(gm.forge(menu, [others[:back][-1]["value"]]))
        if "Undo" in preview.buttons:
            self.run(gm.press("Undo", preview))

    @invariant()
    def each_die_is_one_roll_in_the_history(self):
        made = rolls_made(self.table, undone=True)
        by_the_bot = [e.die for entry, e in made if not entry.entered and e.die is not None]
        assert by_the_bot == self.table.dice.rolled

    @invariant()
    def every_due_roll_is_asked_for_and_every_later_one_scheduled(self):
        table = self.table
        with table.database() as db:
            campaign = campaigns.get(db, 1)
            cast = [characters.decode(doc) for (doc,) in db.execute("SELECT doc FROM characters")]
            assert db.execute("SELECT count(*) FROM outbox WHERE pending").fetchone() == (0,)
        now, waiting = campaign.clock.now(campaign.seen), set()
        for character in cast:
            for tag, track in [(0, character.open), *character.secrets.items()]:
                open_body = character.open.body if tag else None
                due = targets.next_due(Victim(character.sheet, track.body, open_body))
                assert bool(track.ask and track.ask.roll) == (due is not None and due <= now)
                assert track.ask or due is None or campaign.agenda[character.id][0] <= due
                assert all(p.course.level <= p.poison.max_effect for p in track.body.poisonings)
                waiting |= {str(track.ask.token)} if track.ask else set()
        messages = table.posts() + table.dms(table.gm)
        ids = [c["custom_id"].split(":") for message in messages for c in message.controls]
        assert {id[-1] for id in ids if id[0] in ("roll", "dead")} == waiting


Evening.TestCase.settings = settings(max_examples=EXAMPLES, stateful_step_count=15)
TestEvening = Evening.TestCase
