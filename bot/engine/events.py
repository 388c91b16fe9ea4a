"""What the rules report. History and messages are both made from these."""

from typing import Annotated

from msgspec import Meta

from bot.engine.basics import Count, Name, Number, Record, Text, Time
from bot.engine.body import Condition, Victim
from bot.engine.levels import Level
from bot.engine.poison import Effect
from bot.engine.roll import Roll, RollKind
from bot.engine.span import Span


class _Event(Record, frozen=True):
    """Each kind has a `tag`, which is stored and so never changes."""


class Exposed(_Event, frozen=True, tag="Exposed"):
    poison: Name
    level: Level
    servings: Count
    active_resists: Count
    duration: Span
    due: Time
    joined: bool = False  # More of a poison whose active rolls were running.


class Rolled(_Event, frozen=True, tag="Rolled"):
    roll: Roll
    die: Annotated[int, Meta(ge=0, le=99)] | None  # None: passed with Chakra.
    success: bool


class Felt(_Event, frozen=True, tag="Felt"):
    level: Level


class Struck(_Event, frozen=True, tag="Struck"):
    """One of the poison's own effects."""

    effect: Effect
    first: bool = False


class Hurt(_Event, frozen=True, tag="Hurt"):
    damage: Count
    red: Count
    hitpoints: Count
    total_red: Count
    red_limit: Count


class Called(_Event, frozen=True, tag="Called"):
    kind: RollKind
    modifier: Number = 0


class Continues(_Event, frozen=True, tag="Continues"):
    """The poisoning's next roll, and its level while the active rolls last."""

    due: Time
    level: Level | None = None


class Lingers(_Event, frozen=True, tag="Lingers"):
    """The lasting effect begins."""

    all_resists: Number = 0
    text: Text = ""


class Gone(_Event, frozen=True, tag="Gone"):
    poison: Name


class Became(_Event, frozen=True, tag="Became"):
    condition: Condition


class Agony(_Event, frozen=True, tag="Agony"):
    """The Crippling tier that a Lethal one brings on waking."""


class Noted(_Event, frozen=True, tag="Noted"):
    """Any other change, in plain text."""

    text: Text


Event = (
    Exposed
    | Rolled
    | Felt
    | Struck
    | Hurt
    | Called
    | Continues
    | Lingers
    | Gone
    | Became
    | Agony
    | Noted
)
Step = tuple[Victim, list[Event]]
