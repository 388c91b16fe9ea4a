"""The file that holds a whole campaign: writing it, and reading it within fixed limits."""

import re
import zlib

import msgspec
from msgspec.structs import replace

from bot.engine import names
from bot.engine.basics import Name, Record, Refusal
from bot.engine.poison import Poison
from bot.game.core import limits
from bot.store import upgrades
from bot.store.clock import Clock
from bot.store.entries import Entry
from bot.store.records import Character, Fight, Id, Player, Settings

FORMAT = 2
LARGEST_FILE = 8_000_000  # Discord takes 10 MB. A larger export is packed with gzip.
LARGEST_UNPACKED = 64_000_000
_GZIP = 31
# Counted in the bytes, they bound the memory that decoding takes. A full campaign has fewer.
_MOST_MARKS = {b"{": 600_000, b"[": 600_000, b",": 3_000_000}

_NOT_OURS = "That is not a file from /campaign export"
_FAULTS = {
    r"Object contains unknown field `(.*)`": r"has “\1”, which I do not know",
    r"Object missing required field `(.*)`": r"lacks “\1”",
    r"Expected `\w+` <= (.*)": r"must be at most \1",
    r"Expected `\w+` >= (.*)": r"must be at least \1",
    r"Expected `\w+` of length <= (.*)": r"can have a length of \1 at most",
    r"Expected `int\b.*, got .*": "must be a whole number",
    r"Expected `float\b.*, got .*": "must be a number",
    r"Expected `str\b.*, got .*": "must be text",
    r"Expected `bool\b.*, got .*": "must be true or false",
    r"Expected `array\b.*, got .*": "must be a list in [ ]",
    r"Expected `object\b.*, got .*": "must be named values in { }",
    r"Invalid (?:enum )?value (.*)": r"cannot be \1",
    r"(Expected|Invalid|Number|Integer) .*": "is out of range",
    r"(.*)": r"is wrong: \1",
}


class _Header(Record, frozen=True, forbid_unknown_fields=False):
    mithridate_campaign: int


class UsedHomebrew(Record, frozen=True):
    poison: Poison
    known: bool = False


class Archive(_Header, frozen=True, forbid_unknown_fields=True):
    name: Name
    clock: Clock
    settings: Settings
    gms: tuple[Id, ...]
    gm_channel: Id
    players: dict[Id, Player]
    characters: list[Character]
    history: list[Entry]
    homebrew: list[UsedHomebrew] = []
    fight: Fight | None = None


def write(archive: Archive) -> tuple[str, bytes]:
    return packed("campaign", msgspec.json.encode(archive))


def packed(name: str, json: bytes) -> tuple[str, bytes]:
    """A file's name and content."""
    if len(json) <= LARGEST_FILE:
        return f"{name}.json", json
    return f"{name}.json.gz", zlib.compress(json, wbits=_GZIP)


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise Refusal(f"A campaign file can have {LARGEST_FILE:,} bytes at most, not {size:,}.")


def read(filename: str, content: bytes) -> Archive:
    """In the format in which it was written."""
    check_size(len(content))
    if filename.lower().endswith(".gz"):
        content = _unpacked(content)
    if any(content.count(mark) > most for mark, most in _MOST_MARKS.items()):
        raise Refusal(
            f"That file holds more than a campaign can: {limits.CHARACTERS} characters, each with "
            f"{limits.POISONINGS} poisonings and {limits.PENALTIES} penalties, and "
            f"{limits.HISTORY:,} steps of history at most."
        )
    try:
        text = content.decode("utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Header).mithridate_campaign) > FORMAT:
            raise Refusal(f"That file is from a newer Mithridate (format {found}).")
        return msgspec.json.decode(text, type=Archive)
    except UnicodeDecodeError:
        raise Refusal(f"{_NOT_OURS}: it is not UTF-8 text. Save it as that.") from None
    except msgspec.ValidationError as error:
        raise Refusal(f"{_NOT_OURS}: {_in_plain_words(error)}.") from None
    except (msgspec.DecodeError, RecursionError) as error:
        byte = re.search(r"byte \d+", str(error))
        fault = f"damaged at {byte[0]}" if byte else "cut short or damaged"
        raise Refusal(f"{_NOT_OURS}: its JSON is {fault}.") from None


def _unpacked(content: bytes) -> bytes:
    try:
        content = zlib.decompressobj(_GZIP).decompress(content, LARGEST_UNPACKED + 1)
    except zlib.error:
        raise Refusal(f"{_NOT_OURS}: it is named .gz, but cannot be unpacked.") from None
    if len(content) > LARGEST_UNPACKED:
        raise Refusal(f"A campaign file can unpack to {LARGEST_UNPACKED // 10**6} MB at most.")
    return content


def _in_plain_words(error: msgspec.ValidationError) -> str:
    fault, _, path = names.printable(str(error)).partition(" - at ")
    where = f"the value at {path.rpartition(' in ')[2].strip('`')}" if path else "its content"
    worded = next(
        found.expand(words)
        for pattern, words in _FAULTS.items()
        if (found := re.fullmatch(pattern, fault))
    )
    return f"{names.shorten(where, 200)} {names.shorten(worded, 200)}"


def upgraded(archive: Archive) -> Archive:
    if archive.mithridate_campaign == FORMAT:
        return archive
    history = list(map(upgrades.entry, archive.history))
    former = upgrades.former_names(history)
    characters = [upgrades.character(each, former) for each in archive.characters]
    return replace(archive, mithridate_campaign=FORMAT, characters=characters, history=history)
