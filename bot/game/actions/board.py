"""Putting up a campaign's board."""

from bot.game.core import access
from bot.game.core.tokens import new_token
from bot.game.core.unit_of_work import UnitOfWork
from bot.store import boards
from bot.store.boards import Board


def put_up(unit: UnitOfWork) -> Board | None:
    """Have it posted where the GM is. Returns the one that it replaces."""
    access.require_gm(unit, "put up the board")
    access.require_posting(unit)
    old = boards.get(unit.db, unit.campaign.id)
    boards.put(unit.db, Board(unit.campaign.id, unit.channel, 0, new_token(), b"", 0, unit.now_ms))
    unit.output.wake_board(unit.now_ms)
    return old
