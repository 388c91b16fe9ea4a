"""`/clock show`."""

from bot.cards.kit.card import Button, Card, Panel, Style
from bot.cards.posts import controls
from bot.cards.posts.entries import Moment
from bot.engine import targets
from bot.engine.body import Victim
from bot.engine.sheet import Sheet
from bot.game.actions.clock import reading
from bot.game.core import visibility
from bot.game.core.unit_of_work import UnitOfWork


def card(unit: UnitOfWork) -> Card:
    own = unit.campaign.clock
    state = "paused" if own.paused else "running"
    said = [f"It is **{reading(unit.now)}**. The clock is {state}, at speed {own.speed:g}×."]
    bodies = [t.body for c in visibility.characters(unit, unit.viewer) for t in c.tracks.values()]
    dues = [due for body in bodies for due, _ in targets.pending(Victim(Sheet(), body))]
    if dues:
        said.append(f"The next roll is due {Moment(unit.campaign, unit.now_ms).when()(min(dues))}.")
    control = controls.NextRound(unit.campaign.id, unit.now)
    buttons = [Button("Next round", control, Style.MAIN)] if own.paused and unit.actor_is_gm else []
    return Card([Panel("\n".join(said))], [buttons])
