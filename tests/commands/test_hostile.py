"""Hostile names, forged ids, and the largest things that the limits allow."""

import json
import re

import pytest
from markdown_it import MarkdownIt

from bot.game.core import limits
from tests.commands.ids import Press, every_kind
from tests.commands.reading import brew
from tests.engine.test_files import MINIMAL
from tests.table import Server

FAIL = 99
HOSTILE = [
    "@everyone @here",
    "<@1234567890123456789> <@&123> <#123> <t:1:R>",
    "[a](https://evil.test) [b](https://evil.test)",
    "  # Heading",
    "- **b** __u__ ||s|| `c` ~~x~~ \\",
    "1. discord.gg/evil www.evil.test :skull:",
    "abc\u202edef\u2066ghi\n> quote",
    "'); DROP TABLE characters; --",
]


def live_parts(markdown):
    """What a client would show as more than text, apart from our own bold, code and headings."""
    ours = re.sub(
        r"<@\d{19}>(?<!<@1234567890123456789>)|<t:\d{10}:R>|^(### History|-# |- (?=\*\*\w+:))",
        "",
        markdown,
        flags=re.M,
    )
    ours = re.sub(r"^\*(?!\*)(.*)\*$", r"Aside \1", ours, flags=re.M)
    found = re.findall(r"@everyone|@here|<[@#t]|://|discord\.gg/|www\.e|[\u202e\u2066]", ours)
    found += re.findall(r"(?<!\\)(?:\|\||:skull:)", ours)
    for block in MarkdownIt("commonmark").parse(ours):
        kinds = [block.type, *(inline.type for inline in block.children or ())]
        found += [
            kind for kind in kinds if re.match("link|heading|blockquote|em_|.*_list|html", kind)
        ]
    return found


def assert_inert(messages):
    for message in messages:
        markdown = message.markdown
        if not message.stored.content and not message.stored.embeds:  # Its title is a heading.
            markdown = markdown.replace("### ", "Title ", 1)
        assert live_parts(markdown) == [], markdown
        assert not re.search("[\u202e\u2066]", str(message.controls))
        assert not message.stored.mention_everyone


def shown(name):
    return " ".join(name.replace("\u202e", "").replace("\u2066", "").split())


def test_the_check_for_live_text_can_fail():
    assert all(live_parts(name) for name in HOSTILE[:-1])


@pytest.mark.parametrize("name", HOSTILE)
async def test_hostile_text_stays_text_on_every_surface(table, name):
    gm, rogue = table.gm, table.join(name[:32])
    described = {
        "name": name,
        "description": name,
        "source": name,
        "notes": name,
        "first_effect.text": name,
    }
    toml = "".join(f"{field} = {json.dumps(value)}\n" for field, value in described.items())
    toml += (
        'immediate_effect = "somewhat"\nresist_penalty = -10\nactive_resists = 9\nduration = "1h"'
    )
    await gm.press(
        "Import", await gm("homebrew import", file=("p.toml", f"[[poison]]\n{toml}".encode()))
    )
    await gm("campaign create", name=name)
    await gm("poison apply", poison=name, target=rogue)
    await rogue("character rename", name=name)
    await rogue("character tolerance", poison=name)
    await rogue("resist poison", roll=FAIL)

    await gm.fill(await gm.press("Write my own", await gm.decide("Pick penalty")), {"text": name})
    await gm("poison adjust", modifier=1, reason=name)
    await gm("poison apply", poison=name, target=rogue, secret=True)
    await gm("poison reveal", symptoms=name)
    await gm("poison dose", poison="ale", characters=f"x{name}")
    await gm("clock advance", time="6h")
    await gm("clock advance", time=name)
    await gm("poison info", poison=f"{name}x")
    await gm("homebrew delete", poison=name)
    await gm("character delete", character=name)
    await gm("character show", character=name)
    for view in (
        "poison status",
        "poison list",
        "character list",
        "history",
        "undo",
        "campaign settings",
    ):
        assert not (await gm(view)).refused
    await gm("poison reveal")

    assert_inert(gm.sees() + rogue.sees() + table.dms(gm))
    assert table.pinged == [rogue.id]
    assert (await rogue("character show")).text.startswith(shown(name))


@pytest.mark.parametrize("name", HOSTILE)
async def test_hostile_text_stays_text_on_cards_the_board_and_the_gms_panel(table, name):
    gm, fred, mira = table.gm, table.fred, table.mira
    quoted = json.dumps(name)
    await brew(
        table,
        f'[[poison]]\nname = {quoted}\nimmediate_effect = "slight"\nresist_penalty = 0\n'
        f'active_resists = 9\nduration = "1 round"\nlevels.minor.text = {quoted}\n'
        f"remedies = [{{ name = {quoted}, modifier = 10 }}]",
    )
    await gm("campaign create", name=name)
    await gm("clock pause")
    await fred("character create", name=name)
    await mira("character create", name="Mira")
    copies = await gm("character create", name=name, count=2)
    await gm("board")
    (board,) = (post for post in table.posts() if "My sheet" in post.buttons)
    table.dice.show(then=FAIL)
    await gm("poison dose", poison=name, characters="everyone")
    round_card = await gm("clock round")
    await gm("poison apply", poison="ale", target=mira, known_as=f"{name} fever")
    await gm("poison apply", poison=name, target=mira, secret=True)
    call = await gm("call", resist="magic", characters="everyone", reason=name)
    surfaces = [
        copies,
        round_card,
        call,
        await gm.press("Roll", round_card),
        await fred.press("Ki or Chakra", round_card),
        await fred.press("Sums", round_card),
        await mira("poison treat", remedy=name, character=name),
        await gm("gm"),
        await gm("poison info", poison=name),
        await gm("poison odds", poison=name, character="npcs"),
    ]
    await table.wait(seconds=6)
    assert [each for each in (board, *surfaces) if shown(name) not in each] == []
    assert_inert(gm.sees() + fred.sees() + mira.sees())  # Before any of them is edited.

    await gm.press("Allow", surfaces[6])
    await mira("poison treat", remedy=name)
    await gm.press("Refuse", table.posts()[-1])
    await gm("call", resist="stun", characters="everyone", reason=name, secret=True)
    await gm("poison reveal", character="Mira", poison="ale")
    await gm("poison reveal", character="Mira", known_as=f"{name} pox")
    await gm.press("End the fight", round_card)
    await gm("poison cure", character="npcs", reason=name)
    await table.undo()
    await gm("history")
    await table.wait(seconds=6)
    assert [each for each in gm.sees() + mira.sees() if each.text.startswith("⚠️")] == []
    assert_inert(gm.sees() + fred.sees() + mira.sees() + table.dms(gm))
    assert set(table.pinged) <= {fred.id, mira.id}


async def test_forged_and_stale_ids_change_nothing(table):
    other = Server(table, "Elsewhere")
    await other.gm("clock show")
    await table.gm("poison dose", poison="arsenic", characters="Duke")
    table.dice.show(FAIL, FAIL)
    await table.gm.press("Create 1 NPC and dose")
    await table.gm("poison apply", poison="snakebite", target=table.fred)
    real = [control["custom_id"] for message in table.gm.sees() for control in message.controls]
    before = table.state()

    for id in real:
        assert (await other.gm.forge(id)).refused
        press = Press.parse(id)
        if press.verb == "style":  # It names only the campaign, which would be their own.
            continue
        answer = await other.gm.forge(str(Press(press.verb, 1, press.character, 0, press.number)))
        assert answer.refused or (press.verb == "gm" and "Nothing waits" in answer)
    for junk in (
        "",
        "roll",
        "roll:2:2:0:-1",
        "roll:2:2:0:" + "9" * 19,
        "nope:1:1:1:1",
        "roll:2:2:0:\u0663",
    ):
        assert (await table.gm.forge(junk)).refused
    asks_first = {
        "delete-campaign",
        "confirm-erase",
        "pause",
    }  # The id names nothing that could be wrong.
    for verb in every_kind(table) - asks_first:
        for wrong in (
            Press(verb, 2, 10**9, 7, 12345),
            Press(verb, 999),
            Press(verb, 2, press.character, 7, 2**61),
        ):
            await table.gm.forge(str(wrong), ["nonsense"])
    assert table.state() == before


async def test_every_message_fits_at_the_limits(table):
    """SimCord rejects a message that Discord would, and then the bot could not answer."""
    gm = table.gm
    wide = "\U0001f40d*" * 39

    def poison(number):
        long = f"{'_' * 990}."
        return (
            f'[[poison]]\nname = "{wide}{number}"\nimmediate_effect = "minor"\nresist_penalty = 0\n'
            f'active_resists = 2\nduration = "1h"\ndescription = "{long}"\nnotes = "{long}"\n'
            f'first_effect.text = "{long}"\neach_failure.text = "{long}"\n'
            f'levels.slight.text = "{long}"\nremedies = [{{ name = "{wide}", levels = -1 }}]'
        )

    await brew(table, "\n".join(map(poison, range(limits.POISONINGS))))
    await gm("clock pause")
    cast = ",".join(f"{wide}{number:02}" for number in range(limits.DOSED_AT_ONCE))
    table.dice.show(then=FAIL)
    await gm("poison dose", poison=f"{wide}0", characters=cast)
    await gm.press(f"Create {limits.DOSED_AT_ONCE} NPCs and dose")
    for number in range(1, limits.POISONINGS):
        assert not (await gm("poison dose", poison=f"{wide}{number}", characters=cast)).refused
    assert (await gm("poison dose", poison="ale", characters=cast)).refuses("10 poisonings at most")
    for number in range(limits.PENALTIES):
        await gm(
            "character penalty", character=f"{wide}00", text=f"{number}{'|' * 190}", all_resists=-1
        )
    assert (await gm("character penalty", character=f"{wide}00", text="x")).refuses("at most")
    for number in range(30):
        await gm("poison apply", poison="arsenic", target=table.join(f"P{number}"), delay="1 round")

    await gm("board")
    for kind in "stun", "magic":
        for group in "npcs", "party":
            assert not (await gm("call", resist=kind, characters=group, reason="|" * 200)).refused
    await gm("poison treat", character=f"{wide}00", remedy=wide)
    await table.fred("poison treat", character=f"{wide}00", remedy=wide)
    round_card = await gm("clock round")

    answers = [
        round_card,
        await gm("clock advance", time="3h"),
        await gm("character show", character=f"{wide}00"),
        await gm("poison info", poison=f"{wide}0"),
        await gm("homebrew edit", poison=f"{wide}0"),
        *[
            await gm(view)
            for view in ("poison status", "poison list", "character list", "history", "undo")
        ],
        await gm("gm"),
        await gm.press("Sums", round_card),
        await gm.press("Roll", await gm("poison status")),
        await gm("poison penalty", character=f"{wide}01"),
        await gm.press(next(b for b in (await gm("gm")).buttons if "No penalty: all" in b)),
        await gm("poison odds", poison="ale", character=",".join(cast.split(",")[:25])),
        await gm("poison cure", character="npcs", poison=f"{wide}1", reason="|" * 200),
        await gm("character damage", character="npcs", hitpoints=1, red=1),
        await gm.press("Delete", await gm("character delete", character="npcs")),
    ]
    await table.wait(seconds=6)
    assert [answer for answer in answers if answer.refused] == []
    assert any("My sheet" in post.buttons for post in table.posts())
    assert "99|||" in answers[2].files["message.txt"].decode()
    with table.database() as db:
        assert db.execute("SELECT count(*) FROM outbox WHERE pending").fetchone() == (0,)
    assert table.dms(gm) == []  # Nothing was rejected and sent to the GM instead.


async def test_a_campaign_has_a_limit_on_characters(table):
    for batch in range(limits.CHARACTERS // 25):
        await table.gm(
            "poison dose", poison="ale", characters=",".join(f"N{batch}x{n}" for n in range(25))
        )
        await table.gm.press("Create 25 NPCs and dose")
    assert (await table.fred("character create", name="Fred")).refuses("200 characters at most")
    with table.database() as db:  # Only the last few doses can be served again, and so are kept.
        assert db.execute("SELECT count(*) FROM outbox").fetchone() == (5,)


async def test_a_very_long_jump_comes_in_parts_and_the_history_stays_bounded(table):
    text = MINIMAL.replace(": 2", ": 100").encode()
    await table.gm.press("Import", await table.gm("homebrew import", file=("p.txt", text)))
    for batch in range(5):
        cast = ",".join(f"N{batch}x{n}" for n in range(25))
        await table.gm("poison dose", poison="nettle", characters=cast, delay="1h")
        await table.gm.press("Create 25 NPCs and dose")
    part = await table.gm("clock advance", time="100h")
    while "Go on" in part.buttons:
        assert "stopped at its limit of rolls" in part
        part = await table.gm.press("Go on", part)
    assert len(table.dice.rolled) == 12_500 and "day 5, 04:00:00" in part
    with table.database() as db:
        counts = [
            db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in ("history", "outbox")
        ]
    with_buttons = sum("Serve another" in post.buttons for post in table.posts())
    assert counts == [limits.HISTORY, with_buttons]


async def test_undo_records_stay_bounded(table):
    for number in range(limits.UNDO + limits.PRUNE_EVERY):
        await table.fred("character set", poison=number)
    with table.database() as db:
        (records,) = db.execute("SELECT count(*) FROM actions").fetchone()
    assert limits.UNDO <= records < limits.UNDO + limits.PRUNE_EVERY
