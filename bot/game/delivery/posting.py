"""Turning an action's news into posts in the outbox, and editing asks into their results."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from bot.engine.events import Continues, Noted, Rolled
from bot.engine.roll import RollKind
from bot.game.core import visibility
from bot.game.core.unit_of_work import News, UnitOfWork, new_token
from bot.store import outbox
from bot.store.entries import EVERYONE, GMS, Entry, Post
from bot.store.records import Campaign


@dataclass(slots=True)
class Reply:
    """The answer that a person is waiting for, which can show one of the posts."""

    token: str
    pressed: int  # The message whose button they pressed, if any.
    # Called on the database's thread when the rest is settled, but not yet committed.
    on_settled: Callable[[Campaign], object]
    post: Post | None = None
    echo: list[Entry] = field(default_factory=list)  # Shown in private if no post is.


def queue(unit: UnitOfWork, reply: Reply | None) -> None:
    news = [each for each in unit.news if each.channel is not None]
    if reply:
        reply.echo = [each.entry for each in news if visibility.may_see(unit, each.entry)]
        # A private result must be the reply, so the posts then go through the outbox.
        if any(entry.audience not in (EVERYONE, GMS) for entry in reply.echo):
            reply = None
    if unit.closed or any(each.replaces for each in news):
        news = _edit_asks(unit, news, reply)

    campaign = unit.campaign
    for (channel, keeper), entries in _by_destination(campaign, news).items():
        address = channel or keeper or unit.actor.id or campaign.last_gm
        post = Post(
            campaign.id, address, tuple(entries), new_token(), not channel, keeper, unit.late
        )
        unit.reached.add(address)
        if reply and not (reply.post or keeper) and address == unit.here:
            post = replace(post, reply_to=reply.token)
            reply.post = replace(post, id=outbox.add(unit.db, post))
        else:
            outbox.add(unit.db, post)


def _by_destination(campaign: Campaign, news: list[News]) -> dict[tuple[int, int], list[Entry]]:
    """By channel and, for what only a GM may see, the GM who gets it if that channel cannot."""
    batches: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for each in news:
        entry = each.entry
        if entry.audience == GMS:
            batches[campaign.gm_channel, each.keeper].append(entry)
        elif entry.audience != EVERYONE:
            if entry.offers and campaign.last_gm not in (0, entry.audience):  # The GM's to decide.
                batches[campaign.gm_channel, campaign.last_gm].append(entry)
        elif not (campaign.settings.felt_only and _idle(entry)):
            batches[each.channel or 0, 0].append(entry)
    return batches


def _idle(entry: Entry) -> bool:
    """A roll of the bot's from which nothing followed."""
    return not entry.by and [type(event) for event in entry.events] == [Rolled, Continues]


def _edit_asks(unit: UnitOfWork, news: list[News], reply: Reply | None) -> list[News]:
    """Put each answer where it was asked. Returns the news that still needs a post."""
    answers = {each.replaces: each for each in news if each.replaces}
    placed: set[int] = set()
    for post in outbox.asking(unit.db, unit.campaign.id):
        if not any(token in answers or token in unit.closed for token in post.asks()):
            continue
        pressed = reply is not None and reply.pressed == post.message != 0
        entries: list[Entry] = []
        for entry in post.entries:
            token = entry.token
            answer = answers.get(token)
            if answer is None:
                entries += [] if token in unit.closed else [entry]
            elif answer.entry.audience not in (EVERYONE, GMS):
                entries.append(_closed(entry, "Rolled in private."))
            elif _belongs_in_place(unit, answer, post, pressed):
                together = [answer, *(_follow_ups(answer, news) if pressed else ())]
                # Whoever was pinged stays named, if the ask has only been reworded.
                entries += [replace(answer.entry, ping=entry.ping and bool(answer.entry.ask))]
                entries += [each.entry for each in together[1:]]
                placed.update(map(id, together))
            else:
                entries.append(replace(answer.entry, brief=True, offers=()))
        entries = entries or [_closed(post.entries[0], "No longer waiting.")]
        post = replace(post, entries=tuple(entries), version=post.version + 1)
        outbox.save(unit.db, post)
        unit.reached.add(post.address)
        if reply and pressed:
            reply.post = post
    return [each for each in news if id(each) not in placed]


def _belongs_in_place(unit: UnitOfWork, answer: News, post: Post, pressed: bool) -> bool:
    """Not if a digest or the reply to a `/resist` is about to show it in the same channel."""
    if pressed or answer.entry.ask:
        return True
    return not unit.digest and not (answer.entry.by and post.address == unit.here)


def _follow_ups(answer: News, news: list[News]) -> list[News]:
    """What a roll leads straight to stays beside it, unless it must ping: an edit cannot."""

    def follows(entry: Entry) -> bool:
        roll = entry.ask.roll if entry.ask else None
        called = roll is None or roll.kind in (RollKind.KNOCKOUT, RollKind.DEATH)
        return called and not entry.ping and not entry.events

    who = (answer.entry.character, answer.entry.track)
    same = [each for each in news if (each.entry.character, each.entry.track) == who]
    return [each for each in same if each is not answer and follows(each.entry)]


def _closed(ask: Entry, text: str) -> Entry:
    return replace(ask, ask=None, ping=False, offers=(), events=(Noted(text),), brief=True)
