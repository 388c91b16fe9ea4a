"""Giving poison: to a member, to a list of characters, and again."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.dice import roll_die
from bot.engine import exposure, names, odds, span
from bot.engine.basics import Record, Refusal, within
from bot.engine.events import Exposed, Noted
from bot.engine.poison import MOST_SERVINGS, Poison
from bot.game.actions import covers, styles
from bot.game.core import access, asks, groups, limits, offers, roster, visibility
from bot.game.core.drafts import Drafts
from bot.game.core.output import Posted, Report
from bot.game.core.people import Actor
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Mode, Offer, Track


class Order(Record, frozen=True, kw_only=True):
    """A dose as the GM typed it."""

    poison: str
    servings: int | None = None
    grams: float | None = None
    injected: bool = False
    recent: bool | None = None
    delay: str | None = None
    secret: bool = False
    known_as: str | None = None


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
    """The rest is for a GM's private follow-ups."""

    guild: int
    campaign: int
    poison: str
    at_risk: list[tuple[str, odds.OddsInput]]  # By name, those whom it could kill.
    offers_style: bool


_AWAITING_NPCS = Drafts("create-npcs", GroupDose)
_SERVED = Drafts("serve", GroupDose, most=5)


def apply(unit: UnitOfWork, order: Order, member: Actor) -> Dosed:
    poison, dose = _prepare(unit, order)
    if member.id != unit.actor.id:
        access.require_gm(unit, "poison someone else's character")
    return _give([roster.played_by(unit, member, secretly=order.secret)], order, poison, dose)


def dose(
    unit: UnitOfWork, order: Order, typed: str, members: Sequence[groups.Member] = ()
) -> Dosed | Strangers:
    _prepare(unit, order)
    found = groups.find(unit, typed, groups.Selection(secret=order.secret, members=members))
    known = tuple(ref.id for ref in found.refs)
    if not found.unknown:
        return _serve(unit, GroupDose(order, known))
    hints = [groups.unknown(unit, name) for name in found.unknown]
    if not unit.actor_is_gm:
        raise hints[0]
    newcomers = tuple(map(roster.new_name, found.unknown))
    return Strangers(
        list(map(str, hints)), _AWAITING_NPCS.put(unit, GroupDose(order, known, newcomers))
    )


def dose_with_new_npcs(unit: UnitOfWork, token: int) -> Dosed:
    access.require_gm(unit, "create NPCs")
    group = _AWAITING_NPCS.take(unit, token)
    npcs = [roster.introduce(unit, name, 0, hidden=group.order.secret) for name in group.newcomers]
    return _serve(unit, GroupDose(group.order, (*group.characters, *(npc.id for npc in npcs))))


def serve_again(unit: UnitOfWork, token: int) -> Dosed:
    group = _SERVED.take(unit, token)
    found = filter(None, map(unit.characters.find, group.characters))
    present = tuple(each.id for each in found if not each.open.body.dead)
    if not present:
        raise Refusal("None of those characters is left.")
    return _serve(unit, GroupDose(replace(group.order, delay=None), present))


def _serve(unit: UnitOfWork, group: GroupDose) -> Dosed:
    if group.order.known_as:  # Before the poison is looked up, whose name an error could give.
        access.require_gm(unit, "serve that")
    refs = [TrackRef(unit, id) for id in group.characters]
    for ref in refs:
        access.require_control(ref, "dose them")
    poison, dose = _prepare(unit, group.order)
    return _give(refs, group.order, poison, dose, _SERVED.offer(_SERVED.put(unit, group)))


def _prepare(unit: UnitOfWork, order: Order) -> tuple[Poison, exposure.Dose]:
    if order.secret or order.injected or order.recent is not None or order.known_as:
        access.require_gm(unit, "use the options secret, known-as, injected and recent")
    if order.secret and order.known_as:
        raise Refusal("Give secret or known-as, not both. /poison reveal takes known-as later.")
    if not order.secret:
        access.require_posting(unit)
    poison = visibility.poison(unit, unit.viewer, order.poison)
    if order.grams is not None and order.servings is not None:
        raise Refusal("Give servings or grams, not both.")
    servings = 1 if order.servings is None else order.servings
    if order.grams is not None:
        servings = poison.servings_in(order.grams)
    campaign = unit.campaign
    fast = poison.duration.length(campaign.settings.round_length) < span.MINUTE
    unattended = order.secret or campaign.clock.paused or campaign.settings.rolls is Mode.AUTO
    return poison, exposure.Dose(
        servings=within("Servings", servings, 1, MOST_SERVINGS),
        injected=order.injected,
        recent=order.recent,
        delay=span.parse_one_off(order.delay) if order.delay else None,
        holds=fast and not unattended,
        by_gm=unit.actor_is_gm,
        known_as=covers.cover_name(unit, order.known_as, poison.name) if order.known_as else "",
    )


def _give(
    refs: list[TrackRef], order: Order, poison: Poison, dose: exposure.Dose, *again: Offer
) -> Dosed:
    unit, at_risk = refs[0].unit, []
    for ref in refs:
        if ref.body.dead:
            raise Refusal(f"{ref.character.name} is dead.")
        access.require_able(ref)
        if order.secret:
            ref = _secret_track(ref, poison)
        else:
            ref.bring_into_the_open()
        name = _expose(ref, poison, dose, again)
        running = ref.body.poisoning(name)
        if running and running.poison.can_kill and unit.actor_is_gm:
            at_risk.append((ref.character.name, odds.input_for(ref.victim, running, unit.now)))
    return Dosed(
        unit.campaign.guild, unit.campaign.id, poison.name, at_risk, styles.take_offer(unit)
    )


def _expose(ref: TrackRef, poison: Poison, dose: exposure.Dose, again: tuple[Offer, ...]) -> str:
    """Returns the name under which the poisoning runs."""
    unit = ref.unit
    before = exposure.joined_by(ref.body, poison, dose)
    if not before and len(ref.body.poisonings) >= limits.POISONINGS:
        raise Refusal(f"A character can have {limits.POISONINGS} poisonings at most.")
    victim, events = exposure.expose(ref.victim, poison, dose, unit.now, roll_die)
    assert isinstance(events[0], Exposed)
    name = events[0].poison
    running = victim.body.poisoning(name)
    assert running
    if events[0].joined:
        if (ask := ref.track.ask) and ask.roll and ask.roll.poison == name:
            asks.withdraw(ref)  # It is asked again below this dose, with the new sum.
    else:
        ref.remember_place(name, unit.place or ref.place_of(name))
    if running.cover and not before:
        covers.remember(ref, name, poison.name)
    elif not (running.cover or ref.secret) and dose.by_gm:  # A player's dose is of what they know.
        covers.make_known(unit, poison.name)
    if raisable := exposure.offers_raise(running):
        ref.offer(offers.RAISE_LEVEL, name)
        ref.offer(offers.ADD_ROLL, name)
    ahead = ref.track.ask and ref.track.ask.roll
    if ahead and ahead.poison != name and running.due <= unit.now:
        events = [*events, Noted("Its roll comes after the one that is waiting.")]
    report = Report(
        place=ref.place_of(name),
        offers=() if running.cover else again,  # Nobody is served a fever.
        for_gm=raisable,
        apart=bool(running.cover),
    )
    ref.apply_step((victim, events), report)
    return name


def _secret_track(ref: TrackRef, poison: Poison) -> TrackRef:
    unit, secrets = ref.unit, ref.character.secrets
    running = (tag for tag, track in secrets.items() if poison.is_called(track.poison))
    tag = next(running, names.tag(poison.name))
    if tag not in secrets and len(secrets) >= limits.POISONINGS:
        raise Refusal(
            f"A character can have {limits.POISONINGS} secret poisonings at most. "
            "Reveal or cure one."
        )
    track = replace(secrets.get(tag, Track(poison=poison.name)), gm_id=unit.actor.id)
    ref.update_character(secrets=secrets | {tag: track})
    return TrackRef(unit, ref.id, tag)
