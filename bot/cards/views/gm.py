"""The GM's private panel: all that waits for them, and all that they may choose to do."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.cards.kit.card import Button, Card, Menu, Panel, Row, Style, in_rows
from bot.cards.kit.control import Control, OnTrack
from bot.cards.kit.text import bold, dotted, escape, fitted
from bot.cards.posts import buttons, controls, entries, problems, wording
from bot.cards.views import pickers, standing
from bot.engine import names, tiers
from bot.engine.basics import plural
from bot.game.actions import covers, remedies
from bot.game.core import access, offers
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import outbox
from bot.store.entries import Entry
from bot.store.notices import RemedyAsked

_MOST_BUTTONS = 15
_MOST_REQUESTS = 3
_OFFERS: dict[str, tuple[str, type[controls.OnOffer]]] = {
    offers.SOFTEN: ("Only stunned", controls.Soften),
    offers.WAKE: ("Wake", controls.Wake),
    offers.CALL_KNOCKOUT: ("Knockout at 0 hitpoints", controls.CallKnockout),
    offers.FALL: ("Unconscious", controls.Fall),
    offers.START_DYING: ("Dying", controls.StartDying),
    offers.RAISE_LEVEL: ("Raise level", controls.RaiseLevel),
    offers.ADD_ROLL: ("Add a resist", controls.AddRoll),
}


class PickCharacter(Control, frozen=True):
    pattern = "gm-character:{campaign}:0:0:0"


class LiftCover(Control, frozen=True):
    pattern = "lift-cover:{campaign}:{character}:0:{known_as_tag}"
    character: int
    known_as_tag: int


class AskCover(OnTrack, frozen=True):
    pattern = "ask-cover:{campaign}:{character}:{track}:0"


class _Item(NamedTuple):
    ref: TrackRef
    text: str
    buttons: list[Button]
    waits: bool = True  # Otherwise it is the GM's to do or to leave.


def panel(unit: UnitOfWork, character: int = 0) -> Card:
    """For one character, or with 0 for all."""
    access.require_gm(unit, "open the GM's panel")
    ids = [character] if character else [each.id for each in unit.characters.roster()]
    items = [item for id in ids for ref in tracks(unit, id) for item in _items(ref)]
    items.sort(key=lambda item: (not item.waits, not item.ref.body.dying))
    concerned = {item.ref.id: item.ref.character.name for item in items}
    several = len(concerned) > 1
    # With many characters, what is optional is a menu away.
    shown = [item for item in items if item.waits or not several]
    by_name: dict[str, list[str]] = {}
    for item in shown:
        name = ("🔒 " if item.ref.secret else "") + bold(item.ref.character.name)
        by_name.setdefault(name, []).append(item.text)
    said = [dotted(name, *texts) for name, texts in by_name.items()]
    pressable = [
        Button(
            each.label + (buttons.of(item.ref.character.name) if several else ""),
            each.control,
            each.style,
        )
        for item in shown
        for each in item.buttons
    ]
    if not character:
        requests = remedies.requests(unit)
        said += [entries.line(entry) for entry in requests] + _undelivered(unit)
        pressable[:0] = [
            Button(
                each.label + (_which_request(entry) if len(requests) > 1 else ""),
                each.control,
                each.style,
            )
            for entry in requests[:_MOST_REQUESTS]
            for each in buttons.offered(entry.offers, unit.campaign.id)
        ]
    rows: list[Row] = in_rows(pressable[:_MOST_BUTTONS])
    rows.append(pickers.settling(unit, character, [r for id in ids for r in tracks(unit, id)]))
    if several:
        options = {str(id): name for id, name in list(concerned.items())[:25]}
        rows.append(Menu("More for one character", PickCharacter(unit.campaign.id), options))
    text = fitted(said or ["Nothing waits for you."], 4000, "… and {} more")
    return Card([Panel(text, "For the GM")], rows)


def _items(ref: TrackRef) -> Iterator[_Item]:
    unit, character, ask = ref.unit, ref.character, ref.track.ask
    on = unit.campaign.id, ref.id, ref.secret
    entry = Entry(0, character=ref.id, name=character.name, track=ref.secret)
    if ask and not ask.roll and ref.body.dying:
        yield _Item(ref, "dying", buttons.verdict(entry, ask, unit.campaign.id, named=False))
    elif ask and ask.roll and ref.secret:
        needs = f"needs **{wording.needed(ask.roll)}** {wording.aim(ask.roll)}"
        yield _Item(ref, needs, buttons.answering(entry, ask, unit.campaign))
    yield from _tiers(ref)
    on_offer = offers.standing(ref.track)
    if offered := [(_OFFERS[each.kind], each.token) for each in on_offer if each.kind in _OFFERS]:
        optional = [Button(label, control(*on, token)) for (label, control), token in offered]
        said = ", ".join(each.label for each in optional)
        has_no_hitpoints = any(each.kind == offers.CALL_KNOCKOUT for each in on_offer)
        yield _Item(ref, f"your choice: {said}", optional, waits=has_no_hitpoints)
    yield from _unrevealed(ref)


def _unrevealed(ref: TrackRef) -> Iterator[_Item]:
    unit, character = ref.unit, ref.character
    on = unit.campaign.id, ref.id, ref.secret

    def which(poison: str) -> str:
        return (
            buttons.of(poison)
            if len(character.secrets) + len(covers.unrevealed(character)) > 1
            else ""
        )

    if ref.secret:
        telling = [
            Button("Tell symptoms" + which(ref.track.poison), controls.AskSymptoms(*on)),
            Button("Reveal" + which(ref.track.poison), controls.Reveal(*on)),
            Button("Reveal under a cover name" + which(ref.track.poison), AskCover(*on)),
        ]
        said = dotted(f"secret {escape(ref.track.poison)}", standing.unrevealed(ref.body))
        yield _Item(ref, said, telling)
        return
    for each in covers.unrevealed(character):
        control = LiftCover(unit.campaign.id, ref.id, names.tag(each.known_as))
        lift = Button("Reveal" + which(each.poison), control)
        said = f"{escape(each.poison)}, known as {escape(each.known_as)}"
        yield _Item(ref, said, [lift], waits=bool(ref.body.poisoning(each.known_as)))


def _tiers(ref: TrackRef) -> Iterator[_Item]:
    now, on = ref.unit.now, (ref.unit.campaign.id, ref.id, ref.secret)
    felt = [each for each in ref.body.tiers if each.stands(now)]
    unchosen, harmful = ref.body.unchosen(now), list(filter(tiers.asks_for_harm, felt))
    if unchosen:
        pick = Button("Pick penalty", controls.OpenPicker(*on, unchosen[0].failure), Style.MAIN)
        yield _Item(ref, f"{plural(len(unchosen), 'tier')} to be chosen", [pick])
    if harmful:
        deal = Button("Deal damage or Red", controls.AskDamage(*on, harmful[0].failure))
        yield _Item(ref, f"damage to give for {plural(len(harmful), 'failure')}", [deal])
    if felt and felt[-1].level:
        last = felt[-1]
        optional = (
            [Button("Change the last failure", pickers.ChangeTier(*on, last.failure))]
            if last.chosen
            else []
        )
        if tiers.offers_knockout(ref.victim, last):
            optional.append(Button("Call for Knockout", controls.AskKnockout(*on, last.failure)))
        if optional:
            said = f"last felt {wording.level_name(last.level)}, from {escape(last.poison)}"
            yield _Item(ref, said, optional, waits=False)


def _which_request(entry: Entry) -> str:
    asked = (event.remedy for event in entry.events if isinstance(event, RemedyAsked))
    return f"{buttons.of(next(asked, ''))} for {names.shorten(entry.name, 24)}"


def _undelivered(unit: UnitOfWork) -> list[str]:
    stuck = outbox.undelivered(unit.db, unit.campaign.id)
    return [f"⚠️ {plural(each.posts, 'post')} held. {problems.line(each.problem)}" for each in stuck]
