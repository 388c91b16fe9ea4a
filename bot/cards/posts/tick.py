"""One character at one moment, in full: what happened, the symptoms, what changed, and the sum."""

from collections.abc import Sequence

from bot.cards.kit.text import capital, dotted, small
from bot.cards.posts import entries, phrases, wording
from bot.cards.posts.entries import Moment
from bot.cards.posts.phrases import Phrase, Role
from bot.engine.body import Condition
from bot.engine.events import Became
from bot.engine.roll import RollKind
from bot.store.entries import Entry
from bot.store.records import Ask, Style

VERDICT = "the GM decides: dead, or spared?"
_MAKES_ALL = "Roll makes any overdue ones too"


def lines(told: Sequence[Entry], moment: Moment) -> list[str]:
    """The name is said once, in the first line."""
    dying = any(Became(Condition.DYING) in entry.events for entry in told)
    asked = {e.ask.roll.poison for e in told if e.ask and e.ask.roll and e.ask.roll.number}
    said: list[str] = []
    named, footnotes = False, []
    for entry in told:
        who = "" if named else entries.name(entry)
        if entry.ask:
            block = _asking(entry, entry.ask, who, moment)
        elif entry.brief:
            block = [brief(entry)]
        elif named and is_failed_waking(entry):  # Nothing has changed, so it is no news.
            block = [small(capital(entries.line(entry)), *entries.roll_details(entry))]
        else:
            next_is_due = bool(entry.roll and entry.roll.poison in asked)
            block = happened(entry, who, None if dying or next_is_due else moment.since(entry.at))
        if all(line.startswith("-#") for line in block) and not named:
            footnotes += block
        else:
            said, named = said + block, True
    return [line for line in said + footnotes if line]


def is_failed_waking(entry: Entry) -> bool:
    made = entry.rolled
    return bool(made and made.roll.kind is RollKind.WAKE and not made.success)


def brief(entry: Entry) -> str:
    roll = entry.roll
    what = (
        dotted(wording.turn(roll), "rolled below")
        if roll
        else entries.line(entry).partition(" · ")[2]
    )
    return small(entries.name(entry), what or "answered")


def happened(entry: Entry, who: str, when: wording.When | None) -> list[str]:
    every = phrases.of(entry, when)
    said = [each for each in every if each.role is not Role.SMALL]
    if made := entry.rolled:
        said.insert(
            0,
            Phrase(Role.DEED, entries.result(made), wording.icon(made.roll, success=made.success)),
        )
    elif said and not said[0].icon:
        said.sort(key=lambda each: each.role is not Role.DEED)
    details = dotted(*entries.roll_details(entry), *(p.text for p in every if p.role is Role.SMALL))
    found = [f"{first.icon} {capital(entries.headed(who, first))}".lstrip() for first in said[:1]]
    found += [f"• {p.text}" if p.role is Role.CHANGE else capital(p.text) for p in said[1:]]
    return [*found, small(capital(details))]


def _asking(entry: Entry, ask: Ask, who: str, moment: Moment) -> list[str]:
    if ask.roll is None:
        return [f"{'☠️ ' * bool(who)}{entries.name(entry)} is dying, and {VERDICT}"]
    needed = wording.needed(ask.roll)
    target = needed if needed == "00" else f"{needed} or under"
    start = f"{who}, roll" if who else "Roll"
    waits = entries.waits_for(ask, moment, for_gm=bool(entry.track) or not entry.owner)
    by_post = moment.campaign.settings.style is Style.PLAY_BY_POST and not ask.roll.plain
    details = dotted(*entries.roll_details(entry), waits, _MAKES_ALL if by_post else "")
    return [f"⏳ {start} **{target}** {wording.aim(ask.roll)}", small(capital(details))]
