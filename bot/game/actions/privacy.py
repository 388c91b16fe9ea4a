"""A person's own data in a server, as far as they may see it."""

from bot.engine.basics import Record
from bot.engine.poison import Poison
from bot.game.core import visibility
from bot.game.core.people import PUBLIC
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import campaigns, homebrew
from bot.store.entries import Entry
from bot.store.records import Character, QuietHours


class InCampaign(Record, frozen=True, kw_only=True):
    name: str
    now: int
    is_named_gm: bool
    quiet_hours: QuietHours | None
    characters: list[Character]
    history: list[Entry]


class PersonalData(Record, frozen=True):
    user: int
    campaigns: list[InCampaign]  # Only those that hold anything of theirs.
    homebrew: list[Poison]


def every_campaign(unit: UnitOfWork) -> list[UnitOfWork]:
    return [unit.other(each) for each in campaigns.of_guild(unit.db, unit.campaign.guild)]


def personal_data(unit: UnitOfWork) -> PersonalData:
    user, held = unit.actor.id, map(_in_campaign, every_campaign(unit))
    return PersonalData(
        user,
        [c for c in held if c.is_named_gm or c.quiet_hours or c.characters or c.history],
        [
            own.poison
            for own in homebrew.of_guild(unit.db, unit.campaign.guild)
            if own.author == user
        ],
    )


def _in_campaign(unit: UnitOfWork) -> InCampaign:
    user, past = unit.actor.id, reversed(visibility.history(unit, unit.viewer))
    return InCampaign(
        name=unit.campaign.name,
        now=unit.now,
        is_named_gm=user in unit.campaign.gms,
        quiet_hours=unit.player(user).quiet,
        characters=[each for each in visibility.characters(unit, PUBLIC) if each.owner == user],
        history=[each for each in past if user in (each.owner, each.by)],
    )
