"""A player's quiet hours."""

import re
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from bot.engine import names
from bot.engine.basics import Refusal
from bot.store.records import QuietHours

_TIME = r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))? ?(am|pm)?"


_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?")
# People mean the place, summer time and all. The tz database has some of these as fixed offsets.
_ABBREVIATIONS = {
    short: zone
    for zone, shorts in {
        "America/New_York": "est edt et eastern",
        "America/Chicago": "cst cdt ct central",
        "America/Denver": "mst mdt mt mountain",
        "America/Los_Angeles": "pst pdt pt pacific",
        "Europe/London": "bst",
        "Europe/Berlin": "cet cest",
        "Europe/Athens": "eet eest",
        "Australia/Sydney": "aest aedt",
    }.items()
    for short in shorts.split()
}


@cache
def zones() -> dict[str, str]:
    """Without those like Etc/GMT-5, whose sign is the opposite of what people mean."""
    found = (zone for zone in sorted(available_timezones()) if not re.search("GMT[+-]", zone))
    return {names.key(zone): zone for zone in found} | _ABBREVIATIONS


def zone(typed: str) -> str:
    """A name from the tz database, or an offset like UTC-05:00."""
    if offset := _OFFSET.fullmatch(_plain(typed).removeprefix("etc/")):
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    if names.key(typed) not in zones():
        raise names.unknown("time zone", typed, set(zones().values()))
    return zones()[names.key(typed)]


def is_zone(stored: str) -> bool:
    return stored in available_timezones() or bool(
        _OFFSET.fullmatch(stored.lower()) and zone(stored) == stored
    )


def _plain(typed: str) -> str:
    return names.printable(typed).translate(names.DASHES).lower()


def local_time(quiet: QuietHours, now_ms: int) -> datetime:
    is_offset = _OFFSET.fullmatch(quiet.zone.lower())
    where = datetime.strptime(quiet.zone, "UTC%z").tzinfo if is_offset else ZoneInfo(quiet.zone)
    return datetime.fromtimestamp(now_ms / 1000, where)


def parse(typed: str, time_zone: str) -> QuietHours:
    found = re.fullmatch(rf"{_TIME} ?(?:[-–—−]|to) ?{_TIME}", names.printable(typed).lower())
    if found:
        if found[6] and not found[3] and 1 <= int(found[1]) <= 12:
            raise Refusal("Give am or pm for both times, like 11pm-8am.")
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
    local = local_time(quiet, now_ms)
    minute, day = local.hour * 60 + local.minute, 24 * 60
    if (minute - quiet.start) % day >= (quiet.end - quiet.start) % day:
        return 0
    end = local.replace(second=0, microsecond=0) + timedelta(minutes=(quiet.end - minute) % day)
    # In the hour that autumn repeats, the end can seem to be past already.
    return max(60_000, round(end.timestamp() * 1000) - now_ms)
