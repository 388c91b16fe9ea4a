"""What is stored about a campaign and its characters."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Raw
from msgspec.structs import replace

from bot.engine.basics import Count, Name, Record, Time
from bot.engine.body import Body
from bot.engine.poison import Poison
from bot.engine.roll import Roll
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


class Verb(StrEnum):
    """What a button, menu or form does. The values are in messages already sent, so they stay."""

    ROLL = "roll"
    ROLL_1_KI = "ki1"
    ROLL_2_KI = "ki2"
    CHAKRA = "chakra"
    DEAD = "dead"
    SPARE = "spare"
    SOFTEN = "soften"
    WAKE = "wake"
    CALL_KNOCKOUT = "call-knockout"
    FALL = "fall"
    START_DYING = "dying"
    PICKER = "picker"
    PICK = "pick"
    PICK_LOWER = "pick-lower"
    PICK_FOR_ME = "pick-for-me"
    PICK_NOTHING = "pick-nothing"
    WRITE_PENALTY = "write-penalty"
    SAVE_PENALTY = "save-penalty"
    ASK_KNOCKOUT = "ask-knockout"
    ASK_DAMAGE = "ask-damage"
    SAVE_DAMAGE = "save-damage"
    RAISE_LEVEL = "raise-level"
    ADD_ROLL = "add-roll"
    SERVE = "serve"
    CREATE_NPCS = "create-npcs"
    REVEAL = "reveal"
    SYMPTOMS = "symptoms"
    SAVE_SYMPTOMS = "save-symptoms"
    STEP = "step"
    RUN = "run"
    NEXT_ROUND = "next-round"
    GO_ON = "go-on"
    UNDO = "undo"
    UNDO_OTHER = "undo-other"
    DELETE_CHARACTER = "delete-character"
    DELETE_CAMPAIGN = "delete-campaign"
    MOVE_CHARACTERS = "move-characters"
    IMPORT_CAMPAIGN = "import-campaign"
    EDIT_HOMEBREW = "edit-homebrew"
    SAVE_HOMEBREW = "save-homebrew"
    DELETE_HOMEBREW = "delete-homebrew"
    REOPEN_FORM = "reopen-form"
    PASTE_HOMEBREW = "paste-homebrew"
    IMPORT_HOMEBREW = "import-homebrew"
    ERASE = "erase"
    CONFIRM_ERASE = "confirm-erase"
    STATUS_PAGE = "status"
    HISTORY_PAGE = "history"
    POISONS_PAGE = "poisons"
    CHARACTERS_PAGE = "characters"
    HELP_TOPIC = "help"


class Ask(Record, frozen=True):
    """What a track is waiting for. Its times are on the clock's running time."""

    token: Id
    roll: Roll | None = None  # None: the GM's verdict on the dying.
    deadline: Time | None = None
    remind_at: Time | None = None  # A ping that quiet hours have put off.


class Track(Record, frozen=True):
    """A body, and the bookkeeping around its rolls."""

    body: Body = Body()
    ask: Ask | None = None
    offers: dict[Verb, tuple[Id, Name]] = {}  # The token that makes each offer's button work once.
    places: dict[Name, Place] = {}  # Where each poison was applied.
    undone_until: Time | None = None  # Rolls due up to then were undone, and wait for a person.
    poison: Name = ""  # These two are set on a secret track alone.
    keeper: Id = 0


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

    @property
    def tracks(self) -> dict[int, Track]:
        """By tag, the open one first."""
        return {OPEN: self.open, **self.secrets}

    @property
    def asks(self) -> list[Ask]:
        return [track.ask for track in self.tracks.values() if track.ask]

    def with_each_track(self, change: Callable[[Track], Track]) -> "Character":
        secrets = {tag: change(track) for tag, track in self.secrets.items()}
        return replace(self, open=change(self.open), secrets=secrets)


class Settings(Record, frozen=True):
    rolls: Mode = Mode.ASK
    wait: Annotated[int, Meta(ge=1, le=LONGEST_WAIT)] = 10 * MINUTE
    round_length: Annotated[int, Meta(ge=1, le=LONGEST_ROUND)] = ROUND
    typed_dice: bool = True
    felt_only: bool = False


class QuietHours(Record, frozen=True):
    start: MinuteOfDay
    end: MinuteOfDay
    zone: Name


class Player(Record, frozen=True):
    pinged: bool = False
    quiet: QuietHours | None = None


class Jump(Record, frozen=True):
    """What is left of a jump that stopped for a person."""

    token: Id
    left: Time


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
    actions: int = 0
    unpruned: int = 0  # Rows of history and undo added since the oldest were last dropped.
    seen: int = 0  # The latest real time, by which a wall clock that steps back is noticed.


class Homebrew(Record, frozen=True):
    poison: Poison
    author: int
    known: bool = False  # It has been used openly.


class Action(Record, frozen=True):
    """All that one action changed, as it was before."""

    number: int
    person: int = 0
    characters: dict[int, Raw] = {}  # Each decodes to a Character, or None if it is new.
    clock: Clock | None = None
    jump: Jump | None = None
    settings: Settings | None = None
    homebrew: dict[int, tuple[Homebrew | None, Homebrew | None]] = {}  # Before and after.
    secret: bool = False
    reveals: bool = False
