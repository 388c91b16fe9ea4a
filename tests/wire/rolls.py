"""The rolls that the database holds, and those that the messages show."""

import re
from collections import defaultdict

from bot.store import campaigns, database, history

_NAME = re.compile(r"\b(Fred|Ann|Bob|Cy|N\d\w*)\b")


def shown_results(messages):
    """By character, in order: whether each roll was a success. Only this knows the wording.

    Each result is one mark. It is about the characters on its line, or else those last named.
    """
    results = defaultdict(list)
    for message in messages:
        names = []
        for line in message.text.splitlines():
            names = _NAME.findall(line) or names
            for mark, times in re.findall(r"([✅❌])(?:×(\d+))?", line):
                for name in names:
                    results[name] += [mark == "✅"] * int(times or 1)
    return results


def _stored(bot, room):
    with database.read_only(bot.path) as db:
        return history.latest(db, campaigns.covering(db, room.guild.id, ()).id, player=None)[::-1]


def stored_rolls(bot, room):
    """Each roll's entry, oldest first."""
    return [entry for entry in _stored(bot, room) if entry.rolled]


def stored_count(bot, room, kind):
    return sum(isinstance(event, kind) for entry in _stored(bot, room) for event in entry.events)


def results_of(entries):
    results = defaultdict(list)
    for entry in entries:
        results[entry.name].append(entry.rolled.success)
    return results


def resist_numbers(entries):
    """By character, the number of each Active Resist that they have made."""
    numbers = defaultdict(list)
    for entry in entries:
        if entry.rolled.roll.out_of:
            numbers[entry.name].append(entry.rolled.roll.number)
    return numbers


def untold_or_repeated(bot, room):
    """Each character whose results differ, in any order: a reply can pass a post that waits."""
    shown, stored = shown_results(room.posts()), results_of(stored_rolls(bot, room))
    return [name for name in {*shown, *stored} if sorted(shown[name]) != sorted(stored[name])]
