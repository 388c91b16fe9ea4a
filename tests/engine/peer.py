"""The same poisoning as an icepool model, written from the rules and not from the engine."""

import icepool

from bot.engine.odds import OddsInput

KNOCKOUT = {6: -20, 7: -40}
DEATH = {8: -20, 9: -40}


def _faces(target):
    return min(max(target + 1, 1), 99)


def odds(stakes: OddsInput):
    """The chances of never failing, of a knockout and of dying, and of each worst level."""
    poison = stakes.poison
    first, each, by_level = poison.first_effect, poison.each_failure, poison.each_level
    counts = bool(each.resist_poison or each.all_resists or each.red)

    def red(worst, hits):
        return (worst >= 0) * first.red + hits * each.red

    def penalty(field, worst, hits):
        if worst < 0:
            return 0
        return (
            getattr(first, field) + hits * getattr(each, field) + worst * getattr(by_level, field)
        )

    def roll(level, drift, worst, hits, out, dying):
        if dying:
            return level, drift, worst, hits, out, dying
        target = stakes.resist_poison + drift - 10 * red(worst, hits)
        passing = _faces(
            target + sum(penalty(f, worst, hits) for f in ("resist_poison", "all_resists"))
        )
        passed = (max(level - 1, 0), drift - 10, worst, hits, out, False)
        now_worst, now_hits = max(worst, level), hits + (counts and level > 0)
        failed = (min(level + 1, int(poison.max_effect)), drift + 10, now_worst, now_hits)
        total = red(now_worst, now_hits)
        resist = stakes.resist_knockout + penalty("all_resists", now_worst, now_hits) - 10 * total
        if level in DEATH or red(worst, hits) < total >= stakes.red_limit:
            safe, fate = _faces(resist + DEATH.get(level, 0)), (0, 0, now_worst, 0, out, True)
        elif level in KNOCKOUT and not out:
            safe, fate = _faces(resist + KNOCKOUT[level]), (*failed, True, False)
        else:
            return icepool.Die({passed: passing, (*failed, out, False): 100 - passing})
        failing = 100 - passing
        weights = [passing * 100, failing * safe, failing * (100 - safe)]
        return icepool.Die([passed, (*failed, out, False), fate], times=weights)

    start = icepool.Die([(int(stakes.course.level), 0, -1, 0, False, False)])
    end = start.map(roll, star=True, repeat=stakes.rolls_left)
    worst, out, dying = end.marginals[2], end.marginals[4], end.marginals[5]
    felt = [float(worst.probability(level)) for level in range(10)]
    return [
        float(worst.probability(-1)),
        float(out.probability(True)),
        float(dying.probability(True)),
        *felt,
    ]
