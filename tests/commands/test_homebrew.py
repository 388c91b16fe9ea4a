"""Homebrew by form and by file, and the odds in Discord."""

import pytest

from bot.engine.levels import Level
from bot.poisons import fields, files, forms
from tests.engine.playing import MOSS, MOSS_TOML
from tests.engine.test_files import BLOCKS, MINIMAL

BASICS = {
    "name": "Nettle",
    "immediate_effect": ["minor"],
    "resist_penalty": "−10%",
    "active_resists": "3",
    "duration": "2 minutes",
}


async def shelf(gm, **options):
    return files.read((await gm("homebrew export", **options)).files["poisons.toml"]).poisons


def boxes(form):
    """What a form shows, as it would be submitted untouched."""
    return {
        box["custom_id"]: [option["value"] for option in box["options"] if option.get("default")]
        if "options" in box
        else box.get("value") or ""
        for box in (row["component"] for row in form.result.modal["components"])
    }


async def page(gm, editor, title):
    return await (gm.press(title, editor) if title in editor.buttons else gm.choose(editor, title))


async def change(gm, editor, title, values):
    form = await page(gm, editor, title)
    return await gm.fill(form, boxes(form) | values)


async def test_a_poison_is_written_in_one_form_and_the_rest_reach_every_field(table):
    gm = table.gm
    editor = await gm.fill(await gm("homebrew create"), BASICS)
    samples = {
        "max_effect": ["lethal"], "onset": "1d4 rounds", "serving_grams": "0.5", "every": "1 day",
        "overdose_servings": "3", "all_resists": "+5", "damage": "1d6+1", "red": "1",
        "conditions": ["dizzy", "no-ki"], "remedies": "Dock: cures\nMud: +10, -1 level",
        "percentages": "-1 all resists, -2 Resist Poison, -3% Resist Knockout, -4 Resist Stun, "
        "-5 to Resist Distraction; +6 magic and −7 Resist Primal Nature",
    }  # fmt: skip
    for title, wanted in forms.PAGES[1:]:
        values = {name: samples.get(name.split(".")[-1], "Sting") for name in wanted}
        editor = await change(gm, editor, title, values)
    (poison,) = await shelf(gm)
    assert fields.flatten(poison).keys() == fields.FIELDS.keys()
    serious = dict(poison.levels)[Level.SERIOUS]
    assert (str(serious.damage), serious.conditions) == ("1d6+1", ("dizzy", "no-ki"))
    assert (serious.resist_knockout, serious.resist_magic) == (-3, 6)
    assert (poison.remedies[1].modifier, poison.remedies[1].levels) == (10, -1)


async def test_a_form_opens_with_the_values_that_it_would_save_unchanged(table):
    upload = await table.gm("homebrew import", file=("moss.toml", MOSS_TOML.encode()))
    await table.gm.press("Import", upload)
    editor = await table.gm("homebrew edit", poison="grave moss")
    for title, _ in forms.PAGES[:-2]:  # The last two levels are above its Max Effect.
        editor = await change(table.gm, editor, title, {})
    assert await shelf(table.gm) == [MOSS]


async def test_emptying_a_levels_form_removes_the_entry(table):
    editor = await table.gm("homebrew copy", poison="counter medication", name="Pill")
    form = await page(table.gm, editor, "Slight")
    await table.gm.fill(form, {name: value[:0] for name, value in boxes(form).items()})
    assert [level for level, _ in (await shelf(table.gm))[0].levels] == [Level.MINOR]


async def test_one_press_gives_typical_levels_which_follow_a_lower_max_effect(table):
    gm = table.gm
    editor = await gm.press("Typical levels", await gm.fill(await gm("homebrew create"), BASICS))
    assert "Typical levels" not in editor.buttons
    assert len((await shelf(gm))[0].levels) == 9
    await change(gm, editor, "Limits and levels", {"max_effect": ["serious"]})
    assert len((await shelf(gm))[0].levels) == 5
    table.dice.show(99)
    await gm("poison apply", poison="nettle", target=table.fred)
    await table.fred("resist poison")
    assert table.body("Fred").failures == 1 and table.body("Fred").unchosen(0) == []


@pytest.mark.parametrize(
    ("title", "values", "cause"),
    [
        ("Serious", {"levels.serious.damage": "1d0"}, "Serious, Damage: “1d0” must be"),
        ("Basics", {"duration": "2d6 minutes"}, "Duration: “2d6 minutes” has dice"),
        ("Limits and levels", {"max_effect": ["slight"]}, "Somewhat cannot be above Max Effect"),
        ("Basics", {"immediate_effect": ["lethal"]}, "Immediate Effect cannot be above Max Effect"),
        ("First Effect", {"first_effect.percentages": "10 magic"}, "First Effect, Percentages"),
        ("Remedies", {"remedies": "Dock leaves"}, "Remedies: I cannot read “Dock leaves”"),
    ],
)
async def test_a_mistake_is_named_by_the_forms_label_and_changes_nothing(
    table, title, values, cause
):
    editor = await table.gm("homebrew copy", poison="ale", name="Grog")
    before = table.state()
    answer = await change(table.gm, editor, title, values)
    assert answer.refuses(cause) and table.state() == before
    assert values.items() <= boxes(await table.gm.press("Fix it", answer)).items()


async def test_an_unknown_condition_in_a_file_gets_a_private_error_with_its_field(table):
    spoiled = MOSS_TOML.replace('"dizzy"', '"woozy"').encode()
    answer = await table.gm("homebrew import", file=("moss.toml", spoiled))
    assert answer.refuses("levels.slight.conditions: There is no condition called “woozy”")


async def test_info_shows_levels_the_overdose_and_remedies(table):
    answer = await table.fred("poison info", poison="strong alcohol")
    assert "Sees two of everyone" in answer and "−5 to Resist Knockout" in answer
    assert "every 2 further servings" in answer and "Cold Water (-1 level)" in answer


async def test_renamed_homebrew_stays_the_same_poison_until_another_takes_its_old_name(table):
    gm = table.gm
    editor = await gm.fill(await gm("homebrew create"), BASICS)
    await gm("poison apply", poison="nettle", target=table.fred)
    await change(gm, editor, "Basics", {"name": "Stinger"})
    assert "Stinger" in await table.fred("poison info", poison="stinger")
    await gm("poison apply", poison="stinger", target=table.fred)
    assert table.poisoning("Fred").servings == 2

    await gm("homebrew copy", poison="ale", name="Nettle")
    await gm("poison apply", poison="nettle", target=table.mira)
    await gm("poison apply", poison="stinger", target=table.mira)
    assert len(table.body("Mira").poisonings) == 2


async def test_a_gm_can_share_new_homebrew_and_a_player_cannot(table):
    for name in "Grog", "Arsenic":
        await table.gm("homebrew copy", poison="ale", name=name)
    assert (await table.fred("poison info", poison="grog", share=True)).refused
    assert "Lethal" in await table.fred("poison info", poison="arsenic", share=True)
    assert "Lethal" in await table.fred("poison info", poison="arsenic")
    for name in "grog", "arsenic":
        answer = await table.gm("poison info", poison=name, share=True)
        assert not answer.private and "based on Ale" in answer
        assert "based on Ale" in await table.fred("poison info", poison=name)


async def test_a_form_warns_before_it_takes_a_built_in_poisons_place(table):
    gm = table.gm
    warning = await gm.fill(await gm("homebrew create"), BASICS | {"name": "snake-bite"})
    assert "Snake Bite is a built-in" in warning and table.state()["homebrew"] == []
    assert boxes(await gm.press("Change the name", warning))["name"] == "snake-bite"
    editor = await gm.press("Save anyway", warning)
    assert "Saved" in await change(gm, editor, "Basics", {"duration": "1 day"})
    assert [str(each.duration) for each in await shelf(gm)] == ["1 day"]


async def test_a_bad_form_names_the_field_saves_nothing_and_reopens_as_typed(table):
    answer = await table.gm.fill(await table.gm("homebrew create"), BASICS | {"duration": "5"})
    assert answer.refuses("Nettle, Duration: “5” is not a time")
    assert table.state()["homebrew"] == []

    form = await table.gm.press("Fix it", answer)
    assert boxes(form) == BASICS | {"duration": "5"}
    assert "Saved" in await table.gm.fill(form, BASICS)


async def test_editing_or_deleting_homebrew_never_changes_a_running_poisoning(table):
    gm = table.gm
    editor = await gm.fill(await gm("homebrew create"), BASICS)
    await gm("poison apply", poison="nettle", target=table.fred)
    await gm.fill(await gm.press("Basics", editor), BASICS | {"resist_penalty": "-50"})
    await gm.press("Delete", await gm("homebrew delete", poison="nettle"))
    assert table.poisoning("Fred").poison.resist_penalty == -10
    await gm("poison cure", poison="nettle")
    assert table.body("Fred").poisonings == ()


async def test_only_its_author_or_a_manager_changes_homebrew(table):
    for player in table.fred, table.mira:
        await table.gm("campaign gm", who=player)
    await table.fred("homebrew copy", poison="ale", name="Nettle")
    for refused in (
        await table.mira("homebrew edit", poison="nettle"),
        await table.mira("homebrew import", file=("n.txt", MINIMAL.encode())),
        await table.mira.press("Undo", await table.mira("undo")),
    ):
        assert refused.refuses("someone else wrote")
    assert not (await table.gm("homebrew edit", poison="nettle")).refused


async def test_an_import_shows_clashes_and_text_first_and_saves_only_when_pressed(table):
    await table.gm("homebrew copy", poison="ale", name="Marsh Adder")
    text = f"My poisons\n\n{BLOCKS}\n{MINIMAL.replace('Nettle', 'Ale')}First Effect: Itches."
    preview = await table.gm("homebrew import", file=("poisons.txt", text.encode()))
    assert "replaces your homebrew: Marsh Adder" in preview
    assert "hides the built-in poison in this server: Ale" in preview
    assert "not automated: Itches." in preview and "My poisons" in preview
    assert len(await shelf(table.gm)) == 1

    await table.restart()
    assert "Imported 3 poisons" in await table.gm.press("Import", preview)
    assert {p.name: p.active_resists for p in await shelf(table.gm)}["Marsh Adder"] == 20


async def test_stat_blocks_can_be_pasted(table):
    await table.gm.press(
        "Import", await table.gm.fill(await table.gm("homebrew import"), {"text": BLOCKS})
    )
    assert await shelf(table.gm) == files.read(BLOCKS.encode()).poisons


async def test_an_import_is_all_or_nothing_and_a_server_has_a_limit(table):
    spoiled = BLOCKS.replace("20 Resists", "many")
    answer = await table.gm("homebrew import", file=("p.txt", spoiled.encode()))
    assert answer.refuses("Marsh Adder, Active Resists: It must be a whole number from 1 to 100")
    assert table.state()["homebrew"] == []

    many = "\n".join(MINIMAL.replace("Nettle", f"Brew {n}") for n in range(1000))
    await table.gm.press("Import", await table.gm("homebrew import", file=("p.txt", many.encode())))
    assert (await table.gm("homebrew copy", poison="ale", name="More")).refuses("1,000 homebrew")
    assert len(await shelf(table.gm)) == 1000


async def test_odds_come_with_a_chart_and_its_alt_text(table):
    answer = await table.fred("poison odds", poison="arsenic", resist_poison=90)
    assert answer.private and "Dying (fails Resist Death): 68.8%" in answer
    assert answer.files["odds.png"].startswith(b"\x89PNG")
    assert "starts at Lethal" in answer.stored.attachments[0]["description"]


async def test_odds_use_the_sheet_and_the_present_state_and_never_a_secret(table):
    await table.fred("character set", poison=90)
    table.dice.show(99)
    await table.gm("poison apply", poison="snakebite", target=table.fred, secret=True)
    assert "68.8%" in await table.gm("poison odds", poison="arsenic", character="Fred")
    assert "91.2%" in await table.gm("poison odds", poison="snakebite", character="Fred")
    await table.gm("poison apply", poison="arsenic", target=table.fred)
    await table.fred("resist poison", roll=1)
    await table.gm("poison adjust", poison="arsenic", rolls_left=1)
    # It fails 49 times in 100, and the Death roll at 30 then fails 69 times in 100.
    assert "33.8%" in await table.fred("poison odds", poison="arsenic", character="Fred")


async def test_the_gm_is_told_in_private_when_a_dose_may_well_kill(table):
    await table.fred("character set", poison=90)
    answer = await table.gm("poison apply", poison="arsenic", target=table.fred)
    (warning,) = (each for each in answer.followups if "68.8%" in each)
    assert warning.private and "Fred" in warning
    assert (await table.gm("poison apply", poison="snakebite", target=table.mira)).followups == []


async def test_a_tolerance_from_before_a_rename_goes_by_the_new_name(table):
    await table.gm("homebrew copy", poison="ale", name="Grog")
    await table.gm("poison apply", poison="grog", target=table.mira)
    await table.fred("character tolerance", poison="grog")
    editor = await table.gm("homebrew edit", poison="grog")
    await change(table.gm, editor, "Basics", {"name": "Rum"})
    sheet = await table.fred("character tolerance", poison="rum", tolerant=False)
    assert not sheet.refused and "Tolerance" not in sheet
