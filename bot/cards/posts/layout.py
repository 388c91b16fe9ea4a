"""A post as a message: a tick, a card for several, or a digest.

All are plain content. That needs no permission but to send, and a ping then shows its point.
"""

from collections.abc import Sequence

from bot.cards.kit import text
from bot.cards.kit.card import Card
from bot.cards.posts import buttons, digest, entries, group, tick
from bot.cards.posts.entries import Moment
from bot.engine import span
from bot.store.entries import Entry
from bot.store.notices import CalledFor, Idled, Jumped, RoundBegan
from bot.store.outbox import Post

_LONGEST = 2000
_MOST_PINGS = 25
_CUT = "-# … and {} more lines. Press Sums for all of it."
_LATE = "-# Late: these fell due while the bot was away"


def card(post: Post, moment: Moment) -> Card:
    told = post.entries
    of_table = [entry for entry in told if not entry.character]
    characters = _by_character([e for e in told if e.character and not e.offers_pace])
    said, in_full = _lines(of_table, characters, moment)
    if any(entry.offers_pace for entry in told):
        wait = span.spell(moment.campaign.settings.wait)
        said.append(
            text.small(f"Too fast for real time. GM: choose the pace, or it runs on after {wait}")
        )
    said = [line for line in (*said, _LATE if post.late else "") if line] or [
        "-# No longer waiting"
    ]
    if len(characters) > 1 and not _is_digest(of_table, characters):
        said = _with_one_footer(said)

    people = (user for e in told for user in (e.owner if e.ping else 0, e.ping_gm) if user)
    pings = list(dict.fromkeys(people))[:_MOST_PINGS]
    mentions = "".join(f" <@{user}>" for user in pings)
    content = text.fitted(said, _LONGEST - len(mentions), _CUT)
    first, newline, rest = content.partition("\n")
    in_full = in_full and content == "\n".join(said)
    rows = buttons.under(post, moment.campaign, is_shared=len(characters) > 1, in_full=in_full)
    silent = _has(of_table, Idled)
    return Card(rows=rows, content=first + mentions + newline + rest, pings=pings, silent=silent)


def echo(told: Sequence[Entry], moment: Moment) -> Card:
    """For a private reply. The buttons are on the post, which alone is kept true."""
    said, _ = _lines(
        [e for e in told if not e.character],
        _by_character([e for e in told if e.character and not e.offers_pace]),
        moment,
    )
    return Card(
        content=text.fitted([*filter(None, said)], _LONGEST - 200, "-# … and {} more lines")
        or "Done."
    )


def _by_character(told: Sequence[Entry]) -> list[list[Entry]]:
    found: dict[tuple[int, int], list[Entry]] = {}
    for entry in told:
        found.setdefault((entry.character, entry.track), []).append(entry)
    return list(found.values())


def _has(told: Sequence[Entry], *kinds: type) -> bool:
    return any(isinstance(event, kinds) for entry in told for event in entry.events)


def _is_digest(of_table: list[Entry], characters: list[list[Entry]]) -> bool:
    times = [{e.at for e in told if e.rolled and not e.brief} for told in characters]
    return any(len(each) > 1 for each in times) or (_has(of_table, Jumped) and any(times))


def _with_one_footer(said: list[str]) -> list[str]:
    notes = [line.removeprefix("-# ") for line in said if line.startswith("-# ")]
    body = [line for line in said if not line.startswith("-# ")]
    return [*body, text.small(*notes)] if notes else body


def _lines(
    of_table: list[Entry], characters: list[list[Entry]], moment: Moment
) -> tuple[list[str], bool]:
    """Also returns whether every sum is in them."""
    everyone = [entry for told in characters for entry in told]
    heading = [line for entry in of_table for line in _heading(entry)]
    if _is_digest(of_table, characters):
        return heading + digest.lines(characters, moment), False
    if len(characters) < 2:
        return heading + tick.lines(everyone, moment), True
    if _has(of_table, RoundBegan):
        heading[0] = text.dotted(heading[0], text.escape(group.subject(everyone)))
    else:
        heading.append(
            group.title(everyone) if any(entry.roll for entry in everyone) or not heading else ""
        )
    said = group.lines(characters, moment, is_call=_has(of_table, CalledFor))
    return heading + said, not any(entry.roll for entry in everyone)


def _heading(entry: Entry) -> list[str]:
    if entry.undone:
        return [f"-# ~~{entries.line(entry, terse=True)}~~"]
    return tick.happened(entry, entries.name(entry), None)
