"""Turning an action's output into posts, and editing asks into their results."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine.basics import Record
from bot.engine.events import Continues, Noted, Rolled
from bot.engine.roll import RollKind
from bot.game.core import visibility
from bot.game.core.output import PendingEntry
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import addressing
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
    output, campaign = unit.output, unit.campaign
    pending = [each for each in output.entries if each.report.posted]
    echo = [p.entry for p in pending if visibility.may_see(unit.viewer, p.entry)] if reply else []
    # A private result must be the reply, so the posts then go through the outbox.
    if any(entry.audience not in (EVERYONE, GMS) for entry in echo):
        reply = None
    shown = None
    if output.closed_asks or output.closed_holds or any(each.report.answers for each in pending):
        pending, shown = _edit_asks(unit, pending, reply)

    for (channel, gm_id), entries in _by_destination(campaign, pending).items():
        post = addressing.new_post(unit, entries, channel=channel, gm_id=gm_id, late=late)
        output.wake_sender(post.address)
        if reply and not shown and channel and channel == unit.channel:
            post = replace(post, reply_to=reply.token)
            shown = replace(post, id=outbox.add(unit.db, post))
        else:
            outbox.add(unit.db, post)
    return Told(shown, echo)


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
            if entry.offers and campaign.last_gm not in (0, entry.audience):  # The GM's to decide.
                batches[0, campaign.last_gm].append(entry)
        elif not (campaign.settings.felt_only and _idle(entry)):
            batches[each.channel or 0, 0].append(entry)
    return batches


def _idle(entry: Entry) -> bool:
    """A roll of the bot's from which nothing followed."""
    return not entry.by and [type(event) for event in entry.events] == [Rolled, Continues]


def _edit_asks(
    unit: UnitOfWork, pending: list[PendingEntry], reply: Reply | None
) -> tuple[list[PendingEntry], Post | None]:
    """Put each answer where it was asked. Returns what still needs a post, and the one pressed."""
    answers = {each.report.answers: each for each in pending if each.report.answers}
    placed: set[int] = set()
    shown = None
    for post in outbox.asking(unit.db, unit.campaign.id):
        if not any(_is_closed(unit, e) or (e.ask and e.ask.token in answers) for e in post.entries):
            continue
        pressed = reply is not None and reply.pressed == post.message != 0
        entries: list[Entry] = []
        for entry in post.entries:
            answer = answers.get(entry.ask.token) if entry.ask else None
            if answer is None:
                entries += [] if _is_closed(unit, entry) else [entry]
            elif answer.entry.audience not in (EVERYONE, GMS):
                entries.append(_closed(entry, "Rolled in private."))
            elif _belongs_in_place(unit, answer, post, pressed):
                together = [answer, *(_follow_ups(answer, pending) if pressed else ())]
                # Whoever was pinged stays named, if the ask has only been reworded.
                entries += [replace(answer.entry, ping=entry.ping and bool(answer.entry.ask))]
                entries += [each.entry for each in together[1:]]
                placed.update(map(id, together))
            else:
                entries.append(replace(answer.entry, brief=True, offers=()))
        entries = entries or [_closed(post.entries[0], "No longer waiting.")]
        post = replace(post, entries=tuple(entries), version=post.version + 1)
        outbox.save(unit.db, post)
        unit.output.wake_sender(post.address)
        shown = post if pressed else shown
    return [each for each in pending if id(each) not in placed], shown


def _is_closed(unit: UnitOfWork, entry: Entry) -> bool:
    if entry.ask:
        return entry.ask.token in unit.output.closed_asks
    return entry.offers_pace and entry.character in unit.output.closed_holds


def _belongs_in_place(unit: UnitOfWork, answer: PendingEntry, post: Post, pressed: bool) -> bool:
    """Not if a digest or the reply to a `/resist` is about to show it in the same channel."""
    if pressed or answer.entry.ask:
        return True
    return not answer.report.in_digest and not (answer.entry.by and post.address == unit.channel)


def _follow_ups(answer: PendingEntry, pending: list[PendingEntry]) -> list[PendingEntry]:
    """What a roll leads straight to stays beside it, unless it must ping: an edit cannot."""

    def follows(entry: Entry) -> bool:
        roll = entry.ask.roll if entry.ask else None
        called = roll is None or roll.kind in (RollKind.KNOCKOUT, RollKind.DEATH)
        return called and not entry.ping and not entry.events

    who = (answer.entry.character, answer.entry.track)
    same = [each for each in pending if (each.entry.character, each.entry.track) == who]
    return [each for each in same if each is not answer and follows(each.entry)]


def _closed(ask: Entry, text: str) -> Entry:
    return replace(ask, ask=None, ping=False, offers=(), events=(Noted(text),), brief=True)
