"""Migrations, `doctor` and `backup`."""

import collections
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot import dice
from bot.cli import config, main
from bot.engine.basics import Refusal
from bot.store import database
from tests.benchmarks.traffic import idle_queries

NEWEST = len(database.migrations())


def version(path):
    with database.read_only(path) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


@pytest.fixture
def path(tmp_path, monkeypatch):
    path = tmp_path / "game.sqlite3"
    database.connect(path).close()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MITHRIDATE_DATABASE", str(path))
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    return path


def test_a_backup_is_made_before_each_migration(path):
    later = ["CREATE TABLE one (x)", "CREATE TABLE two (x)"]
    database.connect(path, database.migrations() + later).close()
    backups = sorted(path.parent.glob("*.before-v?"))
    assert [version(each) for each in (*backups, path)] == [NEWEST, NEWEST + 1, NEWEST + 2]


def test_a_migration_that_fails_leaves_the_database_as_it_was(path):
    with pytest.raises(sqlite3.Error):
        database.connect(path, [*database.migrations(), "DROP TABLE history; SELECT nonsense"])
    with closing(database.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM history").fetchone() == (0,)
    assert version(path) == NEWEST


def test_another_programs_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    with pytest.raises(Refusal, match="another program"):
        database.connect(tmp_path / "other.db")


def test_it_is_durable_and_private(path):
    with closing(database.connect(path)) as db:
        names = "journal_mode", "synchronous", "fullfsync"
        assert [db.execute(f"PRAGMA {name}").fetchone()[0] for name in names] == ["wal", 2, 1]
    assert path.stat().st_mode & 0o077 == 0


def test_backup_never_overwrites(path, capsys):
    assert (main(["backup", "copy"]), main(["backup", "copy"])) == (0, 1)
    assert "File exists" in capsys.readouterr().err and version(Path("copy")) == NEWEST


def test_doctor(path, capsys):
    assert main(["doctor"]) == 1 and "PROBLEM DISCORD_TOKEN is not set" in capsys.readouterr().out
    Path(".env").write_text("DISCORD_TOKEN=a.secret.token")
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "is sound" in printed and "secret" not in printed
    path.write_bytes(path.read_bytes()[:5000] + b"\xff" * 60_000)
    assert main(["doctor"]) == 1 and "Cannot use the database" in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "\ufeffDISCORD_TOKEN=a.b.c\r\n",
        "# Mine\n discord_token = ' a.b.c '",
        'export DISCORD_TOKEN="a.b.c"',
    ],
)
def test_an_env_file_as_people_save_it(path, line):
    Path(".env").write_bytes(line.encode())
    assert config.load().token == "a.b.c"


def test_the_dice_are_fair():
    roll = dice.fair()
    counts = collections.Counter(roll() for _ in range(200_000))
    # Eight standard deviations wide, and still too narrow for a byte taken modulo 100.
    assert sorted(counts) == list(range(100)) and all(1640 < n < 2300 for n in counts.values())


async def test_an_idle_bot_makes_no_queries(tmp_path):
    assert await idle_queries(tmp_path / "idle.sqlite3") == 0
