"""A character's sheet, the form that edits it, and the list of characters."""

from functools import partial

from bot.cards.kit.card import Button, Card, Panel, Style, notice, paged
from bot.cards.kit.control import Control
from bot.cards.kit.text import aside, bold, capital, dotted, escape, listed
from bot.cards.posts import buttons, controls
from bot.cards.posts.entries import Moment
from bot.cards.views import standing
from bot.engine import names, targets
from bot.engine.basics import plural
from bot.engine.body import Condition, Victim
from bot.engine.roll import RollKind
from bot.engine.sheet import Resist, Stat, Vital
from bot.game.actions import characters
from bot.game.actions.sheets import Edited
from bot.game.core import quiet_hours, roster, visibility
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.tokens import STALE
from bot.game.core.track_ref import TrackRef
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Character

_MOST_COURSES = 4


class CharactersPage(Control, frozen=True):
    pattern = "characters:{campaign}:0:0:{page}"
    page: int


class DeleteCharacter(Control, frozen=True):
    pattern = "delete-character:{campaign}:{character}:0:0"
    character: int


class DeleteCharacters(Control, frozen=True):
    pattern = "delete-characters:{campaign}:0:{after_a_fight}:{token}"
    after_a_fight: int
    token: int


class EditSheet(Control, frozen=True):
    pattern = "edit-sheet:{campaign}:{character}:0:0"
    character: int


def sheet(ref: TrackRef, viewer: Viewer | None = None) -> Card:
    unit = ref.unit
    viewer = viewer or unit.viewer
    character = visibility.character(unit, viewer, ref.id)
    if character is None:
        return notice(STALE)
    moment = Moment(unit.campaign, unit.now_ms)
    own, victim = character.sheet, Victim(character.sheet, character.open.body)
    resists = [_resist(victim, resist, unit.now) for resist in Resist]
    said = [
        _title(character),
        *(dotted(*resists[first : first + 2]) for first in (0, 2, 4)),
        "",
        f"Hitpoints **{victim.hitpoints}** of {own.vital(Vital.HITPOINTS)}"
        f" · Red **{victim.red}**, limit {victim.red_limit(unit.now)}",
        f"Ki **{own.vital(Vital.KI)}** · Chakra **{own.vital(Vital.CHAKRA)}**",
        aside(" · ".join(f"{stat.label} {own.stat(stat)}" for stat in Stat)),
    ]
    if own.tolerances:
        said.append(f"Tolerance: {escape(', '.join(own.tolerances))}")
    for tag in character.tracks:
        if afflictions := _afflictions(character, tag, viewer, moment):
            said += ["", *(["🔒 **Secret**"] if tag else []), *afflictions]
    return Card(
        [Panel("\n".join(said))], [_buttons(unit, character, viewer)], public=viewer == PUBLIC
    )


def edited(result: Edited) -> Card:
    card = sheet(result.ref)
    card.content = escape(" ".join(result.moved))
    return card


def _resist(victim: Victim, resist: Resist, now: int) -> str:
    base = victim.sheet.resist(resist)
    target = targets.plain_roll(victim, RollKind(resist), now, after_stun=False).target
    # A poisoning's roll has terms of its own, so beside its target this number would mislead.
    misleads = resist is Resist.POISON and any(not p.is_lasting for p in victim.body.poisonings)
    label = "Knockout/Death" if resist is Resist.KNOCKOUT else resist.label
    now_at = f" (now {target})".replace("-", "−")
    return f"{label} **{base}**" + (now_at if target != base and not misleads else "")


def _afflictions(character: Character, tag: int, viewer: Viewer, moment: Moment) -> list[str]:
    """A line or two for each poison, however many failures there were."""
    body, said = character.tracks[tag].body, []
    waiting = standing.waiting_rolls(character, tag, moment)
    for each in body.poisonings:
        said.append(
            dotted(
                standing.progress(each, viewer),
                standing.level(each),
                standing.next_roll(each, body, waiting, moment),
            )
        )
        own = [
            standing.own_percentages(each),
            *standing.penalties(body, moment, each.poison.name, timed=True),
        ]
        said += [f"• {dotted(*own)}"] if any(own) else []
    running = {each.poison.name for each in body.poisonings}
    for source in dict.fromkeys(
        s.poison for s in (*body.penalties, *body.tiers) if s.poison not in running
    ):
        if left := standing.penalties(body, moment, source, timed=True):
            said += (
                [f"• From {escape(source)}: {dotted(*left)}"]
                if source
                else [f"• {p}" for p in left]
            )
    said += [f"⏳ {capital(each)}" for each in standing.other_rolls(waiting)]
    if tag and (unrevealed := standing.unrevealed(body)):
        said.append(f"{escape(character.tracks[tag].poison)}, {unrevealed}")
    elif not tag and body.unconscious and not body.dying and body.unconscious.due > moment.now:
        said.append(f"Next try to wake {moment.when()(body.unconscious.due)}")
    return said


def _buttons(unit: UnitOfWork, character: Character, viewer: Viewer) -> list[Button]:
    id, may_edit = unit.campaign.id, viewer.sees_secrets or 0 < viewer.user == character.owner
    runs = [
        (tag, p)
        for tag, track in character.tracks.items()
        for p in track.body.poisonings
        if p.rolled
    ]
    courses = [
        Button(
            "Course" + (buttons.of(p.poison.name) if len(runs) > 1 else ""),
            controls.ShowCourse(id, character.id, tag, names.tag(p.poison.name)),
        )
        for tag, p in runs[:_MOST_COURSES]
    ]
    return ([Button("Edit sheet", EditSheet(id, character.id))] if may_edit else []) + courses


def show(unit: UnitOfWork, viewer: Viewer, character: str | None) -> Card:
    """Looking at a sheet makes no character."""
    if character:
        return sheet(roster.named(unit, character, viewer), viewer)
    if own := roster.owned(visibility.roster(unit, PUBLIC), unit.actor.id):
        return sheet(TrackRef(unit, own[0].id), viewer)
    return notice(
        "You have no character here yet. Make one with /character create, "
        "or just use /resist and get one with every resist at 50."
    )


def created(refs: list[TrackRef]) -> Card:
    card = sheet(refs[0])
    if len(refs) > 1:
        group = escape(refs[0].character.name.rpartition(" ")[0] + "*")
        made = f"{bold(refs[0].character.name)} to {bold(refs[-1].character.name)}"
        card.content, card.rows = (
            f"Created {made}, all with this sheet. In a list they are {group}",
            (),
        )
    return card


def listing(unit: UnitOfWork, page: int = 0) -> Card:
    seen = visibility.roster(unit, unit.viewer)
    playing = {roster.owned(seen, each.owner)[0].id for each in seen if each.owner}
    said = []
    for character in visibility.characters(unit, unit.viewer):
        mine = "yours, active" if character.id in playing else "yours"
        poisons = (
            standing.poison_name(each, unit.viewer) for each in character.open.body.poisonings
        )
        said.append(
            dotted(_title(character), mine if character.owner == unit.actor.id else "", *poisons)
        )
    turn = partial(CharactersPage, unit.campaign.id)
    return paged(
        "Characters", said or ["None yet. Start with `/character create`."], page, turn, most=20
    )


def preferences(unit: UnitOfWork, character: str | None) -> Card:
    own = [c for c in visibility.characters(unit, PUBLIC) if c.owner == unit.actor.id]
    own = [roster.named(unit, character).character] if character else own
    default = f"{unit.campaign.settings.rolls}, as the campaign"
    hours = unit.player(unit.actor.id).quiet
    said = [f"{bold(each.name)}: rolls {each.rolls or default}" for each in own]
    if hours:
        there = f"{quiet_hours.local_time(hours, unit.now_ms):%H:%M}"
        said.append(f"Quiet hours: {escape(quiet_hours.describe(hours))}, where it is now {there}")
    else:
        said.append("Quiet hours: none")
    return Card([Panel("\n".join(said), "Preferences")])


def confirm_delete(refs: list[TrackRef]) -> Card:
    who = listed([ref.character.name for ref in refs])
    question = f"Delete {who}, with their sheet and all that affects them?"
    one = DeleteCharacter(refs[0].unit.campaign.id, refs[0].id)
    control = _deleting(refs, after_a_fight=False) if len(refs) > 1 else one
    return notice(question, Button("Delete", control, Style.GRAVE))


def offer_to_clear(npcs: list[TrackRef]) -> Card:
    """After a fight."""
    who = listed([ref.character.name for ref in npcs])
    question = (
        f"Clear away this fight's NPCs: {who}? Any with a secret stay, and /undo brings them back."
    )
    control = _deleting(npcs, after_a_fight=True)
    return notice(question, Button(f"Clear away {plural(len(npcs), 'NPC')}", control, Style.GRAVE))


def _deleting(refs: list[TrackRef], *, after_a_fight: bool) -> Control:
    unit = refs[0].unit
    token = characters.TO_DELETE.put(unit, tuple(ref.id for ref in refs))
    return DeleteCharacters(unit.campaign.id, int(after_a_fight), token)


def deleted(gone: list[str]) -> Card:
    return notice(f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} deleted.")


def _title(character: Character) -> str:
    condition = character.open.body.condition
    name = f"🔒 {bold(character.name)}" if character.hidden else bold(character.name)
    state = "" if condition is Condition.AWAKE else f"**{condition}**"
    return dotted(name, "" if character.owner else "NPC", state)
