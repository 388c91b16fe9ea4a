"""Settings, from the environment or a `.env` file in the working folder."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import dotenv
import platformdirs

from bot.engine.basics import Refusal

_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database: Path
    log_level: str


def load() -> Config:
    try:
        file = dotenv.dotenv_values(".env", encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError):
        raise Refusal("Cannot read .env. It must be a readable file of UTF-8 text.") from None
    given = {
        name.upper(): value.strip()
        for name, value in (*file.items(), *os.environ.items())
        if value and value.strip()
    }
    log_level = given.get("MITHRIDATE_LOG_LEVEL", "INFO").upper()
    if log_level not in _LOG_LEVELS:
        raise Refusal(f"MITHRIDATE_LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}.")
    default = platformdirs.user_data_path("mithridate", appauthor=False) / "mithridate.sqlite3"
    database = Path(given.get("MITHRIDATE_DATABASE", default)).expanduser()
    return Config(given.get("DISCORD_TOKEN", ""), database, log_level)
