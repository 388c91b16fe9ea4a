"""One action's view of a campaign: what it has read and changed, and what it has to say."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.engine.basics import Record, Refusal
from bot.engine.events import Noted
from bot.engine.roll import Dice
from bot.game.core import limits
from bot.store import characters, drafts, homebrew
from bot.store.database import Db
from bot.store.entries import Entry
from bot.store.records import Campaign, Character, Homebrew, Place, Player, Verb

T = TypeVar("T")

STALE = "That is out of date: it has been done already, or the game has moved on."


def new_token() -> int:
    """Random, not counted, so that no gap betrays a secret and no undo makes one valid again."""
    return random.getrandbits(60) + 1


class Actor(Record, frozen=True):
    id: int
    name: str
    roles: frozenset[int] = frozenset()
    manager: bool = False  # Has Manage Server.


@dataclass(slots=True)
class News:
    entry: Entry
    channel: int | None  # None: for the history alone.
    keeper: int = 0  # For a secret: the GM to whom it goes when there is no GM channel.
    replaces: int = 0  # The token of the ask whose place it takes.
    logged: bool = True


BOT = Actor(0, "")


class UnitOfWork:
    def __init__(
        self,
        db: Db,
        campaign: Campaign,
        real: int,
        dice: Dice,
        actor: Actor = BOT,
        place: Place = (),
    ) -> None:
        self.db, self.real, self.dice, self.actor, self.place = db, real, dice, actor, place
        self.found = self.campaign = campaign
        if real < campaign.seen:  # The wall clock stepped back; the game clock must not.
            clock = replace(campaign.clock.read_at(campaign.seen), real=real)
            self.found = replace(campaign, clock=clock)
            self.campaign = campaign = replace(self.found, seen=real)
        self.now = campaign.clock.now(real)
        self.before: dict[int, bytes] = {}
        self.characters: dict[int, Character | None] = {}
        self.stirred: set[int] = set()  # Characters whose due rolls and asks need a look.
        self.changed: set[int] = set()
        self.homebrew: dict[int, tuple[Homebrew | None, Homebrew | None]] = {}
        self.news: list[News] = []
        self.closed: list[int] = []  # The tokens of asks that no longer wait.
        self.reached: set[int] = set()  # Addresses that the sender should look at.
        self.expiries: list[int] = []  # When the scheduler should drop the drafts just made.
        self.rolls = 0
        self.digest = False  # Results belong in one new message, not where they were asked.
        self.late = False
        self.shared = False  # The reply is public, so even a GM gets the players' view.
        self.reveals = False
        self.undoable = True
        self.others: list[UnitOfWork] = []

    @property
    def running_time(self) -> int:
        return self.campaign.clock.running_time(self.real)

    @property
    def here(self) -> int:
        return self.place[0] if self.place else 0

    def update(self, **changes: Any) -> None:
        self.campaign = replace(self.campaign, **changes)
        self.now = self.campaign.clock.now(self.real)

    def player(self, user: int) -> Player:
        return self.campaign.players.get(user) or Player()

    def update_player(self, user: int, **changes: Any) -> None:
        players = self.campaign.players | {user: replace(self.player(user), **changes)}
        self.update(players={id: each for id, each in players.items() if each != Player()})

    def other(self, campaign: Campaign) -> "UnitOfWork":
        """A unit for another campaign, saved in the same transaction."""
        if campaign.id == self.campaign.id:
            return self
        self.others.append(
            UnitOfWork(self.db, campaign, self.real, self.dice, self.actor, self.place)
        )
        return self.others[-1]

    def roster(self) -> list[characters.Listed]:
        """Every character, the hidden ones too: `sight.roster` is the one to show."""
        stored = characters.roster(self.db, self.campaign.id)
        changed = filter(None, map(self.characters.get, self.changed))
        fresh = [characters.Listed(c.id, c.name, c.owner, c.hidden, c.chosen) for c in changed]
        return sorted([each for each in stored if each.id not in self.changed] + fresh)

    def find(self, character: int) -> Character | None:
        if character not in self.characters:
            self.before[character] = characters.read(self.db, self.campaign.id, character)
            self.characters[character] = characters.decode(self.before[character])
        return self.characters[character]

    def character(self, character: int) -> Character:
        found = self.characters.get(character) or self.find(character)
        if found is None:
            raise Refusal(STALE)
        return found

    def add(self, character: Character, *, returning: bool = False) -> Character:
        id = characters.reserve(self.db, self.campaign.id, character.id if returning else None)
        self.before[id] = characters.NOBODY
        return self.save(replace(character, id=id))

    def save(self, character: Character) -> Character:
        self.characters[character.id] = character
        self.changed.add(character.id)
        self.stirred.add(character.id)
        return character

    def remove(self, character: Character) -> None:
        self.closed += [ask.token for ask in character.asks]
        self.save(character)
        self.characters[character.id] = None
        characters.delete(self.db, character.id)

    def stir(self, ids: Iterable[int]) -> None:
        self.stirred.update(id for id in ids if self.find(id))

    def shelve(self, tag: int, after: Homebrew | None) -> None:
        guild = self.campaign.guild
        before = (
            self.homebrew[tag][0] if tag in self.homebrew else homebrew.get(self.db, guild, tag)
        )
        self.homebrew[tag] = (before, after)
        homebrew.put(self.db, guild, tag, after)

    def note(self, text: str, *, post: bool = True, **marks: Any) -> News:
        """Say something about the campaign as a whole."""
        entry = Entry(self.now, (Noted(text),), by=self.actor.id, **marks)
        self.news.append(News(entry, self.here if post else None))
        return self.news[-1]

    def put_draft(self, purpose: Verb, draft: object, *, keep: int = 1) -> int:
        token, owner = new_token(), (self.db, self.campaign.id, self.actor.id, purpose)
        self.expiries.append(self.real + limits.DRAFT_LIFE * 1000)
        drafts.put(*owner, token, draft, self.expiries[-1])
        drafts.keep_newest(*owner, keep)
        return token

    def read_draft(self, purpose: Verb, token: int, kind: type[T]) -> T:
        draft = drafts.read(self.db, self.campaign.id, purpose, token, kind)
        if draft is None:
            raise Refusal(STALE)
        return draft

    def take_draft(self, purpose: Verb, token: int, kind: type[T]) -> T:
        draft = self.read_draft(purpose, token, kind)
        drafts.delete(self.db, token)
        return draft
