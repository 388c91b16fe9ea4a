"""Fair dice that no one can predict from earlier rolls."""

import os
import secrets
from collections.abc import Iterator

from bot.engine.roll import Dice


def fair() -> Dice:
    return _results().__next__


def roll_die(sides: int) -> int:
    """For damage and times. The dice that a host or a test brings are for resists alone."""
    return secrets.randbelow(sides) + 1


def _results() -> Iterator[int]:
    # In bulk, because one system call for each die was a tenth of the cost of a tick.
    while True:
        yield from (byte % 100 for byte in os.urandom(1024) if byte < 200)
