"""Long work, in processes of low priority, so that it never stalls a stream.

    result = workers.run(function, *args, timeout=30)

`function` must be importable by name, and its arguments and result must pickle.
People get equal shares of the time, and a call ends when its requester has left,
or when its process has grown too large.

The ready-made pools do not do this. Those of concurrent.futures and loky cannot end a running call,
and stop for good when a worker crashes. Pebble's stops for good when an idle worker is killed.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.isolation import IS_ISOLATED, kill_if_too_large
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
        """Blocks. Returns (result, error)."""
        call = pickle.dumps((function, args))
        if self.process and self.process.poll() is not None:
            self._discard(self.process)
        process = self.process = self.process or subprocess.Popen(
            [sys.executable, "-P", "-m", "hopfield_lab.webapp.server.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **dict.fromkeys(THREAD_VARIABLES, "1"), IS_ISOLATED: "1"},
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        assert process.stdin and process.stdout
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._discard(process)
            return None, InputError(
                "The process doing this work stopped, for lack of memory or because a file is "
                "damaged. Try again. If you gave it a file, first save that file again.",
                code="worker",
            )

    def _discard(self, process: subprocess.Popen[bytes]) -> None:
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
                return _watched_call(worker, function, args, timeout)
            finally:
                self._idle.append(worker)


def _watched_call(
    worker: _Worker, function: Callable[..., T], args: tuple[Any, ...], timeout: float
) -> T:
    requester, alarm = fair_share.current(), event_loop.Alarm()
    outcome: list[Any] = []  # the result and the error, once the call has ended

    def work() -> None:
        try:
            outcome.extend(event_loop.off_loop(worker.call, function, args))
        except Exception as error:
            outcome.extend([None, error.with_traceback(None)])
        alarm.ring()

    event_loop.spawn(work)
    deadline, in_time = time.monotonic() + timeout, True
    while not outcome:
        alarm.wait(fair_share.LOOK_SECONDS)
        if requester.has_left():
            deadline = min(deadline, time.monotonic() + GRACE_SECONDS)
        if not outcome and (process := worker.process):
            kill_if_too_large(process)
            if time.monotonic() > deadline:
                in_time = False
                process.kill()
    requester.check()
    if outcome[1] is None:
        return cast(T, outcome[0])
    # Held in a variable, the error would form a cycle with its traceback and the upload.
    raise outcome.pop() if in_time else fair_share.took_too_long(timeout)


pool = Pool()
run = pool.run
