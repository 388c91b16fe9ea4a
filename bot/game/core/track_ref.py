"""One track of one character at the unit: where the game meets the engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.engine import condition, tiers
from bot.engine.basics import Refusal
from bot.engine.body import Body, Condition, Victim
from bot.engine.events import Agony, Became, Called, Event, Felt, Hurt, Noted, Rolled, Step
from bot.engine.levels import FEELINGS
from bot.engine.roll import RollKind
from bot.game.core.unit_of_work import STALE, News, UnitOfWork, new_token
from bot.store.entries import EVERYONE, GMS, Entry
from bot.store.records import OPEN, Character, Place, Track, Verb

Offer = tuple[Verb, int]


@dataclass(slots=True)
class TrackRef:
    unit: UnitOfWork
    id: int
    secret: int = OPEN

    @property
    def character(self) -> Character:
        return self.unit.characters.get(self.id) or self.unit.character(self.id)

    @property
    def track(self) -> Track:
        return self._track_of(self.character)

    @property
    def body(self) -> Body:
        return self._track_of(self.character).body

    @property
    def victim(self) -> Victim:
        character, round_length = self.character, self.unit.campaign.settings.round_length
        if self.secret:
            return Victim(character.sheet, self.body, character.open.body, round_length)
        return Victim(character.sheet, character.open.body, None, round_length)

    def _track_of(self, character: Character) -> Track:
        track = character.secrets.get(self.secret) if self.secret else character.open
        if track is None:
            raise Refusal(STALE)
        return track

    def update(self, **changes: Any) -> None:
        """Change fields of the character."""
        self.unit.save(replace(self.character, **changes))

    def change(self, **changes: Any) -> None:
        """Change fields of the track."""
        character = self.character
        track = replace(self._track_of(character), **changes)
        if self.secret:
            self.unit.save(replace(character, secrets=character.secrets | {self.secret: track}))
        else:
            self.unit.save(replace(character, open=track))

    def become(self, victim: Victim) -> None:
        before = self.body
        self.change(body=victim.body)
        character = self.character
        if victim.sheet is not character.sheet:
            self.update(sheet=victim.sheet)
        if character.secrets and not self.secret:
            self._pass_on_to_secrets(before, victim.body)

    def _pass_on_to_secrets(self, before: Body, after: Body) -> None:
        """They too stop for the dying, and call for no Knockout from the unconscious."""
        for secret in tracks(self.unit, self.id)[1:]:
            if before.dying and not after.dying:
                secret.change(body=condition.delayed(secret.body, self.unit.now - before.dying.at))
            if after.unconscious and not before.unconscious:
                secret.become(condition.without_knockouts(secret.victim))

    def take(self, step: Step, poison: str | None = None, *more: Offer, **marks: Any) -> News:
        """Keep the state that a step of the engine leads to, and report its events."""
        victim, events = step
        self.become(victim)
        if victim.body.unconscious or (poison is None and (victim.body.calls or victim.body.dying)):
            self._settle_place(poison, events)
        offers = (*self._offers(victim, events), *more)
        return self.report(poison, events=tuple(events), offers=offers, **marks)

    def note(
        self, text: str, poison: str | None = None, *, post: bool = True, **marks: Any
    ) -> News:
        news = self.report(poison, events=(Noted(text),), **marks)
        if not post:
            news.channel = None
        return news

    def report(self, poison: str | None, *, private: bool = False, **fields: Any) -> News:
        unit, character = self.unit, self.character
        concealed = bool(self.secret) or character.hidden
        audience = GMS if concealed else unit.actor.id if private else EVERYONE
        fields.setdefault("at", unit.now)
        fields.setdefault("by", unit.actor.id)
        entry = Entry(
            **fields,
            character=self.id,
            name=character.name,
            owner=character.owner,
            track=self.secret,
            audience=audience,
        )
        keeper = (self.track.keeper or unit.campaign.last_gm) if concealed else 0
        place = self.place(poison)
        unit.news.append(News(entry, place[0] if place else 0, keeper))
        return unit.news[-1]

    def place(self, poison: str | None) -> Place:
        """Where a poison posts. The rolls of no poison, "", have a place too; None means here."""
        places = self.track.places
        place = None if poison is None else places.get(poison)
        return place or self.unit.place or next(reversed(places.values()), ())

    def _settle_place(self, poison: str | None, events: list[Event]) -> None:
        """Waking and the like are asked where they came about, if the players can see that."""
        if any(isinstance(event, Became | Called) for event in events):
            place, places = self.place(poison), self.track.places
            if place[:1] == (self.unit.campaign.gm_channel,):
                place = next(reversed(places.values()), place)
            self.change(places=places | {"": place})

    def offer(self, verb: Verb, poison: str = "") -> Offer:
        """A button that works once, and only until the next of its kind is offered."""
        token = new_token()
        self.change(offers=self.track.offers | {verb: (token, poison)})
        return verb, token

    def accept(self, verb: Verb, token: int) -> str:
        """Use up an offer. Returns the poison that it was about."""
        offers = dict(self.track.offers)
        offered, poison = offers.pop(verb, (None, ""))
        if offered != token:
            raise Refusal(STALE)
        self.change(offers=offers)
        return poison

    def _offers(self, victim: Victim, events: Iterable[Event]) -> list[Offer]:
        """The choices that these events put before the GM."""
        offers: list[Offer] = []
        failed = None
        for event in events:
            if isinstance(event, Rolled):
                failed = None if event.success else event.roll
                if failed and failed.plain and failed.kind is RollKind.DEATH:
                    offers.append(self.offer(Verb.START_DYING))
                elif failed and failed.plain and failed.kind is RollKind.KNOCKOUT:
                    offers.append(self.offer(Verb.FALL))
            elif isinstance(event, Felt):
                offers += self._tier_offers(victim) if event.level else []
                if self.secret:
                    offers += [(Verb.SYMPTOMS, 0), (Verb.REVEAL, 0)]
            elif isinstance(event, Hurt):
                if event.damage and not event.hitpoints and not victim.is_unconscious:
                    offers.append(self.offer(Verb.CALL_KNOCKOUT, failed.poison if failed else ""))
            elif isinstance(event, Agony):
                offers.append((Verb.PICKER, victim.body.failures))
            elif isinstance(event, Became) and failed:
                if self.secret:
                    offers.append((Verb.REVEAL, 0))
                elif event.condition is Condition.UNCONSCIOUS:
                    offers += [self.offer(verb, failed.poison) for verb in (Verb.SOFTEN, Verb.WAKE)]
        return offers

    def _tier_offers(self, victim: Victim) -> list[Offer]:
        # A tier that the failure has just opened is the last one.
        reaction = victim.body.tiers[-1]
        waiting = [r for r in victim.body.unchosen(self.unit.now) if r.poison == reaction.poison]
        lethal = FEELINGS[reaction.level].offers_lethal
        wanted = {
            Verb.PICKER: waiting == [reaction],  # One picker, however many tiers are open.
            Verb.ASK_DAMAGE: reaction.asks_damage or lethal,
            Verb.ASK_KNOCKOUT: tiers.offers_knockout(victim, reaction),
        }
        return [(verb, reaction.failure) for verb, offered in wanted.items() if offered]


def tracks(unit: UnitOfWork, character: int) -> list[TrackRef]:
    found = unit.find(character)
    return [TrackRef(unit, character, each) for each in found.tracks] if found else []
