"""The message of a board that is no longer kept current."""

from contextlib import suppress

import discord

from bot.store.boards import Board


async def take_down(client: discord.Client, board: Board | None) -> None:
    if board and board.message:
        channel = client.get_partial_messageable(board.channel)
        with suppress(discord.HTTPException):  # Someone may have deleted it already.
            await channel.get_partial_message(board.message).delete()
