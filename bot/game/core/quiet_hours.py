"""A player's quiet hours."""

import re
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.engine import names
from bot.engine.basics import Refusal
from bot.store.records import QuietHours

_TIME = r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))? ?(am|pm)?"


@cache
def zones() -> dict[str, str]:
    return {names.key(zone): zone for zone in sorted(available_timezones())}


def zone(typed: str) -> str:
    if names.key(typed) not in zones():
        raise names.unknown("time zone", typed, zones().values())
    return zones()[names.key(typed)]


def parse(typed: str, time_zone: str) -> QuietHours:
    found = re.fullmatch(rf"{_TIME} ?(?:[-–—−]|to) ?{_TIME}", names.printable(typed).lower())
    if found:
        start, end = _minute(*found.groups()[:3]), _minute(*found.groups()[3:])
        if start != end:
            return QuietHours(start, end, zone(time_zone))
    raise Refusal("Write quiet hours like 23:00-08:00 or 11pm-8am, or write off.")


def _minute(hour: str, minute: str | None, half: str | None) -> int:
    hours = int(hour) % 12 + 12 * (half == "pm") if half else int(hour) % 24
    return hours * 60 + int(minute or 0)


def describe(quiet: QuietHours) -> str:
    start, end = (f"{minute // 60:02}:{minute % 60:02}" for minute in (quiet.start, quiet.end))
    return f"{start}–{end} {quiet.zone}"


def left(quiet: QuietHours | None, now_ms: int) -> int:
    """Milliseconds until the quiet hours end; 0 outside them."""
    if quiet is None:
        return 0
    local = datetime.fromtimestamp(now_ms / 1000, ZoneInfo(quiet.zone))
    minute, day = local.hour * 60 + local.minute, 24 * 60
    if (minute - quiet.start) % day >= (quiet.end - quiet.start) % day:
        return 0
    end = local.replace(second=0, microsecond=0) + timedelta(minutes=(quiet.end - minute) % day)
    # In the hour that autumn repeats, the end can seem to be past already.
    return max(60_000, round(end.timestamp() * 1000) - now_ms)
