"""Which roll comes next, and the terms of its target."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from bot.engine.basics import bounded, plural
from bot.engine.body import Body, Call, Penalty, Poisoning, Unconscious, Victim
from bot.engine.course import DRIFT, OWN_EFFECTS, own_penalties
from bot.engine.names import LONGEST_NAME, shorten
from bot.engine.roll import RESIST_OF, TITLES, Roll, RollKind, Term, modifier_term
from bot.engine.sheet import SUPPORTING_STAT, Resist, stat_bonus
from bot.engine.span import MINUTE

DISORIENTED = "Awkward or Disoriented"
STUN_CARRIES_FOR = 5 * MINUTE  # Ruling: the book says only "after".

Pending = Call | Poisoning | Unconscious


def pending(victim: Victim) -> list[tuple[int, Pending]]:
    """All that awaits a roll, in the order in which the rolls fall due."""
    body = victim.body
    if body.dying or (victim.open_body and victim.open_body.dying):
        return []
    if body.calls:
        return [(body.calls[0].at, body.calls[0])]
    found: list[tuple[int, Pending]] = [
        (each.due, each) for each in body.poisonings if not each.is_held
    ]
    # Added last, so the stable sort puts it after a poisoning's roll at the same time.
    if body.unconscious and victim.open_body is None:
        found.append((body.unconscious.due, body.unconscious))
    if len(found) > 1:
        found.sort(key=lambda due: due[0])
    return found


def next_due(victim: Victim) -> int | None:
    found = pending(victim)
    return found[0][0] if found else None


def next_roll(victim: Victim) -> Roll | None:
    found = pending(victim)
    return roll_for(victim, *found[0]) if found else None


def due_rolls(victim: Victim, now: int) -> list[Roll]:
    return [roll_for(victim, at, cause) for at, cause in pending(victim) if at <= now]


def roll_for(victim: Victim, at: int, cause: Pending) -> Roll:
    if isinstance(cause, Call):
        terms, fails = _standing(victim, cause.kind, at, cause)
        terms.append(_level_term(cause))
        return Roll(cause.kind, at, _shown(terms), cause.poison, fails_automatically=fails)
    if isinstance(cause, Unconscious):
        number = bounded(cause.tries + 1)
        terms, _ = _standing(victim, RollKind.WAKE, at)
        terms += [_level_term(cause), (f"for try {number}", modifier_term("tries", number)[1])]
        return Roll(RollKind.WAKE, at, _shown(terms), number=number)
    name = cause.poison.name
    if cause.is_lasting:
        terms, _ = _standing(victim, RollKind.LASTING, at, cause)
        terms[1:1] = _own_terms(cause, Resist.PRIMAL_NATURE, [])
        terms += [_lasting_bonus(cause.lasting_failures), *treatment_terms(cause)]
        return Roll(RollKind.LASTING, at, _shown(terms), name, bounded(cause.lasting_failures + 1))
    terms, fails = _standing(victim, RollKind.POISON, at, cause)
    terms[1:1] = [
        *_own_terms(cause, Resist.POISON, _base_terms(victim, cause)),
        *_drift_terms(cause),
        *treatment_terms(cause),
    ]
    number = cause.rolled + 1
    return Roll(RollKind.POISON, at, _shown(terms), name, number, cause.known_resists, fails)


def _lasting_bonus(failures: int) -> Term:
    return f"for {plural(failures, 'failure')}", modifier_term("tries", failures)[1]


def treatment_terms(poisoning: Poisoning) -> list[Term]:
    """What counts both in its Resist Poison rolls and in its lasting checks."""
    return [("remedy", poisoning.remedy_modifier), ("GM's adjustment", poisoning.modifier)]


def plain_roll(victim: Victim, kind: RollKind, at: int, *, after_stun: bool = True) -> Roll:
    terms, fails = _standing(victim, kind, at)
    stun = victim.body.stun
    if kind is RollKind.DISTRACTION and after_stun and stun and at - stun.at <= STUN_CARRIES_FOR:
        terms.append(("from the Stun roll", stun.penalty))
        fails = fails or stun.failed
    return Roll(kind, at, _shown(terms), fails_automatically=fails, plain=True)


class _TermNames(NamedTuple):
    poison: str
    effects: str
    aftermath: str
    picked: str


@lru_cache(maxsize=1024)
def terms_naming(poison: str) -> _TermNames:
    """The names of all the terms in which a poison's name appears."""
    name = shorten(poison, LONGEST_NAME)
    return _TermNames(name, f"{name} effects", f"{name} aftermath", f"{name} penalty".lstrip())


def _shown(terms: list[Term]) -> tuple[Term, ...]:
    """The sheet's number, and every other term that changes it."""
    title, base = terms[0]
    return (title, bounded(base)), *[(name, bounded(value)) for name, value in terms[1:] if value]


def _level_term(cause: Call | Unconscious) -> Term:
    return f"{cause.level.label if cause.level else 'poison'} level", cause.modifier


def _base_terms(victim: Victim, poisoning: Poisoning) -> list[Term]:
    poison, cover = poisoning.poison, poisoning.cover
    tolerant = cover.tolerant if cover else any(map(poison.is_called, victim.sheet.tolerances))
    return [
        (terms_naming(poison.name).poison, poison.resist_penalty),
        modifier_term("tolerance", tolerant),
        modifier_term("affected recently", poisoning.recent),
        modifier_term("injected", poisoning.injected),
        modifier_term("extra servings", poisoning.servings - 1),
    ]


def _own_terms(poisoning: Poisoning, resist: Resist, base: list[Term]) -> list[Term]:
    """A poison's terms in its own roll. Under a cover they are one, as each would be a clue."""
    own = own_penalties(poisoning.poison, poisoning.course, resist)
    terms = [*base, *zip(OWN_EFFECTS, own, strict=True)]
    if poisoning.cover:
        return [(terms_naming(poisoning.poison.name).poison, sum(value for _, value in terms))]
    return terms


def _drift_terms(poisoning: Poisoning) -> list[Term]:
    drift, rolled = poisoning.course.drift, poisoning.rolled
    successes = max(0, rolled - drift // DRIFT) // 2
    return [
        (f"for {plural(successes, 'success')}", -DRIFT * successes),
        (f"for {plural(rolled - successes, 'failure')}", drift + DRIFT * successes),
    ]


def _standing(
    victim: Victim, kind: RollKind, at: int, cause: Call | Poisoning | None = None
) -> tuple[list[Term], bool]:
    """The sheet's number with the standing penalties, and whether the roll fails automatically."""
    resist = RESIST_OF[kind]
    terms: list[Term] = [(TITLES[kind], victim.sheet.resist(resist))]
    call = cause if isinstance(cause, Call) else None
    penalties = victim.penalties(at, call)
    for body in victim.bodies:
        terms += _from_poisons(body, resist, cause)
    terms.append(
        modifier_term("Red", max(0, victim.red - call.excused_red) if call else victim.red)
    )
    if not penalties:
        return terms, False
    return terms + _from_picks(victim, resist, penalties), any(resist in p.fails for p in penalties)


def _from_poisons(body: Body, resist: Resist, cause: Call | Poisoning | None) -> list[Term]:
    """The effects of each poisoning but the one whose roll this is."""
    terms: list[Term] = []
    for each in body.poisonings:
        if each is cause:
            continue
        poison, names = each.poison, terms_naming(each.poison.name)
        own = sum(own_penalties(poison, each.course, resist))
        # The roll that the last active failure calls for comes before the lasting phase.
        too_soon = isinstance(cause, Call) and cause.failure and cause.poison == poison.name
        aftermath = poison.lasting.all_resists if each.is_lasting and not too_soon else 0
        if each.cover:
            terms.append((names.poison, own + aftermath))
        else:
            terms += [(names.effects, own), (names.aftermath, aftermath)]
    return terms


def _from_picks(victim: Victim, resist: Resist, penalties: list[Penalty]) -> list[Term]:
    totals: dict[str, int] = defaultdict(int)
    for penalty in penalties:
        if penalty.all_resists:
            totals[terms_naming(penalty.poison).picked] += penalty.all_resists
        if resist in penalty.resists:
            totals[shorten(penalty.text, LONGEST_NAME)] += penalty.resists[resist]
    terms = list(totals.items())
    stat = SUPPORTING_STAT[resist]
    if any(stat in penalty.lowers for penalty in penalties):
        terms.append((f"{stat.label} at 1", stat_bonus(1) - stat_bonus(victim.sheet.stat(stat))))
    if resist is Resist.DISTRACTION and any(penalty.disoriented for penalty in penalties):
        terms.append(modifier_term(DISORIENTED))
    return terms
