"""Events of the table rather than of the rules. Each `tag` is stored, and so never changes.

None holds another character's name: the entry's `about` has those, where erasure can find them.
"""

from bot.engine.basics import Count, Name, Number, Record, Text, Time
from bot.engine.body import Condition
from bot.engine.roll import RollKind


class Undone(Record, frozen=True, tag="Undone"):
    steps: Count
    clock: Time | None = None  # The game time that it went back to.


class Renamed(Record, frozen=True, tag="Renamed"):
    old: Name


class Welcomed(Record, frozen=True, tag="Welcomed"):
    """A character was made for a member who had none."""


class RoundBegan(Record, frozen=True, tag="RoundBegan"):
    """The entry is about those whose earlier rolls still wait."""

    number: Count
    holds_up: tuple[int, ...] = ()  # Other channels, whose poisonings stand still meanwhile.


class Jumped(Record, frozen=True, tag="Jumped"):
    """With time `left`, it stopped for those whom the entry is about, or else at the limit."""

    seconds: Time
    left: Time = 0
    dice: Name = ""


class Idled(Record, frozen=True, tag="Idled"):
    """The clock of a live game paused by itself."""


class Stands(Record, frozen=True, tag="Stands"):
    """Where a character stood at that moment."""

    poisons: tuple[
        tuple[Name, Count, Count], ...
    ]  # Rolls made, of how many; 0 if that is not told.
    hitpoints: Count
    full_hitpoints: Count
    red: Count
    condition: Condition


class CalledFor(Record, frozen=True, tag="CalledFor"):
    kind: RollKind
    modifier: Number = 0
    reason: Text = ""


class Cured(Record, frozen=True, tag="Cured"):
    poison: Name
    reason: Text = ""


class Revealed(Record, frozen=True, tag="Revealed"):
    """A secret poisoning came into the open, perhaps under a cover name."""

    poison: Name
    covered: bool = False
    suffers: tuple[Text, ...] = ()


class Remedied(Record, frozen=True, tag="Remedied"):
    remedy: Text


class RemedyAsked(Record, frozen=True, tag="RemedyAsked"):
    remedy: Text


class RemedyRefused(Record, frozen=True, tag="RemedyRefused"):
    remedy: Text


Notice = (
    Undone
    | Renamed
    | Welcomed
    | RoundBegan
    | Jumped
    | Idled
    | Stands
    | CalledFor
    | Cured
    | Revealed
    | Remedied
    | RemedyAsked
    | RemedyRefused
)
