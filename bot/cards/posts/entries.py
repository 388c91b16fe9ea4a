"""One entry in words: as a block in a tick, or as a line in a digest or the history."""

from dataclasses import dataclass

from bot.cards.kit.text import aside, bold, dotted, timestamp
from bot.cards.posts import wording
from bot.engine.basics import plural
from bot.engine.events import Became, Called, Event, Felt, Noted, Struck
from bot.engine.roll import ANSWERED_BY
from bot.game.actions.clock import reading
from bot.store.entries import GMS, Entry
from bot.store.notices import Notice, Renamed, Undone
from bot.store.records import Ask, Campaign


@dataclass(slots=True)
class Moment:
    """When and where a message is worded, which decides how it gives times."""

    campaign: Campaign
    now_ms: int

    @property
    def now(self) -> int:
        return self.campaign.clock.now(self.now_ms)

    def when(self, at: int | None = None) -> wording.When:
        """Timestamps while the clock runs; otherwise game time, counted from `at` or from now."""
        clock, now = self.campaign.clock, self.now
        relative = wording.after(now if at is None else at, self.campaign.settings.round_length)

        def when(due: int) -> str:
            if clock.paused or due - now < 60:
                return relative(due)
            real = timestamp(clock.when_game(due))
            return real if clock.speed == 1 else f"{relative(due)} of game time ({real})"

        return when


def heading(entry: Entry) -> str:
    made = entry.rolled
    roll = made.roll if made else entry.ask.roll if entry.ask else None
    title = wording.heading(entry.name, roll) if roll else bold(entry.name) if entry.name else ""
    return f"🔒 {title}" if title and entry.audience == GMS else title


def block(entry: Entry, moment: Moment) -> list[str]:
    """All but the heading."""
    if entry.ask:
        return _asking(entry, entry.ask, moment)
    if entry.brief and (made := entry.rolled):
        return [
            f"Target {wording.number(made.roll.target)} · {wording.result(made, entry.entered)}"
        ]
    if entry.undone:
        return [f"~~{line(entry, terse=True)}~~"]
    said = wording.lines(_worded(entry), moment.when(entry.at), entered=entry.entered)
    return said + _unrevealed(entry)


def _unrevealed(entry: Entry) -> list[str]:
    waits = bool(entry.track) and any(isinstance(event, Became) for event in entry.events)
    return ["That takes effect when the poison is revealed."] if waits else []


def line(entry: Entry, *, terse: bool = False) -> str:
    """Who, and what came of it, without the sum. `terse` leaves out what a level always brings."""
    made = entry.rolled
    said = [f"{wording.result(made, entry.entered).replace('**', '')}."] if made else []
    events = _worded(entry)[len(said) :]
    if terse and made:
        said += [f"Feels **{each.level.label}**." for each in events if isinstance(each, Felt)]
        events = tuple(each for each in events if not isinstance(each, Felt | Struck | Called))
    said += wording.lines(events, None) + _unrevealed(entry)
    return dotted(heading(entry), " ".join(said))


def small_print(entry: Entry, *marks: str) -> str:
    """The sum and the game time, to go under `line`."""
    made = entry.rolled
    return dotted(wording.addition(made.roll) if made else "", reading(entry.at), *marks)


def waits_for(ask: Ask, owner: int, secret: bool, moment: Moment) -> str:
    who = "the GM" if secret or not owner or ask.roll is None else "a person"
    if ask.deadline is None:
        return f"waits for {who}"
    if moment.campaign.clock.paused:
        return "waits until the next round"
    return f"the bot rolls {timestamp(moment.campaign.clock.when_run(ask.deadline))}"


def _asking(entry: Entry, ask: Ask, moment: Moment) -> list[str]:
    if ask.roll is None:
        return ["No more rolls until the GM confirms the death or spares them."]
    command = f"`/resist {ANSWERED_BY[ask.roll.kind]}`"
    waiting = waits_for(ask, entry.owner, bool(entry.track), moment)
    return [wording.addition(ask.roll), aside(f"Press Roll or use {command} · {waiting}")]


def _worded(entry: Entry) -> tuple[Event, ...]:
    def word(event: Event | Notice) -> Event:
        if isinstance(event, Renamed):
            return Noted(f"Was called {event.old}.")
        if isinstance(event, Undone):
            who = f" for {', '.join(each.name for each in entry.about)}" if entry.about else ""
            back = "" if event.clock is None else f" The clock is back at {reading(event.clock)}."
            return Noted(f"The GM has undone {plural(event.steps, 'step')}{who}.{back}")
        return event

    return tuple(map(word, entry.events))
