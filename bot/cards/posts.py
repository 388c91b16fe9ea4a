"""A post as a message: a panel for each character, or a digest when there is more to tell."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from bot.cards import buttons, entries, text, wording
from bot.cards.card import Card, Colour, File, Panel
from bot.cards.entries import Moment
from bot.engine import span
from bot.engine.basics import plural
from bot.engine.body import Condition
from bot.engine.events import Became, Continues, Felt, Gone, Hurt
from bot.engine.roll import Kind
from bot.store.entries import GMS, Entry

_MOST_PANELS = 9
_MOST_IN_A_PANEL = 4
_MOST_LISTED = 25
_DIGEST_LENGTH = 3800
_MOST_PINGS = 50
_LATE = "Late: these fell due while the bot was away"


def card(told: Sequence[Entry], moment: Moment, *, late: bool = False) -> Card:
    paced = [entry for entry in told if not (entry.events or entry.ask)]
    shown = [entry for entry in told if entry.events or entry.ask]
    by_character: dict[tuple[int, int], list[Entry]] = {}
    for entry in sorted(shown, key=lambda entry: bool(entry.character)):
        by_character.setdefault((entry.character, entry.track), []).append(entry)
    rolls = [entry for entry in shown if entries.rolled(entry) and not entry.undone]
    # Side by side, several characters' rolls would lose their order unless they are simultaneous.
    in_order = len({entry.character for entry in rolls}) < 2 or len({e.at for e in rolls}) < 2
    short = all(count <= _MOST_IN_A_PANEL for count in Counter(e.character for e in rolls).values())
    files: list[File] = []
    if in_order and short and len(by_character) <= _MOST_PANELS:
        panels = [_panel(group, moment) for group in by_character.values()]
    else:
        panels, files = _digest(shown, moment)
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
        own_heading = entries.rolled(entry) or (entry.ask and entry.ask.roll) or not entry.name
        if blocks and (entry.undone or not own_heading):
            blocks[-1] += said  # More about the same character needs no second heading.
        else:
            blocks.append([*filter(None, [entries.heading(entry)]), *said])
    return Panel("\n\n".join(map("\n".join, blocks)), colour=_colour(group))


def _colour(group: Sequence[Entry]) -> Colour:
    rolls = [made for entry in group if (made := entries.rolled(entry)) and entry.character]
    if any(entry.audience == GMS for entry in group):
        return Colour.SECRET
    if rolls:
        return Colour.GOOD if all(made.success for made in rolls) else Colour.BAD
    return Colour.WAITING if any(entry.ask for entry in group) else Colour.PLAIN


def _digest(told: Sequence[Entry], moment: Moment) -> tuple[list[Panel], list[File]]:
    happened = [entry for entry in told if entry.events and not (entry.brief or entry.undone)]
    ahead = "\n".join(_ahead(happened, moment))
    asks = [entry for entry in told if entry.ask or entry.brief]
    waiting = [f"{entries.heading(entry)}\n{entries.block(entry, moment)[0]}" for entry in asks]
    body, files = "", []
    if len(happened) <= _MOST_LISTED:
        body = _timeline(happened, ahead, terse=True)
    if len(happened) > _MOST_LISTED or len(body) > _DIGEST_LENGTH:
        files = [File("rolls.txt", text.plain(_timeline(happened, ahead, terse=False)).encode())]
        notes = [entries.line(entry) for entry in happened if not entry.name]
        body = "\n".join(
            [*notes, *_summary(happened), text.aside("The attached file has every roll.")]
        )
    panels = [Panel(body, colour=Colour.SECRET if told[0].audience == GMS else Colour.PLAIN)]
    asked = [Panel("\n".join(waiting), colour=Colour.WAITING)]
    return panels * bool(happened) + asked * bool(waiting), files


def _timeline(happened: Sequence[Entry], ahead: str, *, terse: bool) -> str:
    blocks = [
        entries.line(entry, terse=terse)
        + f"\n{text.aside(entries.small_print(entry))}" * bool(entry.name)
        for entry in happened
    ]
    return "\n\n".join(filter(None, [*blocks, ahead]))


def _ahead(happened: Sequence[Entry], moment: Moment) -> list[str]:
    """Where each poisoning that still runs now stands."""
    latest: dict[tuple[str, str], str] = {}
    for entry in happened:
        made = entries.rolled(entry)
        for event in entry.events:
            if made and isinstance(event, Continues) and event.due > moment.now:
                key = entry.name, made.roll.poison
                latest[key] = wording.next_roll(event, made.roll.kind, moment.when())
    return [f"{text.bold(' · '.join(filter(None, key)))} · {said}" for key, said in latest.items()]


def _summary(happened: Sequence[Entry]) -> list[str]:
    by_name: dict[str, list[Entry]] = {}
    for entry in happened:
        by_name.setdefault(entry.name, []).append(entry)
    said = []
    for name, own in by_name.items():
        rolls = [made for entry in own if (made := entries.rolled(entry))]
        events = [event for entry in own for event in entry.events]
        felt = [event.level for event in events if isinstance(event, Felt)]
        hurts = [event for event in events if isinstance(event, Hurt)]
        damage, red = sum(hurt.damage for hurt in hurts), sum(hurt.red for hurt in hurts)
        lasting = sum(made.roll.kind is Kind.LASTING for made in rolls)
        conditions = [event.condition for event in events if isinstance(event, Became)]
        parts = [
            f"{plural(len(rolls), 'roll')}, {sum(not made.success for made in rolls)} failed",
            f"felt {max(felt).label} at worst" if felt else "",
            plural(lasting, "lasting check") * bool(lasting),
            f"{damage} damage" * bool(damage),
            f"{red} Red" * bool(red),
            f"now {conditions[-1]}" if conditions else "",
            *(f"all clear of {text.escape(e.poison)}" for e in events if isinstance(e, Gone)),
        ]
        said += [" · ".join([text.bold(name), *filter(None, parts)])] if name else []
    return said
