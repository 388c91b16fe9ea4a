"""A discord.py bot that does nothing: the peer for round trips and memory."""

import os

import discord


class Noop(discord.AutoShardedClient):
    async def setup_hook(self):
        tree = discord.app_commands.CommandTree(self)

        @tree.command(description="Does nothing")
        async def noop(interaction: discord.Interaction):
            await interaction.response.send_message("Done.")

        await tree.sync()


if __name__ == "__main__":
    Noop(intents=discord.Intents(guilds=True), max_messages=None).run(os.environ["DISCORD_TOKEN"])
