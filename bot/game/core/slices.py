"""Long work that can pause, so that other servers get a turn at the database's thread."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

Sliced = Generator[None, None, T]  # It yields where it can pause, and writes no row.


def at_once(work: Sliced[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result
