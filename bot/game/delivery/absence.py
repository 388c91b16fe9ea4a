"""While the bot is not in a server, its campaigns there stand still."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.game.core import limits, schedule
from bot.store import campaigns, upkeep
from bot.store.database import Db


def begin(db: Db, guilds: Iterable[int], now_ms: int) -> None:
    for guild in guilds:
        if upkeep.note_departure(db, guild, now_ms + limits.AFTER_LEAVING * 1000):
            for campaign in campaigns.of_guild(db, guild):
                campaigns.rewrite(db, replace(campaign, seen=max(campaign.seen, now_ms)))
        campaigns.unschedule(db, guild)


def end(db: Db, guilds: Iterable[int], now_ms: int) -> None:
    """Each clock goes on from where it stood."""
    for guild in guilds:
        for campaign in campaigns.of_guild(db, guild) if upkeep.note_return(db, guild) else ():
            # `begin` left the time of leaving in `seen`.
            stood = campaign.clock.read_at(max(campaign.seen, campaign.clock.read_ms))
            resumed = replace(campaign, clock=replace(stood, read_ms=now_ms), seen=now_ms)
            campaigns.save(db, resumed, schedule.wake_time(resumed))


def put_off_erasure(db: Db, guild: int, now_ms: int) -> None:
    """People there still use the commands, so they still want their data."""
    upkeep.put_off_erasure(db, guild, now_ms + limits.AFTER_LEAVING * 1000)
