"""All that has happened to a character: poisonings, penalties, wounds and consciousness."""

from typing import Any

from msgspec import field
from msgspec.structs import replace

from bot.engine.basics import Count, Name, Number, Record, Text, Time
from bot.engine.course import Course
from bot.engine.levels import Level, Tier
from bot.engine.names import key
from bot.engine.poison import Poison
from bot.engine.roll import RollKind
from bot.engine.sheet import LabelledEnum, Resist, Sheet, Stat, Vital
from bot.engine.span import ROUND


class Poisoning(Record, frozen=True):
    poison: Poison  # A copy, so that editing homebrew never changes a running one.
    course: Course
    due: Time
    active_resists: Count
    rolled: Count = 0
    lasting_failures: Count = 0
    servings: Count = 1
    injected: bool = False
    recent: bool = False
    modifier: Number = 0
    holds: bool = False  # It stops after its first roll, until the GM sets the pace.

    @property
    def is_lasting(self) -> bool:
        return self.rolled >= self.active_resists

    @property
    def is_held(self) -> bool:
        return self.holds and self.rolled > 0


class Standing(Record, frozen=True, kw_only=True):
    """Something that runs out on the game clock or, with no time set, with its poison."""

    poison: Name = ""
    until: Time | None = None
    failure: Count = 0  # Which of the character's failures brought it on.

    def stands(self, at: int) -> bool:
        return self.until is None or at < self.until


class Penalty(Standing, frozen=True, kw_only=True):
    text: Text
    all_resists: Number = 0
    resists: dict[Resist, Number] = {}
    fails: tuple[Resist, ...] = ()
    lowers: tuple[Stat, ...] = ()
    disoriented: bool = False
    no_ki: bool = False
    no_chakra: bool = False
    damage: Count = 0
    red: Count = 0
    slow_red: Count = 0
    crippling_on_waking: bool = False
    grim: bool = False


class OpenTier(Standing, frozen=True, kw_only=True):
    """The tier that a failure brought on. It changes no number until the GM picks from it."""

    level: Level
    tier: Tier
    called: RollKind | None = None
    asks_damage: bool = False
    chosen: bool = False
    picked: tuple[Name, ...] = ()


class Call(Record, frozen=True):
    """A Knockout or Death roll that must be made before any other."""

    kind: RollKind
    at: Time
    poison: Name = ""
    modifier: Number = 0
    failure: Count = 0
    excused_red: Count = 0  # What the GM has picked for the same failure does not count.


class Unconscious(Record, frozen=True):
    due: Time
    modifier: Number = 0
    tries: Count = 0
    last_revival: Time | None = None


class Stun(Record, frozen=True):
    """The latest Stun roll, which carries over to Resist Distraction."""

    at: Time
    penalty: Number
    failed: bool


class Condition(LabelledEnum):
    AWAKE = "awake"
    UNCONSCIOUS = "unconscious"
    DYING = "dying"
    DEAD = "dead"


class Body(Record, frozen=True):
    poisonings: tuple[Poisoning, ...] = ()
    calls: tuple[Call, ...] = ()
    tiers: tuple[OpenTier, ...] = field(default=(), name="reactions")
    penalties: tuple[Penalty, ...] = ()
    damage: Count = 0
    red: Count = 0
    unconscious: Unconscious | None = None
    dying: Call | None = None  # The Death roll that failed.
    dead: bool = False
    stun: Stun | None = None
    failures: Count = 0
    last_felt: dict[Name, Time] = {}
    red_at_limit: bool = False  # For a secret: its latest Red has called for Death already.

    @property
    def condition(self) -> Condition:
        if self.dead or self.dying:
            return Condition.DEAD if self.dead else Condition.DYING
        return Condition.UNCONSCIOUS if self.unconscious else Condition.AWAKE

    def poisoning(self, name: str) -> Poisoning | None:
        for poisoning in self.poisonings:
            if poisoning.poison.name == name or key(poisoning.poison.name) == key(name):
                return poisoning
        return None

    def unchosen(self, at: int) -> list[OpenTier]:
        return [each for each in self.tiers if not each.chosen and each.stands(at)]


class Victim(Record, frozen=True):
    """Whom the rules act on.

    A secret poisoning runs in a body of its own, laid over the one that the players know. All in
    that counts in its rolls, and nothing that it does reaches there before the reveal.
    """

    sheet: Sheet
    body: Body = Body()
    open_body: Body | None = None
    round_length: int = ROUND

    @property
    def bodies(self) -> tuple[Body, ...]:
        return (self.body,) if self.open_body is None else (self.open_body, self.body)

    @property
    def red(self) -> int:
        return self.body.red + (self.open_body.red if self.open_body else 0)

    @property
    def hitpoints(self) -> int:
        return max(0, self.sheet.vital(Vital.HITPOINTS) - sum(body.damage for body in self.bodies))

    @property
    def is_unconscious(self) -> bool:
        return any(body.unconscious for body in self.bodies)

    def penalties(self, at: int, call: Call | None = None) -> list[Penalty]:
        """Those that stand. A called roll never takes what was picked for its own failure."""
        excused = call.failure if call and call.failure else None
        own = [p for p in self.body.penalties if p.stands(at) and p.failure != excused]
        return (
            [p for p in self.open_body.penalties if p.stands(at)] + own if self.open_body else own
        )

    def dated(self, at: int) -> int:
        """Time stands still for the dying, so a roll that arises meanwhile dates from its start."""
        return next((body.dying.at for body in self.bodies if body.dying), at)

    def red_limit(self, at: int) -> int:
        sheet = self.sheet
        if any(Stat.FORTITUDE in penalty.lowers for penalty in self.penalties(at)):
            sheet = sheet.with_stat(Stat.FORTITUDE, 1)
        return sheet.vital(Vital.RED_LIMIT)

    def with_body(self, **changes: Any) -> "Victim":
        return Victim(self.sheet, replace(self.body, **changes), self.open_body, self.round_length)

    def with_poisoning(self, old: Poisoning, new: Poisoning) -> "Victim":
        poisonings = [new if each is old else each for each in self.body.poisonings]
        return self.with_body(poisonings=tuple(poisonings))
