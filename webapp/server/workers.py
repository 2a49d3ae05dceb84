"""Long work, in processes of low priority, so that it never stalls a stream.

    result = workers.run(function, *args, timeout=30)

`function` must be importable by name, and its arguments and result must pickle.
People get equal shares of the time, and a call ends when its asker has left.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop, fair_share
from hopfield_lab.webapp.server.threads import Turns

T = TypeVar("T")

# Each may need a few hundred megabytes.
WORKERS = min(max(os.cpu_count() or 1, 2), 4)
# A cancelled call may finish if it is quick, which is cheaper than starting another process.
GRACE_SECONDS = 1.0
THREAD_VARIABLES = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class _Worker:
    """One process, started by the first call that needs it."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Blocks. Returns (result, error), or None if the process died."""
        call = pickle.dumps((function, args))
        if self.process and self.process.poll() is not None:
            self._bury(self.process)
        process = self.process = self.process or subprocess.Popen(
            [sys.executable, "-P", "-m", "hopfield_lab.webapp.server.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(THREAD_VARIABLES, "1")},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._bury(process)
            return None

    def _bury(self, process: subprocess.Popen[bytes]) -> None:
        self.process = None
        with suppress(OSError), process:
            process.kill()


class Pool:
    def __init__(self, size: int = WORKERS) -> None:
        self.workers = [_Worker() for _ in range(size)]
        self._idle = list(self.workers)
        self._turns = Turns(size, each=size)

    def run(self, function: Callable[..., T], *args: Any, timeout: float = 60) -> T:
        """Wait for a turn, then up to `timeout` seconds for function(*args).

        An InputError in the function is raised here, and any other error as a RuntimeError.
        """
        with self._turns.take():
            worker = self._idle.pop()
            try:
                results, errors = _see_through(worker, function, args, timeout)
            finally:
                self._idle.append(worker)
        if errors:
            # Held in a variable, the error would form a cycle with its traceback and the upload.
            raise errors.pop()
        result: T = results[0]
        return result


def _see_through(
    worker: _Worker, function: Callable[..., Any], args: tuple[Any, ...], timeout: float
) -> tuple[list[Any], list[Exception]]:
    """One of the two lists holds the outcome."""
    requester, alarm = fair_share.current(), event_loop.Alarm()
    outcomes: list[Any] = []

    def work() -> None:
        try:
            outcomes.append(event_loop.off_loop(worker.call, function, args))
        except Exception as error:
            outcomes.append((None, error.with_traceback(None)))
        alarm.ring()

    event_loop.spawn(work)
    deadline, in_time = time.monotonic() + timeout, True
    while not outcomes:
        alarm.wait(fair_share.LOOK_SECONDS)
        if requester.has_left():
            deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
        if not outcomes and time.monotonic() > deadline and (process := worker.process):
            in_time = False
            process.kill()
    requester.check()
    if outcomes[0] is None and not in_time:
        raise fair_share.took_too_long(timeout)
    if outcomes[0] is None:
        raise InputError(
            "The process doing this work stopped, perhaps for lack of memory. Try again.",
            code="worker",
        )
    result, error = outcomes.pop()
    return ([result], []) if error is None else ([], [error])


pool = Pool()
run = pool.run
