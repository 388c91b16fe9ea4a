"""Which ask a button that several people share is to answer."""

from typing import NamedTuple

from bot.engine.basics import Refusal
from bot.engine.roll import RollKind
from bot.game.core import asks, visibility
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import outbox
from bot.store.records import Ask

_FOLLOW_UPS = (RollKind.KNOCKOUT, RollKind.DEATH, RollKind.WAKE)


class Waiting(NamedTuple):
    ref: TrackRef
    ask: Ask


class Choice(NamedTuple):
    waiting: list[Waiting]
    obvious: Waiting | None  # The one that the press can answer without asking which.


def on_card(unit: UnitOfWork, nonce: int, version: int) -> Choice:
    """The rolls that the actor may make, on the post with that nonce, or with 0 anywhere."""
    posts = [post for post in outbox.asking(unit.db, unit.campaign.id) if post.nonce == nonce]
    tokens = {entry.ask.token for post in posts for entry in post.entries if entry.ask}
    gm, waiting = unit.actor_is_gm, []
    for each in visibility.roster(unit, unit.viewer):
        if each.id in unit.campaign.agenda and (gm or each.owner == unit.actor.id):
            for ref in tracks(unit, each.id)[: None if gm else 1]:
                waiting += [
                    Waiting(ref, a)
                    for a in asks.waiting(ref)
                    if a.roll and (a.token in tokens or not nonce)
                ]
    if not waiting:
        raise Refusal("You have no roll waiting here. It may be done already.")
    # The second half of a double tap must not make the roll that the first has called for.
    roll = waiting[0].ask.roll
    is_follow_up = roll and not roll.plain and roll.kind in _FOLLOW_UPS
    unseen = is_follow_up and not any(post.version == version for post in posts)
    return Choice(waiting, None if gm or unseen or len(waiting) > 1 else waiting[0])
