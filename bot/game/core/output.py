"""What an action has to say: entries for the history and the channels, and spent buttons."""

from bot.engine.basics import Record
from bot.store.entries import Entry
from bot.store.records import Offer, Place


class Report(Record, frozen=True, kw_only=True):
    """How something that happened is to be told."""

    place: Place | None = None  # None: where the actor is.
    at: int | None = None  # Game time; None: now.
    by_bot: bool = False
    override: bool = False  # A GM's ruling.
    entered: bool = False  # Real dice, typed in.
    private: bool = False  # For the actor and the GMs alone.
    secret: bool = False  # For the GMs alone.
    ping: bool = False
    ping_gm: int = 0
    for_gm: bool = False
    offers: tuple[Offer, ...] = ()
    answers: int = 0  # The token of the ask whose place it takes.
    in_digest: bool = False  # It goes in a new message, not where it was asked.
    first: bool = False  # It goes above all that the action has said so far.
    apart: bool = False  # Never a command's public reply, whose header shows what was typed.
    posted: bool = True
    logged: bool = True
    reveals: bool = False


PLAIN = Report()


class Posted(Record, frozen=True):
    """An action's result when the answer to it is what it has told the channel."""


class PendingEntry(Record, frozen=True):
    entry: Entry
    report: Report
    channel: int
    gm_id: int = 0  # For a secret: the GM to whom it goes when there is no GM channel.


class Output:
    def __init__(self) -> None:
        self.entries: list[PendingEntry] = []
        self.bot_rolls = 0
        self.withdrawn: set[Offer] = set()
        self.board_times: list[int] = []  # When the board is to be checked.
        self.addresses: set[int] = set()  # Where the sender has something new.
        self.wake_times: list[int] = []  # When the scheduler has something new.

    def add(self, pending: PendingEntry) -> None:
        self.entries.insert(0 if pending.report.first else len(self.entries), pending)
        self.bot_rolls += pending.report.by_bot and pending.entry.rolled is not None

    def withdraw(self, *offers: Offer) -> None:
        """Take their buttons off the messages that have them."""
        self.withdrawn.update(offers)

    def wake_board(self, at_ms: int) -> None:
        self.board_times.append(at_ms)

    def wake_sender(self, *addresses: int) -> None:
        self.addresses.update(addresses)

    def wake_scheduler(self, at_ms: int) -> None:
        self.wake_times.append(at_ms)
