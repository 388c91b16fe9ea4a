"""Choosing from a failure's penalty tier: by the GM's hand, or automatically."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.basics import Refusal, bounded
from bot.engine.body import Call, OpenTier, Penalty, Poisoning, Victim
from bot.engine.dice import RollDie, Throw
from bot.engine.events import Event, Picked, Step, TimedPenalty
from bot.engine.levels import LEVEL_RULES, Tier
from bot.engine.menus import MENUS as MENUS
from bot.engine.roll import RollKind

AUTOMATIC_PICKS = 2


def menus(victim: Victim, tier: OpenTier) -> dict[Tier, dict[str, Penalty]]:
    """What can still be picked: from its own tier and the lower ones, the worst first."""
    order = list(Tier)
    worst = Tier.LETHAL if LEVEL_RULES[tier.level].offers_lethal else tier.tier
    has_later_rolls = _source(victim, tier) is not None
    return {
        each: {
            name: entry
            for name, entry in MENUS[each].items()
            if name not in tier.picked and (has_later_rolls or not entry.slow_red)
        }
        for each in order[order.index(worst) :: -1]
    }


def _source(victim: Victim, tier: OpenTier) -> Poisoning | None:
    return None if tier.poison_gone else victim.body.poisoning(tier.poison)


def pick(victim: Victim, tier: OpenTier, names: Sequence[str], at: int) -> Step:
    offered = {name: entry for menu in menus(victim, tier).values() for name, entry in menu.items()}
    if not set(names) <= offered.keys():
        raise Refusal("That has been picked already, or is not on this tier's menu.")
    names = list(dict.fromkeys(names))
    after = replace(tier, picked=(*tier.picked, *names))
    return choose(_swap(victim, tier, after), after, [offered[name] for name in names], at)


def automatic_picks(victim: Victim, tier: OpenTier, roll_die: RollDie) -> list[str]:
    """Entries at random. At most one deals Red, and none if the poison itself cannot kill."""
    running = _source(victim, tier)
    called_for_death = LEVEL_RULES[tier.level].roll is RollKind.DEATH
    may_deal_red = running.poison.can_kill if running else called_for_death
    menu = menus(victim, tier)[tier.tier]
    picks: list[str] = []
    for _ in range(AUTOMATIC_PICKS):
        allowed = [
            name
            for name, entry in menu.items()
            if not (name in picks or entry.never_automatic)
            and (may_deal_red or not _deals_red(entry))
        ]
        if allowed:
            picks.append(allowed[roll_die(len(allowed)) - 1])
            may_deal_red = may_deal_red and not _deals_red(menu[picks[-1]])
    return picks


def _deals_red(entry: Penalty) -> bool:
    return bool(entry.red or entry.slow_red)


def settle(victim: Victim, tier: OpenTier, at: int, roll_die: RollDie) -> Step:
    return pick(victim, tier, automatic_picks(victim, tier, roll_die), at)


def choose(
    victim: Victim,
    tier: OpenTier,
    entries: Sequence[Penalty],
    at: int,
    *,
    throws: tuple[Throw, ...] = (),
) -> Step:
    """Settle a tier with these entries, which last as long as it does."""
    # Damage and Red stay until healed, so an entry that deals them does not stand. Red over time
    # waits for its rolls, however far apart they are.
    standing = [
        replace(
            entry,
            poison=tier.poison,
            until=None if entry.slow_red else tier.until,
            failure=tier.failure,
        )
        for entry in entries
        if not (entry.damage or entry.red)
    ]
    victim = victim.with_body(penalties=(*victim.body.penalties, *standing))
    picked = Picked(tier.poison, tier.tier, tuple(TimedPenalty.of(each, at) for each in standing))
    events: list[Event] = [picked]
    after = replace(tier, chosen=True)
    damage, red = sum(entry.damage for entry in entries), sum(entry.red for entry in entries)
    victim, wounds = deal(_swap(victim, tier, after), after, damage, red, at, throws=throws)
    return victim, events + wounds


def asks_for_harm(tier: OpenTier) -> bool:
    """Whether the GM has yet to give damage that the poison asks for, or the Red of Lethal."""
    return tier.asks_damage or (LEVEL_RULES[tier.level].offers_lethal and not tier.red_given)


def waive_harm(victim: Victim, tier: OpenTier) -> Victim:
    return _swap(victim, tier, replace(tier, asks_damage=False, red_given=True))


def deal(
    victim: Victim,
    tier: OpenTier,
    damage: int,
    red: int,
    at: int,
    *,
    throws: tuple[Throw, ...] = (),
) -> Step:
    """Damage and Red that the GM gives for a failure."""
    victim, events = condition.hurt(victim, damage, red, at, throws=throws)
    calls = tuple(
        replace(call, excused_red=bounded(call.excused_red + red))
        if call.failure == tier.failure
        else call
        for call in victim.body.calls
    )
    victim = victim.with_body(calls=calls)
    after = replace(
        tier, asks_damage=tier.asks_damage and not damage, red_given=tier.red_given or bool(red)
    )
    if tier.called is not RollKind.DEATH and condition.reaches_red_limit(victim, red, at):
        after = replace(after, called=RollKind.DEATH)
        victim, called = condition.call(victim, Call(RollKind.DEATH, at, tier.poison))
        events += called
    return _swap(victim, tier, after), events


def offers_knockout(victim: Victim, tier: OpenTier) -> bool:
    offered = LEVEL_RULES[tier.level].offers_knockout
    return offered and tier.called is None and not victim.is_unconscious


def ask_for_knockout(victim: Victim, tier: OpenTier, at: int) -> Step:
    if not offers_knockout(victim, tier):
        raise Refusal("That failure has had its roll, or they are unconscious already.")
    victim = _swap(victim, tier, replace(tier, called=RollKind.KNOCKOUT))
    return condition.call(victim, Call(RollKind.KNOCKOUT, at, tier.poison, 0, tier.failure))


def _swap(victim: Victim, old: OpenTier, new: OpenTier) -> Victim:
    tiers = (new if each.failure == old.failure else each for each in victim.body.tiers)
    return victim.with_body(tiers=tuple(tiers))
