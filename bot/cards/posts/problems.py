"""Why the bot cannot post or tick, and how a GM mends it."""

from bot.cards.kit.card import Card
from bot.store.outbox import Problem, Trouble

_SAID = {
    Trouble.FORBIDDEN: "I cannot post in {where}. I need View Channel and Send Messages there. "
    "In a thread I need Send Messages in Threads, and it must not be locked. Nothing is lost.",
    Trouble.GONE: "I cannot post in {where}. It has been deleted, so its posts come to the GM. "
    "`/poison adjust here:True` moves a poisoning, and `/campaign settings` the GM channel.",
    Trouble.BLOCKED: "AutoMod blocked a message in {where}, so it comes to the GM instead.",
    Trouble.INVALID: "Discord refused a message for {where}. The bot's host has why in the log.",
    Trouble.NOT_PRIVATE: "Players can read the GM channel {where}, so secrets go by DM. "
    "Hide it from all but GMs, or name its readers with `/campaign gm`.",
    Trouble.DMS_CLOSED: "I cannot send secrets and warnings by DM. Allow direct messages in this "
    "server's Privacy Settings, or set `/campaign settings gm-channel:`. Nothing is lost.",
    Trouble.NO_GM: "I know of no GM to send secrets to. They go to the next GM who uses me.",
    Trouble.DAMAGED: "This campaign has stopped, because some of its stored data is damaged. "
    "Ask the bot's host to restore a backup, or use `/campaign import` or `/campaign delete`.",
}


def line(problem: Problem) -> str:
    """A channel is mentioned by its id, since the bot may not be allowed to know its name."""
    where = f"<#{problem.channel}>" if problem.channel else "the GM"
    return _SAID[problem.trouble].format(where=where)


def card(problem: Problem) -> Card:
    return Card(content=f"⚠️ {line(problem)}", is_error=True)


def unworded() -> Card:
    return Card(content="⚠️ I could not word what just happened. `/poison status` shows the result.")
