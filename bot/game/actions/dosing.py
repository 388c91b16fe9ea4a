"""Giving poison: to a member, to a list of characters, and again."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import names, odds, poisoning, span
from bot.engine.basics import Record, Refusal, within
from bot.engine.body import Poisoning
from bot.engine.poison import Poison
from bot.game.core import access, asks, limits, offers, roster, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Posted, Report
from bot.game.core.people import Actor
from bot.game.core.track_ref import NO_POISON, TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import homebrew
from bot.store.records import Mode, Offer, OfferKind, Track

SERVE = OfferKind("serve")


class Order(Record, frozen=True, kw_only=True):
    """A dose as the GM typed it."""

    poison: str
    servings: int | None = None
    grams: float | None = None
    injected: bool = False
    recent: bool | None = None
    delay: str | None = None
    secret: bool = False


class GroupDose(Record, frozen=True):
    """A dose for several characters, kept for the button that confirms or repeats it."""

    order: Order
    characters: tuple[int, ...]
    newcomers: tuple[str, ...] = ()


class Strangers(Record, frozen=True):
    """Names that are nobody's yet, each with what may have been meant."""

    hints: list[str]
    token: int


class Dosed(Posted, frozen=True):
    guild: int
    at_risk: list[tuple[str, odds.OddsInput]]  # By name, those whom it could kill: for a GM only.


_AWAITING_NPCS = Drafts("create-npcs", GroupDose)
_SERVED = Drafts(SERVE, GroupDose, most=20)


def apply(unit: UnitOfWork, order: Order, member: Actor) -> Dosed:
    poison, dose = _prepare(unit, order)
    if member.id != unit.actor.id:
        access.require_gm(unit, "poison someone else's character")
    ref = roster.played_by(unit, member, secretly=order.secret)
    return _dosed(unit, [_expose(ref, order, poison, dose)], poison)


def dose(
    unit: UnitOfWork, order: Order, typed: str, mentioned: Sequence[Actor] = ()
) -> Dosed | Strangers:
    _prepare(unit, order)
    for member in mentioned if unit.actor_is_gm else ():
        roster.played_by(unit, member, secretly=order.secret)
    listed = visibility.roster(unit, unit.viewer)
    typed_names = (
        [typed]
        if roster.lookup(listed, typed)
        else roster.MENTION.sub(r",\g<0>,", typed).split(",")
    )
    wanted = {names.key(name): name.strip() for name in typed_names if names.key(name)}.values()
    within("The number of characters", len(wanted), 1, limits.DOSED_AT_ONCE)
    found = {name: roster.lookup(listed, name) for name in wanted}
    known = tuple(dict.fromkeys(each.id for each in found.values() if each))
    newcomers = tuple(names.clean_name(name) for name, each in found.items() if not each)
    if not newcomers:
        return _serve(unit, GroupDose(order, known))
    unknown = [names.unknown("character", name, [c.name for c in listed]) for name in newcomers]
    if any(map(roster.MENTION.fullmatch, newcomers)):
        raise Refusal("Someone that you mention has no character, and I cannot make them one.")
    if not unit.actor_is_gm:
        raise unknown[0]
    token = _AWAITING_NPCS.put(unit, GroupDose(order, known, newcomers))
    return Strangers([str(each) for each in unknown], token)


def dose_with_new_npcs(unit: UnitOfWork, token: int) -> Dosed:
    access.require_gm(unit, "create NPCs")
    group = _AWAITING_NPCS.take(unit, token)
    npcs = [roster.introduce(unit, name, 0, hidden=group.order.secret) for name in group.newcomers]
    return _serve(unit, GroupDose(group.order, (*group.characters, *(npc.id for npc in npcs))))


def serve_again(unit: UnitOfWork, token: int) -> Dosed:
    group = _SERVED.take(unit, token)
    present = [
        id for id in group.characters if (c := unit.characters.find(id)) and not c.open.body.dead
    ]
    if not present:
        raise Refusal("None of those characters is left.")
    return _serve(unit, replace(group, characters=tuple(present)))


def _serve(unit: UnitOfWork, group: GroupDose) -> Dosed:
    poison, dose = _prepare(unit, group.order)
    again, exposed = Offer(SERVE, _SERVED.put(unit, group)), []
    for id in group.characters:
        ref = TrackRef(unit, id)
        access.require_control(ref, "dose them")
        exposed.append(_expose(ref, group.order, poison, dose, again))
    return _dosed(unit, exposed, poison)


def _dosed(unit: UnitOfWork, exposed: list[TrackRef], poison: Poison) -> Dosed:
    at_risk = [
        (ref.character.name, odds.stakes(ref.victim, running, unit.now))
        for ref in exposed
        if unit.actor_is_gm
        and (running := ref.body.poisoning(poison.name))
        and running.poison.can_kill
    ]
    return Dosed(unit.campaign.guild, at_risk)


def _prepare(unit: UnitOfWork, order: Order) -> tuple[Poison, poisoning.Dose]:
    if order.secret or order.injected or order.recent is not None:
        access.require_gm(unit, "use the options secret, injected and recent")
    poison = visibility.poison(unit, unit.viewer, order.poison)
    if order.grams is not None and order.servings is not None:
        raise Refusal("Give servings or grams, not both.")
    servings = 1 if order.servings is None else order.servings
    if order.grams is not None:
        servings = poison.servings_in(order.grams)
    within("Servings", servings, 1, poisoning.MOST_SERVINGS)
    campaign = unit.campaign
    fast = poison.duration.length(campaign.settings.round_length) < span.MINUTE
    unattended = order.secret or campaign.clock.paused or campaign.settings.rolls is Mode.AUTO
    delay = span.parse(order.delay) if order.delay else None
    return poison, poisoning.Dose(
        servings, order.injected, order.recent, delay, holds=fast and not unattended
    )


def _expose(
    ref: TrackRef, order: Order, poison: Poison, dose: poisoning.Dose, *more: Offer
) -> TrackRef:
    """Returns the track on which the poisoning runs."""
    unit = ref.unit
    if ref.body.dead:
        raise Refusal(f"{ref.character.name} is dead.")
    access.require_able(ref)
    if order.secret:
        ref = _secret_track(ref, poison)
    else:
        _bring_into_the_open(ref, poison)
    body = ref.body
    before = body.poisoning(poison.name)
    if not before and len(body.poisonings) >= limits.POISONINGS:
        raise Refusal(f"A character can have {limits.POISONINGS} poisonings at most.")
    step = poisoning.expose(ref.victim, poison, dose, unit.now)
    running = step[0].body.poisoning(poison.name)
    assert running
    name, offered = running.poison.name, [*more]
    if before and not before.is_lasting:
        offered += _raises(ref, running)
        if (ask := ref.track.ask) and ask.roll and ask.roll.poison == name:
            asks.withdraw(ref)  # It is asked again below this dose, with the new sum.
    else:
        remember_place(ref, name, unit.place or ref.place_of(name))
    ref.apply_step(step, Report(place=ref.place_of(name), offers=tuple(offered)))
    return ref


def remember_place(ref: TrackRef, poison: str, place: Sequence[int]) -> None:
    body = ref.body
    current = (
        {each.poison.name for each in body.poisonings}
        | {c.poison for c in body.calls}
        | {NO_POISON}
    )
    places = {name: at for name, at in ref.track.places.items() if name in current - {poison}}
    ref.update_track(places=places | {poison: tuple(place)})


def _raises(ref: TrackRef, running: Poisoning) -> list[Offer]:
    name = running.poison.name
    raises = [ref.offer(offers.ADD_ROLL, name)]
    if running.course.level < running.poison.max_effect:
        raises.insert(0, ref.offer(offers.RAISE_LEVEL, name))
    return raises


def _secret_track(ref: TrackRef, poison: Poison) -> TrackRef:
    tag, unit = names.tag(poison.name), ref.unit
    secrets = ref.character.secrets
    if tag not in secrets and len(secrets) >= limits.POISONINGS:
        raise Refusal(
            f"A character can have {limits.POISONINGS} secret poisonings at most. "
            "Reveal or cure one."
        )
    track = replace(secrets.get(tag, Track(poison=poison.name)), gm_id=unit.actor.id)
    ref.update_character(secrets=secrets | {tag: track})
    return TrackRef(unit, ref.id, tag)


def _bring_into_the_open(ref: TrackRef, poison: Poison) -> None:
    if ref.character.hidden:
        ref.update_character(hidden=False)
    if ref.unit.actor_is_gm:  # A player's dose is of the built-in poison of that name.
        make_known(ref.unit, poison.name)


def make_known(unit: UnitOfWork, poison: str) -> None:
    """Homebrew that has been used openly is there for players to look up."""
    tag = names.tag(poison)
    own = homebrew.get(unit.db, unit.campaign.guild, tag)
    if own and not own.known:
        unit.put_homebrew(tag, replace(own, known=True))
