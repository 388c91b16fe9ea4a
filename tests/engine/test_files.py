"""Poison files: TOML and stat blocks, clean and as people really save them."""

import contextlib
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Refusal
from bot.engine.dice import Dice
from bot.engine.levels import Level
from bot.engine.poison import Effect, Lasting
from bot.engine.span import DAY, HOUR, Span
from bot.poisons import files
from bot.poisons.catalogue import built_in
from tests.engine.playing import MOSS
from tests.engine.strategies import poisons, spans

BLOCKS = """\
Name: King's Sleep
Duration: 1 Round
Active Resists: 4 Resists
Immediate Effect: Lethal
Max. Effect: Lethal
Resist Penalty: -30%
Lasting Effects: None Specified.
Penalties: None, but does some damage.
First Effect: None.
Serving: 1g

Name: Marsh Adder
Duration: 1 Hour
Resist Penalty: 0%
Immediate Effect: Slight
Max Effect: Dangerous
Penalties: -10% to Resist Poison for each Immediate Effect Level.
Active Resists: 20 Resists
First Effect: -30% Resist Poison.
Serving: 1g
Lasting Effect: Days, 3 damage per failure.
"""
TOML = """\
[[poison]]
name = "Marsh Adder"
immediate_effect = "possibly-fatal"
resist_penalty = -20
active_resists = 20
duration = "1 hour"
first_effect = { resist_poison = -30 }
lasting = { every = "1 day", damage = 3, all_resists = -5 }
"""
MINIMAL = (
    "Name: Nettle\nImmediate Effect: Minor\nResist Penalty: 0\nActive Resists: 2\nDuration: 1h\n"
)


def read(text):
    return files.read(text.encode()).poisons


def mechanics(poison):
    return replace(poison, name="", aliases=(), description="", source="")


def test_blocks_in_the_books_form_have_the_built_in_mechanics():
    arsenic = replace(built_in()["arsenic"], each_failure=Effect(asks_damage=True))
    expected = [
        replace(each, levels=(), remedies=()) for each in (arsenic, built_in()["snakebite"])
    ]
    assert list(map(mechanics, read(BLOCKS))) == list(map(mechanics, expected))


MESSY = {
    "byte order mark": lambda text: "\ufeff" + text,
    "Windows line ends": lambda text: text.replace("\n", "\r\n"),
    "old Mac line ends": lambda text: text.replace("\n", "\r"),
    "a code fence": lambda text: f"```toml\n{text}```\n",
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "upper case": str.upper,
    "lower case": str.lower,
    "typographic minus": lambda text: text.replace(" -", " −"),
    "en dash": lambda text: text.replace(" -", " –"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "a title": lambda text: "Chapter 3: Poisons of the marsh\n\n" + text,
    "a title just above": lambda text: "My poisons\n" + text,
    "spaces": lambda text: "  " + text.replace("\n", "  \n\t"),
    "curly quotes": lambda text: re.sub(r'"(.*?)"', r"“\1”", text),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("text", [BLOCKS, TOML], ids=["blocks", "toml"])
@pytest.mark.parametrize("mess", MESSY)
def test_a_messy_file_gives_the_same_poisons(text, mess):
    def comparable(found):
        return [replace(poison, name=names.key(poison.name)) for poison in found]

    assert comparable(read(MESSY[mess](text))) == comparable(read(text))


@given(st.randoms(use_true_random=False))
def test_fields_come_in_any_order(random):
    blocks = [block.splitlines() for block in BLOCKS.split("\n\n")]
    for block in blocks:
        random.shuffle(block)
    assert read("\n\n".join(map("\n".join, blocks))) == read(BLOCKS)


MOSS_FIELDS = {
    "Name": "Grave Moss",
    "Immediate Effect": "Slight",
    "Max Effect": "Dangerous",
    "Resist Penalty": "-10%",
    "Active Resists": "7",
    "Duration": "1 hour",
    "Overdose": "2 servings",
    "First Effect": "-20% Resist Primal Nature. Wet earth.",
    "Slight": "Cold sweat. Dizzy.",
    "Considerable": "Stiff joints. Disoriented and Awkward. -10% to all resists, 2 damage.",
    "Unconscious": "Grey veins. No Ki, -15% Resist Knockout and 1 Red.",
    "Lasting Effects": "Every 6 hours, 1 damage per failure.",
    "Remedies": "Hot Brine (+30), Sunwort (cures)",
}


def laid_out(line, skip=0):
    return "".join(line.format(*field) + "\n" for field in list(MOSS_FIELDS.items())[skip:])


LABELS, VALUES = list(MOSS_FIELDS), list(MOSS_FIELDS.values())
LAYOUTS = {
    "plain": laid_out("{}: {}"),
    "bold lines": laid_out("**{}: {}**"),
    "bold labels": laid_out("**{}:** {}  "),
    "bold values": laid_out("{}: **{}**"),
    "italics and code": laid_out("_{}_: `{}`"),
    "links": laid_out("{}: [{}](notes.md)"),
    "a quotation": laid_out("> {}: {}"),
    "a heading and bullets": "# Notes\n\n## Grave Moss\n" + laid_out("- {}: {}", 1) + "---\n",
    "a bold title and numbers": "**Grave Moss**\n\n" + laid_out("1. {}: {}", 1),
    "a heading for each field": laid_out("### {}\n\n{}\n"),
    "a table": "| Field | Value |\n|---|---|\n" + laid_out("| **{}** | {} |"),
    "a table under a heading": "## Grave Moss\n| | |\n|-|-|\n" + laid_out("| {}: | {} |", 1),
    "a wide table": "\n".join("|".join(row) for row in (LABELS, ["---"] * len(LABELS), VALUES)),
    "two columns of cells": laid_out("{}\t{}\t"),
    "a row of cells": "Source: my notes\n" + "\n".join("\t".join(row) for row in (LABELS, VALUES)),
    "remedies as a list": laid_out("{}: {}").replace(
        " Hot Brine (+30), Sunwort (cures)", "\n- Hot Brine: +30\n- Sunwort cures"
    ),
    "comma-separated": laid_out('{},"{}"'),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_note_or_a_spreadsheet_reads_as_the_same_poison_as_the_toml(layout):
    assert read(LAYOUTS[layout]) == [MOSS]


def test_headings_name_one_block_each():
    two = "".join(f"## {name}\n\n{laid_out('- {}: {}', 1)}\n" for name in ("One", "Two"))
    reading = files.read(two.encode())
    assert ([each.name for each in reading.poisons], reading.skipped) == (["One", "Two"], [])


def test_prose_around_the_blocks_is_reported_as_left_out():
    reading = files.read(f"Field notes\n\n{BLOCKS}\nAdders bask at noon.\n".encode())
    assert reading.poisons == read(BLOCKS)
    assert reading.skipped == ["Field notes", "Adders bask at noon."]


@pytest.mark.parametrize(
    ("line", "field", "expected"),
    [
        ("First Effect: Blind for a day.", "first_effect", Effect(text="Blind for a day.")),
        ("First Effect: 30% Resist Poison", "first_effect", Effect(text="30% Resist Poison")),
        ("First Effect: 2 damage per failure", "first_effect", Effect(text="2 damage per failure")),
        (
            "Penalties: If they run, 3 damage.",
            "each_failure",
            Effect(text="If they run, 3 damage."),
        ),
        ("Penalties: 1 Red and 2 damage. Itches.", "each_failure", Effect(0, 0, 2, 1, "Itches.")),
        ("Penalties: -5% to all\nresists.", "each_failure", Effect(all_resists=-5)),
        ("Lasting Effect: Hours, a hangover.", "lasting", Lasting(Span(HOUR), text="a hangover.")),
        ("Lasting Effect: Days. 1 Red.", "lasting", Lasting(Span(DAY), red=1)),
        ("Lasting Effects: Daily, 2 damage per failure", "lasting", Lasting(Span(DAY), 2)),
        ("Lasting Effects: 1 Red per failure", "lasting", Lasting(red=1)),
        ("First Effect: Agony.", "first_effect", Effect(text="Agony.")),
        (
            "Serious: 1d6 damage. Cannot spend Ki.",
            "levels",
            ((Level.SERIOUS, Effect(damage=Dice(1, 6), conditions=("no-ki",))),),
        ),
        ("Each level: -5% Resist Magic", "each_level", Effect(resist_magic=-5)),
        ("Onset: 1d4 hours", "onset", Span(HOUR, dice=Dice(1, 4))),
        ("Antidote: Dock leaves", "notes", "Antidote: Dock leaves"),
        ("Serving: one sting", "notes", "Serving: one sting"),
        ("Serving: 250 mg", "serving_grams", 0.25),
    ],
)
def test_what_is_not_understood_is_kept_as_text_and_never_guessed(line, field, expected):
    (poison,) = read(MINIMAL + line)
    assert getattr(poison, field) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MINIMAL.replace("Penalty: 0", "Penalty: 30%"), "Nettle, Resist Penalty: Give it a sign"),
        (MINIMAL.replace("1h", "5"), "Nettle, Duration: “5” is not a time"),
        (
            MINIMAL.replace("Minor", "Awful"),
            "Nettle, Immediate Effect: It must be one of no-effect",
        ),
        (MINIMAL.replace(": 2", ": 101"), "Nettle, Active Resists: It must be from 1 to 100"),
        (MINIMAL.replace("Duration: 1h\n", ""), "Nettle has no Duration"),
        (MINIMAL + "Max Effect: No Effect", "Immediate Effect cannot be above Max Effect"),
        (MINIMAL + "Serving: 1,5g", "Nettle, Serving"),
        (MINIMAL + "Serving: 1g\nDuration: 2h", "Line 7 gives Duration again"),
        (MINIMAL + "\n" + MINIMAL.upper(), "NETTLE is in the file twice"),
        (MINIMAL.replace("1h", "2d6 minutes"), "Nettle, Duration: “2d6 minutes” has dice"),
        (MINIMAL + "Lasting Effects: 1d4 days", "Lasting Effects (time between checks): “1d4"),
        (MINIMAL + "Serious: 1d0 damage", "Nettle, Serious (damage): “1d0” must be 1 to 20 dice"),
        (MINIMAL + "Max Effect: Minor\nSerious: Pale.", "Serious cannot be above Max Effect"),
        (MINIMAL + "Remedies: Dock leaves", "Nettle, Remedies: I cannot read “Dock leaves”"),
        (TOML + "levels.minor.conditions = ['dizy']", "levels.minor.conditions: There is no cond"),
        (TOML + "levels.minor.conditions = ['fails-poison']", "no condition called"),
        (TOML + "levels.no-effect.red = 1", "Under levels go the tables minor,"),
        (TOML + "remedies = [{ cures = true }]", "remedies: A remedy has a name"),
        (TOML + "max_efect = 1", "no field called “max_efect”. Did you mean max_effect"),
        (TOML + "each_level = { red = 1 }", "no field called “each_level.red”"),
        (TOML + "NAME = 'x'", "name is given twice"),
        (TOML + "[other]\nx = 1", "only [[poison]] tables"),
        (TOML.replace('"1 hour"', '"1 hour”'), "straight quotes at both ends"),
        (TOML.replace("= 20", "= true"), "active_resists: It must be a whole number"),
        (TOML + "text = " + "[" * 5000, "nested too deeply"),
        (TOML + "a. " * 300_000 + "a = 1", "nested too deeply"),
        (TOML + "x = {" + '"=".' * 200_000 + "a = 1}", "nested too deeply"),
        ('name = "Stray"\n' + TOML, "Line 1 sets a value above the first [[poison]]"),
        (MINIMAL + "Penalties: a\n" + "b\n" * 5000, "starts on line 6 is too long"),
        ("[" * 100_000, "I found no poison"),
        ("[" * 999_000, "200,000 marks of formatting at most"),
        ("Name\tx\n" + "a\t" * 200_000, "100,000 cells at most"),
        ("Just a shopping list", "I found no poison"),
        ("#" * 1_000_001, "1,000,000 bytes at most"),
        (
            "\n".join(MINIMAL.replace("Nettle", f"N{n}") for n in range(1001)),
            "1,000 poisons at most",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_the_poison_the_field_and_the_cause(text, cause):
    with pytest.raises(Refusal) as refusal:
        read(text)
    assert cause in str(refusal.value)


def test_a_file_that_is_not_utf8_says_so():
    with pytest.raises(Refusal, match="Save it as UTF-8"):
        files.read(TOML.encode("utf-16"))


texts = st.text(max_size=40).map(lambda text: names.clean("", text, 1000))
titles = texts.filter(names.key)


@st.composite
def described(draw):
    poison = draw(poisons(100))
    return replace(
        poison,
        name=draw(titles),
        aliases=tuple(draw(st.lists(titles, max_size=3))),
        description=draw(texts),
        source=draw(texts),
        notes=draw(texts),
        onset=draw(st.none() | spans),
        serving_grams=draw(st.none() | st.floats(1e-6, 1e6).map(lambda grams: round(grams, 9))),
        first_effect=replace(poison.first_effect, text=draw(texts)),
        each_failure=draw(st.sampled_from([poison.each_failure, Effect(asks_damage=True)])),
        lasting=replace(poison.lasting, text=draw(texts)),
    )


@given(st.lists(described(), min_size=1, max_size=3, unique_by=lambda p: names.key(p.name)))
def test_export_then_import_is_the_identity(originals):
    assert read(files.write(originals)) == originals


def test_the_catalogue_survives_export_and_import():
    assert read(files.write(built_in().values())) == list(built_in().values())


@st.composite
def damaged(draw):
    text = draw(st.sampled_from([BLOCKS, TOML]))
    scraps = ["\n", ":", "=", '"', "[", "{", ".", "-", "9" * 30, "inf", "nan", "1979-05-27", "[1]"]
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 12))
        text = text[:start] + draw(st.sampled_from(scraps) | st.text(max_size=5)) + text[end:]
    return text.encode(errors="surrogatepass")


@settings(max_examples=600)
@given(damaged() | st.binary() | st.text().map(lambda text: f"[[poison]]\n{text}".encode()))
def test_any_text_gives_poisons_that_export_again_or_a_clear_error(content):
    found = None
    with contextlib.suppress(Refusal):
        found = files.read(content).poisons
    assert found is None or read(files.write(found)) == found
