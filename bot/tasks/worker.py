"""A second process, for work that would hold the bot's interpreter. Jobs go over pipes, pickled.

`multiprocessing` is not used: its children import the bot's main module, and outlive a `kill -9`.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar, cast

T = TypeVar("T")

_PIPE_CLOSED = (OSError, EOFError, pickle.UnpicklingError)


class WorkerError(Exception):
    """A job raised an error, or the process died under it."""


class Worker:
    """The bot's end. It blocks, and serves one thread at a time."""

    def __init__(self, *, idle_seconds: float) -> None:
        self._idle_seconds = idle_seconds
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, job: Callable[[], T]) -> T:
        request = pickle.dumps(job)
        for _ in range(2):  # The process may have ended since the last job, or end under this one.
            try:
                result, error = self._ask(request)
            except _PIPE_CLOSED:
                self.stop()
                continue
            if error:
                raise WorkerError(error)
            return cast(T, result)
        raise WorkerError("The worker process could not start, or died twice under one job.")

    def _ask(self, request: bytes) -> tuple[object, str | None]:
        process = self._process = self._process or subprocess.Popen(
            # It finds its modules exactly where the bot does, whatever the working folder holds.
            [sys.executable, "-P", "-m", __name__, str(self._idle_seconds)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert process.stdin and process.stdout
        process.stdin.write(request)
        process.stdin.flush()
        return cast(tuple[object, str | None], pickle.load(process.stdout))

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:  # Leaving closes the pipes and waits.
                process.kill()


def _serve(idle_seconds: float) -> None:
    jobs = SimpleQueue[Callable[[], object]]()

    def work() -> None:
        with suppress(Empty, OSError):
            while True:
                sys.stdout.buffer.write(_answer(jobs.get(timeout=idle_seconds)))
                sys.stdout.buffer.flush()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle.
    threading.Thread(target=work, daemon=True).start()
    # The system closes the pipe however the bot ends. This thread sees that even during a job.
    with suppress(*_PIPE_CLOSED):
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    os._exit(0)


def _answer(job: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((job(), None))
    except Exception:
        return pickle.dumps((None, traceback.format_exc()))


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
