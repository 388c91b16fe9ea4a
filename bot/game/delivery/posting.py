"""Turning an action's output into posts."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.basics import Record
from bot.engine.events import Continues, Rolled
from bot.game.core import visibility
from bot.game.core.output import PendingEntry
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import addressing, editing
from bot.store import outbox
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.outbox import Post
from bot.store.records import Campaign


class Reply(Record, frozen=True):
    """The answer that a person is waiting for, which can show one of the posts."""

    token: str
    pressed: int  # The message whose button they pressed, if any.


class Told(Record, frozen=True):
    """What a reply is to show of an action."""

    post: Post | None = None
    echo: Sequence[Entry] = ()  # Shown in private if no post is.


def queue(unit: UnitOfWork, reply: Reply | None, *, late: bool) -> Told:
    output = unit.output
    pending = [p for p in output.entries if p.report.posted and not _has_lapsed(unit, p.entry)]
    seen = [p.entry for p in pending if visibility.may_see(unit.viewer, p.entry)] if reply else []
    echo = [visibility.with_real_names(unit, unit.viewer, entry) for entry in seen]
    private = any(entry.audience not in (EVERYONE, GMS) for entry in echo)
    if reply and (private or (not reply.pressed and any(each.report.apart for each in pending))):
        reply = None  # The answer is then private, and the posts go through the outbox.
    pending, shown = editing.edit_kept_posts(unit, pending, reply.pressed if reply else None)

    for (channel, gm_id), entries in _by_destination(unit.campaign, pending).items():
        post = addressing.new_post(unit, entries, channel=channel, gm_id=gm_id, late=late)
        output.wake_sender(post.address)
        if reply and not shown and channel and channel == unit.channel:
            post = replace(post, reply_to=reply.token)
            shown = replace(post, id=outbox.add(unit.db, post))
        else:
            outbox.add(unit.db, post)
    return Told(shown, echo)


def _has_lapsed(unit: UnitOfWork, entry: Entry) -> bool:
    """An ask that the same action has ended, as when a blow offers a Stun roll and then kills."""
    if entry.ask is None:
        return False
    character = unit.characters.find(entry.character)
    return not character or all(ask.token != entry.ask.token for ask in character.asks)


def _by_destination(
    campaign: Campaign, pending: list[PendingEntry]
) -> dict[tuple[int, int], list[Entry]]:
    """By channel. Channel 0 is for the GMs, and comes with the GM who is to be tried first."""
    batches: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for each in pending:
        entry = each.entry
        if entry.audience == GMS:
            batches[0, each.gm_id].append(entry)
        elif entry.audience != EVERYONE:
            if entry.for_gm and campaign.last_gm not in (0, entry.audience):  # The GM's to decide.
                batches[0, campaign.last_gm].append(entry)
        elif not (campaign.settings.felt_only and _idle(entry)):
            batches[each.channel or 0, 0].append(entry)
    return batches


def _idle(entry: Entry) -> bool:
    """A roll of the bot's from which nothing followed."""
    return not entry.by and [type(event) for event in entry.events] == [Rolled, Continues]
