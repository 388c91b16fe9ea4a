"""What becomes of a post once Discord has answered: sent, merged, held or sent to the GMs."""

from collections.abc import Collection

from msgspec.structs import replace

from bot.engine.basics import Record
from bot.game.core import limits
from bot.game.core.tokens import new_token
from bot.game.delivery import addressing
from bot.store import campaigns, outbox
from bot.store.database import Db
from bot.store.outbox import Post, Problem, Trouble
from bot.store.records import Campaign


class Due(Record, frozen=True):
    """The next post for an address."""

    post: Post
    campaign: Campaign
    channel_is_gone: bool


class Recipient(Record, frozen=True):
    address: int
    direct: bool = False  # The address is a user, not a channel.


class Delivery(Record, frozen=True):
    post: Post
    recipient: Recipient
    message: int
    unpinged: Collection[int] = ()  # Whom it was to ping, but for their quiet hours.


def next_post(db: Db, address: int) -> Due | None:
    """The oldest, except that a message which Discord will not take holds up no other."""
    chosen = None
    for post in outbox.waiting(db, address):
        if not (post.held_by and post.held_by.trouble.is_about_the_message):
            chosen = post
            break
        chosen = chosen or post
    if chosen is None:
        return None
    campaign = campaigns.get_or_blank(db, chosen.campaign)
    assert campaign
    refused = outbox.refusal(db, campaign.guild, address)
    return Due(chosen, campaign, bool(refused and refused.gone))


def shown(db: Db, delivery: Delivery, version: int | None) -> None:
    """Discord has the message, showing `version` of the post; None if it is not known which."""
    post, to = delivery.post, delivery.recipient
    if current := outbox.get(db, post.id):
        current = replace(current, address=to.address, direct=to.direct, message=delivery.message)
        outbox.save(
            db, replace(current, reply_to="", held_by=None), pending=current.version != version
        )
    if delivery.unpinged:
        _allow_another_ping(db, post.campaign, delivery.unpinged)


def _allow_another_ping(db: Db, id: int, users: Collection[int]) -> None:
    """A player is pinged only once until they act, and a ping that was left out does not count."""
    if campaign := campaigns.get(db, id):
        players = {
            user: replace(player, pinged=False) if user in users else player
            for user, player in campaign.players.items()
        }
        campaigns.rewrite(db, replace(campaign, players=players))


def sent(db: Db, delivery: Delivery) -> None:
    post = delivery.post
    # A repeated nonce brings back the message as first sent, so a new one counts as version 0.
    shown(db, delivery, post.version if post.message else 0)
    for address in {post.address, delivery.recipient.address}:
        outbox.clear_refusal(db, address)
    if not (post.message or post.reposted or post.reports):
        _merge_backlog(db, post.address)


def _merge_backlog(db: Db, address: int) -> None:
    """Make one digest of the posts behind the one just sent.

    None of them has been tried yet. At any other moment one might have arrived unbeknown to us,
    and would be doubled.
    """
    backlog: list[Post] = []
    size = 0
    for post in outbox.waiting(db, address):
        if post.message or post.held_by:
            continue
        size += len(post.entries)
        first = backlog[0] if backlog else post
        unlike = (post.campaign, post.gm_id) != (first.campaign, first.gm_id)
        if unlike or post.reply_to or post.reposted or post.reports or size > limits.ROLLS_AT_ONCE:
            break
        backlog.append(post)
    if len(backlog) > 1:
        entries = tuple(entry for post in backlog for entry in post.entries)
        late = any(post.late for post in backlog)
        outbox.save(db, replace(backlog[0], entries=entries, late=late, version=0))
        for post in backlog[1:]:
            outbox.delete(db, post)


def repost(db: Db, post: Post) -> None:
    """Its message cannot be edited any more, so it goes out as a new one."""
    if current := outbox.get(db, post.id):
        outbox.save(db, replace(current, message=0, nonce=new_token(), version=0, reposted=True))


def hold(db: Db, post: Post, problem: Problem) -> None:
    if current := outbox.get(db, post.id):
        outbox.save(db, replace(current, held_by=problem))


def divert(db: Db, post: Post) -> None:
    """Send a post to whoever the GMs now are, instead of to its address."""
    if current := outbox.get(db, post.id):
        outbox.delete(db, current)
        outbox.add(db, addressing.for_gms(current))


def channel_refused(db: Db, campaign: Campaign, problem: Problem) -> int:
    """Tell the GMs, once until it takes a post again. Returns the refusals so far."""
    gone = problem.trouble is Trouble.GONE
    tries = outbox.note_refusal(db, campaign.guild, problem.channel, gone=gone)
    if tries == 1:
        tell_gms(db, campaign.id, problem)
    return tries


def tell_gms(db: Db, campaign: int, problem: Problem) -> None:
    if campaigns.get_or_blank(db, campaign):
        outbox.add(db, addressing.report(campaign, problem))


def unreadable(db: Db, address: int) -> set[int]:
    """Tell the GMs that the posts for an address are damaged. Returns where they are told."""
    stopped = outbox.campaigns_waiting(db, address)
    for campaign in stopped:
        tell_gms(db, campaign, Problem(Trouble.DAMAGED))
    return set(map(outbox.gm_queue, stopped))


def redirect_secrets(db: Db, campaign: Campaign) -> set[int]:
    """The GM channel has changed, so the held secrets are tried afresh. Returns their address."""
    queue = outbox.gm_queue(campaign.id)
    for post in list(outbox.waiting(db, queue)):
        outbox.save(db, replace(post, held_by=None))
    for address in queue, campaign.gm_channel, campaign.last_gm:
        outbox.clear_refusal(db, address)
    return {queue}


def forget_recipient(db: Db, campaign: Campaign, user: int) -> set[int]:
    """Remove a user's id from where posts go. Returns the address of those that they were owed."""
    owed = {post.id for post in outbox.waiting(db, user)}
    for post in outbox.of_campaign(db, campaign.id):
        if post.address == user:
            outbox.delete(db, post)
            if post.id in owed:
                outbox.add(db, addressing.for_gms(replace(post, gm_id=0)))
        elif post.gm_id == user:
            outbox.save(db, replace(post, gm_id=0))
    outbox.clear_refusal(db, user)
    return {outbox.gm_queue(campaign.id)}
