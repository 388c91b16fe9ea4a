"""What is stored about what happened: entries of history, and the posts that carry them."""

from bot.engine.basics import Name, Record, Time
from bot.engine.events import Event, Rolled
from bot.store.records import OPEN, Ask, Id, Verb

EVERYONE, GMS = 0, -1


class Entry(Record, frozen=True):
    """One step in the game, or one request for a roll."""

    at: Time
    events: tuple[Event, ...] = ()
    character: Id = 0
    name: Name = ""
    owner: Id = 0
    track: Id = OPEN
    audience: int = EVERYONE  # Or GMS, or the one player who sees it besides them.
    by: Id = 0  # 0: the bot.
    override: bool = False  # A GM's ruling.
    entered: bool = False  # Real dice, typed in.
    undone: bool = False
    # The rest matter only in a post.
    ask: Ask | None = None
    ping: bool = False
    offers: tuple[tuple[Verb, int], ...] = ()
    brief: bool = False

    @property
    def rolled(self) -> Rolled | None:
        first = self.events[0] if self.events else None
        return first if isinstance(first, Rolled) else None

    @property
    def token(self) -> int:
        """Names what it waits for, if anything: a roll, or the pace of its character's poison."""
        return self.ask.token if self.ask else 0 if self.events else self.character


class Post(Record, frozen=True):
    """One message in the outbox. It is worded only when it is sent."""

    campaign: int
    address: int
    entries: tuple[Entry, ...]
    nonce: int
    direct: bool = False  # The address is a user, not a channel.
    keeper: int = 0  # For a secret: the GM who gets it if the GM channel cannot.
    late: bool = False
    reply_to: str = ""  # The token of the interaction that was to show it.
    version: int = 0
    message: int = 0
    reposted: bool = False
    id: int = 0

    def asks(self) -> list[int]:
        return [entry.token for entry in self.entries if entry.token]
