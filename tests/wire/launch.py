"""`python -m tests.wire.launch URL MODULE ...`: run an unmodified bot on a loopback Discord."""

import runpy
import sys

import discord.gateway
import discord.http
import yarl

if __name__ == "__main__":
    _, url, *sys.argv = sys.argv
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway")
    runpy.run_module(sys.argv[0], run_name="__main__")
