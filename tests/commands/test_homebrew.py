"""Homebrew by form and by file, and the odds in Discord."""

from bot.cards.views.homebrew import PAGES
from bot.poisons import fields, files
from tests.engine.test_files import BLOCKS, MINIMAL

BASICS = {
    "name": "Nettle",
    "immediate_effect": "Minor",
    "resist_penalty": "−10%",
    "active_resists": "3",
    "duration": "2 minutes",
}


async def shelf(gm, **options):
    return files.read((await gm("homebrew export", **options)).files["poisons.toml"]).poisons


async def test_a_poison_is_written_in_one_form_and_the_rest_reach_every_field(table):
    gm = table.gm
    editor = await gm.fill(await gm("homebrew create"), BASICS)
    assert "− 10 Nettle = 40" in await gm("poison apply", poison="nettle", target=table.fred)

    assert {path for page in PAGES.values() for path in page} == set(fields.READERS)
    samples = {
        "max_effect": "serious", "onset": "1 round", "serving_grams": "0.5", "every": "1 day",
        "resist_poison": "-5", "all_resists": "+5", "damage": "2", "red": "1",
    }  # fmt: skip
    typed = dict(BASICS)
    for title, page in list(PAGES.items())[1:]:
        values = {path: samples.get(path.split(".")[-1], "Sting") for path in page}
        editor = await gm.fill(await gm.press(title, editor), values)
        typed |= values
    assert await shelf(gm) == [fields.build(typed)]


async def test_a_form_opens_with_the_values_that_it_would_save_unchanged(table):
    editor = await table.gm("homebrew copy", poison="snakebite", name="Adder")
    before = await shelf(table.gm)
    for title in PAGES:
        form = await table.gm.press(title, editor)
        boxes = [row["component"] for row in form.result.modal["components"]]
        await table.gm.fill(form, {box["custom_id"]: box.get("value") or "" for box in boxes})
    assert await shelf(table.gm) == before


async def test_a_bad_form_names_the_field_saves_nothing_and_reopens_as_typed(table):
    answer = await table.gm.fill(await table.gm("homebrew create"), BASICS | {"duration": "5"})
    assert answer.refuses("Nettle, Duration: “5” is not a time")
    assert table.state()["homebrew"] == []

    form = await table.gm.press("Fix it", answer)
    boxes = [row["component"] for row in form.result.modal["components"]]
    assert {box["custom_id"]: box["value"] for box in boxes} == BASICS | {"duration": "5"}
    assert "Saved" in await table.gm.fill(form, BASICS)


async def test_editing_or_deleting_homebrew_never_changes_a_running_poisoning(table):
    gm = table.gm
    editor = await gm.fill(await gm("homebrew create"), BASICS)
    await gm("poison apply", poison="nettle", target=table.fred)
    await gm.fill(await gm.press("Basics", editor), BASICS | {"resist_penalty": "-50"})
    await gm.press("Delete", await gm("homebrew delete", poison="nettle"))
    assert "− 10 Nettle = 40" in await table.fred("resist poison")
    assert "All clear" in await gm("poison cure", poison="nettle")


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
    assert answer.refuses("Marsh Adder, active_resists: It must be a whole number from 1 to 100")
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
    (warning,) = (await table.gm("poison apply", poison="arsenic", target=table.fred)).followups
    assert warning.private and "Fred: 68.8% chance of dying" in warning
    assert (await table.gm("poison apply", poison="snakebite", target=table.mira)).followups == []
