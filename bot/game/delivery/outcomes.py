"""What becomes of a post once Discord has answered: sent, merged, held or sent elsewhere."""

from enum import Enum, auto

from msgspec.structs import replace

from bot.engine.events import Noted
from bot.game.core import limits
from bot.game.core.tokens import new_token
from bot.store import campaigns, outbox
from bot.store.database import Db
from bot.store.entries import GMS, Entry
from bot.store.outbox import DeliveryFailure, Post
from bot.store.records import Campaign


class Trouble(Enum):
    FORBIDDEN = auto()  # For now: no permission, a locked thread, closed DMs.
    GONE = auto()  # The channel has been deleted.
    REJECTED = auto()  # This one message, as by AutoMod.


_ADVICE = {
    Trouble.FORBIDDEN: "I need View Channel, Send Messages, Embed Links and Attach Files there, "
    "and a thread must not be locked. The results are kept, and will be posted once I can.",
    Trouble.GONE: "It has been deleted, so its results come here. "
    "Move a poisoning to another channel with /poison adjust here:True.",
    Trouble.REJECTED: "Discord refused a message, perhaps through AutoMod. "
    "Its results come here instead.",
}


def next_post(db: Db, address: int) -> tuple[Post, Campaign, DeliveryFailure | None] | None:
    for post in outbox.waiting(db, address, 1):
        campaign = campaigns.get(db, post.campaign)
        assert campaign
        return post, campaign, outbox.refusal(db, address)
    return None


def shown(db: Db, post: Post, message: int, version: int | None) -> None:
    """Discord has `message`, showing `version` of the post; None if it is not known which."""
    if current := outbox.get(db, post.id):
        current = replace(current, message=message, reply_to="")
        outbox.save(db, current, pending=current.version != version)


def sent(db: Db, post: Post, message: int) -> None:
    # A repeated nonce brings back the first message, whatever has been changed since.
    shown(db, post, message, post.version if post.message else 0)
    outbox.clear_refusal(db, post.address)
    if not (post.message or post.reposted):
        _merge_backlog(db, post.address)


def _merge_backlog(db: Db, address: int) -> None:
    """Make one digest of the posts behind the one just sent.

    None of them has been tried yet. At any other moment one might have arrived unbeknown to us,
    and would be doubled.
    """
    backlog: list[Post] = []
    size = 0
    for post in outbox.waiting(db, address):
        if post.message:
            continue
        size += len(post.entries)
        first = backlog[0] if backlog else post
        unlike = (post.campaign, post.gm_id) != (first.campaign, first.gm_id)
        if unlike or post.reply_to or post.reposted or size > limits.ROLLS_AT_ONCE:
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


def refused(db: Db, post: Post, trouble: Trouble, where: str, owner: int) -> set[int]:
    """Note that an address will not take a post, and tell the GM, once.

    `where` names the channel, and `owner` is the server's, who is told if no GM is known.
    Returns the addresses that have new posts.
    """
    campaign, earlier = campaigns.get(db, post.campaign), outbox.refusal(db, post.address)
    if campaign is None:
        return set()
    refusal = DeliveryFailure(trouble is Trouble.GONE, earlier.tries + 1 if earlier else 1)
    outbox.note_refusal(db, campaign.guild, post.address, refusal)
    to_gm = _to_gm(campaign, post, owner)
    if to_gm and not earlier:
        advice = "Secrets come here instead." if post.gm_id else _ADVICE[trouble]
        notice = Entry(0, (Noted(f"I cannot post in {where}. {advice}"),), audience=GMS)
        outbox.add(db, replace(to_gm, entries=(notice,)))
    if can_divert(post, trouble):
        divert(db, post, owner)
    return {to_gm.address} if to_gm else set()


def can_divert(post: Post, trouble: Trouble) -> bool:
    """An open post waits for its channel to open again. A secret can go by DM meanwhile."""
    return trouble is not Trouble.FORBIDDEN or bool(post.gm_id and not post.direct)


def divert(db: Db, post: Post, owner: int) -> set[int]:
    """Send a post to the GM instead. If it was on its way there, only the history keeps it."""
    campaign, current = campaigns.get(db, post.campaign), outbox.get(db, post.id)
    to_gm = campaign and _to_gm(campaign, post, owner)
    if not (current and to_gm):
        outbox.delete(db, post)
        return set()
    _move(db, current, to_gm)
    return {to_gm.address}


def _to_gm(campaign: Campaign, post: Post, owner: int) -> Post | None:
    gm = post.gm_id or campaign.last_gm or owner
    if post.direct or not gm:
        return None
    # From the GM channel the only way on is a DM: a secret never goes anywhere public.
    address = gm if post.gm_id or post.address == campaign.gm_channel else campaign.gm_channel or gm
    return Post(campaign.id, address, (), new_token(), direct=address == gm, gm_id=gm)


def redirect_secrets(db: Db, campaign: Campaign) -> set[int]:
    """Give a new GM channel the secrets that could not be delivered."""
    address = campaign.gm_channel
    for post in outbox.of_campaign(db, campaign.id) if address else ():
        if post.gm_id and post.address != address and outbox.refusal(db, post.address):
            _move(db, post, replace(post, address=address, direct=False))
    return {address} - {0}


def _move(db: Db, post: Post, to: Post) -> None:
    outbox.delete(db, post)
    moved = Post(to.campaign, to.address, post.entries, new_token(), to.direct, to.gm_id, post.late)
    outbox.add(db, moved)
