"""A campaign's style, which sets defaults that can still be changed."""

from msgspec.structs import replace

from bot.engine.span import DAY
from bot.game.core import access
from bot.game.core.output import Report
from bot.game.core.unit_of_work import UnitOfWork
from bot.store.records import Settings, Style


def choose(unit: UnitOfWork, style: Style) -> None:
    access.require_gm(unit, "choose the campaign's style")
    wait = DAY if style is Style.PLAY_BY_POST else Settings().wait
    settings = replace(unit.campaign.settings, style=style, wait=wait)
    unit.update_campaign(settings=settings, style_offered=True)
    unit.characters.mark_for_review(unit.campaign.agenda)
    unit.note(f"Settings: style {style}.", Report(posted=False, override=True))


def take_offer(unit: UnitOfWork) -> bool:
    """Whether the actor is the one GM who is to be offered the choice."""
    if unit.campaign.style_offered or not unit.actor_is_gm:
        return False
    unit.update_campaign(style_offered=True)
    return True
