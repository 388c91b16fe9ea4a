"""How long interactions took to reach the bot, and how many each person has under way."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import discord

from bot.engine.basics import Refusal

_AT_ONCE_FOR_A_PERSON = 10


class Arrivals:
    def __init__(self) -> None:
        self._clock_error = 0.0  # Seconds by which the host's clock seems ahead of Discord's.
        self._under_way = Counter[int]()

    def age(self, interaction: discord.Interaction[discord.Client]) -> float:
        """Seconds since it was made. None is younger than 0, which shows a clock that is behind."""
        seeming = _seeming_age(interaction)
        self._clock_error = min(self._clock_error, seeming)
        return seeming - self._clock_error

    def was_in_time(self, interaction: discord.Interaction[discord.Client]) -> None:
        """Discord took an answer to one that looked too old, so the host's clock is ahead."""
        self._clock_error = _seeming_age(interaction)

    @contextmanager
    def admit(self, user: int) -> Iterator[None]:
        if self._under_way[user] >= _AT_ONCE_FOR_A_PERSON:
            raise Refusal("I am still busy with your last commands. Please try again in a moment.")
        self._under_way[user] += 1
        try:
            yield
        finally:
            self._under_way -= Counter([user])


def _seeming_age(interaction: discord.Interaction[discord.Client]) -> float:
    return (discord.utils.utcnow() - interaction.created_at).total_seconds()
