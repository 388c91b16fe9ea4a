import logging

import pytest
from hypothesis import HealthCheck, settings

from tests.table import seated

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class _Errors(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.records = []

    def emit(self, record):
        self.records.append(self.format(record))


@pytest.fixture(autouse=True)
def logged_errors():
    """An ERROR in the log fails the test, unless the test has taken it out of this list."""
    handler = _Errors()
    logging.getLogger().addHandler(handler)
    yield handler.records
    logging.getLogger().removeHandler(handler)
    assert not handler.records, "\n".join(handler.records)


@pytest.fixture
async def table(tmp_path):
    async with seated(tmp_path / "game.sqlite3") as table:
        yield table
