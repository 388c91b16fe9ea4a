"""Getting a person's action onto the database's thread, in its server's turn."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from bot.game import transaction
from bot.game.core import slices
from bot.game.core.output import Posted
from bot.game.core.slices import Sliced
from bot.game.core.unit_of_work import UnitOfWork
from bot.game.transaction import Outcome, Request, Work
from bot.store.database import Db
from bot.tasks.alarm import now
from bot.tasks.base_client import BaseClient

T = TypeVar("T")
Act = Callable[[BaseClient, Request], Awaitable[Outcome[T]]]


def at_once(work: Work[T]) -> Act[T]:
    async def act(client: BaseClient, request: Request) -> Outcome[T]:
        def timed(db: Db, now_ms: int) -> Outcome[T]:
            return transaction.act(db, replace(request, now_ms=now_ms), client.dice, work)

        return await client.database.run_timed(timed, now, request.guild)

    return act


def in_slices(work: Work[Sliced[None]]) -> Act[Posted]:
    """If the campaign changes between two slices, the work is done again, at once."""

    def whole(unit: UnitOfWork) -> Posted:
        slices.at_once(work(unit))
        return Posted()

    async def act(client: BaseClient, request: Request) -> Outcome[Posted]:
        action = transaction.LongAction(request, client.dice, work)
        while await client.database.run_timed(action.step, now, request.guild):
            pass
        return action.outcome or await at_once(whole)(
            client, replace(request, unless_overdue=False)
        )

    return act


async def run(client: BaseClient, request: Request, act: Act[T]) -> Outcome[T]:
    client.sender.reconsider(request.guild)
    try:
        outcome = await act(client, request)
    except transaction.Overdue as overdue:
        await client.scheduler.catch_up(request.guild, overdue.campaign)
        outcome = await act(client, replace(request, unless_overdue=False))
    client.scheduler.notice(outcome.wakeups)
    return outcome
