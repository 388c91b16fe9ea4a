"""The `mithridate` command. Each subcommand imports only what it needs."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from bot.engine.basics import Refusal


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mithridate",
        description="A Discord bot for the resist and poison rules of the Chaos Fantasy System. "
        "With no command, it runs the bot if DISCORD_TOKEN is set, and the playground if not.",
    )
    parser.set_defaults(port=None, no_browser=False, login_gap=0)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    run = commands.add_parser("run", help="run the bot; fails without a token")
    run.add_argument(
        "--login-gap",
        type=int,
        default=0,
        metavar="SECONDS",
        help="log in no sooner than this after the last start, for a supervisor that restarts fast",
    )
    playground = commands.add_parser("playground", help="try the bot in a browser, with no token")
    playground.add_argument("--port", type=int, help="on 127.0.0.1; by default any free one")
    playground.add_argument("--no-browser", action="store_true", help="only print the address")
    commands.add_parser("doctor", help="check the settings and the database")
    backup = commands.add_parser("backup", help="copy the database safely, even while in use")
    backup.add_argument("to", nargs="?", type=Path, help="a file or folder; by default beside it")

    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("poison", nargs="+", metavar="POISON")
    shared.add_argument("--file", type=Path, help="more poisons, as TOML or stat blocks")
    for resist in ("poison", "knockout", "primal"):
        shared.add_argument(f"--resist-{resist}", type=int, default=50, metavar="N", help="(50)")
    shared.add_argument("--red-limit", type=int, default=6, metavar="N", help="(6)")
    shared.add_argument("--servings", type=int, default=1, metavar="N", help="(1)")
    shared.add_argument("--injected", action="store_true", help="-30")
    shared.add_argument("--tolerant", action="store_true", help="+20")
    shared.add_argument("--recent", action="store_true", help="affected recently: +10")
    shared.add_argument("--json", action="store_true", help="print JSON")
    simulate = commands.add_parser("simulate", parents=[shared], help="play one poisoning")
    simulate.add_argument("--rolls", help="the dice in the order needed, like 60,12,41")
    simulate.add_argument("--seed", type=int, help="seed the dice")
    commands.add_parser("odds", parents=[shared], help="a poison's exact odds")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        return _run(_parser().parse_args(arguments))
    except Refusal as refusal:
        print(f"mithridate: {refusal}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, BrokenPipeError):
        return 0


def _run(given: argparse.Namespace) -> int:
    if given.command in ("simulate", "odds"):
        from bot.cli import offline

        print(offline.simulate(given) if given.command == "simulate" else offline.exact_odds(given))
        return 0
    if given.command == "playground":
        return _playground(given)

    from bot.cli import config, maintenance

    settings = config.load()
    if given.command == "backup":
        print(maintenance.backup(settings.database, given.to))
        return 0
    if given.command == "doctor":
        checks = list(maintenance.doctor(settings))
        print("\n".join(f"{'ok     ' if passed else 'PROBLEM'} {said}" for passed, said in checks))
        return 0 if all(passed for passed, _ in checks) else 1
    token = settings.token
    if not token and given.command == "run":
        raise Refusal(f"{maintenance.NO_TOKEN}. The README says how to get one.")
    if not token:
        print(f"{maintenance.NO_TOKEN}, so here is the playground.")
        return _playground(given)

    import asyncio

    from bot.cli import service

    with maintenance.claimed(settings.database):
        service.start_logging(settings.log_level, token)
        asyncio.run(service.run(settings, login_gap=given.login_gap))
    return 0


def _playground(given: argparse.Namespace) -> int:
    if not all(map(find_spec, ("simcord", "linkify_it"))):
        raise Refusal('The playground needs its extra packages: pip install ".[playground]"')

    import asyncio

    from bot.cli import service
    from bot.playground import server

    service.start_logging("WARNING")
    asyncio.run(server.run(given.port, open_browser=not given.no_browser))
    return 0
