"""Long work, in processes of low priority, so that it never stalls a stream.

    result = workers.run(owner, function, *args, timeout=30)

`function` must be importable by name, and its arguments and result must pickle. `owner` is
whoever the work is for, such as a connection's sid: owners get equal shares of the time.
"""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp import server

T = TypeVar("T")

# Each busy worker holds one of the twenty threads behind off_loop.
WORKERS = min(max(os.cpu_count() or 1, 2), 8)
MOST_WAITING = 4000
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
            [sys.executable, "-P", "-m", "hopfield_lab.webapp.worker_process"],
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


@dataclass(eq=False)
class _Call:
    owner: Hashable
    alarm: server.Alarm = field(default_factory=server.Alarm)
    worker: _Worker | None = None
    deadline: float = float("inf")
    cancelled: bool = False
    finished: bool = False
    outcome: Any = None


class Pool:
    def __init__(self, size: int = WORKERS) -> None:
        self._idle = [_Worker() for _ in range(size)]
        self._waiting: list[_Call] = []
        self._running: list[_Call] = []
        self._owed_from: dict[Hashable, float] = {}
        """The time at which each owner will have had no more than its share."""

    def run(
        self, owner: Hashable, function: Callable[..., T], *args: Any, timeout: float = 60
    ) -> T:
        """Wait for a turn, then up to `timeout` seconds for function(*args).

        An InputError in the function is raised here, and any other error as a RuntimeError.
        """
        if len(self._waiting) >= MOST_WAITING:
            raise InputError("The server is very busy. Try again in a minute.", code="busy")
        call = _Call(owner)
        self._waiting.append(call)
        self._hand_out()
        while not (call.worker or call.cancelled):
            call.alarm.wait(60)
        in_time = self._see_through(call, function, args, timeout)
        if call.cancelled:
            raise InputError("The work was cancelled.", code="cancelled")
        if call.outcome is None and not in_time:
            raise InputError(
                "The work took more than {seconds} s, so it was stopped. Try something smaller.",
                code="timeout",
                seconds=timeout,
            )
        if call.outcome is None:
            raise InputError(
                "The process doing this work stopped, perhaps for lack of memory. Try again.",
                code="worker",
            )
        result: T
        result, error = call.outcome
        if error is not None:
            raise error
        return result

    def cancel(self, owner: Hashable) -> None:
        """End the owner's calls. Each raises an InputError whose code is "cancelled"."""
        for call in self._waiting + self._running:
            if call.owner == owner:
                call.cancelled = True
                call.deadline = min(call.deadline, time.monotonic() + GRACE_SECONDS)
                call.alarm.ring()
        self._waiting = [call for call in self._waiting if not call.cancelled]

    def _see_through(
        self, call: _Call, function: Callable[..., Any], args: tuple[Any, ...], timeout: float
    ) -> bool:
        """Make the call on its worker, if it has one. Returns False if that had to be killed."""
        if not (worker := call.worker):
            return True
        began = time.monotonic()
        call.deadline = min(call.deadline, began + timeout)

        def work() -> None:
            try:
                call.outcome = server.off_loop(worker.call, function, args)
            except Exception as error:
                call.outcome = None, error
            call.finished = True
            call.alarm.ring()
            self._take_back(call, worker, time.monotonic() - began)

        server.spawn(work)
        in_time = True
        while not call.finished:
            left = call.deadline - time.monotonic()
            if left <= 0 and (process := worker.process):
                in_time = False
                process.kill()
            call.alarm.wait(max(left, 0.05))
        return in_time

    def _take_back(self, call: _Call, worker: _Worker, seconds: float) -> None:
        now = time.monotonic()
        owners = len({each.owner for each in self._waiting + self._running})
        self._owed_from = {owner: at for owner, at in self._owed_from.items() if at > now}
        self._owed_from[call.owner] = self._owed_from.get(call.owner, now) + seconds * owners
        self._running.remove(call)
        self._idle.append(worker)
        self._hand_out()

    def _hand_out(self) -> None:
        while self._idle and self._waiting:
            busy = [call.owner for call in self._running]
            call = min(
                self._waiting,
                key=lambda call: (busy.count(call.owner), self._owed_from.get(call.owner, 0)),
            )
            self._waiting.remove(call)
            self._running.append(call)
            call.worker = self._idle.pop()
            call.alarm.ring()


_pool = Pool()
run = _pool.run
cancel = _pool.cancel
