"""Keeping sent posts true: an ask becomes its result, and a spent button goes."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.events import Noted
from bot.game.core.output import PendingEntry
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import outbox
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.notices import CalledFor
from bot.store.outbox import Post


def edit_kept_posts(
    unit: UnitOfWork, pending: list[PendingEntry], pressed: int | None
) -> tuple[list[PendingEntry], Post | None]:
    """Returns what still needs a post, and the edited post if the reply is to show it.

    `pressed` is the message whose button was used, 0 for a command, and None with no public reply.
    """
    edits = _Edits(unit, pending, pressed)
    shown = None
    for post in outbox.asking(unit.db, unit.campaign.id) if edits.are_needed else ():
        placed = len(edits.placed)
        entries = edits.entries_for(post)
        if entries != post.entries or edits.rewords(entries):
            post = replace(post, entries=entries, version=post.version + 1)
            outbox.save(unit.db, post)
            unit.output.wake_sender(post.address)
            if pressed and pressed == post.message and any(e.by for e in edits.placed[placed:]):
                shown = post
    placed_ids = set(map(id, edits.placed))
    return [each for each in pending if id(each.entry) not in placed_ids], shown


class _Edits:
    def __init__(self, unit: UnitOfWork, pending: list[PendingEntry], pressed: int | None) -> None:
        self._unit, self._pending, self._pressed = unit, pending, pressed
        self._answers = {each.report.answers: each for each in pending if each.report.answers}
        self._ended_asks = unit.characters.ended_asks()
        self._ended_holds = unit.characters.ended_holds()
        before, after = unit.original, unit.campaign
        self._changes_countdowns = before.clock.paused != after.clock.paused
        self._changes_buttons = before.settings.typed_dice != after.settings.typed_dice
        self.placed: list[Entry] = []

    @property
    def are_needed(self) -> bool:
        ended = self._ended_asks or self._ended_holds or self._unit.output.withdrawn
        return bool(self._answers or ended or self._changes_countdowns or self._changes_buttons)

    def rewords(self, entries: Sequence[Entry]) -> bool:
        """Whether these now read differently, though they are the same."""
        asks = [entry.ask for entry in entries if entry.ask and entry.ask.roll]
        return any(self._changes_buttons or (self._changes_countdowns and a.deadline) for a in asks)

    def entries_for(self, post: Post) -> tuple[Entry, ...]:
        entries = tuple(new for entry in post.entries for new in self._in_place_of(entry, post))
        return entries or (_closed(post.entries[0], "no longer waiting"),)

    def _in_place_of(self, entry: Entry, post: Post) -> Sequence[Entry]:
        if entry.offers_pace:
            over = entry.character in self._ended_holds or self._unit.campaign.clock.paused
            return [] if over else [entry]
        if entry.ask is None:
            standing = tuple(o for o in entry.offers if o not in self._unit.output.withdrawn)
            return [replace(entry, offers=standing)]
        answer = self._answers.get(entry.ask.token)
        if answer is None:
            return [] if entry.ask.token in self._ended_asks else [entry]
        if answer.entry.ask:  # Only its sum has changed. Whoever was pinged stays named.
            self.placed.append(answer.entry)
            return [replace(answer.entry, ping=entry.ping, ping_gm=entry.ping_gm)]
        if answer.entry.audience not in (EVERYONE, GMS):
            return [_closed(entry, "rolled in private")]
        if self._is_told_below(answer, post):
            return [replace(answer.entry, brief=True, for_gm=False)]
        together = [answer.entry, *self._follow_ups(answer)]
        self.placed += together
        return together

    def _is_told_below(self, answer: PendingEntry, post: Post) -> bool:
        """By a digest, or by the reply to a `/resist`. A card for several fills in instead."""
        if answer.report.in_digest:
            return True
        by_command = self._pressed == 0 and answer.entry.by and post.address == self._unit.channel
        is_call = any(isinstance(event, CalledFor) for e in post.entries for event in e.events)
        is_card = is_call or len({entry.character for entry in post.entries} - {0}) > 1
        return bool(by_command) and not is_card

    def _follow_ups(self, answer: PendingEntry) -> list[Entry]:
        """What comes with a roll stays beside it, unless it must ping: an edit cannot."""
        first, found = answer.entry, []
        if first.roll and first.roll.plain:
            return []
        latest, start = first.at, self._pending.index(answer) + 1
        for each in self._pending[start:]:
            entry, roll = each.entry, each.entry.roll
            same = (entry.character, entry.track, each.channel) == (
                first.character,
                first.track,
                answer.channel,
            )
            if not same or each.report.answers or (roll and roll.plain):
                continue
            latest = entry.at if entry.by else latest  # One press can make several rolls.
            if not (entry.ping or entry.ping_gm or (roll and roll.at > latest)):
                found.append(entry)
        return found


def _closed(entry: Entry, why: str) -> Entry:
    return replace(
        entry, ask=None, ping=False, ping_gm=0, offers=(), events=(Noted(why),), brief=True
    )
