"""Many rolls in one message: listed in order, or summed up with the list attached."""

from collections.abc import Sequence

from bot.cards.kit import text
from bot.cards.kit.card import Colour, File, Panel
from bot.cards.posts import entries, wording
from bot.cards.posts.entries import Moment
from bot.engine.basics import plural
from bot.engine.events import Became, Continues, Felt, Gone, Hurt
from bot.engine.roll import RollKind
from bot.store.entries import GMS, Entry

_MOST_LISTED = 25
_DIGEST_LENGTH = 3800


def panels(told: Sequence[Entry], moment: Moment) -> tuple[list[Panel], list[File]]:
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
    made = [
        Panel(body, colour=Colour.SECRET if told[0].audience == GMS else Colour.PLAIN),
        Panel("\n".join(waiting), colour=Colour.WAITING),
    ]
    return [panel for panel in made if panel.text], files


def _timeline(happened: Sequence[Entry], ahead: str, *, terse: bool) -> str:
    blocks = [
        entries.line(entry, terse=terse)
        + (f"\n{text.aside(entries.small_print(entry))}" if entry.name else "")
        for entry in happened
    ]
    return "\n\n".join(filter(None, [*blocks, ahead]))


def _ahead(happened: Sequence[Entry], moment: Moment) -> list[str]:
    """Where each poisoning that still runs now stands."""
    latest: dict[tuple[str, str], str] = {}
    for entry in happened:
        made = entry.rolled
        for event in entry.events:
            if made and isinstance(event, Continues) and event.due > moment.now:
                key = entry.name, made.roll.poison
                latest[key] = wording.next_roll(event, made.roll.kind, moment.when())
    return [f"{text.bold(text.dotted(*key))} · {said}" for key, said in latest.items()]


def _summary(happened: Sequence[Entry]) -> list[str]:
    by_name: dict[str, list[Entry]] = {}
    for entry in happened:
        if entry.name:
            by_name.setdefault(entry.name, []).append(entry)
    said = []
    for name, own in by_name.items():
        rolls = [made for entry in own if (made := entry.rolled)]
        events = [event for entry in own for event in entry.events]
        felt = [event.level for event in events if isinstance(event, Felt)]
        hurts = [event for event in events if isinstance(event, Hurt)]
        damage, red = sum(hurt.damage for hurt in hurts), sum(hurt.red for hurt in hurts)
        lasting = sum(made.roll.kind is RollKind.LASTING for made in rolls)
        conditions = [event.condition for event in events if isinstance(event, Became)]
        parts = [
            f"{plural(len(rolls), 'roll')}, {sum(not made.success for made in rolls)} failed",
            f"felt {max(felt).label} at worst" if felt else "",
            plural(lasting, "lasting check") if lasting else "",
            f"{damage} damage" if damage else "",
            f"{red} Red" if red else "",
            f"now {conditions[-1]}" if conditions else "",
            *(f"all clear of {text.escape(e.poison)}" for e in events if isinstance(e, Gone)),
        ]
        said.append(text.dotted(text.bold(name), *parts))
    return said
