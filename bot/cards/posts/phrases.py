"""Each event in words. Ticks, cards and the history lay these out in their own ways."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple, assert_never

from bot.cards.kit.text import bold, escape, listed
from bot.cards.posts import wording
from bot.cards.posts.wording import When, level_name, prose
from bot.engine import events as ev
from bot.engine import span
from bot.engine.basics import plural, signed
from bot.engine.body import Condition
from bot.engine.names import shorten
from bot.engine.poison import Effect
from bot.engine.roll import TITLES, RollKind
from bot.game.actions.clock import reading
from bot.game.core.idling import IDLE_MINUTES
from bot.store import notices
from bot.store.entries import Entry


class Role(Enum):
    DEED = auto()  # It follows the character's name: "falls unconscious".
    LINE = auto()  # It stands alone.
    CHANGE = auto()  # An item in the list of what has changed.
    SMALL = auto()  # Small print.


class Phrase(NamedTuple):
    role: Role
    text: str
    icon: str = ""


_CONDITIONS = {
    Condition.AWAKE: Phrase(Role.DEED, "is awake", "☀️"),
    Condition.UNCONSCIOUS: Phrase(Role.DEED, "falls unconscious", "💤"),
    Condition.DYING: Phrase(Role.DEED, "is dying", "☠️"),
    Condition.DEAD: Phrase(Role.DEED, "is dead", "🪦"),
}


def of(entry: Entry, when: When | None = None) -> list[Phrase]:
    """All but its roll. Without `when`, nothing is said of the next one."""
    made, found = entry.rolled, list[Phrase]()
    for event in entry.events:
        if isinstance(event, ev.Became) and made and not made.roll.plain:
            # The roll's own words have said it.
            found += [Phrase(Role.SMALL, "takes effect on the reveal")] if entry.track else []
        elif isinstance(event, notices.Notice):
            found += _notice(event, entry)
        else:
            found += _event(event, when)
    if made and made.roll.kind is RollKind.STUN and not made.success:
        found.append(Phrase(Role.CHANGE, "Stunned, for a round"))
    return [each for each in found if each.text]


def _event(event: ev.Event, when: When | None) -> Iterator[Phrase]:
    match event:
        case ev.Rolled() | ev.Called():  # The roll that is called for speaks for itself.
            return
        case ev.Exposed():
            yield from _exposed(event, when)
        case ev.Overdosed():
            level = f"{level_name(event.level)} next"
            overdose = f"Overdose: {level}, {event.active_resists} resists in all"
            # Under a cover name, nothing says that there was a dose.
            yield Phrase(Role.CHANGE, overdose if event.active_resists else f"Worse: {level}")
        case ev.Felt():
            yield from _felt(event)
        case ev.OwnEffect():
            yield Phrase(Role.LINE, prose(event.effect.text))
            if percentages := wording.percentages(event.effect):
                each_time = Phrase(Role.SMALL, f"each failure adds {percentages}" if when else "")
                yield Phrase(Role.CHANGE, percentages) if event.first else each_time
            yield Phrase(Role.CHANGE, "The GM gives its damage" if event.effect.asks_damage else "")
        case ev.Hurt():
            damage = f"{event.damage} damage ({event.hitpoints} left)" if event.damage else ""
            red = f"{event.red} Red ({event.total_red} of {event.red_limit})" if event.red else ""
            yield Phrase(Role.CHANGE, listed([*filter(None, (damage, red))]), "💥")
            yield Phrase(Role.SMALL, ", ".join(f"{t.dice} rolled {t.total}" for t in event.throws))
        case ev.Continues():
            level = "" if event.level is None else f"{level_name(event.level)} next, "
            yield Phrase(Role.SMALL, f"{level or 'next '}{when(event.due)}" if when else "")
        case ev.Lingers():
            yield Phrase(Role.LINE, f"It lingers. {prose(event.text)}".rstrip())
            yield Phrase(Role.CHANGE, wording.percentages(Effect(all_resists=event.all_resists)))
        case ev.Gone():
            yield Phrase(Role.LINE, f"**All clear:** {escape(event.poison)} is gone")
            yield Phrase(Role.CHANGE, _what_stays(event))
        case ev.Picked():
            picks = "; ".join(map(wording.lasting, event.penalties))
            said = f"{event.tier.label} penalty from {escape(event.poison)}"
            yield Phrase(Role.LINE, f"{said}: {picks}" if picks else f"{said}: nothing lasting")
        case ev.Treated():
            level = "" if event.level is None else f"{level_name(event.level)} next"
            rolls = f"{signed(event.modifier)} to its rolls" if event.modifier else ""
            how = listed([*filter(None, (level, rolls))])
            yield Phrase(
                Role.LINE, f"It works on {escape(event.poison)}" + (f": {how}" if how else "")
            )
        case ev.Uncovered():
            yield Phrase(
                Role.DEED, f"never had {escape(event.known_as)}: it is {bold(event.poison)}", "🔎"
            )
        case ev.Became():
            yield _CONDITIONS[event.condition]
        case ev.WokeCrippled():
            yield Phrase(Role.CHANGE, "Crippling penalty, for the GM to choose")
        case ev.Noted():
            yield Phrase(Role.LINE, prose(event.text))
        case _:
            assert_never(event)


def schedule(event: ev.Exposed) -> str:
    """`20 resists, one each hour`"""
    every = re.sub(r"every 1 (\w+)$", r"each \1", f"every {event.duration}")
    count = f"{plural(event.active_resists, 'resist')}, one" if event.active_resists else "a roll"
    return f"{count} {every}"


def _exposed(event: ev.Exposed, when: When | None) -> Iterator[Phrase]:
    poison, more = bold(event.poison), event.joined or event.afresh
    servings = plural(event.servings, "serving")
    if not event.active_resists:  # Under a cover name, nothing says that it is a poison.
        yield Phrase(Role.DEED, f"has a new bout of {poison}" if more else f"has {poison}", "🤒")
    elif more:
        yield Phrase(Role.DEED, f"takes more {poison}: now {servings}", "🧪")
    else:
        yield Phrase(
            Role.DEED, f"takes {poison}" + (f", {servings}" if event.servings > 1 else ""), "🧪"
        )
    if not event.joined:
        yield Phrase(Role.SMALL, f"{schedule(event)}, starting at {level_name(event.level)}")
        dice = f" ({event.onset_dice})" if event.onset_dice else ""
        if when and when(event.due) != "now":
            yield Phrase(Role.SMALL, f"the first {when(event.due)}{dice}")


def _felt(event: ev.Felt) -> Iterator[Phrase]:
    if not event.level:
        yield Phrase(Role.SMALL, "nothing is felt at No Effect")
    elif event.symptoms or not event.repeated:
        symptoms = f": {prose(event.symptoms)}" if event.symptoms else ""
        yield Phrase(Role.LINE, f"Feels {level_name(event.level, '**')}{symptoms}")
    else:
        yield Phrase(Role.SMALL, f"feels {level_name(event.level)} again")
    yield Phrase(Role.CHANGE, wording.percentages(event.percentages))
    yield from (Phrase(Role.CHANGE, wording.lasting(each)) for each in event.conditions)
    if event.opens_tier:
        yield Phrase(Role.CHANGE, f"{wording.tier(event.level)}, for the GM to choose")
    if event.asks_for_red:
        yield Phrase(Role.CHANGE, "The GM gives its Red damage")


def _what_stays(event: ev.Gone) -> str:
    stays = [
        f"{event.damage} damage" if event.damage else "",
        f"{event.red} Red" if event.red else "",
        "unconscious" if event.unconscious else "",
        *map(wording.lasting, event.penalties[:5]),
        f"{len(event.penalties) - 5} more penalties" if len(event.penalties) > 5 else "",
        f"{plural(event.open_tiers, 'tier')} to be chosen" if event.open_tiers else "",
    ]
    return f"Still: {said}" if (said := "; ".join(filter(None, stays))) else ""


def _notice(notice: notices.Notice, entry: Entry) -> Iterator[Phrase]:
    who = escape(shorten(listed([each.name for each in entry.about]), 300))
    match notice:
        case notices.Undone():
            steps = plural(notice.steps, "step") + (f" for {who}" if who else "")
            yield Phrase(Role.LINE, f"The GM has undone {steps}", "↩️")
            if notice.clock is not None:
                yield Phrase(Role.SMALL, f"The clock is back at {reading(notice.clock)}")
        case notices.Renamed():
            yield Phrase(Role.DEED, f"was called {escape(notice.old)}")
        case notices.Welcomed():
            new = "is new, with every resist at 50: change that with `/character set`"
            yield Phrase(Role.SMALL, f"{escape(entry.name)} {new}")
        case notices.RoundBegan():
            yield Phrase(Role.LINE, f"**Round {notice.number}**")
            yield Phrase(
                Role.SMALL, "The clock now moves a round at a time" if notice.number == 1 else ""
            )
            yield Phrase(Role.SMALL, f"Still waiting for {who} to roll" if who else "")
            elsewhere = listed([f"<#{channel}>" for channel in notice.holds_up[:5]])
            yield Phrase(
                Role.SMALL, f"Rounds hold up the poisonings in {elsewhere}" if elsewhere else ""
            )
        case notices.Jumped():
            yield from _jumped(notice, entry, who)
        case notices.Idled():
            why = f"as nobody has played for {IDLE_MINUTES} minutes"
            yield Phrase(Role.LINE, f"**The clock has paused,** {why}", "⏸️")
        case notices.Stands():
            yield from _stands(notice)
        case notices.CalledFor():
            modifier = f" at {signed(notice.modifier)}" if notice.modifier else ""
            reason = f": {prose(notice.reason)}" if notice.reason else ""
            yield Phrase(Role.LINE, f"**{TITLES[notice.kind]}**{modifier}{reason}", "🎲")
        case notices.Cured():
            reason = f": {prose(notice.reason)}" if notice.reason else ""
            yield Phrase(Role.DEED, f"is cured of {escape(notice.poison)}{reason}", "💚")
        case notices.Revealed():
            said = "has" if notice.covered else "has been poisoned in secret:"
            yield Phrase(
                Role.DEED, f"{said} {bold(notice.poison)}", "🤒" if notice.covered else "🔎"
            )
            yield Phrase(Role.CHANGE, prose("; ".join(notice.suffers)))
        case notices.Remedied():
            yield Phrase(Role.DEED, f"is given {bold(notice.remedy)}", "🌿")
            yield Phrase(Role.LINE, "Nothing seems to change" if len(entry.events) == 1 else "")
        case notices.RemedyAsked():
            yield Phrase(Role.DEED, f"is offered {bold(notice.remedy)}, if the GM allows it", "🌿")
        case notices.RemedyRefused():
            yield Phrase(Role.DEED, f"does not get {escape(notice.remedy)}: the GM has refused it")
        case _:
            assert_never(notice)


def _jumped(notice: notices.Jumped, entry: Entry, who: str) -> Iterator[Phrase]:
    dice = f" ({notice.dice})" if notice.dice else ""
    passed = f"{span.spell(notice.seconds)} later" if notice.seconds else "No time passes"
    yield Phrase(Role.LINE, f"**{passed}**{dice} · {reading(entry.at)}", "⏩")
    if notice.left:
        why = f"to wait for {who} to roll" if who else "at its limit of rolls"
        yield Phrase(Role.LINE, f"The jump has stopped {why}, with {span.spell(notice.left)} left")


def _stands(notice: notices.Stands) -> Iterator[Phrase]:
    if notice.condition is not Condition.AWAKE:
        yield Phrase(Role.DEED, f"is {notice.condition}", _CONDITIONS[notice.condition].icon)
    for poison, rolled, resists in notice.poisons:
        turn = (
            "lingering"
            if 0 < resists <= rolled
            else (f"{rolled} of {resists} rolled" if resists else "")
        )
        yield Phrase(Role.LINE, escape(poison) + (f", {turn}" if turn else ""))
    hurt = notice.hitpoints < notice.full_hitpoints
    yield Phrase(
        Role.CHANGE, f"{notice.hitpoints}/{notice.full_hitpoints} hitpoints" if hurt else ""
    )
    yield Phrase(Role.CHANGE, f"{notice.red} Red" if notice.red else "")
