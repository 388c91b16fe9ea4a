"""Which address the sender serves next: each server in turn, and each of its addresses in turn."""

from collections import Counter, OrderedDict
from collections.abc import Callable

_AT_ONCE = 64
_AT_ONCE_FOR_A_SERVER = 16


class Rota:
    def __init__(self, is_free: Callable[[int], bool]) -> None:
        self._is_free = is_free
        self._waiting = OrderedDict[int, dict[int, None]]()  # Addresses, by server.
        self._served = Counter[int]()  # How many are being served, by server.

    def add(self, guild: int, address: int) -> None:
        self._waiting.setdefault(guild, {})[address] = None

    def peek(self) -> tuple[int, int] | None:
        """The server and the address that could be served now."""
        if self._served.total() >= _AT_ONCE:
            return None
        for guild, addresses in self._waiting.items():
            if self._served[guild] < _AT_ONCE_FOR_A_SERVER:
                for address in filter(self._is_free, addresses):
                    return guild, address
        return None

    def start(self, guild: int, address: int) -> None:
        addresses = self._waiting.pop(guild)
        del addresses[address]
        if addresses:
            self._waiting[guild] = addresses  # At the back.
        self._served[guild] += 1

    def finish(self, guild: int) -> None:
        self._served -= Counter([guild])
