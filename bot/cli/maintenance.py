"""Looking after the database from the command line: the lock, `doctor` and `backup`."""

import logging
import os
import platform
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

import filelock

from bot.cli.config import Config
from bot.engine.basics import Refusal
from bot.store import checkup, database

log = logging.getLogger(__name__)

NO_TOKEN = "DISCORD_TOKEN is not set, in the environment or in .env"
_PARTLY_DAMAGED = (
    "Part of the database %s is damaged. Campaigns that need that part will stop; restore a backup."
)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except filelock.Timeout:
        raise Refusal(f"Another Mithridate is already running on the database {path}.") from None
    except (OSError, database.Error, Refusal) as error:
        cause = getattr(error, "strerror", None) or error
        if database.is_damage(error):
            cause = f"it is damaged ({error}); restore a backup"
        raise Refusal(f"Cannot use the database {path}: {cause}.") from None


def _lock(path: Path) -> filelock.BaseFileLock:
    """The system frees it when the process ends, however it ends."""
    return filelock.FileLock(f"{path.resolve()}.lock", timeout=0)


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Be the one process on a database that is known to open."""
    with ExitStack() as stack:
        with _explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_lock(path))
            with closing(database.connect(path)) as db:
                if not checkup.is_sound(db):
                    log.warning(_PARTLY_DAMAGED, path)
        yield


def backup(path: Path, to: Path | None) -> str:
    if not path.exists():
        raise Refusal(f"There is no database at {path} yet.")
    name = f"{path.stem}-{datetime.now(UTC):%Y%m%d-%H%M%S}{path.suffix}"
    copy = path.with_name(name) if to is None else to / name if to.is_dir() else to
    try:
        database.backup(path, copy)
    except (OSError, database.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(f"Cannot back up to {copy}: {cause}.") from None
    with _explained(copy):
        checkup.examine(copy)
    return f"Backed up to {copy}, and checked the copy."


def doctor(config: Config) -> Iterator[tuple[bool, str]]:
    """Each check, with whether it passed. Nothing is changed, and Discord is not contacted."""
    versions = [f"{name} {metadata.version(name)}" for name in ("mithridate", "discord.py")]
    versions += [f"Python {platform.python_version()}", f"SQLite {sqlite3.sqlite_version}"]
    yield True, ", ".join(versions)
    token = config.token
    if not token:
        yield False, NO_TOKEN
    elif token.count(".") != 2:
        yield False, "DISCORD_TOKEN does not look like a bot token, which has three dotted parts"
    else:
        yield True, "DISCORD_TOKEN is set"
    path = config.database
    nearest = next(each for each in (path, *path.resolve().parents) if each.exists())
    if not os.access(nearest, os.W_OK) or (nearest != path and not nearest.is_dir()):
        yield False, f"The database {path} cannot be written"
    elif nearest != path:
        yield True, f"The database {path} will be created at the first start"
    else:
        try:
            with _explained(path):
                counts = ", ".join(f"{name} {n:,}" for name, n in checkup.examine(path).items())
            yield True, f"The database {path} is sound: {counts}"
        except Refusal as refusal:
            yield False, str(refusal)
    free = shutil.disk_usage(nearest).free // 2**20
    yield free >= 100, f"{free:,} MB of disk is free"
