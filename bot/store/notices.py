"""Events of the table rather than of the rules. Each `tag` is stored, and so never changes.

None holds another character's name: the entry's `about` has those, where erasure can find them.
"""

from bot.engine.basics import Count, Name, Record, Time


class Undone(Record, frozen=True, tag="Undone"):
    steps: Count
    clock: Time | None = None  # The game time that it went back to.


class Renamed(Record, frozen=True, tag="Renamed"):
    old: Name


Notice = Undone | Renamed
