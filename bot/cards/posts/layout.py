"""A post as a message: a panel for each character, or a digest when there is more to tell."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bot.cards.kit import text
from bot.cards.kit.card import Card, Colour, File, Panel
from bot.cards.posts import buttons, digest, entries
from bot.cards.posts.entries import Moment
from bot.engine import span
from bot.engine.body import Condition
from bot.engine.events import Became, Continues
from bot.store.entries import GMS, Entry

_MOST_PANELS = 9
_MOST_IN_A_PANEL = 4
_MOST_PINGS = 50
_LATE = "Late: these fell due while the bot was away"


def card(told: Sequence[Entry], moment: Moment, *, late: bool = False) -> Card:
    paced = [entry for entry in told if not (entry.events or entry.ask)]
    shown = [entry for entry in told if entry.events or entry.ask]
    by_character: dict[tuple[int, int], list[Entry]] = {}
    for entry in sorted(shown, key=lambda entry: bool(entry.character)):
        by_character.setdefault((entry.character, entry.track), []).append(entry)
    rolls = [entry for entry in shown if entry.rolled and not entry.undone]
    # Side by side, several characters' rolls would lose their order unless they are simultaneous.
    in_order = len({entry.character for entry in rolls}) < 2 or len({e.at for e in rolls}) < 2
    short = all(count <= _MOST_IN_A_PANEL for count in Counter(e.character for e in rolls).values())
    files: list[File] = []
    if in_order and short and len(by_character) <= _MOST_PANELS:
        panels = [_panel(group, moment) for group in by_character.values()]
    else:
        panels, files = digest.panels(shown, moment)
    if paced:
        panels.append(_pace(moment))
    if late:
        panels[0].title = _LATE
    pings = list(dict.fromkeys(entry.owner for entry in told if entry.ping))[:_MOST_PINGS]
    mentions = " ".join(f"<@{user}>" for user in pings)
    return Card(panels, buttons.under(told, moment.campaign.id), mentions, files, pings)


def _pace(moment: Moment) -> Panel:
    wait = span.spell(moment.campaign.settings.wait)
    said = "This poison is too fast for real time, so it pauses after its first roll."
    return Panel(f"{said}\n{text.aside(f'GM: choose the pace, or it runs on after {wait}.')}")


def _panel(group: Sequence[Entry], moment: Moment) -> Panel:
    blocks: list[list[str]] = []
    dying = any(Became(Condition.DYING) in entry.events for entry in group)
    for entry in group:
        if dying:  # There is no next roll to announce.
            entry = replace(
                entry, events=tuple(e for e in entry.events if type(e) is not Continues)
            )
        said = entries.block(entry, moment)
        own_heading = entry.rolled or (entry.ask and entry.ask.roll) or not entry.name
        if blocks and (entry.undone or not own_heading):
            blocks[-1] += said  # More about the same character needs no second heading.
        else:
            blocks.append([*filter(None, [entries.heading(entry)]), *said])
    return Panel("\n\n".join(map("\n".join, blocks)), colour=_colour(group))


def _colour(group: Sequence[Entry]) -> Colour:
    rolls = [made for entry in group if (made := entry.rolled) and entry.character]
    if any(entry.audience == GMS for entry in group):
        return Colour.SECRET
    if rolls:
        return Colour.GOOD if all(made.success for made in rolls) else Colour.BAD
    return Colour.WAITING if any(entry.ask for entry in group) else Colour.PLAIN
