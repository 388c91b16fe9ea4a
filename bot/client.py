"""The whole bot."""

import hashlib
import json
import logging
from pathlib import Path

import discord

from bot.dice import fair
from bot.engine.roll import Dice
from bot.interactions.controls import Router
from bot.interactions.replies import on_command_error
from bot.store import upkeep
from bot.tasks.alarm import Idle
from bot.tasks.base_client import BaseClient
from cogs.board import Board
from cogs.calls import Calls
from cogs.campaign import Campaigns
from cogs.character import Characters
from cogs.clock import Clock
from cogs.dying import Dying
from cogs.forms import Forms
from cogs.gm import Gm
from cogs.help import Help
from cogs.history import History
from cogs.homebrew import Homebrew
from cogs.penalties import Penalties
from cogs.poison import Poisons
from cogs.privacy import Privacy
from cogs.resist import Resists
from cogs.secrets import Secrets
from cogs.servers import Servers
from cogs.undo import Undo

log = logging.getLogger(__name__)

FEATURES = (
    Resists,
    Poisons,
    Penalties,
    Secrets,
    Dying,
    Calls,
    Board,
    Gm,
    Forms,
    Characters,
    Clock,
    Campaigns,
    Homebrew,
    Undo,
    History,
    Help,
    Privacy,
)


class Mithridate(BaseClient):
    async def setup_hook(self) -> None:
        await super().setup_hook()
        await self.add_features()
        try:
            await self._sync_if_changed()
        except discord.HTTPException as error:
            log.warning("Could not sync the commands; the next start will: %s", error)

    async def add_features(self) -> None:
        for cog in (*(feature() for feature in FEATURES), Servers(self)):
            await self.add_cog(cog)
        self.tree.error(on_command_error)
        self.router = Router(self.cogs.values())
        self.add_listener(self.router.on_interaction)

    async def _sync_if_changed(self) -> None:
        ours = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = hashlib.sha256(json.dumps([self.application_id, ours]).encode()).hexdigest()
        if digest == await self.database.run(lambda db: upkeep.fact(db, "commands")):
            # Another program with the same token may have replaced them since.
            self.command_ids = {each.name: each.id for each in await self.tree.fetch_commands()}
            if self.command_ids.keys() == {command["name"] for command in ours}:
                return
        self.command_ids = {each.name: each.id for each in await self.tree.sync()}
        await self.database.write(lambda db: upkeep.set_fact(db, "commands", digest))
        log.info("Synced %d commands to Discord", len(ours))


def create_bot(database: Path, *, dice: Dice | None = None, idle: Idle | None = None) -> Mithridate:
    """The whole bot, not yet started.

    `dice` returns 0 to 99, and is called once for each roll that the bot makes. `idle` wraps each
    awaitable on which a background task sleeps.
    """
    return Mithridate(Path(database), dice or fair(), idle)
