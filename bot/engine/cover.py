"""A poisoning that runs openly under a cover name, which is all that the players are told."""

from msgspec.structs import replace

from bot.engine import events as ev
from bot.engine.basics import Refusal
from bot.engine.body import Body, Cover, Victim
from bot.engine.failure import felt_key
from bot.engine.names import clean_name, key
from bot.engine.reveal import latest_times, merged, without_repeats
from bot.engine.roll import Roll
from bot.engine.sheet import Sheet
from bot.engine.targets import terms_naming


def put_on(secret: Body, sheet: Sheet, real_name: str, known_as: str) -> Body:
    """A secret body with its poison under a cover, ready for `reveal.reveal`."""
    secret = _renamed(secret, real_name, clean_name(known_as))
    covered = [
        replace(
            each,
            poison=replace(each.poison, former_names=()),
            cover=Cover(
                real_name,
                any(map(sheet.tolerates, (real_name, *each.poison.former_names))),
            ),
        )
        for each in secret.poisonings
    ]
    return replace(
        secret,
        poisonings=tuple(covered),
        last_felt={},
        felt_under_cover=latest_times(secret.felt_under_cover, secret.last_felt),
    )


def lift(victim: Victim, known_as: str, real_name: str, at: int) -> ev.Step:
    """Give the real name to all that bears the cover name, also once the poison is gone."""
    body = victim.body
    running = body.poisoning(known_as)
    if running and not (running.cover and key(running.cover.real_name) == key(real_name)):
        # The poison is gone, and the name has passed to another poisoning.
        return victim, [ev.Uncovered(known_as, real_name)]
    twin = next(
        (p for p in body.poisonings if p is not running and key(p.poison.name) == key(real_name)),
        None,
    )
    if twin and twin.cover:
        raise Refusal(f"Another poisoning of theirs is known as {real_name}. Reveal that first.")
    name = twin.poison.name if twin else real_name
    if running:
        named = replace(running, poison=replace(running.poison, name=name), cover=None)
        named = merged(named, twin) if twin else named
        others = [
            named if each is running else each for each in body.poisonings if each is not twin
        ]
        body = replace(body, poisonings=tuple(others))
    body = _renamed(body, known_as, name)
    still_covered = dict(body.felt_under_cover)
    felt_at = still_covered.pop(felt_key(real_name), None)
    felt = {} if felt_at is None else {felt_key(real_name): felt_at}
    body = replace(
        body, last_felt=latest_times(body.last_felt, felt), felt_under_cover=still_covered
    )
    return without_repeats(replace(victim, body=body), at), [ev.Uncovered(known_as, name)]


def without_covered(victim: Victim) -> Victim:
    """The victim with nothing that depends on a real name. Damage and Red stay."""
    body = victim.body
    covers = {each.poison.name for each in body.poisonings if each.cover}
    return victim.with_body(
        poisonings=tuple(each for each in body.poisonings if not each.cover),
        calls=tuple(each for each in body.calls if each.poison not in covers),
        tiers=tuple(each for each in body.tiers if each.poison not in covers),
        penalties=tuple(each for each in body.penalties if each.poison not in covers),
        felt_under_cover={},
    )


def _renamed(body: Body, old: str, new: str) -> Body:
    def name(poison: str) -> str:
        return new if key(poison) == key(old) else poison

    return replace(
        body,
        poisonings=tuple(
            replace(each, poison=replace(each.poison, name=name(each.poison.name)))
            for each in body.poisonings
        ),
        calls=tuple(replace(each, poison=name(each.poison)) for each in body.calls),
        tiers=tuple(replace(each, poison=name(each.poison)) for each in body.tiers),
        penalties=tuple(replace(each, poison=name(each.poison)) for each in body.penalties),
        dying=body.dying and replace(body.dying, poison=name(body.dying.poison)),
    )


def renamed_roll(roll: Roll, old: str, new: str) -> Roll:
    names = dict(zip(terms_naming(old), terms_naming(new), strict=True))
    terms = tuple((names.get(name, name), value) for name, value in roll.terms)
    return replace(roll, poison=new if roll.poison == old else roll.poison, terms=terms)


def renamed_event(event: ev.Event, old: str, new: str) -> ev.Event:
    """An event of the history, with the poison that it called `old` called `new`."""
    if isinstance(event, ev.Rolled):
        return replace(event, roll=renamed_roll(event.roll, old, new))
    if isinstance(event, ev.Exposed | ev.Gone | ev.Picked | ev.Treated) and event.poison == old:
        return replace(event, poison=new)
    return event
