"""`python -m tests.wire.launch URL MODULE ...`: run an unmodified bot on a loopback Discord.

With CRASH_BEFORE set, the process dies just before the first SQL statement that starts with it.
With CAN_SLEEP set, its wall clock is ahead by the seconds in the file `slept`.
"""

import os
import runpy
import sqlite3
import sys
from datetime import timedelta
from pathlib import Path

import discord.gateway
import discord.http
import yarl

CRASHED = 137


def crash_before(start):
    connect = sqlite3.connect

    def traced(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_trace_callback(lambda sql: sql.startswith(start) and os._exit(CRASHED))
        return db

    sqlite3.connect = traced


def allow_sleep():
    utcnow, slept = discord.utils.utcnow, Path("slept")

    def ahead():
        return utcnow() + timedelta(seconds=float(slept.read_text()) if slept.exists() else 0)

    discord.utils.utcnow = ahead


if __name__ == "__main__":
    _, url, *sys.argv = sys.argv
    discord.http.Route.BASE = f"{url}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"{url}/gateway")
    if statement := os.environ.get("CRASH_BEFORE"):
        crash_before(statement)
    if os.environ.get("CAN_SLEEP"):
        allow_sleep()
    runpy.run_module(sys.argv[0], run_name="__main__")
