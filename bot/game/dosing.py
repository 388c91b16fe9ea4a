"""Giving poison: to a member, to a list of characters, and again."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.engine import names, odds, poisoning, span
from bot.engine.basics import Record, Refusal, within
from bot.engine.body import Poisoning
from bot.engine.poison import Poison
from bot.game import access, asks, cast, limits, sight
from bot.game.patient import Offer, Patient
from bot.game.table import Actor, Table
from bot.store import homebrew
from bot.store.records import Mode, Track, Verb

Risks = list[tuple[str, odds.Stakes]]


class Order(Record, frozen=True):
    """A dose as the GM typed it."""

    poison: str
    servings: int | None = None
    grams: float | None = None
    injected: bool = False
    recent: bool | None = None
    delay: str | None = None
    secret: bool = False


class Round(Record, frozen=True):
    """A dose for several characters, kept for the button that confirms or repeats it."""

    order: Order
    characters: tuple[int, ...]
    newcomers: tuple[str, ...] = ()


class Strangers(Record, frozen=True):
    """Names that are nobody's yet, each with what may have been meant."""

    hints: list[str]
    token: int


def apply(table: Table, order: Order, member: Actor, risks: Risks) -> None:
    poison, dose = _prepare(table, order)
    if member.id != table.actor.id:
        access.require_gm(table, "poison someone else's character")
    _expose(cast.played_by(table, member, secretly=order.secret), order, poison, dose, risks)


def dose(
    table: Table, order: Order, typed: str, risks: Risks, mentioned: Sequence[Actor] = ()
) -> Strangers | None:
    _prepare(table, order)
    for member in mentioned if access.is_gm(table) else ():
        cast.played_by(table, member, secretly=order.secret)
    roster = sight.roster(table)
    listed = (
        [typed] if cast.lookup(roster, typed) else cast.MENTION.sub(r",\g<0>,", typed).split(",")
    )
    wanted = {names.key(name): name.strip() for name in listed if names.key(name)}.values()
    within("The number of characters", len(wanted), 1, limits.DOSED_AT_ONCE)
    found = {name: cast.lookup(roster, name) for name in wanted}
    known = tuple(dict.fromkeys(each.id for each in found.values() if each))
    newcomers = tuple(names.clean_name(name) for name, each in found.items() if not each)
    if not newcomers:
        _serve(table, Round(order, known), risks)
        return None
    unknown = [names.unknown("character", name, [c.name for c in roster]) for name in newcomers]
    if any(map(cast.MENTION.fullmatch, newcomers)):
        raise Refusal("Someone that you mention has no character, and I cannot make them one.")
    if not access.is_gm(table):
        raise unknown[0]
    token = table.put_draft(Verb.CREATE_NPCS, Round(order, known, newcomers))
    return Strangers([str(each) for each in unknown], token)


def dose_with_new_npcs(table: Table, token: int, risks: Risks) -> None:
    access.require_gm(table, "create NPCs")
    round = table.take_draft(Verb.CREATE_NPCS, token, Round)
    npcs = [cast.introduce(table, name, 0, hidden=round.order.secret) for name in round.newcomers]
    _serve(table, Round(round.order, (*round.characters, *(npc.id for npc in npcs))), risks)


def serve_again(table: Table, token: int, risks: Risks) -> None:
    round = table.take_draft(Verb.SERVE, token, Round)
    present = [id for id in round.characters if (c := table.find(id)) and not c.open.body.dead]
    if not present:
        raise Refusal("None of those characters is left.")
    _serve(table, replace(round, characters=tuple(present)), risks)


def _serve(table: Table, round: Round, risks: Risks) -> None:
    poison, dose = _prepare(table, round.order)
    again = (Verb.SERVE, table.put_draft(Verb.SERVE, round, keep=20))
    for id in round.characters:
        patient = Patient(table, id)
        access.require_control(patient, "dose them")
        _expose(patient, round.order, poison, dose, risks, again)


def _prepare(table: Table, order: Order) -> tuple[Poison, poisoning.Dose]:
    if order.secret or order.injected or order.recent is not None:
        access.require_gm(table, "use the options secret, injected and recent")
    poison = sight.poison(table, order.poison)
    if order.grams is not None and order.servings is not None:
        raise Refusal("Give servings or grams, not both.")
    servings = 1 if order.servings is None else order.servings
    if order.grams is not None:
        servings = poison.servings_in(order.grams)
    within("Servings", servings, 1, poisoning.MOST_SERVINGS)
    campaign = table.campaign
    fast = poison.duration.length(campaign.settings.round_length) < span.MINUTE
    unattended = order.secret or campaign.clock.paused or campaign.settings.rolls is Mode.AUTO
    delay = span.parse(order.delay) if order.delay else None
    return poison, poisoning.Dose(
        servings, order.injected, order.recent, delay, holds=fast and not unattended
    )


def _expose(
    patient: Patient, order: Order, poison: Poison, dose: poisoning.Dose, risks: Risks, *more: Offer
) -> None:
    table = patient.table
    if patient.body.dead:
        raise Refusal(f"{patient.character.name} is dead.")
    access.require_able(patient)
    if order.secret:
        patient = _secret_track(patient, poison)
    else:
        _bring_into_the_open(patient, poison)
    body = patient.body
    before = body.poisoning(poison.name)
    if not before and len(body.poisonings) >= limits.POISONINGS:
        raise Refusal(f"A character can have {limits.POISONINGS} poisonings at most.")
    step = poisoning.expose(patient.victim, poison, dose, table.now)
    running = step[0].body.poisoning(poison.name)
    assert running
    name, offers = running.poison.name, [*more]
    if before and not before.is_lasting:
        offers += _raises(patient, running)
        if (ask := patient.track.ask) and ask.roll and ask.roll.poison == name:
            asks.withdraw(patient)  # It is asked again below this dose, with the new sum.
    else:
        remember_place(patient, name, table.place or patient.place(name))
    patient.take(step, name, *offers)
    if running.poison.can_kill and access.is_gm(table):
        risks.append((patient.character.name, odds.stakes(step[0], running, table.now)))


def remember_place(patient: Patient, poison: str, place: Sequence[int]) -> None:
    body = patient.body
    current = {each.poison.name for each in body.poisonings} | {c.poison for c in body.calls} | {""}
    places = {name: at for name, at in patient.track.places.items() if name in current - {poison}}
    patient.change(places=places | {poison: tuple(place)})


def _raises(patient: Patient, running: Poisoning) -> list[Offer]:
    name = running.poison.name
    offers = [patient.offer(Verb.ADD_ROLL, name)]
    if running.course.level < running.poison.max_effect:
        offers.insert(0, patient.offer(Verb.RAISE_LEVEL, name))
    return offers


def _secret_track(patient: Patient, poison: Poison) -> Patient:
    tag, table = names.tag(poison.name), patient.table
    secrets = patient.character.secrets
    if tag not in secrets and len(secrets) >= limits.POISONINGS:
        raise Refusal(
            f"A character can have {limits.POISONINGS} secret poisonings at most. "
            "Reveal or cure one."
        )
    track = replace(secrets.get(tag, Track(poison=poison.name)), keeper=table.actor.id)
    patient.update(secrets=secrets | {tag: track})
    return Patient(table, patient.id, tag)


def _bring_into_the_open(patient: Patient, poison: Poison) -> None:
    if patient.character.hidden:
        patient.update(hidden=False)
    if access.is_gm(patient.table):  # A player's dose is of the built-in poison of that name.
        make_known(patient.table, poison.name)


def make_known(table: Table, poison: str) -> None:
    """Homebrew that has been used openly is there for players to look up."""
    tag = names.tag(poison)
    own = homebrew.get(table.db, table.campaign.guild, tag)
    if own and not own.known:
        table.shelve(tag, replace(own, known=True))
