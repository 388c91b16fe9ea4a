"""Penalties: picking them for a tier, writing one's own, and lifting them."""

import random
from collections.abc import Sequence

from bot.engine import names, span, tiers
from bot.engine.basics import Record, Refusal, signed, within
from bot.engine.body import Penalty, Reaction
from bot.engine.events import Noted
from bot.engine.sheet import LARGEST
from bot.game import access, cast, limits
from bot.game.patient import Patient, tracks
from bot.game.table import Table

MOST_RED = 20


class Written(Record, frozen=True):
    """A penalty in the GM's own words and numbers."""

    text: str = ""
    all_resists: int = 0
    damage: int = 0
    red: int = 0


def reaction(patient: Patient, failure: int) -> Reaction:
    access.require_gm(patient.table, "pick penalties")
    for each in patient.body.reactions:
        if each.failure == failure and each.stands(patient.table.now):
            return each
    raise Refusal("That tier has run out.")


def to_choose(patient: Patient, failure: int = 0) -> Reaction:
    """The tier that a picker opens on: the one asked for while it is open, else the oldest."""
    access.require_gm(patient.table, "pick penalties")
    unchosen = patient.body.unchosen(patient.table.now)
    if not unchosen:
        raise Refusal(f"{patient.character.name} has no tier left to be chosen.")
    return next((each for each in unchosen if each.failure == failure), unchosen[0])


def first_to_choose(table: Table, character: str | None) -> tuple[Patient, Reaction]:
    access.require_gm(table, "pick penalties")
    ids = [cast.named(table, character).id] if character else [c.id for c in table.roster()]
    for patient in (each for id in ids for each in tracks(table, id)):
        if patient.body.unchosen(table.now):
            return patient, to_choose(patient)
    raise Refusal("No tier is left to be chosen.")


def pick(patient: Patient, failure: int, entries: Sequence[str]) -> None:
    tier = reaction(patient, failure)
    if not entries and tier.chosen:
        raise Refusal("That tier has been chosen already.")
    _check_room(patient, len(entries))
    step = tiers.pick(patient.victim, tier, entries, patient.table.now)
    patient.take(step, tier.poison, override=True)


def pick_for_me(patient: Patient, failure: int) -> None:
    tier = reaction(patient, failure)
    if tier.chosen:
        raise Refusal("That tier has been chosen already.")
    menu = [name for name, entry in tiers.MENUS[tier.tier].items() if not entry.grim]
    pick(patient, failure, random.sample(menu, 2))


def write(patient: Patient, failure: int, written: Written) -> None:
    tier = reaction(patient, failure)
    entries = [_standing(patient, written)] if written.text or written.all_resists else []
    damage, red = _harm(written)
    if damage or red:
        amounts = {"hitpoints of damage": damage, "Red damage": red}
        dealt = [f"{amount} {what}" for what, amount in amounts.items() if amount]
        entries.append(Penalty(text=" and ".join(dealt), damage=damage, red=red))
    if not entries:
        raise Refusal("Write a penalty, or give a number.")
    step = tiers.choose(patient.victim, tier, entries, patient.table.now)
    patient.take(step, tier.poison, override=True)


def deal(patient: Patient, failure: int, written: Written) -> None:
    """The damage or Red for which a failure has asked."""
    tier = reaction(patient, failure)
    if not any(_harm(written)):
        raise Refusal("Give some damage or some Red.")
    step = tiers.deal(patient.victim, tier, *_harm(written), patient.table.now)
    patient.take(step, tier.poison, override=True)


def ask_for_knockout(patient: Patient, failure: int) -> None:
    tier = reaction(patient, failure)
    step = tiers.ask_for_knockout(patient.victim, tier, patient.table.now)
    patient.take(step, tier.poison, override=True)


def impose(table: Table, character: str, written: Written, lasts: str | None) -> None:
    """A penalty that no poison brought on."""
    access.require_gm(table, "give penalties")
    patient = cast.named(table, character)
    length = span.parse(lasts) if lasts else None
    until = table.now + length.length(table.campaign.settings.round_length) if length else None
    penalty = _standing(patient, written, until)
    victim = patient.victim.having(penalties=(*patient.body.penalties, penalty))
    note = Noted(f"Penalty {f'for {length}' if length else 'until lifted'}: {penalty.text}.")
    patient.take((victim, [note]), override=True)


def liftable(patient: Patient) -> dict[str, Penalty | Reaction]:
    """By the name under which the sheet shows each; of two alike, the older."""
    now, body = patient.table.now, patient.body
    named: list[tuple[str, Penalty | Reaction]] = [
        *((each.text, each) for each in body.penalties if each.stands(now)),
        *((f"{each.tier.label}, to be chosen", each) for each in body.unchosen(now)),
    ]
    return {names.shorten(name, 100): each for name, each in reversed(named)}


def lift(table: Table, character: str, typed: str) -> None:
    access.require_gm(table, "lift penalties")
    patients = tracks(table, cast.named(table, character).id)
    for patient in patients:
        for name, lifted in liftable(patient).items():
            if names.key(name) == names.key(typed):
                victim = patient.victim.having(
                    penalties=tuple(p for p in patient.body.penalties if p is not lifted),
                    reactions=tuple(r for r in patient.body.reactions if r is not lifted),
                )
                note = Noted(f"Penalty lifted: {name}.")
                patient.take((victim, [note]), lifted.poison or None, override=True)
                return
    raise names.unknown("penalty", typed, [name for each in patients for name in liftable(each)])


def _standing(patient: Patient, written: Written, until: int | None = None) -> Penalty:
    _check_room(patient, 1)
    modifier = within("The modifier to all resists", written.all_resists, -LARGEST, LARGEST)
    parts = [names.clean("A penalty", written.text, limits.TEXT)]
    parts.append(f"{signed(modifier)} to all resists" if modifier else "")
    if not any(parts):
        raise Refusal("Write a penalty, or give a number.")
    return Penalty(text=", ".join(filter(None, parts)), all_resists=modifier, until=until)


def _harm(written: Written) -> tuple[int, int]:
    return within("Damage", written.damage, 0, LARGEST), within("Red", written.red, 0, MOST_RED)


def _check_room(patient: Patient, more: int) -> None:
    standing = sum(each.stands(patient.table.now) for each in patient.body.penalties)
    if standing + more > limits.PENALTIES:
        raise Refusal(f"A character can have {limits.PENALTIES} penalties at most. Lift some.")
