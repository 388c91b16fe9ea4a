"""Markdown: the one place where users' text is made safe to show."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

from bot.engine.names import printable, shorten

_BREAK = "\u200b"
_MARKUP = re.compile(r"[\\*_~`|\[\]<>#]|^[-+]|(?<!\d):(?=[\w+-]+:)")
_LIST_ITEM = re.compile(r"^(\d+)\.(?= )")
# A backslash does not stop every client from linking an address, or from seeing a mention.
_LIVE = re.compile(r"@|<|:(?=//)|\.(?=\w+/)|(?<=www)\.", re.IGNORECASE)
_OURS = re.compile(rf"\\(.)|<t:(\d+):\w>|^-# |^### |\*|~~|`|{_BREAK}", re.MULTILINE)


@lru_cache(maxsize=1024)
def escape(text: str) -> str:
    """One line that never pings, links or formats."""
    text = _LIST_ITEM.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", printable(text)))
    return _LIVE.sub(rf"\g<0>{_BREAK}", text)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def aside(markdown: str) -> str:
    """In italics: not every client draws small print in an embed."""
    return f"*{markdown}*" if markdown else ""


def small(*parts: str) -> str:
    """A line of small print, or nothing."""
    return f"-# {said}" if (said := dotted(*parts)) else ""


def capital(markdown: str) -> str:
    return markdown[:1].upper() + markdown[1:]


def listed(parts: Sequence[str]) -> str:
    """`a, b and c`"""
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def fitted(lines: Sequence[str], longest: int, more: str) -> str:
    """As many of the lines as fit, and then `more`, with the number of the rest in its braces."""
    if size(whole := "\n".join(lines)) <= longest:
        return whole
    room, kept = longest - size(more) - 10, list[str]()
    for line in lines:
        room -= size(line) + 1
        if room < 0:
            break
        kept.append(line)
    return "\n".join([*kept, more.format(len(lines) - len(kept))])


def dotted(*parts: str) -> str:
    """The parts that are not empty, on one line."""
    return " · ".join(filter(None, parts))


def timestamp(at_ms: int) -> str:
    return f"<t:{at_ms // 1000}:R>"


def plain(markdown: str) -> str:
    """Our markdown as text for a file, a menu or a terminal."""

    def unmarked(found: re.Match[str]) -> str:
        if found[2]:
            return datetime.fromtimestamp(int(found[2]), UTC).strftime("at %Y-%m-%d %H:%M UTC")
        return found[1] or ""

    return _OURS.sub(unmarked, markdown)


def size(markdown: str) -> int:
    """In UTF-16 units: the strictest way in which Discord might count."""
    return len(markdown.encode("utf-16-le")) // 2


def label(text: str, longest: int) -> str:
    """For a button, menu or form, where nothing is markdown."""
    text = printable(text)
    return shorten(text, longest if size(text) == len(text) else longest // 2)
