"""What is stored about what happened. The history and the posts are both made of entries."""

from bot.engine.basics import Name, Record, Time
from bot.engine.events import Event, Rolled
from bot.engine.roll import Roll
from bot.store.notices import Notice
from bot.store.records import OPEN, Ask, Id, Offer

EVERYONE, GMS = 0, -1


class Named(Record, frozen=True):
    character: Id
    name: Name
    owner: Id = 0


class Entry(Record, frozen=True):
    """One step in the game, or one request for a roll."""

    at: Time
    events: tuple[Event | Notice, ...] = ()
    character: Id = 0
    name: Name = ""
    owner: Id = 0
    track: Id = OPEN
    audience: int = EVERYONE  # Or GMS, or the one player who sees it besides them.
    by: Id = 0  # 0: the bot.
    override: bool = False  # A GM's ruling.
    entered: bool = False  # Real dice, typed in.
    undone: bool = False
    about: tuple[Named, ...] = ()  # Other characters of whom it speaks.
    offers: tuple[Offer, ...] = ()  # Buttons that work once.
    # The rest matter only in a post.
    ask: Ask | None = None
    ping: bool = False
    ping_gm: Id = 0
    for_gm: bool = False  # It leaves the GM something that they may do.
    brief: bool = False  # An ask whose answer is told elsewhere.

    @property
    def rolled(self) -> Rolled | None:
        first = self.events[0] if self.events else None
        return first if isinstance(first, Rolled) else None

    @property
    def roll(self) -> Roll | None:
        """The one that it tells of, or asks for."""
        return made.roll if (made := self.rolled) else self.ask.roll if self.ask else None

    @property
    def offers_pace(self) -> bool:
        """It only asks the GM how fast the character's poison is to run."""
        return not (self.events or self.ask)
