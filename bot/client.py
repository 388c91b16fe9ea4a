"""The whole bot."""

import hashlib
import json
import logging
from pathlib import Path

import discord

from bot.dice import fair
from bot.engine.roll import Dice
from bot.store import upkeep
from bot.tasks.alarm import Idle
from bot.tasks.base_client import BaseClient
from cogs import campaign, character, clock, controls, general, homebrew, poison, resist
from cogs.servers import Servers

log = logging.getLogger(__name__)

GROUPS = (resist, poison, character, clock, campaign, homebrew)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


class Mithridate(BaseClient):
    def __init__(self, database: Path, dice: Dice, idle: Idle | None) -> None:
        super().__init__(database, dice, idle)
        for command in (*(module.group for module in GROUPS), *general.commands):
            self.tree.add_command(command)
        self.add_listener(controls.on_interaction)

    @property
    def invite_link(self) -> str:
        return discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)

    async def setup_hook(self) -> None:
        await super().setup_hook()
        await self.add_cog(Servers(self))
        try:
            await self._sync_if_changed()
        except discord.HTTPException as error:
            log.warning("Could not sync the commands; the next start will: %s", error)

    async def _sync_if_changed(self) -> None:
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps([self.application_id, ours]).encode()).hexdigest()
        if digest == await self.database.run(lambda db: upkeep.fact(db, "commands")):
            # Another program with the same token may have replaced them since.
            theirs = {command.name for command in await self.tree.fetch_commands()}
            if theirs == {command["name"] for command in ours}:
                return
        await self.tree.sync()
        await self.database.write(lambda db: upkeep.set_fact(db, "commands", digest))
        log.info("Synced %d commands to Discord", len(ours))


def create_bot(database: Path, *, dice: Dice | None = None, idle: Idle | None = None) -> Mithridate:
    """The whole bot, not yet started.

    `dice` returns 0 to 99, and is called once for each roll that the bot makes. `idle` wraps each
    awaitable on which a background task sleeps.
    """
    return Mithridate(Path(database), dice or fair(), idle)
