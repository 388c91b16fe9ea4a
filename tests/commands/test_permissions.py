"""Every command, button, menu and form, against each kind of person."""

import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest

from bot.engine import names
from tests.commands.ids import Press, every_kind
from tests.commands.moves import sitting
from tests.commands.stage import brew, everyone, toml
from tests.engine.test_files import MINIMAL

# "gm" is a named GM, "owner" plays Fred, and "rival" is a named GM of another campaign.
MANAGER = {"manager"}
GM = MANAGER | {"gm"}
OWNER = GM | {"owner"}
ANYONE = OWNER | {"player", "rival"}
FRED = {"character": "Fred"}
FAIL = 99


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


def pressing(label):
    return lambda table: table.gm.press(label)


def a_poison_without_levels(table):
    return brew(table, toml("Nettle"))


def a_request(table):
    return table.mira("poison treat", remedy="Tea", **FRED)


async def two_open_tiers(table):
    await a_poison_without_levels(table)
    await table.gm("poison apply", poison="nettle", target=table.mira)
    await table.gm("poison adjust", poison="nettle", level="serious")
    await table.mira("resist poison", roll=FAIL)
    await table.gm("poison adjust", poison="nettle", level="serious")
    await table.gm("poison cure", poison="snakebite")
    await table.gm("poison cure", poison="ale")
    table.dice.show(FAIL)
    await table.gm("clock advance", time="1h")


async def a_built_in_name(table):
    await table.gm.forge(
        str(Press("save-homebrew", 1, 0, names.tag("grog"))), typed={"name": "Ale"}
    )


PANEL, STATUS = gm("gm"), gm("poison status")
CALL = gm("call", resist="magic", characters="Fred")
SPENDING = pressing("Ki or Chakra")
CARD = (
    gm("character create", name="Guard", npc=True),
    gm("call", resist="magic", characters="Fred, Guard"),
)
DIGEST = gm("clock advance", time="1h")
DYING = gm("character set", **FRED, condition="dying")
ASLEEP = gm("character set", **FRED, condition="unconscious")
KNOCKED_OUT = (*feeling("dangerous"), gm("resist knockout", **FRED, roll=FAIL), PANEL)
CURSED = gm("character penalty", **FRED, text="Cursed")
PICKER = (two_open_tiers, gm("poison penalty"))
COVERED = gm("poison dose", poison="morphine", characters="Fred", known_as="Ague")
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
    "poison penalty": (GM, {}, two_open_tiers),
    "poison apply, under a cover name": (
        GM,
        lambda table: {"poison": "ale", "target": table.fred, "known_as": "Ague"},
    ),
    "poison reveal, under a cover name": (GM, {"known_as": "Ague"}),
    "poison reveal, what a cover name hides": (GM, {"poison": "Ague"}, COVERED),
    "poison treat": (ANYONE, {"remedy": "Tea", **FRED}),
    "poison dose, a group": (OWNER, {"poison": "ale", "characters": "party"}),
    "poison cure, a group": (GM, {"character": "party", "poison": "snakebite"}),
    "poison odds, of a group": (ANYONE, {"poison": "ale", "character": "party"}),
    "call": (GM, {"resist": "magic", "characters": "Fred"}),
    "call, secretly": (GM, {"resist": "magic", "characters": "Fred", "secret": True}),
    "board": (GM, {}),
    "gm": (GM, {}),
    "character create, in bulk": (GM, {"name": "New", "count": 2}),
    "character create, from a sheet": (ANYONE, {"name": "New", "like": "Fred"}),
    "character create, for another": (GM, lambda t: {"name": "New", "player": t.join("Cass")}),
    "character give": (GM, lambda table: {"player": table.mira, **FRED}),
    "character give, to nobody": (GM, FRED),
    "character damage, a group": (OWNER, {"red": 1, "character": "F*"}),
    "character heal, a group": (OWNER, {"red": 1, "character": "everyone"}),
    "character delete, a group": (OWNER, {"character": "party"}),
    "campaign settings, the style": (GM, {"style": "live"}),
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
    **dict.fromkeys(("spend", "dice"), (OWNER,)),
    **dict.fromkeys(("ki1", "ki2", "chakra"), (OWNER, SPENDING)),
    **dict.fromkeys(("card-roll", "card-spend", "card-dice"), (OWNER, *CARD)),
    "card-roll-all": (OWNER, CALL, STATUS, pressing("Roll")),
    "gm": (GM, STATUS),
    "gm-character": (GM, two_open_tiers, DYING, PANEL),
    "my-sheet": (ANYONE, STATUS),
    "pause": (GM, STATUS),
    "resume": (GM, gm("clock pause")),
    "end-fight": (GM, gm("clock round")),
    "style": (GM,),
    **dict.fromkeys(("sums", "course"), (ANYONE, DIGEST)),
    **dict.fromkeys(("remedy", "refuse-remedy"), (GM, a_request)),
    **dict.fromkeys(("reveal", "symptoms", "ask-cover"), (GM, PANEL)),
    "lift-cover": (GM, COVERED, PANEL),
    "edit-sheet": (OWNER, gm("character show", **FRED)),
    "delete-characters": (
        OWNER,
        lambda table: table.fred("character create", name="Bryn"),
        gm("character delete", character="Fred, Bryn"),
    ),
    **dict.fromkeys(("pick-for-all", "nothing-for-all"), (GM, two_open_tiers, PANEL)),
    "change-tier": (GM, *feeling("somewhat"), PANEL),
    "lift-from-tier": (GM, *feeling("somewhat"), PANEL, pressing("Change the last failure")),
    "edit-level": (GM,),
    "typical-levels": (GM, a_poison_without_levels, gm("homebrew edit", poison="nettle")),
    "save-anyway": (GM, a_built_in_name),
    "dead": (GM, DYING),
    "spare": (GM, DYING),
    "soften": (GM, *KNOCKED_OUT),
    "wake": (GM, *KNOCKED_OUT),
    "call-knockout": (GM, gm("character damage", **FRED, hitpoints=99), PANEL),
    "fall": (GM, gm("resist knockout", **FRED, roll=FAIL), PANEL),
    "dying": (GM, gm("resist death", **FRED, roll=FAIL), PANEL),
    **dict.fromkeys(
        ("picker", "pick", "pick-lower", "pick-for-me", "pick-nothing"),
        (GM, *PICKER),
    ),
    **dict.fromkeys(("write-penalty", "ask-knockout", "ask-damage"), (GM, *PICKER)),
    "raise-level": (GM, another_bite, PANEL),
    "add-roll": (GM, another_bite, PANEL),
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


def secret(fred):
    return {"character": fred.id, "track": names.tag("ale")}


def tier(fred):
    return {"character": fred.id, "number": 1}


def nothing(_):
    return {}


# These are reached by their id: who may, what it names, and what is typed into it.
BY_ID = {
    "save-symptoms": (GM, secret, {"symptoms": "Dizzy"}),
    "save-cover": (GM, secret, {"known_as": "Ague"}),
    "save-penalty": (GM, tier, {"text": "Dizzy"}),
    "save-damage": (GM, tier, {"damage": "2"}),
    "save-dice": (OWNER, lambda c: {"character": c.id, "number": c.called[0].token}, {"roll": "7"}),
    "save-sheet": (OWNER, lambda fred: {"character": fred.id}, {"stats": "Wisdom: 7"}),
    "save-homebrew": (GM, lambda _: {"track": names.tag("grog")}, {"description": "Dark"}),
    "paste-homebrew": (GM, nothing, {"text": MINIMAL}),
    **dict.fromkeys(
        ("status", "history", "poisons", "characters", "confirm-erase"), (ANYONE, nothing, None)
    ),
}


class Bench:
    """One server for all the cases, in which Fred has a snake bite and a secret ale.

    Its database is put back after each attempt that is allowed.
    """

    def __init__(self, table):
        self.table = table

    async def seat(self):
        table = self.table
        table.manager, table.gm, rival = table.gm, table.join("Named"), table.join("Rival")
        elsewhere = table.manager.at(table.guild.create_text_channel("elsewhere"))
        await table.manager("campaign gm", who=table.gm)
        await elsewhere("campaign create")
        await elsewhere("campaign gm", who=rival)
        self.people = {"manager": table.manager, "gm": table.gm, "rival": rival}
        self.people |= {"owner": table.fred, "player": table.mira}
        await table.gm("poison apply", poison="snakebite", target=table.fred)
        await table.gm("poison apply", poison="ale", target=table.fred, secret=True)
        await table.gm("homebrew copy", poison="ale", name="Grog")
        self.start = self._copy()
        self.messages = deepcopy(table.env.backend.messages[table.channel.id])

    def _copy(self):
        with self.table.database() as db:
            db.backup(copy := sqlite3.connect(":memory:"))
        return copy

    def _restore(self, copy):
        with self.table.database() as db:
            copy.backup(db)

    async def check(self, allowed, steps, attempt):
        """`attempt` is given the scene's controls, and returns what each person is to try."""
        table = self.table
        self._restore(self.start)
        table.env.backend.messages[table.channel.id] = deepcopy(self.messages)
        for step in steps:
            await step(table)
        try_as = attempt([c for m in table.gm.sees() + table.manager.sees() for c in m.controls])
        before = table.state()
        with closing(self._copy()) as scene:
            for who, person in self.people.items():
                answer = await try_as(person)
                assert answer.refused == (who not in allowed), (who, answer)
                if who in allowed:
                    self._restore(scene)
                else:
                    assert table.state() == before


@pytest.fixture(scope="module")
def seats():
    with sitting() as (table, run):
        bench = Bench(table)
        run(bench.seat())
        with closing(bench.start):
            yield bench, run


@pytest.mark.parametrize("case", COMMANDS)
def test_commands(seats, case):
    (bench, run), (allowed, options, *steps) = seats, COMMANDS[case]

    def attempt(_):
        given = options(bench.table) if callable(options) else options
        return lambda person: person(case.split(",")[0], **given)

    run(bench.check(allowed, steps, attempt))


@pytest.mark.parametrize("verb", CONTROLS)
def test_buttons_and_menus(seats, verb):
    (bench, run), (allowed, *steps) = seats, CONTROLS[verb]

    def attempt(controls):
        control = [c for c in controls if Press.parse(c["custom_id"]).verb == verb][-1]
        values = [option["value"] for option in control.get("options", [])[:1]]
        return lambda person: person.forge(control["custom_id"], values)

    run(bench.check(allowed, steps, attempt))


@pytest.mark.parametrize("verb", BY_ID)
def test_forms_and_pages(seats, verb):
    (bench, run), (allowed, naming, typed) = seats, BY_ID[verb]

    def attempt(_):
        fred = everyone(bench.table)["Fred"]
        id = Press(verb, 1, **naming(fred))
        return lambda person: person.forge(str(id), typed=typed)

    run(bench.check(allowed, (*feeling("minor"), CALL), attempt))


def test_the_matrix_leaves_nothing_out(seats):
    table = seats[0].table
    assert {case.split(",")[0] for case in COMMANDS} == set(
        table.manager.member.available_commands(table.channel)
    )
    assert CONTROLS.keys() | BY_ID.keys() == every_kind(table)
