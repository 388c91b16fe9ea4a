"""The bot under systemd and Docker, as the files in docs/ start it, and without certificates."""

import asyncio
import json
import os
import re
import shlex
import shutil
import signal
import ssl
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from tests.wire.rig import ROOT, Process, rigged, until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")


def setting(file, pattern):
    return re.search(f"^{pattern}(.*)$", (ROOT / "docs" / file).read_text(), re.MULTILINE)[1]


@posix
def test_the_systemd_unit_keeps_its_database_whatever_the_env_file_says(tmp_path):
    *before, _program, _run = shlex.split(setting("mithridate.service", "ExecStart="))
    doctor = subprocess.run(
        [*before, sys.executable, "-m", "bot", "doctor"],
        env=os.environ | {"MITHRIDATE_DATABASE": str(tmp_path / "other.sqlite3")},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert "/var/lib/mithridate/mithridate.sqlite3" in doctor.stdout


@posix
async def test_a_container_that_is_restarted_at_once_waits_before_it_logs_in(tmp_path):
    command = json.loads(setting("Dockerfile", "CMD "))
    gap = int(command[-1])
    assert 24 * 60 * 60 / gap < 1000
    async with rigged(tmp_path, ("bot", *command)) as rig:
        await rig.bot.start()
        await rig.bot.kill()

        await rig.bot.launch()
        await until(lambda: "Waiting" in rig.bot.log)
        rig.bot.process.send_signal(signal.SIGTERM)
        assert await rig.bot.ended() == 0
        assert not rig.discord.connected.is_set() and "Traceback" not in rig.bot.log

        (stamp,) = tmp_path.glob("*.login")
        nearly_over = time.time() - gap + 1
        os.utime(stamp, (nearly_over, nearly_over))
        await rig.bot.start()
        assert stamp.stat().st_mtime > nearly_over + gap - 0.1


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
async def test_a_certificate_that_python_cannot_verify_is_named_as_the_cause(tmp_path):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    async with await asyncio.get_running_loop().create_server(
        asyncio.Protocol, "127.0.0.1", 0, ssl=tls
    ) as server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        bot = Process(SimpleNamespace(url=url, connected=asyncio.Event()), tmp_path)
        await bot.launch()
        assert await bot.ended() == 1
    (line,) = bot.log.splitlines()
    assert "Install Certificates.command" in line
