"""Keeps each campaign's board showing what its players can see."""

import asyncio
import hashlib
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.cards.kit import message
from bot.cards.kit.card import Card
from bot.cards.views import board as view
from bot.game.core.unit_of_work import Context, UnitOfWork
from bot.store import boards, campaigns, outbox
from bot.store.boards import Board
from bot.store.database import Database, Db
from bot.tasks import courier, pace
from bot.tasks.alarm import Alarm, Idle, now

log = logging.getLogger(__name__)

_BETWEEN_EDITS = 5000
_BEHIND_POSTS = 1000
_AFTER_A_FAULT = 60_000
_IF_UNFINISHED = 10_000  # The edit failed on its way, or the bot died under it.
_AFTER_A_REFUSAL = 3_600_000
_AT_ONCE = 10


class _Edit(NamedTuple):
    board: Board
    guild: int
    card: Card


class BoardKeeper:
    def __init__(self, client: discord.Client, database: Database, idle: Idle | None) -> None:
        self._client, self._database = client, database
        self._alarm = Alarm(idle)
        self._next: int | None = 0

    def expect(self, times: Iterable[int | None]) -> None:
        """Be awake at the earliest of these real times."""
        earliest = min((at for at in (*times, self._next) if at is not None), default=None)
        if earliest != self._next:
            self._next = earliest
            self._alarm.ring()

    async def run(self) -> None:
        while True:
            if self._next is not None and self._next <= now():
                # SimCord settles when a task ends.
                await asyncio.create_task(self._check_those_due())
            else:
                await self._alarm.sleep(self._next)

    async def _check_those_due(self) -> None:
        self._next, now_ms = None, now()
        try:
            due = await self._database.run(lambda db: boards.due(db, now_ms, _AT_ONCE))
            await asyncio.gather(*map(self._check, due))
            self.expect([await self._database.run(boards.next_check)])
        except Exception:
            log.exception("The boards could not be checked; they will be tried again")
            self._next = now() + _AFTER_A_FAULT

    async def _check(self, due: Board) -> None:
        now_ms = now()
        edit = await self._database.write(lambda db: _take(db, due.campaign, now_ms))
        if edit is None or self._client.get_guild(edit.guild) is None:
            return
        board = edit.board
        try:
            with pace.on_behalf_of(edit.guild, low_priority=True):
                shown = await self._show(board, edit.card)
        except Exception as error:
            if not courier.is_transient(error):
                raise
            log.warning(
                "Could not update a board in %d: %s", board.channel, courier.describe(error)
            )
            if getattr(error, "code", 0) in (courier.CHANNEL_GONE, courier.MESSAGE_GONE):
                await self._database.write(lambda db: boards.delete(db, board))
            elif getattr(error, "status", 0) in (400, 403):
                # Many refusals get a bot banned, so a change in the game brings no quick retry.
                rested = board._replace(edited_at=now_ms + _AFTER_A_FAULT)
                await self._database.write(lambda db: _done(db, rested, now_ms + _AFTER_A_REFUSAL))
            return
        done = board._replace(message=shown, shown=_digest(edit.card), edited_at=now())
        # It is checked once more, as the game may have changed while the edit was on its way.
        await self._database.write(lambda db: _done(db, done, done.edited_at + _BETWEEN_EDITS))
        if not board.message:  # Only now: until it is noted, a crash could post it twice.
            await self._pin(done, edit.guild)

    async def _show(self, board: Board, card: Card) -> int:
        channel = self._client.get_partial_messageable(board.channel)
        if board.message:
            await channel.get_partial_message(board.message).edit(**message.to_edit(card))
            return board.message
        sent = await channel.send(nonce=str(board.nonce), silent=True, **message.to_send(card))
        return sent.id

    async def _pin(self, board: Board, guild: int) -> None:
        """It needs Pin Messages, and room among the pins."""
        channel = self._client.get_partial_messageable(board.channel)
        with suppress(discord.HTTPException), pace.on_behalf_of(guild, low_priority=True):
            await channel.get_partial_message(board.message).pin()


def _digest(card: Card) -> bytes:
    return hashlib.blake2b(repr(card).encode(), digest_size=16).digest()


def _take(db: Db, id: int, now_ms: int) -> _Edit | None:
    """A board that is to be edited now. It stays due a little later, in case that fails."""
    board = boards.get(db, id)
    if board is None:
        return None
    retry = board._replace(check_at=now_ms + _IF_UNFINISHED)
    try:
        campaign = campaigns.get(db, id)
        assert campaign
        unit = UnitOfWork(db, campaign, Context(now_ms, _no_dice))
        card, next_change = view.board(unit), view.next_change(unit)
    except Exception:  # A damaged campaign must stop no other board.
        log.exception("The board of campaign %d could not be drawn", id)
        boards.put(db, board._replace(check_at=now_ms + _AFTER_A_REFUSAL))
        return None
    if _digest(card) == board.shown:
        check_at = next_change
    elif now_ms < board.edited_at + _BETWEEN_EDITS:
        check_at = board.edited_at + _BETWEEN_EDITS
    elif (
        board.message
        and next(outbox.waiting(db, board.channel), None)
        and not outbox.refusal(db, campaign.guild, board.channel)
    ):
        check_at = now_ms + _BEHIND_POSTS
    else:
        boards.put(db, retry)
        return _Edit(retry, campaign.guild, card)
    boards.put(db, board._replace(check_at=check_at))
    return None


def _done(db: Db, board: Board, check_at: int | None) -> None:
    """Unless it has been replaced meanwhile. If the game has changed since, it stays due."""
    current = boards.get(db, board.campaign)
    if current and current.nonce == board.nonce:
        changed = current.check_at != board.check_at
        boards.put(db, board._replace(check_at=current.check_at if changed else check_at))


def _no_dice() -> int:
    raise AssertionError("a board makes no roll")
