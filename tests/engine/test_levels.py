"""A poison's own levels, conditions, dice, overdoses and remedies."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.engine import events as ev
from bot.engine import exposure, poisoning, targets, tiers
from bot.engine.basics import Refusal
from bot.engine.body import Victim
from bot.engine.dice import Dice, Throw
from bot.engine.levels import Level
from bot.engine.poison import Effect, Lasting, Remedy
from bot.engine.resolve import resolve, spend_ki
from bot.engine.roll import RollKind
from bot.engine.sheet import Resist, Sheet
from bot.engine.span import DAY, HOUR, Span, parse_one_off
from tests.engine.playing import FAIL, MOSS, PASS, dosed, only, rolled, terms, top_face
from tests.engine.strategies import exposed, victims

BARE = replace(MOSS, levels=(), overdose_servings=None, first_effect=Effect())


def test_a_failure_reports_only_what_is_new():
    poison = replace(MOSS, each_failure=Effect(text="Itches."), max_effect=Level.UNCONSCIOUS)
    victim, events = rolled(exposed(poison), FAIL, FAIL, PASS, FAIL, FAIL)
    felt = only(ev.Felt, events)
    assert [each.symptoms for each in felt] == ["Cold sweat.", "", "", "Stiff joints."]
    assert [each.repeated for each in felt] == [False, False, True, False]
    assert [len(each.conditions) for each in felt] == [1, 0, 0, 1]
    assert felt[0].conditions[0].seconds == 3 * HOUR
    assert [each.percentages.all_resists for each in felt] == [0, 0, 0, -10]
    assert [each.effect.text for each in only(ev.OwnEffect, events)] == ["Wet earth.", "Itches."]
    assert not any(each.opens_tier for each in felt)
    assert victim.body.unchosen(0) == []


def test_below_its_lowest_entry_the_tier_is_the_gms():
    victim, events = rolled(exposed(replace(MOSS, immediate_effect=Level.MINOR)), FAIL)
    assert only(ev.Felt, events)[0].opens_tier
    assert len(victim.body.unchosen(0)) == 1


def test_the_gm_can_add_to_what_an_entry_did():
    victim, _ = rolled(exposed(MOSS), FAIL)
    victim, _ = tiers.pick(victim, victim.body.tiers[0], ["scratch"], 0)
    assert victim.body.damage == 2


def test_a_condition_is_renewed_and_lasts_until_each_cause_has_ended():
    # Slight gives it for three hours, and Somewhat an hour later until the poison is gone.
    victim, _ = rolled(exposed(MOSS), FAIL, FAIL)
    (dizzy,) = victim.body.penalties
    assert dizzy.stands(30 * DAY)
    victim, events = poisoning.cure(victim, victim.body.poisonings[0], HOUR, keep_penalties=True)
    assert events[0].penalties == (ev.TimedPenalty(dizzy.text, 2 * HOUR),)
    assert [each.until for each in victim.body.penalties] == [3 * HOUR]


def test_a_levels_condition_counts_in_the_roll_that_the_level_calls_for():
    victim, _ = rolled(exposed(replace(MOSS, immediate_effect=Level.UNCONSCIOUS)), FAIL)
    knockout = targets.next_roll(victim)
    assert dict(knockout.terms)["Unconscious level"] == -20
    with pytest.raises(Refusal, match="bars Ki"):
        spend_ki(victim, knockout, 1)


def test_what_one_poison_adds_to_each_resist():
    victim, _ = rolled(exposed(MOSS), *[FAIL] * 5)
    found = poisoning.standing_percentages(victim.body.poisonings[0])
    assert found == dict.fromkeys(Resist, -10) | {Resist.KNOCKOUT: -25, Resist.PRIMAL_NATURE: -30}


def test_a_sum_counts_successes_and_failures():
    victim, _ = rolled(exposed(BARE), PASS, FAIL, PASS)
    assert (terms(victim)["for 2 successes"], terms(victim)["for 1 failure"]) == (-20, 10)


def test_dice_are_rolled_when_needed_and_shown():
    poison = replace(
        BARE,
        active_resists=1,
        onset=parse_one_off("1d4 hours"),
        first_effect=Effect(damage=1),
        each_failure=Effect(damage=Dice(1, 6, 2)),
        lasting=Lasting(damage=Dice(1, 4)),
    )
    victim, (taken,) = dosed(Victim(Sheet()), poison)
    assert (taken.due, str(taken.onset_dice), str(taken.onset)) == (
        4 * HOUR,
        "1d4 hours",
        "4 hours",
    )
    victim, events = rolled(victim, FAIL, FAIL)
    assert [(each.damage, each.throws) for each in only(ev.Hurt, events)] == [
        (9, (Throw(Dice(1, 6, 2), 8),)),
        (4, (Throw(Dice(1, 4), 4),)),
    ]


def test_each_overdose_step_counts_once_when_it_is_reached():
    victim, steps = exposed(MOSS), []
    for _ in range(4):
        victim, events = dosed(victim, MOSS)
        steps += [(each.level, each.active_resists) for each in only(ev.Overdosed, events)]
    assert steps == [(Level.SOMEWHAT, 8), (Level.CONSIDERABLE, 9)]
    assert not exposure.offers_raise(victim.body.poisonings[0])
    assert exposure.offers_raise(exposed(BARE, servings=2).body.poisonings[0])


def test_an_overdose_stops_at_max_effect_and_a_hundred_rolls():
    (running,) = exposed(MOSS, servings=1000).body.poisonings
    assert (running.course.level, running.active_resists) == (Level.DANGEROUS, 100)


def test_a_dose_in_the_lasting_phase_adds_a_serving_and_starts_afresh():
    victim, _ = rolled(exposed(MOSS, servings=3), FAIL, *[PASS] * 7)
    victim, events = dosed(victim, MOSS, at=DAY)
    (running,) = victim.body.poisonings
    assert (running.servings, running.rolled, running.active_resists) == (4, 0, 8)
    assert (running.course.level, events[0].afresh) == (Level.SOMEWHAT, True)
    assert (terms(victim)["extra servings"], terms(victim)["affected recently"]) == (-30, 10)
    assert only(ev.OwnEffect, rolled(victim, FAIL)[1]) == []


def test_a_delay_on_a_further_dose_is_refused_unless_the_gm_restarts_a_lingering_one():
    with pytest.raises(Refusal, match="Leave out delay"):
        dosed(exposed(MOSS), MOSS, delay=Span(DAY), by_gm=True)
    lingering, _ = rolled(exposed(MOSS), FAIL, *[PASS] * 6)
    with pytest.raises(Refusal, match="Leave out delay"):
        dosed(lingering, MOSS, delay=Span(DAY))
    assert dosed(lingering, MOSS, delay=Span(DAY), by_gm=True)[1][0].due == DAY


def test_a_gms_dose_does_not_wait_for_the_delay_of_an_earlier_one():
    victim = exposed(MOSS, delay=Span(365 * DAY))
    assert targets.next_due(dosed(victim, MOSS, at=HOUR)[0]) == 365 * DAY
    assert targets.next_due(dosed(victim, MOSS, at=HOUR, by_gm=True)[0]) == HOUR


def test_a_secret_dose_counts_what_was_felt_openly():
    victim, _ = rolled(exposed(MOSS), FAIL)
    victim, _ = poisoning.cure(victim, victim.body.poisonings[0], 0)
    secret, _ = dosed(Victim(victim.sheet, open_body=victim.body), MOSS, at=DAY)
    assert terms(secret)["affected recently"] == 10


def test_a_renamed_poison_is_the_same_poison():
    renamed = replace(MOSS, name="Tomb Moss", former_names=(MOSS.name,))
    assert [each.servings for each in dosed(exposed(MOSS), renamed)[0].body.poisonings] == [2]
    tolerant = Victim(Sheet().with_tolerance(MOSS.name, True))
    assert terms(dosed(tolerant, renamed)[0])["tolerance"] == 20


def test_a_cure_lifts_penalties_and_tiers_and_says_what_stays():
    victim, _ = rolled(exposed(replace(MOSS, immediate_effect=Level.DANGEROUS)), FAIL, FAIL)
    victim, events = poisoning.cure(victim, victim.body.poisonings[0], 0)
    assert (victim.body.penalties, victim.body.tiers) == ((), ())
    assert events == [ev.Gone(MOSS.name, red=1, unconscious=True)]


def test_each_remedy_works_once_and_its_modifier_reaches_the_lasting_checks():
    poison = replace(BARE, active_resists=1, remedies=(Remedy("Brine", levels=-1, modifier=30),))
    victim = exposed(poison)
    assert poisoning.treat(victim, victim.body.poisonings[0], "Tea", 0) == (victim, [])
    victim, events = poisoning.treat(victim, victim.body.poisonings[0], "brine", 0)
    assert events == [ev.Treated(poison.name, "Brine", Level.MINOR, 30)]
    assert poisoning.treat(victim, victim.body.poisonings[0], "brine", 0) == (victim, [])
    assert targets.next_roll(victim).target == 70
    victim, _ = rolled(victim, FAIL)
    (running,) = victim.body.poisonings
    assert targets.next_roll(victim).target == 80
    adjusted = victim.with_poisoning(running, replace(running, modifier=5))
    assert targets.next_roll(adjusted).target == 85


def test_a_remedy_that_cures_ends_the_poisoning():
    victim = exposed(MOSS)
    victim, events = poisoning.treat(victim, victim.body.poisonings[0], "Sunwort", 0)
    assert (victim.body.poisonings, type(events[-1])) == ((), ev.Gone)


def test_damage_asked_for_at_no_effect_can_be_given():
    poison = replace(BARE, immediate_effect=Level.NO_EFFECT, first_effect=Effect(asks_damage=True))
    victim, _ = rolled(exposed(poison), FAIL)
    (tier,) = victim.body.tiers
    assert tiers.asks_for_harm(tier) and victim.body.unchosen(0) == []
    victim, _ = tiers.deal(victim, tier, 3, 0, 0)
    assert victim.body.damage == 3 and not tiers.asks_for_harm(victim.body.tiers[0])


@pytest.mark.parametrize(("red", "asked"), [(0, True), (1, False)])
def test_lethal_asks_for_red_unless_the_entry_gives_some(red, asked):
    lethal = {"immediate_effect": Level.LETHAL, "max_effect": Level.LETHAL}
    poison = replace(BARE, **lethal, levels=((Level.LETHAL, Effect(red=red)),))
    victim, events = rolled(exposed(poison), FAIL)
    assert (
        tiers.asks_for_harm(victim.body.tiers[0]) is only(ev.Felt, events)[0].asks_for_red is asked
    )


@pytest.mark.parametrize(("max_effect", "most"), [(Level.DANGEROUS, 0), (Level.LETHAL, 1)])
def test_automatic_picks_deal_red_once_at_most_and_only_for_a_poison_that_kills(max_effect, most):
    poison = replace(BARE, immediate_effect=Level.DANGEROUS, max_effect=max_effect)
    victim, _ = rolled(exposed(poison), FAIL)
    counts = set()
    for first in range(9):
        for second in range(9):
            faces = iter([first, second])
            picks = tiers.automatic_picks(
                victim, victim.body.tiers[0], lambda sides, faces=faces: next(faces) % sides + 1
            )
            assert len(set(picks)) == 2 and not {"stamina", "fortitude"} & set(picks)
            counts.add(len({"two-red", "slow-red"} & set(picks)))
    assert max(counts) == most


def test_red_over_time_is_not_offered_once_its_poison_is_gone():
    victim, _ = rolled(exposed(replace(BARE, immediate_effect=Level.DANGEROUS)), FAIL, PASS)
    assert tiers.pick(victim, victim.body.tiers[0], ["slow-red"], 0)
    victim, _ = poisoning.cure(victim, victim.body.poisonings[0], 0, keep_penalties=True)
    for each in victim, dosed(victim, BARE)[0]:
        with pytest.raises(Refusal):
            tiers.pick(each, each.body.tiers[0], ["slow-red"], 0)


def test_red_at_one_level_makes_a_poison_able_to_kill():
    assert (MOSS.can_kill, BARE.can_kill) == (True, False)


def test_a_failed_stun_shows_for_one_round_and_does_not_pile_up():
    victim = Victim(Sheet(), round_length=6)
    for at in 0, 2:
        victim, _ = resolve(victim, targets.plain_roll(victim, RollKind.STUN, at), FAIL, top_face)
    assert [(each.text, each.until) for each in victim.body.penalties] == [("Stunned", 8)]


@given(victims(5), st.lists(st.sampled_from([PASS, FAIL]), min_size=12, max_size=12))
def test_records_at_their_bounds_stay_readable_after_any_roll(victim, dice):
    most, (running,) = 1_000_000, victim.body.poisonings
    huge = Effect(-most, -most, most, most)
    poison = replace(running.poison, name="N" * 100, each_failure=huge, each_level=huge)
    course = replace(running.course, drift=most, stacks=most)
    running = replace(running, poison=poison, course=course, due=10**13, lasting_failures=most)
    victim = victim.with_body(poisonings=(running,), failures=most, damage=most, red=most)
    step = rolled(victim, *dice)
    assert msgspec.json.decode(msgspec.json.encode(step), type=ev.Step) == step
