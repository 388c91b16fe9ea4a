"""A stretch of time: each character's run of results, the symptoms, and where they now stand."""

from collections.abc import Sequence

from bot.cards.kit.text import capital, dotted, escape, small
from bot.cards.posts import entries, phrases, tick, wording
from bot.cards.posts.entries import Moment
from bot.engine import events as ev
from bot.engine.basics import plural
from bot.engine.body import Condition
from bot.engine.roll import RollKind
from bot.store.entries import Entry
from bot.store.notices import Welcomed

Told = Sequence[Entry]

_MOST_MARKS = 30
_MOST_IN_FULL = 3  # With more characters, an NPC gets one line.
_IN_A_RUN = (RollKind.POISON, RollKind.LASTING)


def lines(characters: Sequence[Told], moment: Moment) -> list[str]:
    said = []
    for told in sorted(characters, key=lambda told: not told[0].owner):
        happened = [entry for entry in told if entry.events and not entry.brief]
        is_brief = len(characters) > _MOST_IN_FULL and not told[0].owner
        said += _character(happened, moment, is_brief=is_brief)
        said += tick.lines([entry for entry in told if entry.ask], moment)
    return said


def _character(told: Told, moment: Moment, *, is_brief: bool) -> list[str]:
    said, runs = [], dict[str, list[Entry]]()
    for entry in told:
        roll = entry.roll
        if roll and not roll.plain and roll.kind in _IN_A_RUN:
            runs.setdefault(roll.poison, []).append(entry)
        elif _has_own_line(entry):
            said.append(entries.line(entry))
    for poison, run in runs.items():
        said += _run(poison, run, moment, is_brief=is_brief)
    called = [e for e in told if e.roll and not e.roll.plain and e.roll.kind not in _IN_A_RUN]
    if called:
        said.append(_consciousness(called, "" if runs else entries.name(called[0])))
    return [line for line in said if line]


def _has_own_line(entry: Entry) -> bool:
    if entry.roll:
        return entry.roll.plain or entry.entered
    return Welcomed() not in entry.events


def _run(poison: str, run: Told, moment: Moment, *, is_brief: bool) -> list[str]:
    rolls = [made for entry in run if (made := entry.rolled)]
    events = [event for entry in run for event in entry.events]
    felt = [event for event in events if isinstance(event, ev.Felt) and event.level]
    worst = f"worst: {wording.level_name(max(f.level for f in felt), '**')}" if felt else ""
    marks = "".join("✅" if made.success else "❌" for made in rolls)
    if len(marks) > _MOST_MARKS:
        marks = f"✅×{marks.count('✅')} ❌×{marks.count('❌')}"
    symptoms = max((f for f in felt if f.symptoms), key=lambda f: f.level, default=None)
    ending = [event for event in events if isinstance(event, ev.Gone | ev.Lingers)]
    ended = phrases.of(Entry(0, tuple(ending[-1:])))
    is_gone = isinstance(events[-1], ev.Gone)  # Then its own words say what stays.
    if is_brief:
        state = [each.text for each in ended[:1]] or [_next(events, moment)]
        what = dotted(entries.name(run[0]), escape(poison), f"{marks} {worst}".rstrip())
        return [dotted(what, *_harm(events), *state)]
    return [
        f"{entries.name(run[0])} · {escape(poison)}, {_which(rolls)}",
        f"{marks} {worst}".rstrip(),
        wording.prose(symptoms.symptoms) if symptoms else "",
        dotted(*(each.text for each in ended)),
        "" if is_gone else small(capital(dotted(*_changes(events, felt), _next(events, moment)))),
    ]


def _which(rolls: list[ev.Rolled]) -> str:
    """`resists 5 to 12 of 20, 2 lasting checks`"""
    active = [made.roll for made in rolls if made.roll.kind is RollKind.POISON]
    said = [wording.turn(active[-1])] if active else []
    if len(active) > 1:
        said = [f"resists {active[0].number} to {said[0].removeprefix('resist ')}"]
    lasting = len(rolls) - len(active)
    return ", ".join(said + ([plural(lasting, "lasting check")] if lasting else []))


def _harm(events: Sequence[object]) -> list[str]:
    hurts = [event for event in events if isinstance(event, ev.Hurt)]
    damage, red = sum(each.damage for each in hurts), sum(each.red for each in hurts)
    said = [f"{damage} damage ({hurts[-1].hitpoints} left)"] if damage else []
    return said + ([f"{red} Red ({hurts[-1].total_red} of {hurts[-1].red_limit})"] if red else [])


def _changes(events: Sequence[object], felt: list[ev.Felt]) -> list[str]:
    tiers = sum(each.opens_tier for each in felt)
    conditions = dict.fromkeys(wording.prose(each.text) for f in felt for each in f.conditions)
    return [
        *_harm(events),
        *wording.without_repeats(list(conditions)),
        f"{plural(tiers, 'tier')} for the GM to choose" if tiers else "",
    ]


def _next(events: Sequence[object], moment: Moment) -> str:
    last = events[-1]
    if not isinstance(last, ev.Continues) or last.due <= moment.now:
        return ""
    return phrases.of(Entry(0, (last,)), moment.since(moment.now))[0].text


def _consciousness(called: Told, who: str) -> str:
    """All the Knockout, Death and waking rolls, as the state that they have left."""
    became = [e.condition for entry in called for e in entry.events if isinstance(e, ev.Became)]
    last, fell = called[-1].rolled, became.count(Condition.UNCONSCIOUS)
    assert last
    icon = wording.icon(last.roll, success=last.success)
    said = wording.outcome(last.roll, success=last.success)
    if became and became[-1] is Condition.UNCONSCIOUS:
        icon, said = "💤", "is unconscious"
    elif fell and became[-1] is Condition.AWAKE:
        icon = "☀️"
        said = f"fell unconscious {'once' if fell == 1 else f'{fell} times'}, and is awake again"
    secret = " (on the reveal)" if called[0].track and became else ""
    return f"{icon} {capital(f'{who} {said}'.lstrip())}{secret}"
