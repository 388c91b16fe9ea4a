"""What released versions stored opens whole and plays on. tests/released/README.md describes it."""

import json
import sqlite3
import tomllib
from contextlib import closing

import pytest

from bot.poisons import files
from bot.store import campaigns, database
from tests import schema
from tests.released import replay
from tests.released.replay import RELEASED

PLAYED = json.loads((RELEASED / "played-1-full.json").read_text("utf-8"))
MARSH = 2  # The id of the campaign in #table.


def each_file(name, pattern):
    return pytest.mark.parametrize(name, sorted(RELEASED.glob(pattern)), ids=lambda path: path.name)


def lost(old, new, path=""):
    """The paths of the keys and values in `old` that `new` lacks. It may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        pairs = [(key, old[key], new.get(key, ...)) for key in old]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = zip(range(len(old)), old, new, strict=True)
    else:
        return [] if old == new else [path]
    return [each for key, was, now in pairs for each in lost(was, now, f"{path}/{key}")]


def as_upgraded(doc):
    """The one thing that format 2 stores differently: a rename is an event, not a sentence."""
    text = doc.decode() if isinstance(doc, bytes) else doc
    sentence = '{"type":"Noted","text":"Was called Freddy."}'
    return json.loads(text.replace(sentence, '{"type":"Renamed","old":"Freddy"}'))


def docs(db):
    """Every doc in a database, by its name in `schema.RECORDS` and its row."""
    found = {}
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%doc BLOB%'"
    for (table,) in db.execute(query).fetchall():
        row = "campaign || '-' || ended" if table == "stretches" else "rowid"
        name = "'drafts/' || purpose" if table == "drafts" else f"'{table}'"
        for record, key, doc in db.execute(f"SELECT {name}, {row}, doc FROM {table}"):
            found[record, key] = doc
    # An action does not decode the characters inside it until it is undone.
    for row, doc in db.execute("SELECT rowid, doc FROM actions"):
        for id, character in json.loads(doc).get("characters", {}).items():
            if character:
                found["characters", f"{id} in action {row}"] = json.dumps(character)
    return found


@each_file("dump", "database-*.sql")
def test_every_key_and_value_of_a_released_database_survives(tmp_path, dump):
    path = replay.restore(dump, tmp_path / "game.sqlite3")
    with closing(sqlite3.connect(path)) as db:
        frozen = docs(db)
    with closing(database.connect(path)) as db:
        migrated = docs(db)
    for (name, row), doc in frozen.items():
        assert not lost(as_upgraded(doc), schema.rewritten(name, migrated[name, row])), (name, row)


@each_file("export", "campaign-*.json")
def test_every_key_and_value_of_a_released_export_survives(export):
    frozen = as_upgraded(export.read_bytes())
    del frozen["mithridate_campaign"]  # An upgrade raises the format's number.
    assert not lost(frozen, schema.rewritten("export", export.read_bytes()))


def test_the_stored_schema_changes_only_with_a_migration():
    advice = (
        f"The stored schema differs from {schema.SNAPSHOT.name}. If that format is released, add a "
        "migration in bot/store/migrations. Then run `python -m tests.schema`."
    )
    assert schema.SNAPSHOT.exists(), advice
    assert schema.today() == json.loads(schema.SNAPSHOT.read_text("utf-8")), advice


@each_file("file", "poisons-*.toml")
def test_a_released_poison_file_reads_whole(file):
    written = files.write(files.read(file.read_bytes()).poisons)
    assert tomllib.loads(written) == tomllib.loads(file.read_text("utf-8"))


async def goes_on(table):
    """What database-1.sql and campaign-1.json were left with."""
    fred = await table.gm("character show", character="Fred")
    assert all(words in fred for words in ("80", "Sees double", "Ale", "Morphine"))
    assert table.body("Guard").dying
    pages = [await table.gm.forge(f"history:0:0:0:{page}") for page in range(4)]
    assert any("Snake Bite" in page for page in pages)
    row = replay.last_entry(table)
    await table.gm("resist poison", character="Fred")
    ((name, _, poison, _, target),) = replay.rolls_after(table, row)
    assert (name, poison, target) == ("Fred", "Snake Bite", 30)


async def test_the_short_database_goes_on(table):
    await replay.open_dump(table, "database-1.sql")
    await goes_on(table)
    assert "Adder" in await table.gm("poison list")
    await table.undo()
    await table.undo()
    assert not table.state()["characters"]["Fred"][2]


async def test_the_short_export_goes_on(table):
    await replay.import_export(table, "campaign-1.json")
    await goes_on(table)


@pytest.fixture
async def channels(table):
    """Puts the table on the full database."""
    return await replay.open_dump(table, "database-1-full.sql", PLAYED["seconds"])


async def test_a_former_name_reaches_the_database_its_undo_and_an_import(table, channels):
    def freds(query):
        found = (json.loads(doc) for (doc,) in replay.rows(table, query))
        return [each["former_names"] for each in found if each["name"] == "Fred"]

    assert freds("SELECT doc FROM characters") == [["Freddy"]]
    snapshots = (
        "SELECT value FROM actions, json_each(CAST(doc AS TEXT), '$.characters') "
        "WHERE type = 'object'"
    )
    assert freds(snapshots)[-1] == ["Freddy"]
    await replay.import_export(table, "campaign-1-full.json")
    assert freds("SELECT doc FROM characters") == [["Freddy"]]


def test_a_campaign_that_cannot_be_read_does_not_stop_the_upgrade(tmp_path):
    path = replay.restore(RELEASED / "database-1-full.sql", tmp_path / "game.sqlite3")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE campaigns SET doc = '{}' WHERE id = 3")
        hidden = "CAST(json_set(CAST(doc AS TEXT), '$.name', '___hidden___') AS BLOB)"
        db.execute(f"UPDATE campaigns SET doc = {hidden} WHERE id = {MARSH}")
    with closing(database.connect(path)) as db:
        assert campaigns.get(db, MARSH).name == "Campaign 2"


def as_ruled_now(rolls):
    """One ruling has changed: the GM's +15 to Fred's Nightcap counts in its lasting check too."""
    adjusted = ["Fred", "lasting", "Nightcap"]
    return [[*roll, target + 15 * (roll[:3] == adjusted)] for *roll, target in rolls]


async def rolls_of(table, channels, steps):
    replay.script_dice(table, PLAYED["dice"])
    row = replay.last_entry(table)
    for channel, command, options in steps:
        answer = await table.gm.at(channels[channel])(command, **options)
        assert not answer.refused, answer
    return replay.rolls_after(table, row)


async def test_the_full_database_plays_on_to_the_same_targets(table, channels):
    played = PLAYED["database"]
    assert await rolls_of(table, channels, played["steps"]) == as_ruled_now(played["rolls"])


async def test_the_full_export_plays_on_to_the_same_targets(table):
    await replay.import_export(table, "campaign-1-full.json")
    played = PLAYED["export"]
    assert await rolls_of(table, {"table": table.channel}, played["steps"]) == as_ruled_now(
        played["rolls"]
    )


async def test_the_unsent_posts_arrive_and_the_held_secret_reaches_only_the_gm(table, channels):
    assert not replay.rows(table, "SELECT id FROM outbox WHERE pending")
    public = table.transcript(channels["keep"])
    assert "Bryn" in public and "Sentry" in public and "Morphine" not in public
    assert sum("Morphine" in message for message in table.dms(table.gm)) == 1


@pytest.mark.parametrize("button", PLAYED["buttons"], ids=lambda button: button["id"].split(":")[0])
async def test_a_waiting_button_does_what_it_did(table, channels, button):
    async def press(who):
        person = getattr(table, who).at(channels[button["channel"]])
        return await replay.press(table, person, button["id"])

    replay.script_dice(table, PLAYED["dice"])
    for who in sorted({"gm", "fred", "mira"} - set(button["may"])):
        assert await press(who) is None, who
    assert await press(button["may"][0]) == button["does"]


async def test_the_form_to_fix_reopens_as_it_was_typed(table, channels):
    (button,) = (each for each in PLAYED["buttons"] if each["id"].startswith("reopen-form"))
    form = (await table.gm.forge(button["id"])).result.modal
    boxes = {row["component"]["custom_id"]: row["component"] for row in form["components"]}
    assert "Nightcap" in form["title"] and "value" not in boxes["onset"]  # The GM had emptied it.


async def format_2_goes_on(table):
    """What database-2.sql and campaign-2.json were left with."""
    assert "Marsh fever" in await table.fred("poison status")
    assert "Peat Rot" not in await table.mira("history", character="Mira")
    row = replay.last_entry(table)
    await table.fred("resist magic")
    ((name, kind, *_, target),) = replay.rolls_after(table, row)
    assert (name, kind, target) == ("Fred", "magic", 10)
    assert "Round 4" in await table.gm("clock round")
    await table.gm("poison treat", remedy="Sunwort", character="Fred")
    assert not table.body("Fred").poisoning("Peat Rot")


async def test_the_export_of_format_2_goes_on(table):
    await replay.import_export(table, "campaign-2.json")
    await format_2_goes_on(table)


async def test_the_database_of_format_2_goes_on(table):
    channels = await replay.open_dump(table, "database-2.sql", seconds=5 * 3600)
    keep = table.gm.at(channels["keep"])
    await keep.press("Undo", await keep.choose(await keep("undo"), "nobody acted"))
    assert "Bryn" not in table.state()["characters"]
    await format_2_goes_on(table)


async def test_every_released_action_can_be_undone(table, channels):
    def kept(character):
        return character and (character.get("sheet"), character.get("open", {}).get("body"))

    query = "SELECT doc FROM actions WHERE campaign = ? ORDER BY number DESC"
    for (doc,) in replay.rows(table, query, MARSH):
        await table.undo()
        stored = dict(replay.rows(table, "SELECT id, doc FROM characters"))
        for id, before in json.loads(doc).get("characters", {}).items():
            assert kept(json.loads(stored.get(int(id), "null"))) == kept(before)
    assert not replay.rows(table, "SELECT name FROM characters WHERE campaign = ?", MARSH)
    assert table.state()["homebrew"] == []
