"""The penalty tiers' menus, and what happens when the GM picks from one."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

import data
from bot.engine import condition
from bot.engine.basics import Refusal
from bot.engine.body import Call, OpenTier, Penalty, Victim
from bot.engine.events import Event, Noted, Step
from bot.engine.levels import FEELINGS, Tier
from bot.engine.roll import RollKind

MENUS = msgspec.convert(data.read("penalties"), dict[Tier, dict[str, Penalty]])


def menus(reaction: OpenTier) -> dict[Tier, dict[str, Penalty]]:
    """What can still be picked: from its own tier and the lower ones, the worst first."""
    tiers = list(Tier)
    worst = Tier.LETHAL if FEELINGS[reaction.level].offers_lethal else reaction.tier
    return {
        tier: {name: entry for name, entry in MENUS[tier].items() if name not in reaction.picked}
        for tier in tiers[tiers.index(worst) :: -1]
    }


def pick(victim: Victim, reaction: OpenTier, names: Sequence[str], at: int) -> Step:
    offered = {name: entry for menu in menus(reaction).values() for name, entry in menu.items()}
    if not set(names) <= offered.keys():
        raise Refusal("That has been picked already, or is not on this tier's menu.")
    names = list(dict.fromkeys(names))
    after = replace(reaction, picked=(*reaction.picked, *names))
    return choose(_swap(victim, reaction, after), after, [offered[name] for name in names], at)


def choose(victim: Victim, reaction: OpenTier, entries: Sequence[Penalty], at: int) -> Step:
    """Settle a tier with these entries, which last as long as it does."""
    source = {"poison": reaction.poison, "until": reaction.until, "failure": reaction.failure}
    dated = [replace(entry, **source) for entry in entries]
    # Red over time waits for its rolls, however far apart they are.
    dated = [replace(entry, until=None) if entry.slow_red else entry for entry in dated]
    damage, red = sum(entry.damage for entry in dated), sum(entry.red for entry in dated)
    # Damage and Red stay until healed, so a menu entry that only deals them does not stand.
    standing = [entry for entry in dated if not (entry.damage or entry.red)]
    victim = victim.with_body(penalties=(*victim.body.penalties, *standing))
    texts = "; ".join(entry.text for entry in dated if entry.text) or "none"
    events: list[Event] = [Noted(f"{reaction.tier.label} penalty from {reaction.poison}: {texts}.")]
    after = replace(reaction, chosen=True)
    victim, wounds = deal(_swap(victim, reaction, after), after, damage, red, at)
    return victim, events + wounds


def deal(victim: Victim, reaction: OpenTier, damage: int, red: int, at: int) -> Step:
    """Damage and Red that the GM gives for a failure."""
    victim, events = condition.hurt(victim, damage, red, at)
    calls = tuple(
        replace(call, excused_red=call.excused_red + red)
        if call.failure == reaction.failure
        else call
        for call in victim.body.calls
    )
    victim = victim.with_body(calls=calls)
    after = replace(reaction, asks_damage=reaction.asks_damage and not damage)
    if reaction.called is not RollKind.DEATH and condition.reaches_red_limit(victim, red, at):
        after = replace(after, called=RollKind.DEATH)
        victim, called = condition.call(victim, Call(RollKind.DEATH, at, reaction.poison))
        events += called
    return _swap(victim, reaction, after), events


def offers_knockout(victim: Victim, reaction: OpenTier) -> bool:
    offered = FEELINGS[reaction.level].offers_knockout
    return offered and reaction.called is None and not victim.is_unconscious


def ask_for_knockout(victim: Victim, reaction: OpenTier, at: int) -> Step:
    if not offers_knockout(victim, reaction):
        raise Refusal("That failure has had its roll, or they are unconscious already.")
    victim = _swap(victim, reaction, replace(reaction, called=RollKind.KNOCKOUT))
    return condition.call(victim, Call(RollKind.KNOCKOUT, at, reaction.poison, 0, reaction.failure))


def _swap(victim: Victim, old: OpenTier, new: OpenTier) -> Victim:
    reactions = (new if each.failure == old.failure else each for each in victim.body.tiers)
    return victim.with_body(tiers=tuple(reactions))
