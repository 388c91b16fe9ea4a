"""Which roll comes next, and the terms of its target."""

from bot.engine.body import Body, Call, Penalty, Poisoning, Unconscious, Victim
from bot.engine.course import OWN_EFFECTS, own_penalties
from bot.engine.roll import RESIST_OF, TITLES, Roll, RollKind, Term, listed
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
        terms, doomed = _standing(victim, cause.kind, at, cause)
        return _roll(cause.kind, at, [*terms, ("level", cause.modifier)], doomed, cause.poison)
    if isinstance(cause, Unconscious):
        terms, _ = _standing(victim, RollKind.WAKE, at)
        terms += [("level", cause.modifier), listed("tries", cause.tries + 1)]
        return _roll(RollKind.WAKE, at, terms, False, "", cause.tries + 1)
    name = cause.poison.name
    if cause.is_lasting:
        terms, _ = _standing(victim, RollKind.LASTING, at, cause)
        terms.append(lasting_bonus(cause.lasting_failures))
        return _roll(RollKind.LASTING, at, terms, False, name, cause.lasting_failures + 1)
    terms, doomed = _standing(victim, RollKind.POISON, at, cause)
    terms[1:1] = _exposure(victim, cause)
    return _roll(RollKind.POISON, at, terms, doomed, name, cause.rolled + 1, cause.active_resists)


def lasting_bonus(failures: int) -> Term:
    return "earlier failures", listed("tries", failures)[1]


def plain_roll(victim: Victim, kind: RollKind, at: int, *, after_stun: bool = True) -> Roll:
    terms, doomed = _standing(victim, kind, at)
    stun = victim.body.stun
    if kind is RollKind.DISTRACTION and after_stun and stun and at - stun.at <= STUN_CARRIES_FOR:
        terms.append(("from the Stun roll", stun.penalty))
        doomed = doomed or stun.failed
    return Roll(kind, at, _shown(terms), doomed=doomed, plain=True)


def _roll(
    kind: RollKind,
    at: int,
    terms: list[Term],
    doomed: bool,
    poison: str,
    number: int = 0,
    of: int = 0,
) -> Roll:
    return Roll(kind, at, _shown(terms), poison, number, of, doomed)


def _shown(terms: list[Term]) -> tuple[Term, ...]:
    """The sheet's number, and every other term that changes it."""
    return (terms[0], *[term for term in terms[1:] if term[1]])


def _exposure(victim: Victim, poisoning: Poisoning) -> list[Term]:
    poison = poisoning.poison
    return [
        (poison.name, poison.resist_penalty),
        listed("tolerance", victim.sheet.tolerates(poison.name)),
        listed("affected recently", poisoning.recent),
        listed("injected", poisoning.injected),
        listed("extra servings", poisoning.servings - 1),
        ("drift", poisoning.course.drift),
        ("GM's adjustment", poisoning.modifier),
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
    terms.append(listed("Red", max(0, victim.red - call.excused_red) if call else victim.red))
    if not penalties:
        return terms, False
    return terms + _from_picks(victim, resist, penalties), any(resist in p.fails for p in penalties)


def _from_poisons(body: Body, resist: Resist, cause: Call | Poisoning | None) -> list[Term]:
    terms: list[Term] = []
    for each in body.poisonings:
        poison = each.poison
        own = own_penalties(poison, each.course, on_poison=resist is Resist.POISON)
        if each is cause:
            terms += zip(OWN_EFFECTS, own, strict=True)
            continue
        terms.append((f"{poison.name} effects", sum(own)))
        # The roll that the last active failure calls for comes before the lasting phase.
        too_soon = isinstance(cause, Call) and cause.failure and cause.poison == poison.name
        if each.is_lasting and not too_soon:
            terms.append((f"{poison.name} aftermath", poison.lasting.all_resists))
    return terms


def _from_picks(victim: Victim, resist: Resist, penalties: list[Penalty]) -> list[Term]:
    totals: dict[str, int] = {}
    for penalty in penalties:
        name = f"{penalty.poison} penalty".lstrip()
        totals[name] = totals.get(name, 0) + penalty.all_resists
        if resist in penalty.resists:
            totals[penalty.text] = totals.get(penalty.text, 0) + penalty.resists[resist]
    terms = list(totals.items())
    stat = SUPPORTING_STAT[resist]
    if any(stat in penalty.lowers for penalty in penalties):
        terms.append((f"{stat.label} at 1", stat_bonus(1) - stat_bonus(victim.sheet.stat(stat))))
    if resist is Resist.DISTRACTION and any(penalty.disoriented for penalty in penalties):
        terms.append(listed(DISORIENTED))
    return terms
