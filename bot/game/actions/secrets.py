"""What the GM tells of a poisoning that is secret or under a cover name."""

from msgspec.structs import replace

from bot.engine import cover, names
from bot.engine import reveal as rules
from bot.engine.basics import Refusal
from bot.engine.body import Body
from bot.game.actions import covers, poisonings
from bot.game.actions.poisonings import Match, Which
from bot.game.core import access, limits
from bot.game.core.output import Report
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.notices import Revealed
from bot.store.records import Place


def reveal_as_typed(
    unit: UnitOfWork, which: Which, *, symptoms: str | None, known_as: str | None
) -> None:
    access.require_gm(unit, "reveal a poisoning")
    if symptoms is not None and known_as is not None:
        raise Refusal("Give symptoms or known-as, not both.")
    ids = poisonings.searched(unit, which)
    found = [each for id in ids for each in poisonings.of(unit, id) if each.ref.secret]
    if symptoms is None and known_as is None:
        for ref in (TrackRef(unit, id) for id in ids):
            found += [Match(ref, c.known_as, c.poison) for c in covers.unrevealed(ref.character)]
    # One that is over can be revealed too, but is not the obvious one.
    running = [each for each in found if each.ref.secret or each.ref.body.poisoning(each.name)]
    if which.poison:
        found = poisonings.matching(unit, running, which) or poisonings.matching(unit, found, which)
    match = poisonings.only(found if which.poison else running or found)
    if not match.ref.secret:
        covers.lift(match.ref, names.tag(match.name))
    elif symptoms is None:
        reveal(match.ref, known_as)
    else:
        tell_symptoms(match.ref, symptoms)


def check(ref: TrackRef) -> None:
    access.require_gm(ref.unit, "reveal a poisoning")
    if not (ref.secret and ref.track.poison):
        raise Refusal(STALE)


def tell_symptoms(secret: TrackRef, symptoms: str) -> None:
    check(secret)
    text = names.clean("Symptoms", symptoms, limits.TEXT)
    if not text:
        raise Refusal("Write what the character feels.")
    known = TrackRef(secret.unit, secret.id)
    known.bring_into_the_open()
    known.note(text, Report(place=_public_place(secret), apart=True))


def _public_place(secret: TrackRef) -> Place:
    """Where the players are told: where it was applied, unless that was the GM channel."""
    unit, earlier = secret.unit, reversed(secret.character.open.places.values())
    for place in (*secret.track.places.values(), unit.place, *earlier):
        if place and place[0] not in (0, unit.campaign.gm_channel):
            if place[0] == unit.channel:
                access.require_posting(unit)
            return place
    raise Refusal("Use /poison reveal in the channel where the players should see it.")


def reveal(secret: TrackRef, known_as: str | None = None) -> None:
    check(secret)
    unit, body, name = secret.unit, secret.body, secret.track.poison
    known, place = TrackRef(unit, secret.id), _public_place(secret)
    forget(secret)
    known.bring_into_the_open()
    if known_as is not None:
        poison, name = name, covers.cover_name(unit, known_as, name)
        body = cover.put_on(body, known.character.sheet, poison, name)
        covers.remember(known, name, poison)
    else:
        covers.make_known(unit, name)
    if not known.body.poisoning(name):
        if body.poisonings and len(known.body.poisonings) >= 2 * limits.POISONINGS:
            raise Refusal(f"{known.character.name} has too many poisonings. Cure one first.")
        known.remember_place(name, place)
    victim, events = rules.reveal(known.victim, body, unit.now)
    revealed = Revealed(name, bool(known_as), _suffered(body, unit.now))
    report = Report(place=known.place_of(name), reveals=True, apart=bool(known_as))
    known.apply_step((victim, [revealed, *events]), replace(report, for_gm=bool(body.tiers)))


def _suffered(body: Body, now: int) -> tuple[str, ...]:
    standing = [each.text for each in body.penalties if each.stands(now)]
    standing += [f"{each.tier.label} penalty" for each in body.unchosen(now)]
    return tuple(dict.fromkeys(standing))


def forget(secret: TrackRef) -> None:
    secrets = {
        tag: track for tag, track in secret.character.secrets.items() if tag != secret.secret
    }
    secret.update_character(secrets=secrets)


def forget_if_harmless(ref: TrackRef) -> None:
    """After a cure. Harm that is left waits for a reveal, or for a second cure."""
    body = ref.body
    harm = body.damage or body.red or body.penalties or body.unconscious or body.dying
    if ref.secret and not (body.poisonings or harm):
        forget(ref)
