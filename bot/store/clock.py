"""A campaign's game clock. `real` is always milliseconds of wall-clock time."""

import math
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from bot.engine.basics import Record, Time

SLOWEST, FASTEST = 0.01, 3600.0


class Clock(Record, frozen=True):
    """Two readings, in milliseconds, as they stood at the moment `real`."""

    real: Time
    game: Annotated[int, Meta(ge=0, le=10**15)] = 0
    run: Time = 0  # Real time spent unpaused, against which the wait for a player is measured.
    speed: Annotated[float, Meta(ge=SLOWEST, le=FASTEST)] = 1.0
    paused: bool = False

    def _elapsed(self, real: int) -> int:
        return 0 if self.paused else real - self.real

    def now(self, real: int) -> int:
        """Game seconds."""
        return (self.game + int(self._elapsed(real) * self.speed)) // 1000

    def running_time(self, real: int) -> int:
        return self.run + self._elapsed(real)

    def read_at(self, real: int) -> "Clock":
        elapsed = self._elapsed(real)
        game = self.game + int(elapsed * self.speed)
        return replace(self, real=real, game=game, run=self.run + elapsed)

    def when_game(self, seconds: int) -> int:
        """The real time at which the running clock shows `seconds`."""
        return self.real + math.ceil((seconds * 1000 - self.game) / self.speed)

    def when_run(self, running_time: int) -> int:
        return self.real + running_time - self.run
