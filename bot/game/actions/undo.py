"""Undo: putting characters, the clock, settings and homebrew back as they were."""

from msgspec import Raw, json
from msgspec.structs import replace

from bot.engine.basics import Refusal
from bot.game.actions import clock, homebrew
from bot.game.actions.undo_plan import Plan, taken_back, with_secrets_of
from bot.game.core import asks, roster
from bot.game.core.output import PendingEntry, Report
from bot.game.core.track_ref import TrackRef, tracks
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import characters, drafts, history
from bot.store import homebrew as stored_homebrew
from bot.store.entries import EVERYONE, Named
from bot.store.history import Action
from bot.store.notices import Undone
from bot.store.records import OPEN, Character, Offer

_NAMED = 3  # Steps that the notice spells out.


def undo(unit: UnitOfWork, planned: Plan) -> None:
    action = planned.action
    unit.keep_no_undo()
    if not (action.characters and planned.later):  # Others may have used it openly since.
        _restore_homebrew(unit, action)
    _restore_campaign(unit, planned)
    _announce(unit, planned)
    _withdraw_offers(unit, planned)
    for id, before in planned.characters.items():
        _restore(unit, id, before, planned)
    for id in planned.characters:
        _keep_name_unique(unit, id)
    for ref in (each for id in unit.characters.to_review() for each in tracks(unit, id)):
        if (ref.track.undone_until or 0) > unit.now:  # The clock is now before that time.
            ref.update_track(undone_until=unit.now)

    history.mark_undone(unit.db, planned.entries)
    history.forget(unit.db, unit.campaign.id, action.number)
    for later in planned.later:
        if (trimmed := _trimmed(later, planned)) != later:
            history.record(unit.db, unit.campaign.id, trimmed)


def _withdraw_offers(unit: UnitOfWork, planned: Plan) -> None:
    offers = [offer for entry in planned.entries.values() for offer in entry.offers]
    unit.output.withdraw(*offers)
    drafts.delete_any(unit.db, unit.campaign.id, (offer.token for offer in offers))


def _restore_campaign(unit: UnitOfWork, planned: Plan) -> None:
    action = planned.action
    sources = taken_back(action, planned.later)
    if settings := next((each.settings for each in sources if each.settings), None):
        unit.update_campaign(settings=settings)
    if action.clock:
        # The wait for a player goes on from where it is; only game time turns back.
        restored = replace(action.clock, read_ms=unit.now_ms, run=unit.running_time)
        unit.update_campaign(clock=restored, jump=action.jump, fight=action.fight)
    if settings or action.clock:
        unit.characters.mark_for_review(unit.campaign.agenda)


def _keep_name_unique(unit: UnitOfWork, id: int) -> None:
    """Someone may have taken a restored character's name since."""
    if restored := unit.characters.find(id):
        others = [each for each in unit.characters.roster() if each.id != id and not each.hidden]
        name = roster.free_name(others, restored.name)
        TrackRef(unit, id).update_character(name=name)
        roster.claim_name(unit, name, id)


def _trimmed(later: Action, planned: Plan) -> Action:
    """A later action's record, without what this undo has already put back."""
    action = planned.action
    if action.clock:
        return Action(later.number, later.person, homebrew=later.homebrew)
    snapshots = dict(later.characters)
    for id in planned.characters.keys() & snapshots:
        snapshot = characters.decode(snapshots.pop(id))
        if planned.secrets_only and not later.secret and snapshot:
            snapshots[id] = Raw(json.encode(with_secrets_of(planned.characters[id], snapshot)))
    return replace(
        later, characters=snapshots, settings=None if action.settings else later.settings
    )


def _restore(unit: UnitOfWork, id: int, before: Character | None, planned: Plan) -> None:
    current = unit.characters.find(id)
    if before is None:
        if current:
            unit.characters.delete(current)
        return
    waiting = {ask.token for ask in current.asks} if current else set()
    if current:
        unit.characters.save(before)
    else:
        unit.characters.add(before, keep_id=True)
    for ref in tracks(unit, id):
        ask = ref.track.ask
        if ask and ask.token in waiting:
            waiting.remove(ask.token)  # Nobody has answered it since, so it just stays.
            continue
        ref.update_track(ask=None)
        # A secret that has been revealed since made its later rolls on the open track.
        rolled_on = ref.secret if current and ref.secret in current.tracks else OPEN
        if not planned.rolled.isdisjoint([(id, ref.secret), (id, rolled_on)]):
            ref.update_track(undone_until=unit.now)
    asks.reopen(
        TrackRef(unit, id),
        waiting,
        rolled=any(e.character == id and e.rolled for e in planned.entries.values()),
    )


def _restore_homebrew(unit: UnitOfWork, action: Action) -> None:
    """Homebrew is the server's, so another campaign may have changed it since."""
    for tag, (before, after) in action.homebrew.items():
        current = stored_homebrew.get(unit.db, unit.campaign.guild, tag)
        if not action.characters:
            if current != after:
                raise Refusal("That homebrew has been changed or used since. Edit it instead.")
            if changed := before or after:
                homebrew.require_author(unit, changed)
        if current == after:
            unit.put_homebrew(tag, before)


def _clock_offers(unit: UnitOfWork) -> tuple[Offer, ...]:
    """The buttons that the clock had then. Those on the earlier messages were spent."""
    campaign = unit.campaign
    go_on = (Offer(clock.GO_ON, campaign.jump.token),) if campaign.jump else ()
    return go_on + (clock.paused_offers(unit) if campaign.clock.paused else ())


def _announce(unit: UnitOfWork, planned: Plan) -> None:
    """The notice counts only what the players saw."""
    seen = [entry for entry in planned.entries.values() if entry.audience == EVERYONE]
    if seen:
        about = {e.character: Named(e.character, e.name, e.owner) for e in seen if e.name}
        notice = Undone(len(seen), unit.now if planned.action.clock else None)
        offers = _clock_offers(unit) if planned.action.clock and not planned.stretch else ()
        unit.tell(notice, Report(override=True, offers=offers), list(about.values()))
    else:
        unseen = "Undid an action that the players had not seen."
        unit.note(unseen, Report(posted=False, private=True, override=True))
    if planned.stretch:
        paused = f"The clock is paused at {clock.reading(unit.now)}."
        unit.note(paused, Report(offers=_clock_offers(unit), logged=False))
        return
    for entry in seen[:_NAMED]:
        struck = replace(entry, character=0, undone=True, offers=(), for_gm=False)
        unit.output.add(PendingEntry(struck, Report(logged=False), unit.channel))
