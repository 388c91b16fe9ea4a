"""The board: who has what. `/poison status` shows the same."""

from functools import partial
from typing import NamedTuple

from bot.cards.kit.card import Button, Card, Panel, Row, Style, in_rows, paged
from bot.cards.kit.control import Control
from bot.cards.kit.text import bold, capital, dotted, escape, fitted, small
from bot.cards.posts import buttons, controls
from bot.cards.posts.entries import Moment
from bot.cards.views import standing
from bot.engine.body import Condition
from bot.engine.sheet import Vital
from bot.game.actions import clock
from bot.game.core import visibility
from bot.game.core.people import PUBLIC, Viewer
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import OPEN, Character, Offer

_LONGEST = 3800
_LONGEST_DETAILS = 400
_ON_A_PAGE = 8
_TOGETHER = 6  # NPCs under one line; more would not fit a page.


class StatusPage(Control, frozen=True):
    pattern = "status:{campaign}:{character}:0:{page}"
    character: int
    page: int


class MySheet(Control, frozen=True):
    pattern = "my-sheet:{campaign}:0:0:0"


class Pause(Control, frozen=True):
    pattern = "pause:{campaign}:0:0:0"


def board(unit: UnitOfWork) -> Card:
    """For everyone, so it holds nothing that changes with a secret, or by the minute."""
    everyone = visibility.characters(unit, PUBLIC)
    said = [_clock(unit), *(_blocks(unit, PUBLIC, everyone) or ["Nobody is poisoned."])]
    text = fitted(said, _LONGEST, "-# … and {} more: `/poison status` has them all")
    return Card([Panel(text, _title(unit))], _rows(unit, everyone, as_gm=True), framed=True)


def next_change(unit: UnitOfWork) -> int | None:
    """The real time at which something on the board runs out by itself."""
    bodies = [each.open.body for each in visibility.characters(unit, PUBLIC)]
    ends = [
        s.until
        for body in bodies
        for s in (*body.penalties, *body.tiers)
        if s.until and s.until > unit.now
    ]
    clock = unit.campaign.clock
    return clock.when_game(min(ends)) if ends and not clock.paused else None


def status(unit: UnitOfWork, viewer: Viewer, page: int = 0, only: int = 0) -> Card:
    shown = [each for each in visibility.characters(unit, viewer) if only in (0, each.id)]
    nobody = f"{bold(shown[0].name)} is not poisoned." if only and shown else "Nobody is poisoned."
    turn = partial(StatusPage, unit.campaign.id, only)
    card = paged(
        _title(unit), _blocks(unit, viewer, shown) or [nobody], page, turn, most=_ON_A_PAGE
    )
    panel, shared = card.panels[0], viewer == PUBLIC
    panel.text = f"{_clock(unit)}\n{panel.text}"
    # Nothing keeps a shared copy true, so it has no buttons that could go out of date.
    own = [] if shared else [c for c in shown if viewer.sees_secrets or c.owner == viewer.user]
    rows = [] if shared else _rows(unit, own, as_gm=viewer.sees_secrets)
    return Card([panel], [*rows, *([] if shared else card.rows)], public=shared, framed=True)


def _title(unit: UnitOfWork) -> str:
    return escape(unit.campaign.name) or "Who has what"


def _clock(unit: UnitOfWork) -> str:
    campaign = unit.campaign
    if campaign.clock.paused:
        round = f"Round {campaign.fight.round}" if campaign.fight else "Paused"
        return small(round, clock.reading(unit.now))
    return small(
        "The clock is running"
        + (f" at {campaign.clock.speed:g}×" if campaign.clock.speed != 1 else "")
    )


def clock_buttons(unit: UnitOfWork) -> list[Button]:
    campaign = unit.campaign
    offers = [Offer(clock.GO_ON, campaign.jump.token)] if campaign.jump else []
    if campaign.clock.paused:
        return buttons.offered([*clock.paused_offers(unit), *offers], campaign.id)
    return [Button("Pause", Pause(campaign.id)), *buttons.offered(offers, campaign.id)]


def _rows(unit: UnitOfWork, rolling: list[Character], *, as_gm: bool) -> list[Row]:
    id = unit.campaign.id
    waits = any(ask.roll for each in rolling for ask in each.asks)
    first = [Button("Roll", controls.RollOnCard(id, 0, 0), Style.MAIN)] if waits else []
    first.append(Button("My sheet", MySheet(id)))
    for_gm = [*clock_buttons(unit), Button("GM", controls.OpenGmPanel(id, 0))] if as_gm else []
    return in_rows(first + for_gm) if len(first + for_gm) <= 4 else [first, for_gm]


class _Block(NamedTuple):
    icon: str
    name: str
    news: str
    details: str


def _blocks(unit: UnitOfWork, viewer: Viewer, characters: list[Character]) -> list[str]:
    """Players first. NPCs with the same news, as in one cloud of gas, share its line."""
    moment, said = Moment(unit.campaign, unit.now_ms), []
    npcs: dict[tuple[str, str], list[_Block]] = {}
    for character in characters:
        for block in filter(None, (_block(character, t, viewer, moment) for t in character.tracks)):
            if character.owner:
                said.append(_together([block]))
            else:
                npcs.setdefault((block.icon, block.news), []).append(block)
    for alike in npcs.values():
        said += [_together(alike[n : n + _TOGETHER]) for n in range(0, len(alike), _TOGETHER)]
    return said


def _together(alike: list[_Block]) -> str:
    first, several = alike[0], len(alike) > 1
    who = f"**{len(alike)} NPCs**" if several else first.name
    lines = [f"{first.icon} {dotted(who, first.news)}".lstrip()]
    lines += [small(each.name if several else "", capital(each.details)) for each in alike]
    return "\n".join(filter(None, lines))


def _block(character: Character, tag: int, viewer: Viewer, moment: Moment) -> _Block | None:
    track, victim = character.tracks[tag], standing.victim_of(character, tag, moment)
    body, waiting = track.body, standing.waiting_rolls(character, tag, moment)
    if body.dead and not character.owner:
        return None
    news = [
        dotted(standing.progress(each, viewer), standing.next_roll(each, body, waiting, moment))
        for each in body.poisonings
    ]
    news += standing.other_rolls(waiting)
    details = []
    for each in body.poisonings:
        level = standing.level(each)
        if level and len(body.poisonings) > 1:
            level = f"{escape(each.poison.name)} {level}"
        details += [level, standing.own_percentages(each) if character.owner else ""]
    if tag == OPEN:
        full = character.sheet.vital(Vital.HITPOINTS)
        news.insert(0, "" if body.condition is Condition.AWAKE else body.condition)
        details += [f"{victim.hitpoints}/{full} hitpoints" if victim.hitpoints < full else ""]
        details += [f"{body.red} Red of {victim.red_limit(moment.now)}" if body.red else ""]
        if body.unconscious and not body.dying and body.unconscious.due > moment.now:
            details.append(f"tries to wake {moment.when()(body.unconscious.due)}")
    else:
        news = news if body.poisonings else [escape(track.poison), *news]
        details.append(standing.unrevealed(body))
    details = [each for each in (*details, *standing.penalties(body, moment)) if each]
    if not any(news) and not details:
        return None
    icon = "⏳" if waiting else standing.ICONS.get(body.condition, "")
    shown = fitted(details, _LONGEST_DETAILS, "{} more").splitlines()
    is_secret = tag != OPEN or character.hidden
    return _Block("🔒" if is_secret else icon, bold(character.name), dotted(*news), dotted(*shown))
