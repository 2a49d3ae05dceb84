"""The one clock. It calls each task when it is due, so an idle student costs nothing."""

import heapq
import itertools
import logging
import time
from collections.abc import Callable

from hopfield_lab.webapp.server import event_loop

Task = Callable[[float], float | None]
"""Takes the time. Returns when to be called next, or None for never."""

# Clicks are read only when the clock gives way, so it does so this often.
TURN_SECONDS = 0.005
SHORTEST_REST = 0.002
AVERAGE_OVER = 1.0

log = logging.getLogger(__name__)


class Clock:
    def __init__(self) -> None:
        self._queue: list[tuple[float, int, Task]] = []
        self._tickets: dict[Task, int] = {}
        self._numbers = itertools.count()
        self._alarm = event_loop.Alarm()
        self.delay = 0.0
        """How long a round of due tasks has lately taken. It grows when the processor is short."""
        self.worst_delay = 0.0

    def __len__(self) -> int:
        return len(self._tickets)

    def start(self, task: Task) -> None:
        """Call `task` at the next tick, whether or not it was waiting for a later one."""
        self._schedule(task, 0)
        self._alarm.ring()

    def cancel(self, task: Task) -> None:
        self._tickets.pop(task, None)

    def tick(self, now: float) -> None:
        """Call everything that is due by `now`, once."""
        due: list[tuple[float, int, Task]] = []
        self._move_due(now, due)
        turn_ends = time.perf_counter() + TURN_SECONDS
        while due:
            _, ticket, task = heapq.heappop(due)
            if self._tickets.get(task) == ticket:
                self._call(task, ticket, now)
            if time.perf_counter() > turn_ends:
                event_loop.sleep()
                turn_ends = time.perf_counter() + TURN_SECONDS
                # Tasks that were started meanwhile go first: someone has just pressed Run.
                self._move_due(0, due)

    def _move_due(self, now: float, due: list[tuple[float, int, Task]]) -> None:
        while self._queue and self._queue[0][0] <= now:
            heapq.heappush(due, heapq.heappop(self._queue))

    def run_forever(self) -> None:
        ended = time.monotonic()
        while True:
            self.tick(began := time.monotonic())
            before, ended = ended, time.monotonic()
            self.delay += (ended - began - self.delay) * min((ended - before) / AVERAGE_OVER, 1)
            self.worst_delay = max(self.worst_delay, ended - began)
            wait = self._queue[0][0] - time.monotonic() if self._queue else 1
            self._alarm.wait(max(wait, SHORTEST_REST))
            event_loop.sleep()

    def _schedule(self, task: Task, due: float) -> None:
        self._tickets[task] = ticket = next(self._numbers)
        heapq.heappush(self._queue, (due, ticket, task))

    def _call(self, task: Task, ticket: int, now: float) -> None:
        try:
            again = task(now)
        except Exception:
            log.exception("A task failed and was dropped")
            again = None
        if self._tickets.get(task) != ticket:
            return
        if again is None:
            del self._tickets[task]
        else:
            self._schedule(task, again)
