"""Characters: the sheet, the list, and the board of who has what."""

from collections import Counter
from functools import partial

from bot.cards.kit.card import Button, Card, Panel, Style, notice, paged
from bot.cards.kit.control import Control
from bot.cards.kit.text import aside, bold, dotted, escape
from bot.cards.posts import buttons, entries, wording
from bot.cards.posts.entries import Moment
from bot.engine import targets
from bot.engine.basics import plural
from bot.engine.body import Body, Condition, Poisoning, Standing, Victim
from bot.engine.course import own_penalties
from bot.engine.poison import Effect, Lasting
from bot.engine.roll import TITLES, RollKind
from bot.engine.sheet import Resist, Stat, Vital
from bot.game.actions.clock import reading
from bot.game.core import quiet_hours, roster, visibility
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.entries import Entry
from bot.store.records import Character, Track


class CharactersPage(Control, frozen=True):
    pattern = "characters:{campaign}:0:0:{page}"
    page: int


class StatusPage(Control, frozen=True):
    pattern = "status:{campaign}:{character}:0:{page}"
    character: int
    page: int


class DeleteCharacter(Control, frozen=True):
    pattern = "delete-character:{campaign}:{character}:0:0"
    character: int


def sheet(ref: TrackRef, viewer: Viewer | None = None) -> Card:
    unit = ref.unit
    character = visibility.character(unit, viewer or unit.viewer, ref.id)
    if character is None:
        return notice(STALE)
    moment = Moment(unit.campaign, unit.now_ms)
    own, victim = character.sheet, Victim(character.sheet, character.open.body)
    resists = []
    for resist in Resist:
        base = own.resist(resist)
        target = targets.plain_roll(victim, RollKind(resist), unit.now, after_stun=False).target
        label = "Knockout/Death" if resist is Resist.KNOCKOUT else resist.label
        resists.append(
            f"{label} **{base}**" + (f" (now {wording.number(target)})" if target != base else "")
        )
    said = [
        _title(character),
        " · ".join(resists[:3]),
        " · ".join(resists[3:]),
        "",
        f"Hitpoints **{victim.hitpoints}** of {own.vital(Vital.HITPOINTS)}"
        f" · Red **{victim.red}**, limit {victim.red_limit(unit.now)}"
        f" · Ki **{own.vital(Vital.KI)}** · Chakra **{own.vital(Vital.CHAKRA)}**",
        aside(" · ".join(f"{stat.label} {own.stat(stat)}" for stat in Stat)),
    ]
    if own.tolerances:
        said.append(f"Tolerance: {escape(', '.join(own.tolerances))}")
    for tag, track in character.tracks.items():
        if afflictions := _afflictions(character, track, moment) + _penalties(track.body, moment):
            said += ["", *(["🔒 **Secret**"] if tag else []), *afflictions]
    return Card([Panel("\n".join(said))], public=viewer == PUBLIC)


def show(unit: UnitOfWork, viewer: Viewer, character: str | None) -> Card:
    """Looking at a sheet makes no character."""
    own = roster.owned(
        [each for each in unit.characters.roster() if not each.hidden], unit.actor.id
    )
    if not (character or own):
        return notice(
            "You have no character here yet. Make one with /character create, "
            "or just use /resist and get one with every resist at 50."
        )
    ref = roster.named(unit, character, viewer) if character else roster.meant(unit, None)
    return sheet(ref, viewer)


def listing(unit: UnitOfWork, page: int = 0) -> Card:
    listed = visibility.roster(unit, unit.viewer)
    playing = {roster.owned(listed, each.owner)[0].id for each in listed if each.owner}
    said = []
    for character in visibility.characters(unit, unit.viewer):
        mine = "yours, active" if character.id in playing else "yours"
        poisons = (escape(each.poison.name) for each in character.open.body.poisonings)
        said.append(
            dotted(_title(character), mine if character.owner == unit.actor.id else "", *poisons)
        )
    turn = partial(CharactersPage, unit.campaign.id)
    return paged(
        "Characters", said or ["None yet. Start with `/character create`."], page, turn, most=20
    )


def board(unit: UnitOfWork, viewer: Viewer, page: int = 0, only: int = 0) -> Card:
    moment = Moment(unit.campaign, unit.now_ms)
    blocks, asks = [], []
    how = ": `/poison penalty`" if viewer.sees_secrets else " by the GM"
    for character in visibility.characters(unit, viewer):
        said = []
        for tag, track in character.tracks.items() if only in (0, character.id) else ():
            lock = "🔒 " if tag else ""
            said += [lock + each for each in _afflictions(character, track, moment)]
            if unchosen := track.body.unchosen(unit.now):
                said.append(f"{lock}{plural(len(unchosen), 'tier')} to be chosen{how}")
            if track.ask and (unit.actor_is_gm or character.owner == unit.actor.id):
                asks.append(Entry(0, (), character.id, character.name, track=tag, ask=track.ask))
        if said:
            blocks.append("\n".join([_title(character), *said]))
    title = dotted("Poisonings", reading(unit.now), "paused" if unit.campaign.clock.paused else "")
    turn = partial(StatusPage, unit.campaign.id, only)
    card = paged(title, blocks or ["Nobody is poisoned."], page, turn, most=8, gap="\n\n")
    card.rows = [*buttons.under(asks, unit.campaign.id)[:4], *card.rows]
    card.public = viewer == PUBLIC
    return card


def preferences(unit: UnitOfWork, character: str | None) -> Card:
    own = [
        c
        for c in visibility.characters(unit, unit.viewer)
        if c.owner == unit.actor.id and not c.hidden
    ]
    own = [roster.named(unit, character).character] if character else own
    default = f"{unit.campaign.settings.rolls}, as the campaign"
    hours = unit.player(unit.actor.id).quiet
    said = [f"{bold(each.name)}: rolls {each.rolls or default}" for each in own]
    said.append(f"Quiet hours: {escape(quiet_hours.describe(hours)) if hours else 'none'}")
    return Card([Panel("\n".join(said), "Preferences")])


def confirm_delete(ref: TrackRef) -> Card:
    control = DeleteCharacter(ref.unit.campaign.id, ref.id)
    question = f"Delete {ref.character.name}, with their sheet and all that affects them?"
    return notice(question, Button("Delete", control, Style.GRAVE))


def _title(character: Character) -> str:
    condition = character.open.body.condition
    name = f"🔒 {bold(character.name)}" if character.hidden else bold(character.name)
    state = "" if condition is Condition.AWAKE else f"**{condition}**"
    return dotted(name, "" if character.owner else "NPC", state)


def _afflictions(character: Character, track: Track, moment: Moment) -> list[str]:
    body, secret = track.body, bool(track.poison)
    said = [_poisoning(each, body, moment) for each in body.poisonings]
    if secret:
        hidden = [
            "has run its course" if not body.poisonings else "",
            f"{body.damage} damage" if body.damage else "",
            f"{body.red} Red" if body.red else "",
            "" if body.condition is Condition.AWAKE else body.condition,
        ]
        if any(hidden):
            said.append(f"{escape(track.poison)}, unrevealed: {', '.join(filter(None, hidden))}")
    elif body.unconscious and not body.dying:
        said.append(f"Next try to wake {moment.when()(body.unconscious.due)}")
    if ask := track.ask:
        what = TITLES[ask.roll.kind] if ask.roll else "Dead or spared"
        target = f" at {wording.number(ask.roll.target)}" if ask.roll else ""
        said.append(f"⏳ {what}{target}: {entries.waits_for(ask, character.owner, secret, moment)}")
    return said


def _poisoning(poisoning: Poisoning, body: Body, moment: Moment) -> str:
    name = _times(escape(poisoning.poison.name), poisoning.servings)
    when = "stopped" if body.dying else moment.when()(poisoning.due)
    when = "holds for the GM: `/clock round`" if poisoning.is_held else when
    if poisoning.is_lasting:
        return f"{name} · lasting effect · check {poisoning.lasting_failures + 1}, {when}"
    turn = f"resist {poisoning.rolled + 1} of {poisoning.active_resists}"
    return f"{name} · {wording.meter(poisoning.course.level)} · {turn}, {when}"


def _own_effects(poisoning: Poisoning) -> Effect:
    """All that the poison itself has added up to so far."""
    poison, course = poisoning.poison, poisoning.course
    on_all, on_poison = (sum(own_penalties(poison, course, on_poison=on)) for on in (False, True))
    lasting = poison.lasting if poisoning.is_lasting else Lasting()
    first = "" if course.worst is None else poison.first_effect.text
    return Effect(
        on_poison - on_all, on_all + lasting.all_resists, text=f"{first} {lasting.text}".strip()
    )


def _penalties(body: Body, moment: Moment) -> list[str]:
    def source(standing: Standing) -> str:
        if standing.until is not None:
            lasts = f"ends {moment.when()(standing.until)}"
        else:
            lasts = "until it is gone" if standing.poison else "until lifted"
        return ", ".join(filter(None, (escape(standing.poison), lasts)))

    said = []
    for each in body.poisonings:
        if own := wording.effect(_own_effects(each)):
            said.append(f"{own} ({escape(each.poison.name)}, until it is gone)")
    for penalty in body.penalties:
        if penalty.stands(moment.now):
            bonuses = "".join(f" {n:+} to Resist {r.label}" for r, n in penalty.resists.items())
            said.append(f"{escape(penalty.text)}{bonuses} ({source(penalty)})")
    said += [f"{r.tier.label}, to be chosen ({source(r)})" for r in body.unchosen(moment.now)]
    return [f"• {_times(each, count)}" for each, count in Counter(said).items()]


def _times(thing: str, count: int) -> str:
    return f"{thing} ×{count}" if count > 1 else thing
