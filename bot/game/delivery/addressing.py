"""Where a post goes: to a channel, or to the GMs, whoever they are when it is sent."""

from collections.abc import Iterable

from bot.game.core.tokens import new_token
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import outbox
from bot.store.entries import Entry
from bot.store.outbox import Post, Problem


def new_post(
    unit: UnitOfWork, entries: Iterable[Entry], *, channel: int, gm_id: int, late: bool
) -> Post:
    """With no `channel` it is for the GMs, and `gm_id`, if any, is the one to try first."""
    campaign = unit.campaign.id
    address = channel or outbox.gm_queue(campaign)
    return Post(campaign, address, tuple(entries), new_token(), gm_id=gm_id, late=late)


def for_gms(post: Post) -> Post:
    """A new post with the same entries."""
    address = outbox.gm_queue(post.campaign)
    return Post(post.campaign, address, post.entries, new_token(), gm_id=post.gm_id, late=post.late)


def report(campaign: int, problem: Problem) -> Post:
    return Post(campaign, outbox.gm_queue(campaign), (), new_token(), reports=problem)
