"""What the rules report. History and messages are both made from these."""

from typing import Annotated

from msgspec import Meta

from bot.engine.basics import Count, Name, Number, Record, Text, Time, later
from bot.engine.body import Condition, Penalty, Victim
from bot.engine.dice import Throw
from bot.engine.levels import LEVEL_RULES, Level, Tier
from bot.engine.poison import NO_EFFECT, Effect
from bot.engine.roll import Roll, RollKind
from bot.engine.span import Span


class _Event(Record, frozen=True):
    """Each kind has a `tag`, which is stored and so never changes."""


class TimedPenalty(Record, frozen=True):
    """A penalty or condition, and how long it lasts from the event that names it."""

    text: Text
    seconds: Time | None = None  # None: until the poison is gone.

    @staticmethod
    def of(penalty: Penalty, at: int) -> "TimedPenalty":
        return TimedPenalty(
            penalty.text, None if penalty.until is None else later(penalty.until, -at)
        )


class Exposed(_Event, frozen=True, tag="Exposed"):
    poison: Name
    level: Level
    servings: Count
    active_resists: Count  # 0 under a cover name.
    duration: Span
    due: Time
    joined: bool = False  # More of a poison whose active rolls were running.
    afresh: bool = False  # More of a poison that was in its lasting phase.
    onset: Span | None = None  # The wait for the first roll.
    onset_dice: Span | None = None  # What was rolled to give that wait.


class Overdosed(_Event, frozen=True, tag="Overdosed"):
    """New overdose steps, and the level and Active Resists that they leave."""

    steps: Count
    level: Level
    active_resists: Count  # 0 under a cover name.


class Rolled(_Event, frozen=True, tag="Rolled"):
    roll: Roll
    die: Annotated[int, Meta(ge=0, le=99)] | None  # None: passed with Chakra.
    success: bool


class Felt(_Event, frozen=True, tag="Felt"):
    """A failed Resist Poison. Beside the level, it holds only what is new."""

    level: Level
    repeated: bool = False  # The level is the one that was felt last.
    described: bool = False  # The poison has its own entry for it.
    symptoms: Text = ""
    conditions: tuple[TimedPenalty, ...] = ()
    percentages: Effect = NO_EFFECT  # What a new worst level adds, until the poison is gone.
    red_given: bool = False  # The entry deals Red.

    @property
    def opens_tier(self) -> bool:
        return LEVEL_RULES[self.level].tier is not None and not self.described

    @property
    def asks_for_red(self) -> bool:
        return LEVEL_RULES[self.level].offers_lethal and not self.red_given


class OwnEffect(_Event, frozen=True, tag="Struck"):
    """The First Effect, or else `each_failure`."""

    effect: Effect
    first: bool = False


class Hurt(_Event, frozen=True, tag="Hurt"):
    damage: Count
    red: Count
    hitpoints: Count
    total_red: Count
    red_limit: Count
    throws: tuple[Throw, ...] = ()  # The part of the damage that was dice.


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
    """The poison has ended, and this is what stays."""

    poison: Name
    damage: Count = 0
    red: Count = 0
    unconscious: bool = False
    penalties: tuple[TimedPenalty, ...] = ()
    open_tiers: Count = 0


class Picked(_Event, frozen=True, tag="Picked"):
    """The entries that the GM gave for a failure's tier. There may be none."""

    poison: Name
    tier: Tier
    penalties: tuple[TimedPenalty, ...] = ()  # Those that stand. `Hurt` reports the others.


class Treated(_Event, frozen=True, tag="Treated"):
    """A remedy has worked. If it cures, `Gone` follows."""

    poison: Name
    remedy: Name
    level: Level | None = None  # The new level, if it changed.
    modifier: Number = 0


class Uncovered(_Event, frozen=True, tag="Uncovered"):
    """A cover name has been lifted."""

    known_as: Name
    poison: Name


class Became(_Event, frozen=True, tag="Became"):
    condition: Condition


class WokeCrippled(_Event, frozen=True, tag="Agony"):
    """The Crippling tier that a Lethal one brings on waking."""


class Noted(_Event, frozen=True, tag="Noted"):
    """Any other change, in plain text."""

    text: Text


Event = (
    Exposed
    | Rolled
    | Felt
    | OwnEffect
    | Hurt
    | Called
    | Continues
    | Lingers
    | Gone
    | Became
    | WokeCrippled
    | Noted
    | Overdosed
    | Picked
    | Treated
    | Uncovered
)
Step = tuple[Victim, list[Event]]
