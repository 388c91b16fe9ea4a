"""A poisoning under a cover name."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.engine import cover, poisoning, reveal, targets
from bot.engine import events as ev
from bot.engine.basics import Refusal
from bot.engine.body import Body, Victim
from bot.engine.sheet import Sheet
from tests.engine.playing import FAIL, MOSS, PASS, dosed, rolled, terms
from tests.engine.strategies import poisons

FEVER = "Marsh fever"


def covered(poison=MOSS, victim=None):
    return dosed(victim or Victim(Sheet()), poison, known_as=FEVER, by_gm=True)


def names(victim):
    return [each.poison.name for each in victim.body.poisonings]


@given(poisons(), st.lists(st.sampled_from([PASS, FAIL]), min_size=1, max_size=6))
def test_two_poisons_under_one_cover_tell_the_same_until_they_act_differently(poison, dice):
    def told(poison):
        victim, first = covered(poison)
        victim, events = rolled(victim, *dice)
        return first + events, cover.without_covered(victim)

    other = replace(poison, name="Other", description="Bitter.", remedies=(), active_resists=9)
    assert told(replace(poison, active_resists=7)) == told(other)


def test_the_poisons_own_terms_are_one_number_with_the_tolerance_as_at_the_dose():
    victim, _ = covered(victim=Victim(Sheet().with_tolerance(MOSS.name, True)))
    assert terms(victim) == {"Resist Poison": 50, FEVER: 10}
    assert targets.next_roll(victim).out_of == 0
    victim, _ = covered()
    victim = replace(victim, sheet=Sheet().with_tolerance(MOSS.name, True))
    assert terms(victim)[FEVER] == -10


def test_a_gms_dose_joins_it_and_a_players_runs_apart_until_the_cover_is_lifted():
    victim, _ = rolled(covered()[0], FAIL)
    joined, events = dosed(victim, MOSS, by_gm=True)
    assert (names(joined), events[0].poison, events[0].servings) == ([FEVER], FEVER, 2)
    apart, _ = dosed(victim, MOSS)
    assert names(apart) == [FEVER, MOSS.name]
    assert "affected recently" not in terms(apart)
    lifted, events = cover.lift(rolled(apart, FAIL)[0], FEVER, MOSS.name, 0)
    assert events == [ev.Uncovered(FEVER, MOSS.name)]
    assert [(each.servings, each.cover) for each in lifted.body.poisonings] == [(2, None)]
    assert len(lifted.body.penalties) == 1
    assert FEVER.encode() not in msgspec.json.encode(lifted)


def test_what_was_felt_under_a_cover_is_recent_only_under_a_cover_or_once_it_is_lifted():
    victim, _ = rolled(covered()[0], FAIL)
    victim, _ = poisoning.cure(victim, victim.body.poisonings[0], 0)
    assert terms(covered(victim=victim)[0]).get(FEVER, 0) == 0
    assert "affected recently" not in terms(dosed(victim, MOSS, by_gm=True)[0])
    lifted, _ = cover.lift(victim, FEVER, MOSS.name, 0)
    assert "affected recently" in terms(dosed(lifted, MOSS)[0])


def test_a_secret_can_come_into_the_open_under_a_cover():
    secret, _ = rolled(dosed(Victim(Sheet(), open_body=Body()), MOSS)[0], FAIL)
    body = cover.put_on(secret.body, secret.sheet, MOSS.name, FEVER)
    victim, _ = reveal.reveal(Victim(Sheet()), body, 0)
    assert names(victim) == [FEVER] == [each.poison for each in victim.body.penalties]
    assert (victim.body.poisonings[0].real_name, victim.body.last_felt) == (MOSS.name, {})


def test_one_name_cannot_stand_for_two_poisonings():
    victim, _ = covered()
    other = replace(MOSS, name="Other")
    with pytest.raises(Refusal, match="is called Marsh fever already"):
        covered(other, victim)
    body = cover.put_on(dosed(Victim(Sheet()), other)[0].body, Sheet(), "Other", FEVER)
    with pytest.raises(Refusal, match="is called Marsh fever already"):
        reveal.reveal(victim, body, 0)
    with pytest.raises(Refusal, match="Leave out known-as"):
        dosed(victim, MOSS, known_as="Ague")


def test_the_history_can_be_told_under_the_real_name():
    victim, first = covered()
    _, events = rolled(victim, *[FAIL] * 5, *[PASS] * 5)
    renamed = [cover.renamed_event(each, FEVER, MOSS.name) for each in first + events]
    assert isinstance(renamed[-1], ev.Gone)
    assert FEVER.encode() not in msgspec.json.encode(renamed)
