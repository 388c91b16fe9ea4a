"""Servings, tolerance, further doses and several poisons at once."""

import pytest

from tests.commands.reading import brew
from tests.engine.test_files import MINIMAL


async def test_every_term_of_an_exposure_is_shown(table):
    await table.fred("character tolerance", poison="Cyanide")
    options = {"servings": 3, "injected": True, "recent": True}
    assert (
        "50 Resist Poison − 30 Cyanide + 20 tolerance + 10 affected recently − 30 injected"
        " − 20 extra servings = 0"
    ) in await table.gm("poison apply", poison="cyanide", target=table.fred, **options)


@pytest.mark.parametrize(("grams", "servings"), [(0.2, 1), (1.0, 1), (2.1, 3)])
async def test_grams_round_up_to_whole_servings(table, grams, servings):
    await table.gm("poison apply", poison="arsenic", target=table.fred, grams=grams)
    assert table.poisoning("Fred").servings == servings


@pytest.mark.parametrize(("die", "days", "recent"), [(99, 6, True), (99, 8, False), (0, 1, False)])
async def test_recently_means_felt_within_seven_days(table, die, days, recent):
    await table.gm("poison apply", poison="relaxant", target=table.fred)
    await table.fred("resist poison", roll=die)
    await table.gm("clock advance", time=f"{days}d")
    again = await table.gm("poison apply", poison="relaxant", target=table.fred)
    assert ("+ 10 affected recently" in again) == recent


async def test_a_further_dose_joins_and_offers_the_gm_to_raise_it(table):
    await brew(table, MINIMAL.replace("Minor", "Slight").replace(": 2", ": 5"))
    await table.gm("poison apply", poison="nettle", target=table.fred)
    await table.fred("resist poison", roll=0)
    more = await table.fred("poison apply", poison="nettle", target=table.fred, servings=2)
    assert "now 3 servings" in more
    panel = await table.gm.press("GM", more)
    raising = panel.controls[0]["custom_id"]
    await table.gm.press("Raise level", panel)
    await table.gm.press("Add a resist", panel)
    assert panel.buttons == [] and (await table.gm.forge(raising)).refused

    running = table.poisoning("Fred")
    found = running.course.level.label, running.course.drift, running.rolled, running.active_resists
    assert found == ("Slight", -10, 1, 6)


async def test_a_dose_in_the_lasting_phase_starts_afresh_without_a_second_first_effect(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, servings=2)
    await table.fred("resist poison", roll=90)
    await table.gm("clock advance", time="20h")
    again = await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "Resist 1 of 20" in again and "Slight" in again and "now 3 servings" in again
    assert "+ 10 affected recently − 20 extra servings" in again
    assert "− 30 First Effect − 10 build-up = 0" in again
    await table.fred("resist poison", roll=90)
    await table.wait(hours=1)
    assert "− 30 First Effect − 20 build-up" in table.posts()[-1]


async def test_resist_poison_answers_the_oldest_and_one_poisons_penalty_counts_in_another(table):
    await table.gm("campaign settings", rolls="manual")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.wait(minutes=1)
    await table.gm("poison apply", poison="ale", target=table.fred)
    first = await table.fred("resist poison", roll=90)
    assert "Fred fails against Snake Bite" in first
    second = await table.fred("resist poison", roll=5)
    assert "Fred resists Ale" in second and "− 40 Snake Bite effects = 10" in second


async def test_adjusting_a_poisoning(table):
    ask = await table.gm("poison apply", poison="snakebite", target=table.fred)
    changes = {"level": "serious", "modifier": 30, "rolls_left": 1, "reason": "antidote"}
    adjusted = await table.gm("poison adjust", **changes, lasting_every="2h", lasting_damage=7)
    assert "Reason: antidote" in adjusted
    assert "Resist 1 of 1" in ask and "+ 30 GM's adjustment = 80" in ask
    assert "Feels Serious" in await table.fred("resist poison", roll=81)
    await table.wait(hours=2)
    assert "• 7 damage" in await table.fred("resist primal-nature", roll=90)
    too_high = await table.gm("poison adjust", level="lethal", rolls_left=1)
    assert too_high.refuses("Max Effect, Dangerous")


async def test_no_rolls_left_ends_the_active_phase(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    assert "All clear" in await table.gm("poison adjust", rolls_left=0)


async def test_a_drinking_contest_of_four_characters_and_five_rounds(table):
    gm, fred, mira = table.gm, table.fred, table.mira
    await fred("character set", fortitude=15)
    await mira("character create", name="Mira")
    await gm("clock pause")
    await gm("poison dose", poison="strong alcohol", characters="Fred, Mira, Dwarf, Bard")
    table.dice.show(then=45)
    first = await gm.press("Create 2 NPCs and dose")
    assert all(name in first for name in ("Strong Alcohol", "Fred", "Mira", "Dwarf", "Bard"))
    await gm("character set", character="Dwarf", fortitude=20)
    await gm("character tolerance", character="Dwarf", poison="strong alcohol")

    for _ in range(4):
        await gm("clock advance", time="14m")
        await gm.press("Serve another")
        await gm("clock advance", time="1m")

    bodies = {name: table.body(name) for name in ("Fred", "Mira", "Dwarf", "Bard")}
    assert {(b.poisonings[0].servings, b.poisonings[0].rolled) for b in bodies.values()} == {(5, 5)}
    worst = {name: body.poisonings[0].course.worst.label for name, body in bodies.items()}
    assert worst == {
        "Fred": "Considerable",
        "Mira": "Unconscious",
        "Dwarf": "Slight",
        "Bard": "Unconscious",
    }
    assert [name for name, body in bodies.items() if body.unconscious] == ["Mira", "Bard"]
    assert {b.poisonings[0].active_resists for b in bodies.values()} == {7}  # Two overdose steps.
    table.dice.show(then=0)
    await gm("clock advance", time="30m")
    assert "− 10 Strong Alcohol aftermath = 40" in await fred("resist stun")


@pytest.mark.parametrize(
    ("who", "command", "options", "cause"),
    [
        ("fred", "character set", {"fortitude": 0}, "Fortitude must be from 1 to 20, not 0"),
        ("fred", "character set", {"poison": 70, "wisdom": 21}, "Wisdom must be from 1 to 20"),
        ("fred", "character set", {}, "Give something to set"),
        ("fred", "resist poison", {"ki": 3}, "Ki must be from 0 to 2, not 3"),
        ("fred", "resist poison", {"ki": 1, "chakra": True}, "leave out ki"),
        ("fred", "resist stun", {"red": -1}, "must be from 0 to 20"),
        ("fred", "resist poison", {"character": "Fredd"}, "Did you mean Fred?"),
        ("gm", "poison apply", {"poison": "ale", "servings": -1}, "Servings must be from 1"),
        ("gm", "poison apply", {"poison": "ale", "grams": 5.0}, "Ale lists no grams"),
        ("gm", "poison apply", {"poison": "arsenic", "grams": -1.0}, "Grams must be above 0"),
        ("gm", "poison apply", {"poison": "arsenic", "grams": 1.0, "servings": 1}, "not both"),
        ("gm", "poison apply", {"poison": "snakebit"}, "“snakebit”. Did you mean Snake Bite"),
        ("gm", "poison apply", {"poison": "ale", "delay": "soon"}, "is not a time"),
        ("gm", "poison dose", {"poison": "ale", "characters": " , "}, "number of characters"),
        ("gm", "poison cure", {"poison": "ale"}, "no such poisoning"),
        ("gm", "clock speed", {"speed": 0.0}, "from 0.01 to 3,600"),
        ("gm", "campaign settings", {"wait": "3 rounds"}, "The wait must be from 1 second"),
        ("fred", "character create", {"name": "FRED"}, "already has a character called Fred"),
        ("fred", "character create", {"name": "x" * 81}, "80 characters at most"),
        ("fred", "character create", {"name": "\u202e - "}, "cannot be blank"),
        ("fred", "character preferences", {"quiet_hours": "23-8"}, "time-zone together"),
        ("fred", "character preferences", {"quiet_hours": "23-8", "time_zone": "Berln"}, "Berlin"),
    ],
)
async def test_bad_input_gets_a_private_error_and_changes_nothing(
    table, who, command, options, cause
):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    before, posts = table.state(), len(table.posts())
    options = options | {"target": table.mira} if command == "poison apply" else options
    answer = await getattr(table, who)(command, **options)
    assert answer.refuses(cause), answer
    assert (table.state(), len(table.posts()), table.dice.rolled) == (before, posts, [])


@pytest.mark.parametrize(
    "typed", ["snakebite", " SNAKE-bite ", "\uff33nake\u00a0Bite", "snake venom"]
)
async def test_case_spaces_hyphens_and_unicode_form_do_not_matter(table, typed):
    assert (await table.fred("poison info", poison=typed)).text.startswith("Snake Bite")


async def test_a_dose_takes_mentions_and_makes_their_characters(table):
    await table.mira("character create", name="Bryn")
    mentions = f"{table.fred.member.mention} {table.mira.member.mention}"
    assert (await table.fred("poison dose", poison="ale", characters=mentions)).refused
    await table.gm("poison dose", poison="ale", characters=mentions)
    assert table.poisoning("Fred") == table.poisoning("Bryn")
    assert (await table.gm("poison dose", poison="ale", characters="<@123>")).refuses(
        "no character"
    )


async def test_a_delay_in_dice_is_rolled_and_never_read_as_days(table):
    await table.gm("clock pause")
    dosed = await table.gm("poison apply", poison="ale", target=table.fred, delay="1d4 hours")
    assert table.poisoning("Fred").due / 3600 in (1, 2, 3, 4) and "1d4 hours" in dosed
    assert table.dice.rolled == []


@pytest.mark.parametrize(("typed", "hours"), [("1d 4h", 28), ("1d12h", 36)])
async def test_days_and_hours_stay_a_time(table, typed, hours):
    await table.gm("poison apply", poison="ale", target=table.fred, delay=typed)
    assert table.poisoning("Fred").due == hours * 3600


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("poison adjust", "lasting_every"),
        ("campaign settings", "wait"),
        ("campaign settings", "round_length"),
    ],
)
async def test_dice_are_refused_for_a_time_that_is_used_again_and_again(table, command, option):
    await table.gm("poison apply", poison="ale", target=table.fred)
    answer = await table.gm(command, **{option: "2d6 minutes"})
    assert answer.refused and "dice" in answer.text.lower()


async def lingering(table, poison="snakebite"):
    """Fred has failed once, and his active resists are over. The clock is paused."""
    await table.gm("clock pause")
    await table.gm("poison apply", poison=poison, target=table.fred)
    await table.fred("resist poison", roll=90)
    await table.gm("poison adjust", rolls_left=0, lasting_every="1 round")


async def test_an_adjustment_counts_in_the_lasting_checks(table):
    await lingering(table)
    await table.gm("poison adjust", modifier=30)
    assert "50 Resist Primal Nature + 30 GM's adjustment = 80" in await table.gm("clock round")


async def test_a_level_is_refused_in_the_lasting_phase(table):
    await lingering(table)
    assert (await table.gm("poison adjust", level="serious")).refuses("rolls-left")


async def test_a_delay_is_refused_on_a_further_dose(table):
    await table.gm("poison apply", poison="ale", target=table.fred)
    answer = await table.gm("poison apply", poison="ale", target=table.fred, delay="1h")
    assert answer.refuses("delay") and table.poisoning("Fred").servings == 1


async def test_a_player_cannot_put_off_a_lingering_poison_with_a_delayed_dose(table):
    await lingering(table)
    before = table.state()
    answer = await table.fred("poison apply", poison="snakebite", target=table.fred, delay="365d")
    assert answer.refuses("delay") and table.state() == before


async def test_a_fourth_ale_adds_to_the_three_that_linger(table):
    await table.gm("clock pause")
    await table.gm("poison apply", poison="ale", target=table.fred, servings=3)
    await table.fred("resist poison", roll=90)
    await table.gm("clock advance", time="1h")
    fourth = await table.gm("poison apply", poison="ale", target=table.fred)
    assert "+ 10 affected recently − 30 extra servings = 30" in fourth
    running = table.poisoning("Fred")
    assert (running.servings, running.rolled, running.active_resists) == (4, 0, 4)


async def test_odds_name_every_input(table):
    options = {"servings": 3, "injected": True, "resist_poison": 70, "resist_knockout": 65}
    title = (await table.gm("poison odds", poison="ale", **options)).text.splitlines()[0]
    for words in "3 servings", "injected", "Resist Poison 70", "Resist Knockout 65":
        assert words in title


async def test_odds_for_one_serving_on_a_running_poisoning_are_for_one_more(table):
    async def odds(**options):
        answer = await table.gm("poison odds", poison="ale", character="Fred", **options)
        return answer.text.split("\n", 1)

    await table.gm("poison apply", poison="ale", target=table.fred)
    (_, as_it_stands), (title, with_more) = await odds(), await odds(servings=1)
    await table.gm("poison apply", poison="ale", target=table.fred)
    assert as_it_stands != with_more == (await odds())[1]
    assert "1 more serving" in title


@pytest.mark.parametrize("typed", ["@Fred, Mira", "@Fred and @Mira", "@fred @MIRA", "Fred & mira"])
async def test_members_are_matched_by_name_with_or_without_an_at_sign(table, typed):
    await table.gm("poison dose", poison="ale", characters=typed)
    owners = {name: found[0][0] for name, found in table.state()["characters"].items()}
    assert owners == {"Fred": table.fred.id, "Mira": table.mira.id}


async def test_only_a_name_that_is_no_members_is_offered_as_an_npc(table):
    question = await table.gm("poison dose", poison="ale", characters="@Fred, Mira, Guard")
    await table.gm.press("Create 1 NPC and dose", question)
    owners = {name: found[0][0] for name, found in table.state()["characters"].items()}
    assert owners == {"Fred": table.fred.id, "Mira": table.mira.id, "Guard": 0}
    assert all(table.poisoning(name) for name in owners)


@pytest.mark.parametrize(("typed", "offered"), [("@Fr", "@Fred"), ("@Fred, mi", "@Fred, @Mira")])
async def test_members_are_suggested_in_a_fresh_server(table, typed, offered):
    assert await table.gm.suggestions("poison dose", "characters", typed) == [offered]


@pytest.mark.parametrize("name", ["Brakka, the Bold", "Salt and Pepper"])
async def test_known_names_are_matched_before_a_list_is_split(table, name):
    await table.mira("character create", name="Mira")
    await table.gm("character create", name=name, npc=True)
    dosed = await table.gm("poison dose", poison="ale", characters=f"Mira, {name}")
    assert not dosed.private and table.poisoning("Mira") and table.poisoning(name)
