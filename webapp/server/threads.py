"""Fair queues for work that only a few may do at once, such as NumPy work in a thread."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop, fair_share
from hopfield_lab.webapp.server.fair_share import Person, Requester

T = TypeVar("T")

MOST_WAITING = 4000
MOST_WAITING_EACH = 60


class Turns:
    """The next turn goes to whoever has recently had the least time."""

    def __init__(self, width: int, *, each: int = 1) -> None:
        """One person may hold `each` of the `width` turns."""
        self._width, self._each = width, each
        self._holders: list[Person] = []
        self._waiting: dict[event_loop.Alarm, Requester] = {}

    @contextmanager
    def take(self) -> Iterator[None]:
        requester, alarm = fair_share.current(), event_loop.Alarm()
        requester.check()
        requester.end_step()
        theirs = sum(each.person is requester.person for each in self._waiting.values())
        if len(self._waiting) >= MOST_WAITING or theirs >= MOST_WAITING_EACH * self._each:
            raise InputError("The server is very busy. Try again in a minute.", code="busy")
        self._waiting[alarm] = requester
        self._hand_out()
        began = None
        try:
            while alarm in self._waiting:
                alarm.wait(fair_share.LOOK_SECONDS * (1 + len(self._waiting) / 100))
                requester.check()
            began = time.monotonic()
            yield
        finally:
            requester.step_began = time.thread_time()  # the loop has worked for others meanwhile
            if began is not None:
                requester.person.note_turn(time.monotonic() - began)
            if self._waiting.pop(alarm, None) is None:
                self._holders.remove(requester.person)
                self._hand_out()

    def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call a function in a thread, in its turn."""
        with self.take():
            return in_thread(function, *args)

    def _hand_out(self) -> None:
        while self._waiting and len(self._holders) < self._width:
            now = time.monotonic()
            alarm, requester = min(
                self._waiting.items(),
                key=lambda item: (
                    self._holders.count(item[1].person),
                    max(item[1].person.served_until, now),
                ),
            )
            if self._holders.count(requester.person) >= self._each:
                return
            del self._waiting[alarm]
            self._holders.append(requester.person)
            alarm.ring()


def in_thread(function: Callable[..., T], *args: Any) -> T:
    """Call this while holding a turn. The time counts towards the request's limit."""
    requester = fair_share.current()

    def timed() -> T:
        began = time.thread_time()
        try:
            return function(*args)
        finally:
            requester.seconds += time.thread_time() - began

    return event_loop.off_loop(timed)


# A whole class at once would otherwise take every thread, and the database needs some.
in_turn = Turns(3).run
"""For short NumPy work on a set or a network, which is too large to send to a worker process."""
