"""The GM's hand on a running poisoning: curing, adjusting, and what to tell of a secret one."""

from msgspec.structs import replace

from bot.engine import names, poisoning, span
from bot.engine import reveal as engine_reveal
from bot.engine.basics import Record, Refusal, plural, signed, within
from bot.engine.body import Body, Poisoning
from bot.engine.events import Event, Noted
from bot.engine.levels import LEVELS, Level
from bot.engine.sheet import LARGEST
from bot.game.actions import dosing
from bot.game.core import access, asks, limits, offers, roster, visibility
from bot.game.core.output import Report
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Offer, Place


class Which(Record, frozen=True, kw_only=True):
    """A poisoning as typed. Whatever is left out must be obvious."""

    character: str | None = None
    poison: str | None = None
    secret: bool | None = None


class Adjustment(Record, frozen=True, kw_only=True):
    reason: str | None = None
    level: Level | None = None
    modifier: int | None = None
    rolls_left: int | None = None
    lasting_every: str | None = None
    lasting_damage: int | None = None
    lasting_penalty: int | None = None
    here: bool = False


def _find(unit: UnitOfWork, which: Which) -> tuple[TrackRef, str]:
    ids = (
        [roster.named(unit, which.character).id]
        if which.character
        else [each.id for each in visibility.roster(unit, unit.viewer)]
    )
    found = [
        (ref, name)
        for id in ids
        for ref in tracks(unit, id)
        if which.secret in (None, bool(ref.secret))
        for name in _poisons(ref)
    ]
    if which.poison:
        running = [name for _, name in found]
        typed = names.key(which.poison)
        if typed not in map(names.key, running):  # An alias, or a typo.
            typed = names.key(visibility.poison(unit, unit.viewer, which.poison).name)
        found = [(ref, name) for ref, name in found if names.key(name) == typed]
    # An open poisoning is the obvious one, so that a secret beside it changes nothing.
    found = [each for each in found if not each[0].secret] or found
    if not found:
        raise Refusal("There is no such poisoning. /poison status lists them.")
    if len(found) > 1:
        some = "; ".join(f"{ref.character.name}: {name}" for ref, name in found[:10])
        raise Refusal(f"Say which character and poison you mean. There are {len(found)}: {some}.")
    return found[0]


def _poisons(ref: TrackRef) -> list[str]:
    if ref.secret:
        return [ref.track.poison]
    return [each.poison.name for each in ref.body.poisonings]


def _running(ref: TrackRef, name: str) -> Poisoning:
    running = ref.body.poisoning(name)
    if running is None:
        raise Refusal(f"{name} has run its course.")
    return running


def _because(reason: str | None) -> str:
    return f" Reason: {names.clean('A reason', reason, limits.TEXT)}" if reason else ""


def cure(unit: UnitOfWork, which: Which, reason: str | None) -> None:
    access.require_gm(unit, "cure a poisoning")
    ref, name = _find(unit, which)
    if running := ref.body.poisoning(name):
        victim, events = poisoning.cure(ref.victim, running)
        told: list[Event] = [Noted(f"Cured of {name}.{_because(reason)}")]
        ref.apply_step((victim, told + events), ref.ruling(name))
    else:
        ref.note(f"What {name} did in secret is forgotten.", ref.ruling(name))
    body = ref.body
    harmless = not (body.damage or body.red or body.penalties or body.unconscious or body.dying)
    if ref.secret and (harmless or not running):
        _drop_secret(ref)


def adjust(unit: UnitOfWork, which: Which, change: Adjustment) -> None:
    access.require_gm(unit, "adjust a poisoning")
    _adjust(*_find(unit, which), change)


def raise_after_dose(ref: TrackRef, offer: Offer) -> None:
    access.require_gm(ref.unit, "raise a poisoning")
    name = ref.accept(offer)
    running = _running(ref, name)
    if running.is_lasting:
        raise Refusal(STALE)
    change = Adjustment(
        reason="a further dose", rolls_left=running.active_resists - running.rolled + 1
    )
    if offer.kind == offers.RAISE_LEVEL:
        raised = LEVELS[min(running.course.level + 1, Level.LETHAL)]
        change = Adjustment(reason=change.reason, level=raised)
    _adjust(ref, name, change)


def _adjust(ref: TrackRef, name: str, change: Adjustment) -> None:
    unit, running = ref.unit, _running(ref, name)
    after, lasting, said = running, running.poison.lasting, []
    if change.level is not None:
        after = poisoning.at_level(after, change.level)
        said.append(f"level {change.level.label}")
    if change.modifier is not None:
        total = within("The modifier in all", after.modifier + change.modifier, -LARGEST, LARGEST)
        after = replace(after, modifier=total)
        said.append(f"{signed(change.modifier)} to its resists ({signed(total)} in all)")
    if change.lasting_every:
        lasting = replace(lasting, every=span.parse(change.lasting_every))
        said.append(f"lasting checks every {lasting.every}")
        if after.is_lasting:
            interval = lasting.every.length(unit.campaign.settings.round_length)
            after = replace(after, due=unit.now + interval)
    if change.lasting_damage is not None:
        lasting = replace(lasting, damage=within("Damage", change.lasting_damage, 0, LARGEST))
        said.append(f"{lasting.damage} damage for each failed lasting check")
    if change.lasting_penalty is not None:
        penalty = within("The lasting penalty", change.lasting_penalty, -LARGEST, 0)
        lasting = replace(lasting, all_resists=penalty)
        said.append(f"{signed(penalty)} to all resists while it lingers")
    after = replace(after, poison=replace(after.poison, lasting=lasting))
    victim, events = ref.victim.with_poisoning(running, after), list[Event]()
    if change.rolls_left is not None:
        victim, events = poisoning.set_rolls_left(victim, after, change.rolls_left, unit.now)
        said.append(f"{plural(change.rolls_left, 'active resist')} left")
    if change.here:
        dosing.remember_place(ref, running.poison.name, unit.place)
        asks.withdraw(ref)
        said.append("posts in this channel from now on")
    if not said:
        raise Refusal("Give something to change, such as level, modifier or rolls-left.")
    note = Noted(f"{name} adjusted: {', '.join(said)}.{_because(change.reason)}")
    ref.apply_step((victim, [note, *events]), ref.ruling(running.poison.name))


def find_secret(unit: UnitOfWork, which: Which) -> TrackRef:
    access.require_gm(unit, "reveal a poisoning")
    return _find(unit, replace(which, secret=True))[0]


def check_secret(ref: TrackRef) -> None:
    access.require_gm(ref.unit, "reveal a poisoning")
    if not (ref.secret and ref.track.poison):
        raise Refusal(STALE)


def tell_symptoms(secret: TrackRef, symptoms: str) -> None:
    check_secret(secret)
    text = names.clean("Symptoms", symptoms, limits.TEXT)
    if not text:
        raise Refusal("Write what the character feels.")
    known = TrackRef(secret.unit, secret.id)
    known.update_character(hidden=False)
    known.note(text, Report(place=_public_place(secret)))


def _public_place(secret: TrackRef) -> Place:
    """Where the players are told: where it was applied, unless that was the GM channel."""
    unit, earlier = secret.unit, reversed(secret.character.open.places.values())
    for place in (*secret.track.places.values(), unit.place, *earlier):
        if place and place[0] not in (0, unit.campaign.gm_channel):
            return place
    raise Refusal("Use /poison reveal in the channel where the players should see it.")


def reveal(secret: TrackRef) -> None:
    check_secret(secret)
    unit, track = secret.unit, secret.track
    known = TrackRef(unit, secret.id)
    place = _public_place(secret)
    name = _drop_secret(secret)
    known.update_character(hidden=False)
    dosing.make_known(unit, name)
    if not known.body.poisoning(name):
        dosing.remember_place(known, name, place)
    victim, events = engine_reveal.reveal(known.victim, track.body, unit.now)
    picker = tuple(Offer(offers.PICKER, t.failure) for t in victim.body.unchosen(unit.now)[:1])
    note = Noted(f"Has been poisoned in secret: {name}.{_felt(track.body, unit.now)}")
    report = Report(place=known.place_of(name), offers=picker, reveals=True)
    known.apply_step((victim, [note, *events]), report)


def _felt(body: Body, now: int) -> str:
    standing = [each.text for each in body.penalties if each.stands(now)]
    standing += [f"{each.tier.label} penalty" for each in body.unchosen(now)]
    return (
        f" Suffers: {names.shorten('; '.join(dict.fromkeys(standing)), 1000)}." if standing else ""
    )


def _drop_secret(ref: TrackRef) -> str:
    asks.withdraw(ref)
    secrets = dict(ref.character.secrets)
    name = secrets.pop(ref.secret).poison
    ref.update_character(secrets=secrets)
    return name
