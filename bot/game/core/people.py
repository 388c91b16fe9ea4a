"""Who acts, and who looks."""

from bot.engine.basics import Record


class Actor(Record, frozen=True):
    id: int
    name: str
    roles: frozenset[int] = frozenset()
    manager: bool = False  # Has Manage Server.


class Viewer(Record, frozen=True):
    user: int
    sees_secrets: bool


BOT = Actor(0, "")
PUBLIC = Viewer(0, sees_secrets=False)  # For a message that a whole channel reads.
