"""Where a post goes: to a channel, or to the GMs, whoever they are when it is sent."""

from collections.abc import Iterable

from bot.game.core.tokens import new_token
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import Entry
from bot.store.outbox import Post


def new_post(
    unit: UnitOfWork, entries: Iterable[Entry], *, channel: int, gm_id: int, late: bool
) -> Post:
    """With no `channel` it is for the GMs, and `gm_id`, if any, is the one to try first."""
    campaign = unit.campaign
    if not channel:
        gm_id = gm_id or campaign.last_gm
        channel = campaign.gm_channel
    address = channel or gm_id or unit.actor.id
    return Post(campaign.id, address, tuple(entries), new_token(), not channel, gm_id, late)
