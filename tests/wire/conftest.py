import pytest

from tests.wire.rig import rigged


@pytest.fixture
async def rig(tmp_path):
    async with rigged(tmp_path) as rig:
        yield rig
