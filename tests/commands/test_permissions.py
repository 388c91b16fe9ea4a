"""Every command, button, menu and form, against each kind of person."""

import pytest

from bot.engine import names
from bot.store import characters
from tests.commands.ids import Press, every_kind
from tests.engine.test_files import MINIMAL
from tests.table import seated

# "gm" is a named GM, "owner" plays Fred, and "rival" is a named GM of another campaign.
MANAGER = {"manager"}
GM = MANAGER | {"gm"}
OWNER = GM | {"owner"}
ANYONE = OWNER | {"player", "rival"}
FRED = {"character": "Fred"}
FAIL = 99


def bitten(*steps):
    """Fred has a snake bite and a secret ale; then come the steps."""

    async def scene(table):
        await table.gm("poison apply", poison="snakebite", target=table.fred)
        await table.gm("poison apply", poison="ale", target=table.fred, secret=True)
        await table.gm("homebrew copy", poison="ale", name="Grog")
        for step in steps:
            await step(table)

    return scene


def gm(command, **options):
    return lambda table: table.gm(command, **options)


def feeling(level):
    return gm("poison adjust", poison="snakebite", level=level), gm(
        "resist poison", **FRED, roll=FAIL
    )


async def another_bite(table):
    await table.gm("poison apply", poison="snakebite", target=table.fred)


async def a_fast_poison(table):
    await table.gm("poison apply", poison="arsenic", target=table.mira)
    await table.mira("resist poison")


async def an_export(table):
    table.file = (await table.gm("campaign export")).files["campaign.json"]


async def an_import(table):
    await table.manager("campaign import", file=("c.json", table.file))


async def a_bad_paste(table):
    await table.gm.fill(await table.gm("homebrew import"), {"text": "Name: Nettle"})


async def a_new_campaign(table):
    await table.manager("campaign create")


DYING = gm("character set", **FRED, condition="dying")
ASLEEP = gm("character set", **FRED, condition="unconscious")
KNOCKED_OUT = (*feeling("dangerous"), gm("resist knockout", **FRED, roll=FAIL))
CURSED = gm("character penalty", **FRED, text="Cursed")
PICKER = (*feeling("serious"), gm("poison penalty"))
RESISTS = "poison stun distraction magic knockout death primal-nature"

COMMANDS = {
    **{f"resist {resist}": (OWNER, FRED) for resist in RESISTS.split()},
    "poison apply": (OWNER, lambda table: {"poison": "ale", "target": table.fred}),
    "poison apply, secretly": (GM, lambda t: {"poison": "ale", "target": t.fred, "secret": True}),
    "poison dose": (OWNER, {"poison": "ale", "characters": "Fred"}),
    "poison dose, a stranger": (GM, {"poison": "ale", "characters": "Duke"}),
    "poison status": (ANYONE, {}),
    "poison cure": (GM, {}),
    "poison adjust": (GM, {"modifier": 10}),
    "poison penalty": (GM, {}, *feeling("minor")),
    "poison reveal": (GM, {}),
    "poison info": (ANYONE, {"poison": "ale"}),
    "poison info, unused homebrew": (GM, {"poison": "grog"}),
    "poison list": (ANYONE, {}),
    "poison odds": (ANYONE, {"poison": "ale", **FRED}),
    "character create": (ANYONE, {"name": "New"}),
    "character create, an NPC": (GM, {"name": "New", "npc": True}),
    "character set": (OWNER, {"poison": 60, **FRED}),
    "character set, the condition": (GM, {"condition": "dead", **FRED}),
    "character show": (ANYONE, FRED),
    "character list": (ANYONE, {}),
    "character switch": ({"owner"}, FRED),
    "character rename": (OWNER, {"name": "Aldric", **FRED}),
    "character delete": (OWNER, FRED),
    "character tolerance": (OWNER, {"poison": "ale", **FRED}),
    "character damage": (OWNER, {"red": 1, **FRED}),
    "character heal": (OWNER, {"red": 1, **FRED}),
    "character revive": (ANYONE - {"owner"}, FRED, ASLEEP),
    "character penalty": (GM, {"text": "Cursed", **FRED}),
    "character lift": (GM, {"penalty": "Cursed", **FRED}, CURSED),
    "character preferences": (OWNER, {"rolls": "manual", **FRED}),
    "clock show": (ANYONE, {}),
    "clock pause": (GM, {}),
    "clock resume": (GM, {}, gm("clock pause")),
    "clock speed": (GM, {"speed": 2.0}),
    "clock round": (GM, {}),
    "clock advance": (GM, {"time": "1h"}),
    "campaign create": (MANAGER, {}),
    "campaign settings": (GM, {"rolls": "manual"}),
    "campaign settings, to look": (ANYONE, {}),
    "campaign gm": (MANAGER, lambda table: {"who": table.mira}),
    "campaign export": (GM, {}),
    "campaign export, of another": (MANAGER, {"campaign": "elsewhere"}),
    "campaign import": (MANAGER, lambda table: {"file": ("c.json", table.file)}, an_export),
    "campaign delete": (MANAGER, {}),
    "homebrew create": (GM, {}),
    "homebrew copy": (GM, {"poison": "ale", "name": "Stout"}),
    "homebrew edit": (GM, {"poison": "grog"}),
    "homebrew delete": (GM, {"poison": "grog"}),
    "homebrew import": (GM, {"file": ("n.txt", MINIMAL.encode())}),
    "homebrew import, pasted": (GM, {}),
    "homebrew export": (GM, {}),
    "undo": (GM, {}),
    "history": (ANYONE, {}),
    "help": (ANYONE, {}),
    "privacy": (ANYONE, {}),
}

# Who may, and the steps after which the GM sees a control with that verb.
CONTROLS = {
    "roll": (OWNER,),
    "ki1": (OWNER,),
    "ki2": (OWNER,),
    "chakra": (OWNER,),
    "dead": (GM, DYING),
    "spare": (GM, DYING),
    "soften": (GM, *KNOCKED_OUT),
    "wake": (GM, *KNOCKED_OUT),
    "call-knockout": (GM, gm("character damage", **FRED, hitpoints=99)),
    "fall": (GM, gm("resist knockout", **FRED, roll=FAIL)),
    "dying": (GM, gm("resist death", **FRED, roll=FAIL)),
    **dict.fromkeys(
        ("picker", "pick", "pick-lower", "pick-for-me", "pick-nothing"),
        (GM, *PICKER),
    ),
    **dict.fromkeys(("write-penalty", "ask-knockout", "ask-damage"), (GM, *PICKER)),
    "raise-level": (GM, another_bite),
    "add-roll": (GM, another_bite),
    "serve": (OWNER, gm("poison dose", poison="ale", characters="Fred")),
    "create-npcs": (GM, gm("poison dose", poison="ale", characters="Duke")),
    "step": (GM, a_fast_poison),
    "run": (GM, a_fast_poison),
    "next-round": (GM, gm("clock pause")),
    "go-on": (GM, gm("campaign settings", rolls="manual"), gm("clock advance", time="1h")),
    "undo": (GM, gm("undo")),
    "undo-other": (GM, gm("undo")),
    "delete-character": (OWNER, gm("character delete", **FRED)),
    "delete-campaign": (MANAGER, lambda table: table.manager("campaign delete")),
    "move-characters": (MANAGER, a_new_campaign),
    "import-campaign": (MANAGER, an_export, an_import),
    "edit-homebrew": (GM,),
    "delete-homebrew": (GM, gm("homebrew delete", poison="grog")),
    "import-homebrew": (GM, gm("homebrew import", file=("n.txt", MINIMAL.encode()))),
    "reopen-form": (GM, a_bad_paste),
    "erase": (ANYONE, gm("privacy")),
    "help": (ANYONE, gm("help")),
}
# These are reached by their id: who may, what it names, and what is typed into it.
SECRET, TIER, GROG = {"track": names.tag("ale")}, {"number": 1}, {"track": names.tag("grog")}
BY_ID = {
    "reveal": (GM, SECRET, None),
    "symptoms": (GM, SECRET, None),
    "save-symptoms": (GM, SECRET, {"symptoms": "Dizzy"}),
    "save-penalty": (GM, TIER, {"text": "Dizzy"}),
    "save-damage": (GM, TIER, {"damage": "2"}),
    "save-homebrew": (GM, GROG, {"description": "Dark"}),
    "paste-homebrew": (GM, {}, {"text": MINIMAL}),
    **dict.fromkeys(
        ("status", "history", "poisons", "characters"),
        (ANYONE, {}, None),
    ),
    "confirm-erase": (ANYONE, {}, None),
}


async def check(tmp_path, allowed, steps, attempt):
    """The refused all try at one table, which must not change; each of the rest gets their own."""
    for turn, group in enumerate([sorted(ANYONE - allowed), *([who] for who in sorted(allowed))]):
        async with seated(tmp_path / f"{turn}.sqlite3") as table:
            table.manager, table.gm, rival = table.gm, table.join("Named"), table.join("Rival")
            elsewhere = table.manager.at(table.guild.create_text_channel("elsewhere"))
            await table.manager("campaign gm", who=table.gm)
            await elsewhere("campaign create")
            await elsewhere("campaign gm", who=rival)
            await bitten(*steps)(table)
            people = {"manager": table.manager, "gm": table.gm, "rival": rival}
            people |= {"owner": table.fred, "player": table.mira}
            before = table.state()
            for who in group:
                answer = await attempt(table, people[who])
                assert answer.refused == (who not in allowed), (who, answer)
                assert who in allowed or table.state() == before


@pytest.mark.parametrize("case", COMMANDS)
async def test_commands(tmp_path, case):
    allowed, options, *steps = COMMANDS[case]

    def attempt(table, person):
        return person(case.split(",")[0], **(options(table) if callable(options) else options))

    await check(tmp_path, allowed, steps, attempt)


@pytest.mark.parametrize("verb", CONTROLS)
async def test_buttons_and_menus(tmp_path, verb):
    allowed, *steps = CONTROLS[verb]

    def attempt(table, person):
        controls = [c for m in table.gm.sees() + table.manager.sees() for c in m.controls]
        control = [c for c in controls if Press.parse(c["custom_id"]).verb == verb][-1]
        values = [option["value"] for option in control.get("options", [])[:1]]
        return person.forge(control["custom_id"], values)

    await check(tmp_path, allowed, steps, attempt)


@pytest.mark.parametrize("verb", BY_ID)
async def test_forms_and_pages(tmp_path, verb):
    allowed, naming, typed = BY_ID[verb]

    def attempt(table, person):
        with table.database() as db:
            (fred,) = characters.roster(db, 1)
        character = fred.id if naming in (SECRET, TIER) else 0
        return person.forge(str(Press(verb, 1, character, **naming)), typed=typed)

    await check(tmp_path, allowed, feeling("minor"), attempt)


async def test_the_matrix_leaves_nothing_out(table):
    assert {case.split(",")[0] for case in COMMANDS} == set(
        table.gm.member.available_commands(table.channel)
    )
    assert CONTROLS.keys() | BY_ID.keys() == every_kind(table)
