"""Trying a remedy. Players see the same of a wrong one as of one that works on a secret."""

from bot.engine import names, poisoning
from bot.engine.basics import Record, Refusal, Text
from bot.engine.body import Victim
from bot.engine.events import Event
from bot.game.actions import secrets
from bot.game.core import access, roster, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Report
from bot.game.core.people import PUBLIC
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import outbox
from bot.store.entries import Entry
from bot.store.notices import Notice, Remedied, RemedyAsked, RemedyRefused
from bot.store.records import Place


class Request(Record, frozen=True):
    character: int
    remedy: Text
    place: Place


REQUESTS = Drafts("remedy", Request, most=10)


def treat(unit: UnitOfWork, typed: str, character: str | None) -> None:
    """A GM's works at once. A player's waits for the GM."""
    remedy = names.clean_name(typed)
    ref = roster.named(unit, character) if character else _obvious(unit)
    _require_alive(ref)
    if unit.actor_is_gm:
        _give(ref, remedy, Report(override=True, apart=True))
        return
    access.require_posting(unit)
    token = REQUESTS.put(unit, Request(ref.id, remedy, unit.place))
    ref.tell([RemedyAsked(remedy)], Report(offers=(REQUESTS.offer(token),)))


def _require_alive(ref: TrackRef) -> None:
    if ref.body.dead:
        raise Refusal(f"{ref.character.name} is dead.")


def _obvious(unit: UnitOfWork) -> TrackRef:
    """The actor's own character, or for a GM the only one who is known to be poisoned."""
    if not unit.actor_is_gm:
        return roster.played_by(unit, unit.actor)
    poisoned = [each for each in visibility.characters(unit, PUBLIC) if each.open.body.poisonings]
    if len(poisoned) != 1:
        raise Refusal("Say which character gets it.")
    return TrackRef(unit, poisoned[0].id)


def requests(unit: UnitOfWork) -> list[Entry]:
    """Those that wait for the GM."""
    posted = (entry for post in outbox.asking(unit.db, unit.campaign.id) for entry in post.entries)
    return [
        entry
        for entry in posted
        if any(each.kind == REQUESTS.purpose for each in {*entry.offers} - unit.output.withdrawn)
    ]


def decide(unit: UnitOfWork, token: int, *, allow: bool) -> None:
    access.require_gm(unit, "allow or refuse a remedy")
    request = REQUESTS.take(unit, token)
    ref, report = TrackRef(unit, request.character), Report(place=request.place, override=True)
    if allow:
        _require_alive(ref)
        _give(ref, request.remedy, report)
    else:
        ref.tell([RemedyRefused(request.remedy)], report)


def _give(ref: TrackRef, remedy: str, report: Report) -> None:
    ref.apply_step(_treated(ref, remedy, [Remedied(remedy)]), report)
    for secret in tracks(ref.unit, ref.id)[1:]:
        victim, events = _treated(secret, remedy, [])
        if events:
            secret.apply_step((victim, events), report)
            secrets.forget_if_harmless(secret)


def _treated(
    ref: TrackRef, remedy: str, events: list[Event | Notice]
) -> tuple[Victim, list[Event | Notice]]:
    victim = ref.victim
    for running in ref.body.poisonings:
        victim, worked = poisoning.treat(victim, running, remedy, ref.unit.now)
        events = [*events, *worked]
    return victim, events
