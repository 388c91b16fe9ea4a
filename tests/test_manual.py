import re

import pytest

from bot.cards.kit.text import plain
from bot.cards.views import help
from tests import manual


@pytest.mark.parametrize("page", manual.PAGES)
def test_the_made_pages_are_up_to_date(page):
    assert (manual.DOCS / page).read_text("utf-8") == manual.text(page), (
        "run python -m tests.manual"
    )


async def test_help_reaches_every_rule_and_ruling_and_tells_them_apart(table):
    start = await table.fred("help")
    assert "Charles Roy" in start
    for topic in help.TOPICS.values():
        rules, rulings = (await table.fred.choose(start, topic.title)).text.split("Rulings, where")
        assert all(plain(rule) in rules for rule in topic.rules)
        assert all(plain(ruling) in rulings for ruling in topic.rulings)


def test_every_command_and_link_in_the_docs_exists():
    commands = {command.qualified_name for command in manual.tree().walk_commands()}
    groups = "|".join({name.split()[0] for name in commands if " " in name})
    for page in manual.DOCS.parent / "README.md", *manual.DOCS.glob("*.md"):
        text = page.read_text("utf-8")
        assert set(re.findall(rf"`/((?:{groups}) [a-z-]+)", text)) <= commands, page
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
            assert (page.parent / link).exists(), (page, link)


def test_the_command_tree_fits_discords_limits():
    def characters(node):
        texts = [str(node.get(field, "")) for field in ("name", "description", "value")]
        children = node.get("options", []) + node.get("choices", [])
        assert len(children) <= 25 and max(map(len, texts)) <= 100 and "…" not in texts[1]
        return sum(map(len, texts)) + sum(map(characters, children))

    tree = manual.tree()
    assert all(characters(command.to_dict(tree)) <= 8000 for command in tree.get_commands())
