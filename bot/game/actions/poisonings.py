"""Finding the poisoning that a GM means."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.engine import names
from bot.engine.basics import Record, Refusal
from bot.engine.body import Poisoning
from bot.game.core import roster, visibility
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork


class Which(Record, frozen=True, kw_only=True):
    """A poisoning as typed. Whatever is left out must be obvious."""

    character: str | None = None
    poison: str | None = None
    secret: bool | None = None


class Match(NamedTuple):
    ref: TrackRef
    name: str  # The one that it runs under.
    real_name: str

    @property
    def running(self) -> Poisoning:
        running = self.ref.body.poisoning(self.name)
        if running is None:
            raise Refusal(f"{self.name} has run its course.")
        return running


def of(unit: UnitOfWork, character: int) -> list[Match]:
    """A secret one counts until it is revealed or forgotten, though it has run its course."""
    known, *secrets = tracks(unit, character)
    found = [Match(known, each.poison.name, each.real_name) for each in known.body.poisonings]
    return found + [Match(each, each.track.poison, each.track.poison) for each in secrets]


def searched(unit: UnitOfWork, which: Which) -> list[int]:
    if which.character:
        return [roster.named(unit, which.character).id]
    return [each.id for each in visibility.roster(unit, unit.viewer)]


def matching(unit: UnitOfWork, among: Sequence[Match], which: Which) -> list[Match]:
    found = [each for each in among if which.secret in (None, bool(each.ref.secret))]
    if which.poison:
        typed = which.poison
        found = (
            [each for each in found if _is(typed, each.name)]
            or [each for each in found if _is(typed, each.real_name)]
            or _by_alias(unit, found, typed)
        )
    # An open poisoning is the obvious one, so that a secret beside it changes nothing.
    return [each for each in found if not each.ref.secret] or found


def _is(typed: str, name: str) -> bool:
    return names.key(typed.strip("“”")) == names.key(name.strip("“”"))


def _by_alias(unit: UnitOfWork, among: Sequence[Match], typed: str) -> list[Match]:
    try:
        poison = visibility.poison(unit, unit.viewer, typed)
    except Refusal:
        return []
    return [each for each in among if poison.is_called(each.real_name)]


def only(found: Sequence[Match]) -> Match:
    if not found:
        raise Refusal("There is no such poisoning. /poison status lists them.")
    if len(found) > 1:
        some = "; ".join(f"{each.ref.character.name}: {each.name}" for each in found[:10])
        raise Refusal(f"Say which character and poison you mean. There are {len(found)}: {some}.")
    return found[0]


def find(unit: UnitOfWork, which: Which) -> Match:
    return only(
        matching(unit, [each for id in searched(unit, which) for each in of(unit, id)], which)
    )
