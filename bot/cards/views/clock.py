"""`/clock show`, and the choice of a campaign's style."""

from bot.cards.kit.card import Button, Card, Panel
from bot.cards.kit.control import Control
from bot.cards.posts.entries import Moment
from bot.cards.views import board
from bot.engine import targets
from bot.engine.body import Victim
from bot.engine.sheet import Sheet
from bot.game.actions.clock import reading
from bot.game.core import visibility
from bot.game.core.idling import IDLE_MINUTES
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Style

PAUSES_ITSELF = f"the clock pauses when nobody has played for {IDLE_MINUTES} minutes"
STYLES = {
    Style.ALWAYS_ON: (
        "Always on",
        "the clock runs day and night, and the bot rolls for a player after 10 minutes",
    ),
    Style.LIVE: ("Live", PAUSES_ITSELF),
    Style.PLAY_BY_POST: (
        "Play by post",
        "a player has 24 hours to roll, and one press makes all that is overdue",
    ),
}


class ChooseStyle(Control, frozen=True):
    pattern = "style:{campaign}:0:0:{index}"
    index: int  # Into STYLES, whose order therefore stays.


def card(unit: UnitOfWork) -> Card:
    own = unit.campaign.clock
    state = "paused" if own.paused else "running"
    said = [f"It is **{reading(unit.now)}**. The clock is {state}, at speed {own.speed:g}×."]
    bodies = [t.body for c in visibility.characters(unit, unit.viewer) for t in c.tracks.values()]
    dues = [due for body in bodies for due, _ in targets.pending(Victim(Sheet(), body))]
    if dues:
        when = (
            "now" if min(dues) <= unit.now else Moment(unit.campaign, unit.now_ms).when()(min(dues))
        )
        said.append(f"The next roll is due {when}.")
    return Card([Panel("\n".join(said))], [board.clock_buttons(unit) if unit.actor_is_gm else []])


def style_lines() -> list[str]:
    return [f"• **{label}:** {what}" for label, what in STYLES.values()]


def style_buttons(campaign: int) -> list[Button]:
    return [Button(label, ChooseStyle(campaign, i)) for i, (label, _) in enumerate(STYLES.values())]


def style_offer(campaign: int) -> Card:
    said = ["**How does your table play?** Until you choose, it is always on.", *style_lines()]
    return Card(rows=[style_buttons(campaign)], content="\n".join(said))


def style_chosen(style: Style) -> Card:
    label, what = STYLES[style]
    return Card([Panel(f"**{label}:** {what}. `/campaign settings` changes that.")])
