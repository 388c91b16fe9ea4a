"""Cover names: what players are told a poisoning is, until the GM reveals it."""

from msgspec.structs import replace

from bot.engine import cover, names
from bot.engine.basics import Refusal
from bot.game.core import access, asks, limits, visibility
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import homebrew
from bot.store.records import Character, CoverName


def cover_name(unit: UnitOfWork, typed: str, poison: str) -> str:
    """One that a player could dose themselves with goes in quotes, to keep the two apart."""
    name = names.clean("A cover name", names.clean_name(typed), names.LONGEST_NAME - 2)
    if names.key(name) == names.key(poison):
        raise Refusal(
            f"{poison} is the poison's real name. Give known-as another, or leave it out."
        )
    return f"“{name}”" if names.key(name) in visibility.poisons(unit, PUBLIC) else name


def remember(ref: TrackRef, known_as: str, poison: str) -> None:
    covers = (*ref.character.covers, CoverName(known_as, poison, ref.unit.now))
    ref.update_character(covers=covers[-limits.COVERS :])


def unrevealed(character: Character) -> list[CoverName]:
    """Of two with the same name, the later. The poisoning may be over."""
    return [
        each for each in {c.known_as: c for c in character.covers}.values() if not each.revealed
    ]


def lift(ref: TrackRef, known_as_tag: int) -> None:
    unit = ref.unit
    access.require_gm(unit, "reveal a poisoning")
    found = [each for each in unrevealed(ref.character) if names.tag(each.known_as) == known_as_tag]
    if not found:
        raise Refusal(STALE)
    known_as, poison, place = found[0].known_as, found[0].poison, ref.place_of(found[0].known_as)
    step = cover.lift(ref.victim, known_as, poison, unit.now)
    covers = (replace(c, revealed=True) if c is found[0] else c for c in ref.character.covers)
    ref.update_character(covers=tuple(covers))
    if ref.body.poisoning(known_as):
        ref.remember_place(poison, place)
        asks.withdraw(ref)  # It is asked again, with the whole sum.
    renamed = {
        k: (token, poison if p == known_as else p) for k, (token, p) in ref.track.offers.items()
    }
    ref.update_track(offers=renamed)
    make_known(unit, poison)
    ref.apply_step(step, Report(place=place, override=True))


def make_known(unit: UnitOfWork, poison: str) -> None:
    """Homebrew that has been used under its own name is there for players to look up."""
    tag = names.tag(poison)
    own = homebrew.get(unit.db, unit.campaign.guild, tag)
    if own and not own.known:
        unit.put_homebrew(tag, replace(own, known=True))
