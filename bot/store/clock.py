"""A campaign's game clock. A name that ends in `_ms` is wall-clock time, in milliseconds."""

import math
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import replace

from bot.engine.basics import Record, Time

SLOWEST, FASTEST = 0.01, 3600.0


class Clock(Record, frozen=True):
    """Two readings, in milliseconds, as they stood at the moment `read_ms`."""

    read_ms: Time = field(name="real")
    game: Annotated[int, Meta(ge=0, le=10**15)] = 0
    run: Time = 0  # Real time spent unpaused, against which the wait for a player is measured.
    speed: Annotated[float, Meta(ge=SLOWEST, le=FASTEST)] = 1.0
    paused: bool = False

    def _elapsed(self, now_ms: int) -> int:
        return 0 if self.paused else now_ms - self.read_ms

    def now(self, now_ms: int) -> int:
        """Game seconds."""
        return (self.game + int(self._elapsed(now_ms) * self.speed)) // 1000

    def running_time(self, now_ms: int) -> int:
        return self.run + self._elapsed(now_ms)

    def read_at(self, now_ms: int) -> "Clock":
        elapsed = self._elapsed(now_ms)
        game = self.game + int(elapsed * self.speed)
        return replace(self, read_ms=now_ms, game=game, run=self.run + elapsed)

    def when_game(self, seconds: int) -> int:
        """The real time at which the running clock shows `seconds`."""
        return self.read_ms + math.ceil((seconds * 1000 - self.game) / self.speed)

    def when_run(self, running_time: int) -> int:
        return self.read_ms + running_time - self.run
