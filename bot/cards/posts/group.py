"""Several characters at one moment: a line each, players first, and NPCs who are alike together."""

import re
from collections.abc import Sequence

from bot.cards.kit.text import dotted, escape, listed, small
from bot.cards.posts import entries, phrases, tick, wording
from bot.cards.posts.entries import Moment
from bot.cards.posts.phrases import Role
from bot.engine.basics import plural
from bot.engine.events import Exposed, Felt
from bot.engine.roll import Roll, RollKind
from bot.store.entries import GMS, Entry
from bot.store.notices import Welcomed

Told = Sequence[Entry]


def subject(told: Told) -> str:
    """The one poison that they all have to do with, if there is one."""
    poisons = {e.roll.poison for e in told if e.roll} | {x.poison for x in _doses(told)}
    return poisons.pop() if len(poisons := poisons - {""}) == 1 else ""


def title(told: Told) -> str:
    """For a card that has no heading of the table's."""
    poison, doses = subject(told), [each for each in _doses(told) if not each.joined]
    lock = "🔒 " if told[0].audience == GMS else ""
    if not poison:
        return ""
    return dotted(f"{lock}**{escape(poison)}**", phrases.schedule(doses[0]) if doses else "")


def _doses(told: Told) -> list[Exposed]:
    return [event for entry in told for event in entry.events if isinstance(event, Exposed)]


def lines(characters: Sequence[Told], moment: Moment, *, is_call: bool) -> list[str]:
    everyone = [entry for told in characters for entry in told]
    card = _Card(subject(everyone), is_call)
    said, alike = [], dict[tuple[str, str], tuple[str, list[str]]]()
    for told in sorted(characters, key=lambda told: not told[0].owner):
        icon, what = card.summary(told)
        if told[0].owner:
            name = entries.name(told[0])
            start = f"{name} {what}" if what.startswith("needs") else dotted(name, what)
            said.append(f"{icon} {start}".strip())
        else:
            # A summary leaves out symptoms that were told already, so the second is a key
            # that is the same for all who fared alike.
            _, names = alike.setdefault(card.summary(told), (what, []))
            names.append(told[0].name)
    # Those with nothing to tell but a success come last.
    for (icon, _), (what, names) in sorted(alike.items(), key=lambda pair: pair[0][0] == "✅"):
        said.append(f"{icon} {dotted(escape(folded(names)), what.removeprefix('is '))}".strip())
    return [*said, footer(everyone, moment)]


def footer(told: Told, moment: Moment) -> str:
    asks = [entry.ask for entry in told if entry.ask and entry.ask.roll and entry.owner]
    waits = {entries.waits_for(ask, moment, for_gm=False): None for ask in asks if ask.deadline}
    new = any(Welcomed() in entry.events for entry in told)
    newcomers = "New characters have every resist at 50: change that with `/character set`"
    return small(
        "Roll at or under the number" if asks else "", *list(waits)[:1], newcomers if new else ""
    )


def folded(names: Sequence[str]) -> str:
    """`Bandit 3, 4 and 6`"""
    parts, last = [], None
    for name in names:
        numbered = re.fullmatch(r"(.*) ([0-9]+)", name)
        parts.append(numbered[2] if numbered and numbered[1] == last else name)
        last = numbered[1] if numbered else None
    return listed(parts)


class _Card:
    """Remembers what its lines have said, so that none repeats it."""

    def __init__(self, poison: str, is_call: bool) -> None:
        self._poison, self._is_call = poison, is_call
        self._said: set[str] = set()

    def summary(self, told: Told) -> tuple[str, str]:
        icon, parts = "", list[str]()
        for entry in told:
            if entry.ask:
                icon, roll = ("⏳" if entry.ask.roll else "☠️"), entry.ask.roll
                parts.append(
                    f"needs **{wording.needed(roll)}** {self._aim(roll)}".strip()
                    if roll
                    else tick.VERDICT
                )
            elif entry.brief:
                parts.append("rolled below" if entry.rolled else phrases.of(entry)[0].text)
            elif not (parts and tick.is_failed_waking(entry)):
                own_icon, own = self._happened(entry)
                icon = own_icon if icon in ("", "🧪", "🤒") or own_icon != "✅" else icon
                parts += own
        return icon, dotted(*parts)

    def _is_in_title(self, roll: Roll) -> bool:
        return self._is_call if roll.plain else roll.kind is RollKind.POISON and bool(self._poison)

    def _aim(self, roll: Roll) -> str:
        return "" if self._is_in_title(roll) else wording.aim(roll)

    def _happened(self, entry: Entry) -> tuple[str, list[str]]:
        said = [each for each in phrases.of(entry) if each.role is not Role.SMALL]
        icon, parts, first = next((each.icon for each in said), ""), [], entry.events[0]
        if made := entry.rolled:
            icon = wording.icon(made.roll, success=made.success)
            if not self._is_in_title(made.roll):
                parts.append(
                    entries.result(made)
                    if entry.owner
                    else wording.outcome(made.roll, success=made.success)
                )
            elif entry.owner:
                parts.append(entries.dice(made))
        elif isinstance(first, Exposed) and self._poison:
            said = said[1:]
            parts.append(
                plural(first.servings, "serving")
                if first.servings > 1 and first.active_resists > 0
                else ""
            )
        felt = next((event for event in entry.events if isinstance(event, Felt)), None)
        for phrase in said:
            if felt and phrase.role is Role.LINE and phrase.text in self._said:
                parts.append(
                    f"feels {wording.level_name(felt.level)}"
                    if phrase.text.startswith("Feels")
                    else ""
                )
            # An NPC's conditions and percentages are on the board.
            elif entry.owner or not felt or phrase.role is not Role.CHANGE or phrase.icon:
                parts.append(phrase.text)
            self._said.add(phrase.text)
        return icon, [part for part in parts if part]
