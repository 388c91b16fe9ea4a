"""One entry on one line, as in the history, and the pieces of a roll's line in any message."""

from dataclasses import dataclass

from bot.cards.kit.text import bold, dotted, timestamp
from bot.cards.posts import phrases, wording
from bot.cards.posts.phrases import Phrase, Role
from bot.engine.events import Rolled
from bot.engine.roll import CRITICAL_FAILURE, CRITICAL_SUCCESS, RollKind
from bot.game.actions.clock import reading
from bot.store.entries import GMS, Entry
from bot.store.records import Ask, Campaign

_LOCK = "🔒"


@dataclass(slots=True)
class Moment:
    """When and where a message is worded, which decides how it gives times."""

    campaign: Campaign
    now_ms: int

    @property
    def now(self) -> int:
        return self.campaign.clock.now(self.now_ms)

    def since(self, at: int) -> wording.When:
        """In game time, which stays true of a message whatever the clock does later."""
        return wording.after(at, self.campaign.settings.round_length)

    def when(self) -> wording.When:
        """A countdown while the clock runs, for a message that is fresh or is kept so."""
        clock = self.campaign.clock
        return self.since(self.now) if clock.paused else lambda due: timestamp(clock.when_game(due))


def name(entry: Entry) -> str:
    lock = _LOCK if entry.audience == GMS else ""
    return f"{lock} {bold(entry.name)}".lstrip() if entry.name else lock


def dice(made: Rolled) -> str:
    """`**71**, needed 60`"""
    if made.die is None:
        return "spends Chakra"
    critical = " (critical)" if made.die in (CRITICAL_SUCCESS, CRITICAL_FAILURE) else ""
    return f"**{made.die:02}**{critical}, needed {wording.needed(made.roll)}"


def result(made: Rolled) -> str:
    """`fails against Arsenic: **71**, needed 60`"""
    return f"{wording.outcome(made.roll, success=made.success)}: {dice(made)}"


def roll_details(entry: Entry) -> list[str]:
    roll, made = entry.roll, entry.rolled
    if roll is None:
        return []
    missed = made.die - roll.target if made and made.die and not made.success else 0
    margin = f"missed by {missed}" if roll.kind is RollKind.KNOCKOUT and missed > 0 else ""
    return [
        wording.turn(roll),
        wording.addition(roll),
        margin,
        "real dice" if entry.entered else "",
    ]


def headed(who: str, first: Phrase) -> str:
    """A phrase as the start of what is said of someone."""
    if first.role is Role.DEED or who == _LOCK:
        return f"{who} {first.text}".lstrip()
    return f"{who} takes {first.text}" if first.icon == "💥" and who else dotted(who, first.text)


def line(entry: Entry, *, terse: bool = False) -> str:
    """Who, and what came of it, without the sum. `terse` leaves out what a roll changed."""
    said = [each for each in phrases.of(entry) if each.role is not Role.SMALL]
    if made := entry.rolled:
        kept = [each for each in said if not terse or each.role is not Role.CHANGE]
        said = [Phrase(Role.DEED, result(made)), *kept]
    first, *rest = said or phrases.of(entry) or [Phrase(Role.LINE, "")]
    return dotted(headed(name(entry), first), *(each.text for each in rest))


def small_print(entry: Entry, *marks: str) -> str:
    """The sum and the game time, to go under `line`."""
    details = [each.text for each in phrases.of(entry) if each.role is Role.SMALL]
    return dotted(*roll_details(entry), *details, reading(entry.at), *marks)


def waits_for(ask: Ask, moment: Moment, *, for_gm: bool) -> str:
    if ask.optional:
        return "if it was a blow"
    if ask.deadline is None:
        return f"waits for {'the GM' if for_gm or ask.roll is None else 'a person'}"
    if moment.campaign.clock.paused:
        return (
            "the bot rolls at the next round"
            if moment.campaign.fight
            else "waits while the clock is paused"
        )
    return f"the bot rolls {timestamp(moment.campaign.clock.when_run(ask.deadline))}"
