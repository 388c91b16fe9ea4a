"""How large a game can grow. docs/hosting.md lists these beside the limits on files and names."""

from bot.engine.span import DAY

CAMPAIGNS = 50  # For each server.
GMS = 50
CHARACTERS = 200  # For each campaign; as many again may be hidden.
CHARACTERS_EACH = 25  # For each player.
POISONINGS = 10  # For each character; as many again may be secret.
PENALTIES = 100  # For each character.
FORMER_NAMES = 100
TOLERANCES = 50
DOSED_AT_ONCE = 50  # Characters in any list or group.
ODDS_AT_ONCE = 25
CALLED = 10  # Unanswered calls, for each character.
COVERS = 50  # Cover names that a character's history remembers.
TEXT = 200  # A reason, a penalty in the GM's words, or symptoms.
ROLLS_AT_ONCE = 5000  # In one transaction. A longer jump stops and offers to go on.
ROLLS_IN_A_TICK = 500  # A longer catch-up goes on in later ticks, so that other servers get a turn.
HISTORY = 10_000  # Entries for each campaign.
UNDO = 200  # Actions for each campaign.
PRUNE_EVERY = 100
DRAFT_LIFE = 7 * DAY
AFTER_LEAVING = 30 * DAY
