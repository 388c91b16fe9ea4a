"""Sheets, names, dice and times as people type them."""

import msgspec
import pytest

from bot.engine import condition, dice, names, span
from bot.engine.basics import Refusal
from bot.engine.body import Penalty, Victim
from bot.engine.sheet import Resist, Sheet, Stat, Vital
from bot.engine.span import DAY, HOUR
from tests.engine.playing import top_face


def test_a_bonus_counts_on_top_of_a_typed_resist():
    sheet = Sheet().with_resist(Resist.POISON, 90).with_bonus(Resist.POISON, 5)
    assert sheet.resist(Resist.POISON) == 95
    assert sheet.with_bonus(Resist.POISON, 0).resist(Resist.POISON) == 90


def test_only_a_later_change_of_a_stat_moves_a_typed_number():
    def numbers(sheet):
        return sheet.resist(Resist.POISON), sheet.vital(Vital.RED_LIMIT), sheet.vital(Vital.KI)

    sheet = Sheet().with_resist(Resist.POISON, 90).with_vital(Vital.RED_LIMIT, 8)
    sheet = sheet.with_vital(Vital.KI, 9).with_stat(Stat.FORTITUDE, 9)
    assert (numbers(sheet), sheet.full_ki) == ((90, 8, 9), 9)
    assert numbers(sheet.with_stat(Stat.FORTITUDE, 10)) == (94, 9, 10)


def test_fortitude_lowered_to_1_moves_a_typed_red_limit():
    victim = Victim(Sheet().with_vital(Vital.RED_LIMIT, 8))
    lowered = victim.with_body(penalties=(Penalty(text="Weak", lowers=(Stat.FORTITUDE,)),))
    assert lowered.red_limit(0) == 6


@pytest.mark.parametrize(("typed", "full"), [([], 5), ([13], 13), ([80, 8], 8), ([8, 2], 8)])
def test_healing_stops_at_full_ki(typed, full):
    sheet = Sheet()
    for points in typed:
        sheet = sheet.with_vital(Vital.KI, points)
    assert sheet.spending(Vital.KI, 2).with_ki_restored(50).vital(Vital.KI) == full


def test_a_sheet_stored_before_bonuses_were_kept_apart_has_its_numbers():
    stored = b'{"stats":{"fortitude":9},"bonuses":{"poison":24},"vitals":{"ki":3,"hitpoints":5}}'
    sheet = msgspec.json.decode(stored, type=Sheet)
    assert (sheet.resist(Resist.POISON), sheet.vital(Vital.HITPOINTS)) == (90, 20)
    assert sheet.spending(Vital.KI, 4).with_ki_restored(50).vital(Vital.KI) == 12


def test_typed_hitpoints_are_the_maximum_until_one_is_typed_or_something_hurts():
    def both(victim):
        return victim.hitpoints, victim.sheet.vital(Vital.HITPOINTS)

    slip = condition.set_hitpoints(Victim(Sheet()), 120)
    assert both(condition.set_hitpoints(slip, 12)) == (12, 12)
    assert both(condition.set_hitpoints(slip.with_body(damage=1), 12)) == (12, 120)
    typed = Victim(Sheet().with_vital(Vital.HITPOINTS, 30))
    assert both(condition.set_hitpoints(typed, 12)) == (12, 30)


@pytest.mark.parametrize(
    ("typed", "longest"),
    [("1d4 hours", 4 * HOUR), ("2D6min", 720), ("d4 days", 4 * DAY), ("1d6 + 1 rounds", 70),
     ("1d4 h", 4 * HOUR), ("1d2 weeks", 14 * DAY)],
)  # fmt: skip
def test_dice_are_rolled_for_a_one_off_time_and_refused_elsewhere(typed, longest):
    time = span.parse_one_off(typed)
    assert time.rolled(top_face).length(10) == longest
    assert span.parse_one_off(str(time)) == time
    with pytest.raises(Refusal, match="used once"):
        span.parse(typed)


@pytest.mark.parametrize(("typed", "hours"), [("1d 4h", 28), ("1d12h", 36), ("1d 4 hours", 28)])
def test_days_and_hours_stay_a_time(typed, hours):
    assert span.parse(typed) == span.parse_one_off(typed) == span.Span(hours * HOUR)


@pytest.mark.parametrize(
    "typed", ["1d4", "1d4 hours 30 minutes", "2 hours 1d4 min", "1d4-1 hours", "9d100 days"]
)
def test_dice_that_give_no_clear_time_are_refused(typed):
    with pytest.raises(Refusal, match="like 1d4 hours"):
        span.parse_one_off(typed)


@pytest.mark.parametrize("typed", ["1d", "0d6", "1d1", "21d6", "1d4-2", "20d100", "1d6+1d4", "-1"])
def test_bad_dice_are_refused(typed):
    with pytest.raises(Refusal):
        dice.parse_amount(typed)


def test_quotes_are_read_alike_and_accents_only_suggest():
    assert names.key("Jo “Lucky” O’Hara") == names.key('Jo "Lucky" O\'Hara')
    assert names.key("Zoe") != names.key("Zoë")
    assert "Did you mean Zoë?" in str(names.unknown("character", "Zoe", ["Zoë", "Fred"]))


def test_tags_in_sent_buttons_still_stand_for_their_names():
    assert [names.tag("Snake Bite"), names.tag("Jo “Lucky”")] == [230962922054800, 190862721877338]
