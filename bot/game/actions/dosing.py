"""Giving poison: to a member, to a list of characters, and again."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import names, odds, poisoning, span
from bot.engine.basics import Record, Refusal, within
from bot.engine.body import Poisoning
from bot.engine.poison import Poison
from bot.game.core import access, asks, limits, roster, visibility
from bot.game.core.track_ref import Offer, TrackRef
from bot.game.core.unit_of_work import Actor, UnitOfWork
from bot.store import homebrew
from bot.store.records import Mode, Track, Verb

Risks = list[tuple[str, odds.OddsInput]]


class Order(Record, frozen=True):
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


def apply(unit: UnitOfWork, order: Order, member: Actor, risks: Risks) -> None:
    poison, dose = _prepare(unit, order)
    if member.id != unit.actor.id:
        access.require_gm(unit, "poison someone else's character")
    _expose(roster.played_by(unit, member, secretly=order.secret), order, poison, dose, risks)


def dose(
    unit: UnitOfWork, order: Order, typed: str, risks: Risks, mentioned: Sequence[Actor] = ()
) -> Strangers | None:
    _prepare(unit, order)
    for member in mentioned if access.is_gm(unit) else ():
        roster.played_by(unit, member, secretly=order.secret)
    listed = visibility.roster(unit)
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
        _serve(unit, GroupDose(order, known), risks)
        return None
    unknown = [names.unknown("character", name, [c.name for c in listed]) for name in newcomers]
    if any(map(roster.MENTION.fullmatch, newcomers)):
        raise Refusal("Someone that you mention has no character, and I cannot make them one.")
    if not access.is_gm(unit):
        raise unknown[0]
    token = unit.put_draft(Verb.CREATE_NPCS, GroupDose(order, known, newcomers))
    return Strangers([str(each) for each in unknown], token)


def dose_with_new_npcs(unit: UnitOfWork, token: int, risks: Risks) -> None:
    access.require_gm(unit, "create NPCs")
    round = unit.take_draft(Verb.CREATE_NPCS, token, GroupDose)
    npcs = [roster.introduce(unit, name, 0, hidden=round.order.secret) for name in round.newcomers]
    _serve(unit, GroupDose(round.order, (*round.characters, *(npc.id for npc in npcs))), risks)


def serve_again(unit: UnitOfWork, token: int, risks: Risks) -> None:
    round = unit.take_draft(Verb.SERVE, token, GroupDose)
    present = [id for id in round.characters if (c := unit.find(id)) and not c.open.body.dead]
    if not present:
        raise Refusal("None of those characters is left.")
    _serve(unit, replace(round, characters=tuple(present)), risks)


def _serve(unit: UnitOfWork, round: GroupDose, risks: Risks) -> None:
    poison, dose = _prepare(unit, round.order)
    again = (Verb.SERVE, unit.put_draft(Verb.SERVE, round, keep=20))
    for id in round.characters:
        ref = TrackRef(unit, id)
        access.require_control(ref, "dose them")
        _expose(ref, round.order, poison, dose, risks, again)


def _prepare(unit: UnitOfWork, order: Order) -> tuple[Poison, poisoning.Dose]:
    if order.secret or order.injected or order.recent is not None:
        access.require_gm(unit, "use the options secret, injected and recent")
    poison = visibility.poison(unit, order.poison)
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
    ref: TrackRef, order: Order, poison: Poison, dose: poisoning.Dose, risks: Risks, *more: Offer
) -> None:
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
    name, offers = running.poison.name, [*more]
    if before and not before.is_lasting:
        offers += _raises(ref, running)
        if (ask := ref.track.ask) and ask.roll and ask.roll.poison == name:
            asks.withdraw(ref)  # It is asked again below this dose, with the new sum.
    else:
        remember_place(ref, name, unit.place or ref.place(name))
    ref.take(step, name, *offers)
    if running.poison.can_kill and access.is_gm(unit):
        risks.append((ref.character.name, odds.stakes(step[0], running, unit.now)))


def remember_place(ref: TrackRef, poison: str, place: Sequence[int]) -> None:
    body = ref.body
    current = {each.poison.name for each in body.poisonings} | {c.poison for c in body.calls} | {""}
    places = {name: at for name, at in ref.track.places.items() if name in current - {poison}}
    ref.change(places=places | {poison: tuple(place)})


def _raises(ref: TrackRef, running: Poisoning) -> list[Offer]:
    name = running.poison.name
    offers = [ref.offer(Verb.ADD_ROLL, name)]
    if running.course.level < running.poison.max_effect:
        offers.insert(0, ref.offer(Verb.RAISE_LEVEL, name))
    return offers


def _secret_track(ref: TrackRef, poison: Poison) -> TrackRef:
    tag, unit = names.tag(poison.name), ref.unit
    secrets = ref.character.secrets
    if tag not in secrets and len(secrets) >= limits.POISONINGS:
        raise Refusal(
            f"A character can have {limits.POISONINGS} secret poisonings at most. "
            "Reveal or cure one."
        )
    track = replace(secrets.get(tag, Track(poison=poison.name)), keeper=unit.actor.id)
    ref.update(secrets=secrets | {tag: track})
    return TrackRef(unit, ref.id, tag)


def _bring_into_the_open(ref: TrackRef, poison: Poison) -> None:
    if ref.character.hidden:
        ref.update(hidden=False)
    if access.is_gm(ref.unit):  # A player's dose is of the built-in poison of that name.
        make_known(ref.unit, poison.name)


def make_known(unit: UnitOfWork, poison: str) -> None:
    """Homebrew that has been used openly is there for players to look up."""
    tag = names.tag(poison)
    own = homebrew.get(unit.db, unit.campaign.guild, tag)
    if own and not own.known:
        unit.shelve(tag, replace(own, known=True))
