"""One action on one campaign: who acts, where and when, what it changes and what it says."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from bot.engine.basics import Record
from bot.engine.events import Noted
from bot.engine.roll import Dice
from bot.game.core import limits
from bot.game.core.characters import Characters
from bot.game.core.output import PLAIN, Output, PendingEntry, Report
from bot.game.core.people import BOT, Actor, Viewer
from bot.store import campaigns, homebrew
from bot.store.database import Db
from bot.store.entries import EVERYONE, GMS, Entry, Named
from bot.store.homebrew import Homebrew
from bot.store.notices import Notice
from bot.store.records import Campaign, Place, Player


class Context(Record, frozen=True):
    now_ms: int
    dice: Dice
    actor: Actor = BOT
    place: Place = ()
    lacking: tuple[str, ...] = ()  # The permissions that the bot would need to post there.
    most_rolls: int = limits.ROLLS_AT_ONCE


class UnitOfWork:
    """Actions change it through its methods; `game/transaction.py` then saves all of it."""

    def __init__(self, db: Db, campaign: Campaign, context: Context) -> None:
        self.db, self._context = db, context
        self.now_ms, self.dice = context.now_ms, context.dice
        self.actor, self.place, self.lacking = context.actor, context.place, context.lacking
        self.original = self.campaign = campaign
        if self.now_ms < campaign.seen:  # The wall clock stepped back; the game clock must not.
            clock = replace(campaign.clock.read_at(campaign.seen), read_ms=self.now_ms)
            self.original = replace(campaign, clock=clock)
            self.campaign = replace(self.original, seen=self.now_ms)
        self.now = self.campaign.clock.now(self.now_ms)  # Game seconds.
        self.characters = Characters(db, campaign.id)
        self.homebrew: dict[int, tuple[Homebrew | None, Homebrew | None]] = {}  # Before, after.
        self.output = Output()
        self.others: list[UnitOfWork] = []
        self._no_undo = self._deleted = False

    @property
    def running_time(self) -> int:
        return self.campaign.clock.running_time(self.now_ms)

    @property
    def channel(self) -> int:
        """Where the actor is; 0 for the bot, and in a DM."""
        return self.place[0] if self.place else 0

    @property
    def actor_is_gm(self) -> bool:
        return self.actor.is_gm(self.campaign.gms)

    @property
    def viewer(self) -> Viewer:
        """The actor, looking at a private reply."""
        return Viewer(self.actor.id, self.actor_is_gm)

    @property
    def has_rolled_enough(self) -> bool:
        """Any further rolls that are due are left for a later transaction."""
        return self.output.bot_rolls >= self._context.most_rolls

    @property
    def keeps_no_undo(self) -> bool:
        return self._no_undo

    @property
    def is_deleted(self) -> bool:
        return self._deleted

    def keep_no_undo(self) -> None:
        """Keep no record from which this action could be undone."""
        self._no_undo = True

    def delete_campaign(self) -> None:
        campaigns.delete(self.db, self.campaign.id)
        self._deleted = True

    def update_campaign(self, **changes: Any) -> None:
        self.campaign = replace(self.campaign, **changes)
        self.now = self.campaign.clock.now(self.now_ms)

    def player(self, user: int) -> Player:
        return self.campaign.players.get(user) or Player()

    def update_player(self, user: int, **changes: Any) -> None:
        players = self.campaign.players | {user: replace(self.player(user), **changes)}
        self.update_campaign(players={id: p for id, p in players.items() if p != Player()})

    def put_homebrew(self, tag: int, after: Homebrew | None) -> None:
        guild = self.campaign.guild
        earlier = self.homebrew.get(tag)
        self.homebrew[tag] = (earlier[0] if earlier else homebrew.get(self.db, guild, tag), after)
        homebrew.put(self.db, guild, tag, after)

    def other(self, campaign: Campaign) -> "UnitOfWork":
        """A unit for another campaign, saved in the same transaction."""
        if campaign.id == self.campaign.id:
            return self
        self.others.append(UnitOfWork(self.db, campaign, self._context))
        return self.others[-1]

    def note(self, text: str, report: Report = PLAIN) -> None:
        """A sentence that names no character."""
        self.tell(Noted(text), report)

    def tell(
        self, event: Noted | Notice, report: Report = PLAIN, about: Sequence[Named] = ()
    ) -> None:
        """Say something about the campaign as a whole."""
        entry = Entry(
            self.now,
            (event,),
            audience=GMS if report.private or report.secret else EVERYONE,
            by=self.actor.id,
            override=report.override,
            offers=report.offers,
            about=tuple(about),
        )
        channel = report.place[0] if report.place else self.channel
        gm_id = self.actor.id if entry.audience == GMS else 0
        self.output.add(PendingEntry(entry, report, channel, gm_id))
