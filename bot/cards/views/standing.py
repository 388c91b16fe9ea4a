"""Where a character stands, in the words that the board and the sheet share."""

from collections import Counter

from bot.cards.kit.text import dotted, escape
from bot.cards.posts import wording
from bot.cards.posts.entries import Moment
from bot.engine import poisoning as rules
from bot.engine.basics import plural, signed
from bot.engine.body import Body, Condition, Penalty, Poisoning, Victim
from bot.engine.poison import Effect
from bot.engine.roll import Roll
from bot.game.core import asks, visibility
from bot.game.core.people import Viewer
from bot.store.records import OPEN, Character

ICONS = {Condition.UNCONSCIOUS: "💤", Condition.DYING: "☠️", Condition.DEAD: "🪦"}


def victim_of(character: Character, track: int, moment: Moment) -> Victim:
    known = character.open.body if track else None
    return Victim(
        character.sheet, character.tracks[track].body, known, moment.campaign.settings.round_length
    )


def waiting_rolls(character: Character, track: int, moment: Moment) -> list[Roll]:
    """With their sums as they are now, which an action may have changed since they were asked."""
    own = character.tracks[track].ask
    every = [*filter(None, [own]), *(character.called if track == OPEN else ())]
    rolls = (asks.roll_now(victim_of(character, track, moment), ask, moment.now) for ask in every)
    return [roll for roll in rolls if roll and roll.at <= moment.now]


def poison_name(running: Poisoning, viewer: Viewer) -> str:
    if running.cover and viewer.sees_secrets:
        return escape(visibility.both_names(running.poison.name, running.real_name))
    return escape(running.poison.name)


def progress(running: Poisoning, viewer: Viewer) -> str:
    """`Snake Bite ×2, 13 of 20`"""
    name, knows = poison_name(running, viewer), viewer.sees_secrets or not running.cover
    name += f" ×{running.servings}" if running.servings > 1 and knows else ""
    if running.is_lasting:
        return f"{name}, lingering"
    return f"{name}, resist {running.rolled + 1}" + (
        f" of {running.active_resists}" if knows else ""
    )


def next_roll(running: Poisoning, body: Body, waiting: list[Roll], moment: Moment) -> str:
    for roll in waiting:
        if roll.poison == running.poison.name and roll.number:
            return f"needs **{wording.needed(roll)}**"
    if body.dying or running.due <= moment.now or running.is_held:
        return "waits for the GM's pace" if running.is_held and not body.dying else ""
    return f"next {moment.when()(running.due)}"


def other_rolls(waiting: list[Roll]) -> list[str]:
    """Those that `next_roll` does not give."""
    others = [roll for roll in waiting if not (roll.poison and roll.number)]
    return [f"needs **{wording.needed(roll)}** {wording.aim(roll)}" for roll in others]


def level(running: Poisoning) -> str:
    return "" if running.is_lasting else f"{wording.meter(running.course.level)} on a failure"


def own_percentages(running: Poisoning) -> str:
    """All that the poison itself has added up to."""
    totals = rules.standing_percentages(running)
    common = Counter(totals.values()).most_common(1)[0][0]
    parts = [wording.percentages(Effect(all_resists=common))]
    odd = {resist: value for resist, value in totals.items() if value != common}
    parts += [
        f"{signed(value - common)} {'more ' * bool(common)}to Resist {r.label}"
        for r, value in odd.items()
    ]
    return ", ".join(filter(None, parts))


def penalties(
    body: Body, moment: Moment, poison: str | None = None, *, timed: bool = False
) -> list[str]:
    """Of one poison or of all, with those that are alike as one. `timed` says when each ends."""
    standing = [p for p in body.penalties if p.stands(moment.now) and poison in (None, p.poison)]
    alike: dict[str, list[Penalty]] = {}
    for each in standing:
        bonuses = "".join(f" {signed(n)} to Resist {r.label}" for r, n in each.resists.items())
        alike.setdefault(wording.prose(each.text) + bonuses, []).append(each)
    said = []
    for text, same in alike.items():
        ends = [each.until for each in same if each.until is not None]
        until = f" (ends {moment.when()(max(ends))})" if timed and len(ends) == len(same) else ""
        said.append(text + (f" ×{len(same)}" if len(same) > 1 else "") + until)
    tiers = [each for each in body.unchosen(moment.now) if poison in (None, each.poison)]
    kinds = "/".join(dict.fromkeys(each.tier.label for each in tiers))
    said = wording.without_repeats(said)
    return said + ([f"{plural(len(tiers), 'tier')} to be chosen ({kinds})"] if tiers else [])


def unrevealed(body: Body) -> str:
    """What a secret poisoning has done that is not on the sheet."""
    said = dotted(
        "has run its course" if not body.poisonings else "",
        f"{body.damage} damage" if body.damage else "",
        f"{body.red} Red" if body.red else "",
        "" if body.condition is Condition.AWAKE else body.condition,
    )
    return f"unrevealed: {said}" if said else ""
