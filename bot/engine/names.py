"""Names and text as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b

from bot.engine.basics import Refusal

LONGEST_NAME = 80
DASHES = str.maketrans("−–—\u2010\u2011", "-----")

_JOINERS = "\u200c\u200d"  # Emoji and several scripts need these two.
_IGNORED = re.compile(rf"[\s_'’‘\-\u2010-\u2015−{_JOINERS}\ufe0f]")
_QUOTES = str.maketrans("“”„‟«»", '"' * 6, "\u201a\u201b\u02bc")


def printable(text: str) -> str:
    """One line, without control characters such as those that reverse the writing direction."""
    if not text.isprintable():
        text = "".join(
            letter
            for letter in text
            if letter.isspace()
            or letter in _JOINERS
            or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
        )
    return " ".join(text.split())


def clean(what: str, text: str, longest: int) -> str:
    text = unicodedata.normalize("NFC", printable(text))
    if len(text) > longest:
        raise Refusal(f"{what} can have {longest:,} characters at most, not {len(text):,}.")
    return text


def clean_name(text: str) -> str:
    name = clean("A name", text, LONGEST_NAME)
    if not key(name):
        raise Refusal("A name cannot be blank.")
    return name


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def key(name: str) -> str:
    """What is left of a name when case, spaces, hyphens and the style of quotes are set aside."""
    return _key(name[: 4 * LONGEST_NAME])  # No name is that long, and the cache must stay small.


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return _folded(name).translate(_QUOTES)


def _folded(name: str) -> str:
    """Tags are made from this and are stored, so it must never change."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", printable(name)).casefold())


def search_key(name: str) -> str:
    """The key without accents. It only suggests: Zoe and Zoë are still two names."""
    letters = key(name)
    if letters.isascii():
        return letters
    return "".join(c for c in unicodedata.normalize("NFD", letters) if not unicodedata.combining(c))


def tag(name: str) -> int:
    """A number that stands for a name where there is little room, as in a button's id."""
    folded = _folded(name[: 4 * LONGEST_NAME])
    return int.from_bytes(blake2b(folded.encode(), digest_size=6).digest())


def unknown(what: str, typed: str, names: Iterable[str]) -> Refusal:
    from rapidfuzz import process  # Only a typo pays for this import.

    typed = shorten(typed, LONGEST_NAME)
    close = process.extract(typed, list(names), processor=search_key, limit=3, score_cutoff=70)
    hint = f" Did you mean {' or '.join(name for name, _, _ in close)}?" if close else ""
    return Refusal(f"There is no {what} called “{typed}”.{hint}")
