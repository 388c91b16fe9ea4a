"""Who acts, and who looks."""

from bot.engine.basics import Record


class Actor(Record, frozen=True):
    id: int
    name: str
    roles: frozenset[int] = frozenset()
    manager: bool = False  # Has Manage Server.

    def is_gm(self, named: tuple[int, ...]) -> bool:
        """`named` are the members and roles that a campaign has as its GMs."""
        return self.manager or self.id in named or not self.roles.isdisjoint(named)


class Viewer(Record, frozen=True):
    user: int
    sees_secrets: bool


BOT = Actor(0, "")
PUBLIC = Viewer(0, sees_secrets=False)  # For a message that a whole channel reads.
