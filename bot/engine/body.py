"""All that has happened to a character: poisonings, penalties, wounds and consciousness."""

from typing import TypedDict, Unpack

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


class Cover(Record, frozen=True):
    """What only GMs know of a poisoning that runs under a cover name."""

    real_name: Name
    tolerant: bool = False  # As at the dose, so that adding a tolerance tests no guess.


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
    last_level: Level | None = None  # The level that was felt last.
    last_entry: Level | None = None  # Which of the poison's own levels was felt last.
    remedies_used: tuple[Name, ...] = ()
    cover: Cover | None = None  # With one, `poison.name` is the cover name.

    @property
    def real_name(self) -> str:
        return self.cover.real_name if self.cover else self.poison.name

    @property
    def known_resists(self) -> int:
        """The number of Active Resists as the players are told it: 0 under a cover."""
        return 0 if self.cover else self.active_resists

    @property
    def remedy_modifier(self) -> int:
        used = self.remedies_used
        return (
            sum(each.modifier for each in self.poison.remedies if each.name in used) if used else 0
        )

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
    never_automatic: bool = field(default=False, name="grim")  # Only a GM's own pick gives it.
    condition: Name = ""  # Set on one that is renewed, not added again. See `menus.CONDITIONS`.
    at_least_until: Time | None = None  # It ends with its poison or then, whichever is later.


class OpenTier(Standing, frozen=True, kw_only=True):
    """The tier that a failure brought on. It changes no number until the GM picks from it."""

    level: Level
    tier: Tier
    called: RollKind | None = None
    asks_damage: bool = False
    chosen: bool = False  # By the GM, or by the poison's own entry for the level.
    picked: tuple[Name, ...] = ()
    red_given: bool = False  # The Red that Lethal asks for has been dealt, or waived.
    poison_gone: bool = False  # So a later poisoning of that name is not the one that it came from.


class Call(Record, frozen=True):
    """A Knockout or Death roll that must be made before any other."""

    kind: RollKind
    at: Time
    poison: Name = ""
    modifier: Number = 0
    failure: Count = 0
    excused_red: Count = 0  # What the GM has picked for the same failure does not count.
    level: Level | None = None  # The level that gave the modifier.


class Unconscious(Record, frozen=True):
    due: Time
    modifier: Number = 0
    tries: Count = 0
    last_revival: Time | None = None
    level: Level | None = None  # The level that gave the modifier.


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
    felt_under_cover: dict[Name, Time] = {}  # As `last_felt`, by real name, and for GMs alone.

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


class _BodyChanges(TypedDict, total=False):
    poisonings: tuple[Poisoning, ...]
    calls: tuple[Call, ...]
    tiers: tuple[OpenTier, ...]
    penalties: tuple[Penalty, ...]
    damage: int
    red: int
    unconscious: Unconscious | None
    dying: Call | None
    dead: bool
    stun: Stun | None
    failures: int
    last_felt: dict[str, int]
    red_at_limit: bool
    felt_under_cover: dict[str, int]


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
        """Those that stand. A called roll never takes what the GM picked for its own failure."""
        excused = call.failure if call and call.failure else None
        own = [
            p for p in self.body.penalties if p.stands(at) and (p.failure != excused or p.condition)
        ]
        return (
            [p for p in self.open_body.penalties if p.stands(at)] + own if self.open_body else own
        )

    def dated(self, at: int) -> int:
        """Time stands still for the dying, so a roll that arises meanwhile dates from its start."""
        return next((body.dying.at for body in self.bodies if body.dying), at)

    def red_limit(self, at: int) -> int:
        sheet = self.sheet
        if any(Stat.FORTITUDE in penalty.lowers for penalty in self.penalties(at)):
            sheet = sheet.with_score(Stat.FORTITUDE, 1)
        return sheet.vital(Vital.RED_LIMIT)

    def with_body(self, **changes: Unpack[_BodyChanges]) -> "Victim":
        return Victim(self.sheet, replace(self.body, **changes), self.open_body, self.round_length)

    def with_poisoning(self, old: Poisoning, new: Poisoning) -> "Victim":
        poisonings = [new if each is old else each for each in self.body.poisonings]
        return self.with_body(poisonings=tuple(poisonings))
