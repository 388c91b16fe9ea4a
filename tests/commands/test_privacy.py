"""`/privacy`: the file of one's own data, and erasure."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands.moves import command, introduce, make, moves, sitting
from tests.commands.test_archive import a_rich_campaign, exported
from tests.released import replay


def traces(table, *words):
    """The tables that hold any of these, in any case."""

    def text(value):
        return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).lower()

    with table.database() as db:
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        held = {
            name: "\n".join(text(v) for row in db.execute(f"SELECT * FROM {name}") for v in row)
            for (name,) in names
        }
    return {(name, word) for name in held for word in words if text(word) in held[name]}


async def erase(person):
    question = await person.press("Erase my data", await person("privacy"))
    assert "is erased" in await person.press("Erase", question)


async def my_data(person):
    return (await person("privacy")).files["my-data.json"].decode()


async def test_the_file_is_in_a_players_words_and_holds_no_secret(table):
    await table.gm("campaign gm", who=table.fred)
    await table.fred("homebrew copy", poison="ale", name="Grog")
    await table.gm("campaign gm", who=table.fred, remove=True)
    await a_rich_campaign(table)
    await table.gm("poison apply", poison="morphine", target=table.fred, secret=True)
    await table.fred("character rename", name="Aldric")

    text = await my_data(table.fred)
    mine = json.loads(text)
    (aldric,), (grog,) = mine["characters"], mine["homebrew"]
    assert (aldric["name"], aldric["former names"]) == ("Aldric", ["Fred"])
    assert aldric["resists"]["Poison"] == 80 and aldric["poisonings"][0]["poison"] == "Snake Bite"
    assert any("99" in step["what happened"] and step["by"] == "you" for step in mine["history"])
    assert grog["Name"] == "Grog" and "01:00" in str(mine["quiet hours"])
    assert "_" not in text and "Morphine" not in text and str(table.gm.id) not in text


async def test_the_file_has_a_poison_under_its_cover_name_until_the_reveal(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred, known_as="Fever")
    await table.fred("resist poison", roll=99)
    text = await my_data(table.fred)
    assert "Fever" in text and "Snake" not in text and "of 20" not in text
    await table.gm("poison reveal")
    assert "Snake Bite" in json.loads(await my_data(table.fred))["history"][0]["what happened"]


async def test_a_character_who_was_handed_on_stays_without_their_first_player(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.fred("resist poison", roll=99)
    await table.gm("character give", character="Fred", player=table.mira)
    await table.mira("character rename", name="Bryn")
    await erase(table.fred)
    assert not traces(table, table.fred.id, "Fred")
    assert table.poisoning("Bryn").rolled == 1 and "99" in await table.mira("history")


async def test_erasure_reaches_calls_remedies_and_reveals(table):
    await table.fred("character create", name="Osric")
    await table.gm("poison apply", poison="ale", target=table.mira)
    await table.gm("call", resist="magic", characters="party", reason="Osric's spell")
    request = await table.mira("poison treat", remedy="Osric's tea")
    await table.fred("poison treat", remedy="Water", character="Mira")
    await table.gm("poison cure", character="Mira", reason="Osric helped")
    await erase(table.fred)
    assert not traces(table, table.fred.id, "Osric") and not request.buttons
    await table.mira.press("Roll")
    assert len(table.dice.rolled) == 1


async def test_erasure_reaches_notices_and_what_the_gm_wrote_about_any_of_their_names(table):
    await table.gm("poison apply", poison="ale", target=table.mira)
    await table.fred("character create", name="Zoë “Z” Al")
    await table.fred("character rename", name="Al")
    await table.gm("character penalty", character="Mira", text="Owes AL and zoë “z” al a drink")
    await table.fred.press("Delete", await table.fred("character delete", character="Al"))
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm(
        "poison adjust", character="Mira", modifier=5, reason=f"<@{table.fred.id}>'s tea"
    )
    await table.fred("resist poison", roll=99)
    await table.undo()
    await table.gm("poison dose", poison="ale", characters="Mira, Zoë “Z” Al")

    await erase(table.fred)
    assert not traces(table, table.fred.id, "Fred", "Zoë", '"Al"', " AL ")
    assert table.body("Mira").penalties[0].text == "Owes someone and someone a drink"
    assert table.poisoning("Mira").poison.name == "Ale"


async def test_the_gm_keeps_the_rest_of_undo_and_a_waiting_import(table):
    await table.gm("poison apply", poison="snakebite", target=table.mira)
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    await table.gm("clock advance", time="3h")
    waiting = await table.gm("campaign import", file=("campaign.json", await exported(table.gm)))

    await erase(table.fred)
    assert not traces(table, table.fred.id, "Fred")
    await table.undo()
    assert list(table.state()["characters"]) == ["Mira"] and table.poisoning("Mira").rolled == 0
    await table.gm.press("Import", waiting)
    assert list(table.state()["characters"]) == ["Mira"] and table.poisoning("Mira").rolled == 4


async def test_a_name_that_is_now_someone_elses_stays_theirs(table):
    await table.fred("character create", name="Bryn")
    await table.fred("character rename", name="Cass")
    await table.mira("character create", name="Bryn")
    await erase(table.fred)
    assert list(table.state()["characters"]) == ["Bryn"] and not traces(table, "Cass")
    assert "Bryn" in await table.mira("history")


async def test_a_gms_id_goes_from_their_rulings_secrets_and_homebrew(table):
    await table.gm("campaign gm", who=table.fred)
    await table.fred("homebrew copy", poison="ale", name="Grog")
    await table.fred("poison apply", poison="snakebite", target=table.mira, secret=True)
    await a_rich_campaign(table)
    await erase(table.fred)
    assert not traces(table, table.fred.id, "Fred")
    assert traces(table, "Grog") and len(table.state()["characters"]["Mira"][2]) == 2


async def test_erasure_reaches_the_sentences_of_format_1(table):
    await replay.open_dump(table, "database-1-full.sql", 60)
    assert ("history", "Freddy") in traces(table, "Freddy")
    await erase(table.fred)
    await erase(table.mira)
    assert not traces(table, table.fred.id, table.mira.id, "Fred", "Mira")
    assert "Guard" in table.state()["characters"]


FREDS_NAMES = ("Fred", "Osric", "Wendel")
FREDS = st.sampled_from(FREDS_NAMES)
FREDS_OWN = st.just("Fred's brew")
about_fred = st.one_of(
    command("fred", "character create", name=FREDS),
    command("fred", "character rename", name=FREDS),
    command("fred", "character preferences", quiet_hours=st.just("1-2"), time_zone=st.just("UTC")),
    command("gm", "character penalty", character=st.just("Guard"), text=st.just("Fears Fred")),
    command("gm", "poison adjust", modifier=st.just(5), reason=st.just("fred's tea")),
    command("fred", "poison dose", poison=st.just("ale"), characters=st.just("Guard")),
    command("gm", "call", resist=st.just("stun"), characters=st.just("party"), reason=FREDS_OWN),
    command("mira", "poison treat", remedy=FREDS_OWN),
    command("gm", "character give", character=FREDS),
    st.sampled_from(["undo", "delete", "import", "make a GM", "wait"]),
)


async def make_any(table, move):
    gm = table.gm
    match move:
        case "undo" if "Undo" in (preview := await gm("undo")).buttons:
            await gm.press("Undo", preview)
        case "delete":
            for name in (await table.fred.suggestions("character switch", "character"))[:1]:
                question = await table.fred("character delete", character=name)
                if not question.refused:
                    await table.fred.press("Delete", question)
        case "import":
            await gm("campaign import", file=("campaign.json", await exported(gm)))
        case "make a GM":
            await gm("campaign gm", who=table.fred)
        case "wait":
            await table.wait(hours=2)
        case (_, _, _):
            await make(table, move)


@settings(max_examples=40)
@given(st.lists(moves | about_fred, min_size=6, max_size=25), st.integers())
def test_after_any_play_and_an_erasure_no_table_holds_the_players_id_or_names(evening, seed):
    with sitting() as (table, run):
        run(introduce(table, seed))
        had = set()
        for move in [None, *evening]:
            run(make_any(table, move))
            cast = table.state()["characters"]
            had |= {name for name, ((owner, *_), *_) in cast.items() if owner == table.fred.id}
        others = {name: kept for name, kept in cast.items() if kept[0][0] != table.fred.id}

        run(erase(table.fred))
        left = table.state()["characters"]
        assert left.keys() == others.keys()
        erased = [name for name in had if not any(name in other for other in others)]
        assert not traces(table, table.fred.id, *erased)
        assert not run(table.gm("campaign export")).refused
