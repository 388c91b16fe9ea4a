"""The same poisoning as an icepool model, written from the rules and not from the engine."""

from functools import cache

import icepool

from bot.engine.odds import OddsInput

KNOCKOUT = {6: -20, 7: -40}
DEATH = {8: -20, 9: -40}


def _faces(target):
    return min(max(target + 1, 1), 99)


def odds(given: OddsInput):
    """The chances of never failing, of a knockout and of dying, and of each worst level."""
    poison = given.poison
    first, each, by_level = poison.first_effect, poison.each_failure, poison.each_level
    counts = bool(each.resist_poison or each.all_resists or each.resist_knockout)
    entries = dict(poison.levels)

    @cache
    def red_at(level):
        below = [at for at in entries if at <= level]
        return (level > 0) * each.red + (entries[max(below)].red if below else 0)

    @cache
    def penalty(field, worst, hits):
        if worst < 0:
            return 0
        reached = [entry for at, entry in entries.items() if at <= worst]
        effects = [first, *[each] * hits, *[by_level] * worst, *reached]
        return sum(getattr(effect, field) + effect.all_resists for effect in effects)

    def roll(level, drift, worst, hits, out, dying, red):
        if dying:
            return level, drift, worst, hits, out, dying, red
        target = given.resist_poison + drift - 10 * red + penalty("resist_poison", worst, hits)
        passing = _faces(target)
        passed = (max(level - 1, 0), drift - 10, worst, hits, out, False, red)
        now_worst, now_hits = max(worst, level), hits + (counts and level > 0)
        failed = (min(level + 1, int(poison.max_effect)), drift + 10, now_worst, now_hits)
        total = red + (worst < 0) * first.red + red_at(level)
        resist = given.resist_knockout + penalty("resist_knockout", now_worst, now_hits)
        resist -= 10 * total
        if level in DEATH or red < total >= given.red_limit:
            safe, fate = _faces(resist + DEATH.get(level, 0)), (0, 0, now_worst, 0, out, True, 0)
        elif level in KNOCKOUT and not out:
            safe, fate = _faces(resist + KNOCKOUT[level]), (*failed, True, False, total)
        else:
            return icepool.Die({passed: passing, (*failed, out, False, total): 100 - passing})
        failing = 100 - passing
        weights = [passing * 100, failing * safe, failing * (100 - safe)]
        return icepool.Die([passed, (*failed, out, False, total), fate], times=weights)

    start = icepool.Die([(int(given.course.level), 0, -1, 0, False, False, 0)])
    end = start.map(roll, star=True, repeat=given.rolls_left)
    worst, out, dying = end.marginals[2], end.marginals[4], end.marginals[5]
    felt = [float(worst.probability(level)) for level in range(10)]
    return [
        float(worst.probability(-1)),
        float(out.probability(True)),
        float(dying.probability(True)),
        *felt,
    ]
