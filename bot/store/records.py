"""What is stored about a campaign and its characters."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, NewType

from msgspec import Meta, field
from msgspec.structs import replace

from bot.engine.basics import Count, Name, Record, Time
from bot.engine.body import Body
from bot.engine.roll import Roll, Term
from bot.engine.sheet import LabelledEnum, Sheet
from bot.engine.span import DAY, HOUR, MINUTE, ROUND
from bot.store.clock import Clock

Id = Annotated[int, Meta(ge=0)]
Place = tuple[Id, ...]  # A channel or thread, then each thing that contains it.
MinuteOfDay = Annotated[int, Meta(ge=0, lt=24 * 60)]

OPEN = 0  # The track that the players know. A secret one goes by its poison's tag.
LONGEST_WAIT = 30 * DAY
LONGEST_ROUND = HOUR


class Mode(LabelledEnum):
    ASK = "ask"
    AUTO = "auto"
    MANUAL = "manual"


# What a button that works once is for. The module that offers the button names its kind.
OfferKind = NewType("OfferKind", str)


class Offer(NamedTuple):
    kind: OfferKind
    token: int  # The button works for as long as the game still has this number.


class Style(LabelledEnum):
    """How a campaign is played, which decides what the clock does while people are away."""

    ALWAYS_ON = "always-on"
    LIVE = "live"
    PLAY_BY_POST = "play-by-post"


class Ask(Record, frozen=True):
    """A roll that waits for a person. Its times are on the clock's running time."""

    token: Id
    roll: Roll | None = None  # None: the GM's verdict on the dying.
    deadline: Time | None = None
    remind_at: Time | None = None  # A ping that quiet hours have put off.
    ki: Count = 2  # The most that can be spent on it.
    chakra: bool = True  # Whether a point can be.
    # The rest are for a roll that was called for, and so belongs to no poisoning.
    modifiers: tuple[Term, ...] = ()
    place: Place = ()
    optional: bool = False  # It lapses where another would be made by the bot.


class Track(Record, frozen=True):
    """A body, and the bookkeeping around its rolls."""

    body: Body = Body()
    ask: Ask | None = None
    offers: dict[OfferKind, tuple[Id, Name]] = {}  # Each with its token and its poison.
    places: dict[Name, Place] = {}  # Where each poison was applied.
    undone_until: Time | None = None  # Rolls due up to then were undone, and wait for a person.
    poison: Name = ""  # These two are set on a secret track alone.
    gm_id: Id = field(default=0, name="keeper")


class CoverName(Record, frozen=True):
    """What a poisoning was known as. It outlasts the poisoning, for the history."""

    known_as: Name
    poison: Name
    since: Time
    revealed: bool = False


class Character(Record, frozen=True):
    id: Id
    name: Name
    owner: Id = 0  # 0: an NPC.
    sheet: Sheet = Sheet()
    open: Track = Track()
    secrets: dict[int, Track] = {}
    hidden: bool = False  # It exists only because of a secret dose.
    chosen: Count = 0  # Of a player's characters, the highest is the one they play.
    rolls: Mode | None = None
    held_until: Time | None = None
    former_names: tuple[Name, ...] = ()  # So that erasure can find them in other people's text.
    called: tuple[Ask, ...] = ()  # The oldest first.
    covers: tuple[CoverName, ...] = ()

    @property
    def tracks(self) -> dict[int, Track]:
        """By tag, the open one first."""
        return {OPEN: self.open, **self.secrets}

    @property
    def asks(self) -> list[Ask]:
        return [*(track.ask for track in self.tracks.values() if track.ask), *self.called]

    def with_each_track(self, change: Callable[[Track], Track]) -> "Character":
        secrets = {tag: change(track) for tag, track in self.secrets.items()}
        return replace(self, open=change(self.open), secrets=secrets)


class Settings(Record, frozen=True):
    rolls: Mode = Mode.ASK
    wait: Annotated[int, Meta(ge=1, le=LONGEST_WAIT)] = 10 * MINUTE
    round_length: Annotated[int, Meta(ge=1, le=LONGEST_ROUND)] = ROUND
    typed_dice: bool = True
    felt_only: bool = False
    style: Style = Style.ALWAYS_ON


class QuietHours(Record, frozen=True):
    start: MinuteOfDay
    end: MinuteOfDay
    zone: Name


class Player(Record, frozen=True):
    pinged: bool = False
    quiet: QuietHours | None = None


class Jump(Record, frozen=True):
    """A jump that stopped for a person."""

    token: Id
    left: Time  # When it stopped.
    until: Time | None = None  # Where it was aimed. Format 1 did not keep that.


class Fight(Record, frozen=True):
    """The clock is being stepped by rounds."""

    since: Time
    was_paused: bool
    round: Count = 1


class Campaign(Record, frozen=True):
    id: int
    guild: int
    scope: int
    clock: Clock
    name: str = ""
    settings: Settings = Settings()
    gms: tuple[int, ...] = ()  # Members and roles.
    gm_channel: int = 0
    last_gm: int = 0  # Who is told of trouble when there is no GM channel.
    players: dict[int, Player] = {}
    # For each character with anything ahead: its next roll in game time, and its next deadline.
    agenda: dict[int, tuple[int | None, int | None]] = {}
    jump: Jump | None = None
    fight: Fight | None = None
    acted_ms: int = 0  # When a person last did something that players can see, and where.
    acted_in: int = 0
    style_offered: bool = False
    actions: int = 0
    unpruned: int = 0  # Rows of history and undo added since the oldest were last dropped.
    seen: int = 0  # The latest real time, by which a wall clock that steps back is noticed.
