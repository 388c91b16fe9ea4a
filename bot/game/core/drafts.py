"""What a button needs and its id cannot hold, such as a file that awaits its Import."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.engine.basics import Refusal
from bot.game.core import limits
from bot.game.core.tokens import STALE, new_token
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import drafts
from bot.store.records import Offer, OfferKind

T = TypeVar("T")


@dataclass(frozen=True)
class Drafts(Generic[T]):
    purpose: str  # Stored, so it never changes.
    holds: type[T]
    most: int = 1  # For each person in a campaign; the oldest go.

    def put(self, unit: UnitOfWork, draft: T) -> int:
        token, owner = new_token(), (unit.db, unit.campaign.id, unit.actor.id, self.purpose)
        expires_at = unit.now_ms + limits.DRAFT_LIFE * 1000
        drafts.put(*owner, token, draft, expires_at)
        unit.output.withdraw(*map(self.offer, drafts.keep_newest(*owner, self.most)))
        unit.output.wake_scheduler(expires_at)
        return token

    def read(self, unit: UnitOfWork, token: int) -> T:
        draft = drafts.read(unit.db, unit.campaign.id, self.purpose, token, self.holds)
        if draft is None:
            raise Refusal(STALE)
        return draft

    def take(self, unit: UnitOfWork, token: int) -> T:
        draft = self.read(unit, token)
        drafts.delete(unit.db, token)
        unit.output.withdraw(self.offer(token))
        return draft

    def offer(self, token: int) -> Offer:
        """For a button on a post, which goes when the draft does."""
        return Offer(OfferKind(self.purpose), token)
