"""Settings, from the environment or a `.env` file in the working folder."""

from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.engine.basics import Refusal


def _stripped(secret: SecretStr) -> SecretStr:
    return SecretStr(secret.get_secret_value().strip())


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="MITHRIDATE_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

    token: Annotated[SecretStr, AfterValidator(_stripped)] = Field(
        default=SecretStr(""), validation_alias="DISCORD_TOKEN"
    )
    database: Annotated[Path, AfterValidator(Path.expanduser)] = Field(
        default_factory=lambda: (
            platformdirs.user_data_path("mithridate", False) / "mithridate.sqlite3"
        )
    )
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"


def load() -> Config:
    try:
        return Config()
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise Refusal(f"MITHRIDATE_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
    except (OSError, UnicodeDecodeError):
        raise Refusal("Cannot read .env. It must be a readable file of UTF-8 text.") from None
