"""The SQLite file: opening it, migrating it, and running work on it."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from importlib import resources
from pathlib import Path
from typing import TypeVar

import aiosqlite
import msgspec

from bot.engine.basics import Refusal
from bot.store import upgrades
from bot.store.fair_queue import FairQueue

Db = sqlite3.Connection
Error = sqlite3.Error
T = TypeVar("T")

APPLICATION_ID = 0x4D495448  # "MITH"
_LOCK_PATIENCE = 2.5


class Database(aiosqlite.Connection):
    """The one writing connection.

    Each piece of work runs whole on its thread. So it costs one await however many statements it
    has, needs no lock, cannot be cancelled halfway, and never blocks the event loop.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(partial(connect, path), iter_chunk_size=64)
        self._queue = FairQueue()

    async def run(self, work: Callable[[Db], T], guild: int = 0) -> T:
        """Each server gets its share of the thread, and so does the bot's own work, as server 0."""
        async with self._queue.turn(guild):
            return await self._on_the_thread(work)

    async def run_timed(
        self, work: Callable[[Db, int], T], clock: Callable[[], int], guild: int = 0
    ) -> T:
        """`work` gets the time at which its turn came, so that no later work has an earlier one."""
        async with self._queue.turn(guild):
            now_ms = clock()
            return await self._on_the_thread(lambda db: work(db, now_ms))

    async def _on_the_thread(self, work: Callable[[Db], T]) -> T:
        result: T = await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        return result

    async def write(self, work: Callable[[Db], T], guild: int = 0) -> T:
        def atomically(db: Db) -> T:
            with transaction(db):
                return work(db)

        return await self.run(atomically, guild)


def is_damage(error: BaseException) -> bool:
    """A page of the file, or a record in it, cannot be read."""
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, msgspec.DecodeError | UnicodeDecodeError) or name.startswith(
        "SQLITE_CORRUPT"
    )


def explain_damage(error: BaseException) -> str:
    return f"the database is damaged ({error}). Run `mithridate doctor`, and restore a backup"


@contextmanager
def transaction(db: Db) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def savepoint(db: Db) -> Iterator[None]:
    db.execute("SAVEPOINT part")
    try:
        yield
    except Exception:
        if db.in_transaction:  # A full disk has rolled all of it back already.
            db.execute("ROLLBACK TO part")
        raise
    finally:
        if db.in_transaction:
            db.execute("RELEASE part")


def migrations() -> list[str]:
    files = resources.files(__package__).joinpath("migrations").iterdir()
    return [file.read_text("utf-8") for file in sorted(files, key=lambda file: file.name)]


def connect(path: Path, scripts: Sequence[str] | None = None) -> Db:
    scripts = scripts or migrations()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # It holds the GMs' secrets.
    db = sqlite3.connect(path, timeout=_LOCK_PATIENCE, isolation_level=None)
    try:
        found = version(db, len(scripts))
        db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA fullfsync = ON;"  # On macOS a plain fsync leaves a commit in the disk's cache.
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
        )
        for number, script in enumerate(scripts[found:], found + 1):
            if found:
                copy = path.with_name(f"{path.name}.before-v{number}")
                copy.unlink(missing_ok=True)  # Left by a try that failed.
                backup(path, copy)
            db.executescript(
                f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number};"
                f"PRAGMA application_id = {APPLICATION_ID};"
            )
            upgrades.database(db, number)
            db.execute("COMMIT")
        # A read-only file shows itself now, not at the first roll.
        db.executescript("BEGIN IMMEDIATE; DELETE FROM facts WHERE name = ''; COMMIT;")
    except BaseException:
        db.close()
        raise
    return db


def version(db: Db, newest: int) -> int:
    (found,) = db.execute("PRAGMA user_version").fetchone()
    (application,) = db.execute("PRAGMA application_id").fetchone()
    if application != APPLICATION_ID and db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise Refusal("it belongs to another program")
    if found > newest:
        raise Refusal(
            f"it is from a newer Mithridate (format {found}; this one reads up to {newest})"
        )
    return int(found)


def read_only(path: Path) -> closing[Db]:
    """Any connection beside the bot's must not write, or even checkpoint."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def backup(path: Path, copy: Path) -> None:
    copy.touch(mode=0o600, exist_ok=False)
    try:
        with read_only(path) as db:
            db.execute("VACUUM INTO ?", (str(copy),))
    except BaseException:
        copy.unlink()
        raise
