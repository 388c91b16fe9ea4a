"""One track of one character, as an action reads and changes it. Here the game meets the engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.engine import condition
from bot.engine.basics import Refusal
from bot.engine.body import Body, Victim
from bot.engine.events import Became, Called, Event, Noted
from bot.game.core import offers
from bot.game.core.output import PLAIN, PendingEntry, Report
from bot.game.core.tokens import STALE
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.notices import Notice
from bot.store.records import OPEN, Ask, Character, Offer, OfferKind, Place, Track

NO_POISON = ""  # In `Track.places`: where waking, and other rolls of no poison, are asked.


@dataclass(slots=True)
class TrackRef:
    unit: UnitOfWork
    id: int  # The character's.
    secret: int = OPEN  # Which of their tracks.

    @property
    def character(self) -> Character:
        return self.unit.characters.get(self.id)

    @property
    def track(self) -> Track:
        character = self.character
        track = character.secrets.get(self.secret) if self.secret else character.open
        if track is None:
            raise Refusal(STALE)
        return track

    @property
    def body(self) -> Body:
        return self.track.body

    @property
    def victim(self) -> Victim:
        character, round_length = self.character, self.unit.campaign.settings.round_length
        if self.secret:
            return Victim(character.sheet, self.body, character.open.body, round_length)
        return Victim(character.sheet, character.open.body, None, round_length)

    def update_character(self, **changes: Any) -> None:
        self.unit.characters.save(replace(self.character, **changes))

    def update_track(self, **changes: Any) -> None:
        self._save(replace(self.track, **changes))

    def _save(self, track: Track) -> None:
        if self.secret:
            self.update_character(secrets=self.character.secrets | {self.secret: track})
        else:
            self.update_character(open=track)

    def set_victim(self, victim: Victim) -> None:
        before = self.body
        self.update_track(body=victim.body)
        character = self.character
        if victim.sheet is not character.sheet:
            self.update_character(sheet=victim.sheet)
        if character.secrets and not self.secret:
            self._pass_on_to_secrets(before, victim.body)

    def _pass_on_to_secrets(self, before: Body, after: Body) -> None:
        """They too stop for the dying, and call for no Knockout from the unconscious."""
        for secret in tracks(self.unit, self.id)[1:]:
            if before.dying and not after.dying:
                lost = self.unit.now - before.dying.at
                secret.update_track(body=condition.delayed(secret.body, lost))
            if after.unconscious and not before.unconscious:
                secret.set_victim(condition.without_knockouts(secret.victim))

    def apply_step(
        self, step: tuple[Victim, Sequence[Event | Notice]], report: Report = PLAIN
    ) -> None:
        """Keep the state that a step of the engine leads to, and tell its events."""
        victim, events = step
        self.set_victim(victim)
        body = victim.body
        if body.unconscious or (report.place is None and (body.calls or body.dying)):
            self._remember_where_they_fell(report.place, events)
        before = self.track
        track, for_gm = offers.after(before, events)
        if track is not before:
            self._save(track)
        self.tell(events, replace(report, for_gm=True) if for_gm else report)

    def note(self, text: str, report: Report = PLAIN) -> None:
        self.tell([Noted(text)], report)

    def tell(
        self, events: Sequence[Event | Notice], report: Report, ask: Ask | None = None
    ) -> None:
        unit, character = self.unit, self.character
        concealed = bool(self.secret) or character.hidden or report.secret
        entry = Entry(
            unit.now if report.at is None else report.at,
            tuple(events),
            character=self.id,
            name=character.name,
            owner=character.owner,
            track=self.secret,
            audience=GMS if concealed else unit.actor.id if report.private else EVERYONE,
            by=0 if report.by_bot else unit.actor.id,
            override=report.override,
            entered=report.entered,
            ask=ask,
            ping=report.ping,
            ping_gm=report.ping_gm,
            for_gm=report.for_gm,
            offers=report.offers,
        )
        gm_id = (self.track.gm_id or unit.campaign.last_gm) if concealed else 0
        place = report.place or self._place_of_actor()
        unit.output.add(PendingEntry(entry, report, place[0] if place else 0, gm_id))

    def ruling(self, poison: str) -> Report:
        """For a GM's decision, which is told where that poison posts."""
        return Report(place=self.place_of(poison), override=True, apart=self.is_covered(poison))

    def is_covered(self, poison: str) -> bool:
        return any(each.known_as == poison and not each.revealed for each in self.character.covers)

    def place_of(self, poison: str) -> Place:
        return self.track.places.get(poison) or self._place_of_actor()

    def _place_of_actor(self) -> Place:
        """The bot, and a GM in a DM, have none: then it is where the character was last dosed."""
        return self.unit.place or next(reversed(self.track.places.values()), ())

    def remember_place(self, poison: str, place: Place) -> None:
        body = self.body
        current = {
            NO_POISON,
            *(p.poison.name for p in body.poisonings),
            *(c.poison for c in body.calls),
        }
        places = {name: at for name, at in self.track.places.items() if name in current - {poison}}
        self.update_track(places=places | {poison: place})

    def bring_into_the_open(self) -> None:
        """One whom a secret dose made is hidden only until something happens to them openly."""
        if self.character.hidden:
            self.update_character(hidden=False)

    def _remember_where_they_fell(
        self, place: Place | None, events: Sequence[Event | Notice]
    ) -> None:
        """Waking and the like are asked where they came about, if the players can see that."""
        if any(isinstance(event, Became | Called) for event in events):
            place, places = place or self._place_of_actor(), self.track.places
            if place[:1] == (self.unit.campaign.gm_channel,):
                place = next(reversed(places.values()), place)
            self.update_track(places=places | {NO_POISON: place})

    def offer(self, kind: OfferKind, poison: str) -> None:
        self._save(offers.make(self.track, kind, poison))

    def accept(self, offer: Offer) -> str:
        """Use up an offer. Returns the poison that it was about."""
        track, poison = offers.accept(self.track, offer)
        self._save(track)
        return poison


def tracks(unit: UnitOfWork, character: int) -> list[TrackRef]:
    """The open one first."""
    found = unit.characters.find(character)
    return [TrackRef(unit, character, each) for each in found.tracks] if found else []
