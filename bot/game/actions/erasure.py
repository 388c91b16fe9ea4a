"""Erasing one person from a server: their characters go, and all else stays without them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec import Raw, json
from msgspec.structs import replace

from bot.engine import names
from bot.game.actions import archive, privacy
from bot.game.actions.archive_file import Archive
from bot.game.actions.scrubbing import Scrubber
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.delivery import outcomes
from bot.store import characters, drafts, history, homebrew, outbox
from bot.store.entries import Entry, Named
from bot.store.history import Action
from bot.store.notices import Renamed
from bot.store.records import Character, Offer, OfferKind


@dataclass(frozen=True)
class _Traces:
    """What one campaign, or one file that waits to be imported, knows of the user."""

    present: list[Named]  # All of its characters.
    theirs: set[Named]  # Each name under which a character has been the user's.


class _Eraser:
    """For one campaign or file."""

    def __init__(self, user: int, traces: _Traces, all_names: set[str]) -> None:
        others = [each for each in traces.present if each.owner != user]
        in_use = {names.key(each.name) for each in others}
        self.user = user
        self.scrubber = Scrubber(user, [n for n in all_names if names.key(n) not in {"", *in_use}])
        # One who has been handed to someone else is theirs now, and stays.
        self.characters = {each.character for each in traces.theirs}
        self.characters -= {0, *(each.character for each in others)}

    def entry(self, entry: Entry) -> Entry | None:
        handed_on = entry.character and entry.character not in self.characters
        if entry.character in self.characters or entry.audience == self.user:
            return None
        if entry.owner == self.user and not handed_on:
            return None
        about = tuple(each for each in entry.about if each.character not in self.characters)
        return self.scrubber.scrubbed(replace(entry, about=about))

    def entries(self, entries: Iterable[Entry]) -> list[Entry]:
        return list(filter(None, map(self.entry, entries)))

    def action(self, action: Action) -> Action:
        before = {id: doc for id, doc in action.characters.items() if id not in self.characters}
        for id, doc in before.items():
            if self.scrubber.may_be_in(doc):
                before[id] = Raw(json.encode(self.scrubber.scrubbed(characters.decode(doc))))
        return replace(self.scrubber.scrubbed(replace(action, characters={})), characters=before)

    def archive(self, file: Archive) -> Archive:
        kept = [each for each in file.characters if each.id not in self.characters]
        emptied = self.scrubber.scrubbed(replace(file, characters=kept, history=[]))
        return replace(emptied, history=self.entries(file.history))


def erase(unit: UnitOfWork) -> None:
    user, db, guild = unit.actor.id, unit.db, unit.campaign.guild
    for own in homebrew.of_guild(db, guild):
        if own.author == user:  # The server keeps the poison, without its author.
            homebrew.put(db, guild, names.tag(own.poison.name), replace(own, author=0))

    units = privacy.every_campaign(unit)
    traces = [_campaign_traces(each) for each in units]
    files = [found for each in units for found in archive.waiting(each).values()]
    # A character may have moved, so a name from one campaign is looked for in them all.
    every = [*traces, *(_file_traces(user, file) for file in files)]
    all_names = {names.printable(unit.actor.name), *(n.name for t in every for n in t.theirs)}
    for each, found in zip(units, traces, strict=True):
        eraser = _Eraser(user, found, all_names)
        each.keep_no_undo()
        _erase_characters(each, eraser)
        _erase_past(each, eraser)
        _erase_posts(each, eraser)
        _erase_drafts(each, eraser, all_names)
        each.campaign = eraser.scrubber.scrubbed(each.campaign)


def _campaign_traces(unit: UnitOfWork) -> _Traces:
    db, id, user = unit.db, unit.campaign.id, unit.actor.id

    def has_their_id(doc: bytes | Raw) -> bool:
        return b"%d" % user in bytes(doc)

    roster = unit.characters.roster()
    owned = [unit.characters.get(each.id) for each in roster if each.owner == user]
    earlier = (
        characters.decode(doc)
        for action in history.actions_between(db, id, 0)
        for doc in action.characters.values()
        if has_their_id(doc)
    )
    entries = [entry for _, entry in history.search(db, id, has_their_id)]
    entries += [entry for post in outbox.of_campaign(db, id) for entry in post.entries]
    theirs = {*_names_of(user, owned), *_names_of(user, earlier), *_names_in(user, entries)}
    return _Traces([Named(each.id, each.name, each.owner) for each in roster], theirs)


def _file_traces(user: int, file: Archive) -> _Traces:
    present = [Named(each.id, each.name, each.owner) for each in file.characters]
    return _Traces(present, {*_names_of(user, file.characters), *_names_in(user, file.history)})


def _names_of(user: int, found: Iterable[Character | None]) -> Iterator[Named]:
    for each in found:
        if each and each.owner == user:
            yield from (Named(each.id, name, user) for name in (each.name, *each.former_names))


def _names_in(user: int, entries: Iterable[Entry]) -> Iterator[Named]:
    for entry in entries:
        yield from (each for each in entry.about if each.owner == user)
        if entry.owner == user:
            former = [event.old for event in entry.events if isinstance(event, Renamed)]
            yield from (Named(entry.character, name, user) for name in (entry.name, *former))


def _erase_characters(unit: UnitOfWork, eraser: _Eraser) -> None:
    for listed in unit.characters.roster():
        character = unit.characters.get(listed.id)
        if listed.id in eraser.characters:
            unit.characters.delete(character)
        elif (scrubbed := eraser.scrubber.scrubbed(character)) != character:
            unit.characters.save(scrubbed)


def _erase_past(unit: UnitOfWork, eraser: _Eraser) -> None:
    db, id = unit.db, unit.campaign.id
    for row, entry in history.search(db, id, eraser.scrubber.may_be_in):
        if (scrubbed := eraser.entry(entry)) != entry:
            history.rewrite(db, row, scrubbed)
    for action in list(history.actions_between(db, id, 0)):
        if (left := eraser.action(action)) != action:
            history.record(db, id, left)


def _erase_posts(unit: UnitOfWork, eraser: _Eraser) -> None:
    db = unit.db
    for post in outbox.of_campaign(db, unit.campaign.id):
        kept = tuple(eraser.entries(post.entries))
        if post.entries and not kept:
            outbox.delete(db, post)
        elif kept != post.entries:
            outbox.save(db, replace(post, entries=kept, version=post.version + 1))
            unit.output.wake_sender(post.address)
    unit.output.wake_sender(*outcomes.forget_recipient(db, unit.campaign, eraser.user))


def _erase_drafts(unit: UnitOfWork, eraser: _Eraser, all_names: set[str]) -> None:
    """A waiting campaign file is scrubbed. Any other draft is soon made again, so it just goes."""
    user, files = eraser.user, archive.waiting(unit)
    for draft in drafts.of_campaign(unit.db, unit.campaign.id):
        file = files.get(draft.token)
        if file and draft.person != user:
            scrubbed = _Eraser(user, _file_traces(user, file), all_names).archive(file)
            drafts.rewrite(unit.db, draft.token, scrubbed)
        elif draft.person == user or eraser.scrubber.is_mentioned_in(draft.doc):
            drafts.delete(unit.db, draft.token)
            unit.output.withdraw(Offer(OfferKind(draft.purpose), draft.token))
