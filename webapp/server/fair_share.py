"""Who the present request is for, so that its cost counts against them and it stops if they leave.

A person is a browser, known by its cookies. An IP address would not do, since a class shares one.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from flask import Flask, g, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.web.browser import Browser, request_browser

# After a burst, a person's requests get this share of the event loop.
FAIR_SHARE = 0.1
BURST_SECONDS = 2.0
# A step that took longer has waited for something, so its time includes other people's work.
MOST_SECONDS_A_STEP = 0.02
MOST_SECONDS_A_REQUEST = 30
LOOK_SECONDS = 0.25
"""How often a waiting request checks whether its sender is still there."""


@dataclass(eq=False)
class Person:
    is_teacher: Callable[[], bool] = lambda: False
    """This reads the database, so it is called only when memory is short."""
    tabs: set[str] = field(default_factory=set)
    paid_until: float = 0.0
    """The time by which their use of the event loop will be back within their share."""
    served_until: float = 0.0
    """The same for threads and worker processes. Whoever has the earliest goes next."""

    def note_turn(self, seconds: float) -> None:
        self.served_until = max(self.served_until, time.monotonic()) + seconds / FAIR_SHARE


class People:
    def __init__(self, is_teacher: Callable[[Browser], bool]) -> None:
        self._is_teacher = is_teacher
        self._known: WeakValueDictionary[str, Person] = WeakValueDictionary()
        self._in_debt: set[Person] = set()

    def find(self, browser: Browser) -> Person:
        """With no cookies, each tab and each request is a person of its own."""
        if not (key := browser.teacher or browser.student or browser.guest):
            return Person()
        person = self._known.setdefault(key, Person(partial(self._is_teacher, browser)))
        self._in_debt.add(person)
        return person

    def forget_settled(self) -> None:
        """Forget those who have left and are within their share. A reload must not reset that."""
        now = time.monotonic()
        self._in_debt = {
            each
            for each in self._in_debt
            if each.tabs or max(each.paid_until, each.served_until) > now
        }


@dataclass(eq=False)
class Requester:
    """One request, or one job in the background."""

    person: Person = field(default_factory=Person)
    has_left: Callable[[], bool] = lambda: False
    browser: Browser = field(default_factory=Browser)
    seconds: float = 0.0
    """The processor time that it has used."""
    step_began: float = field(default_factory=time.thread_time)

    def check(self) -> None:
        """Stop the work if it is no longer wanted, or has been too long."""
        if self.has_left():
            raise InputError("The work was cancelled.", code="cancelled")
        if self.seconds > MOST_SECONDS_A_REQUEST:
            raise took_too_long(MOST_SECONDS_A_REQUEST)

    def end_step(self) -> None:
        began, self.step_began = self.step_began, time.thread_time()
        seconds = min(self.step_began - began, MOST_SECONDS_A_STEP)
        self.seconds += seconds
        paid_until = max(self.person.paid_until, time.monotonic())
        self.person.paid_until = paid_until + seconds / FAIR_SHARE

    def begin_step(self) -> None:
        """First wait, if the person has had more than their share."""
        due = self.person.paid_until - BURST_SECONDS / FAIR_SHARE
        while (wait := due - time.monotonic()) > 0:
            event_loop.sleep(min(wait, LOOK_SECONDS))
            self.check()
        self.step_began = time.thread_time()


def took_too_long(seconds: float) -> InputError:
    return InputError(
        "The work took more than {seconds} s, so it was stopped. Try something smaller.",
        code="timeout",
        seconds=seconds,
    )


# Each green thread has its own value.
_current: ContextVar[Requester | None] = ContextVar("requester", default=None)


def current() -> Requester:
    """Outside a request it is a new person, who has used nothing and never leaves."""
    return _current.get() or Requester()


@contextmanager
def working_for(requester: Requester) -> Iterator[None]:
    token = _current.set(requester)
    try:
        requester.begin_step()
        yield
    finally:
        requester.end_step()
        _current.reset(token)


def give_way() -> None:
    """Call this between the slices of long work on the event loop."""
    requester = current()
    requester.end_step()
    event_loop.sleep()
    requester.check()
    requester.begin_step()


def register(app: Flask, people: People) -> None:
    """Of an HTTP request, only the work that gives way or takes turns is counted."""

    @app.before_request
    def begin() -> None:
        browser, has_left = request_browser(), partial(event_loop.has_hung_up, request.environ)
        g.requester_token = _current.set(Requester(people.find(browser), has_left, browser))

    @app.teardown_request
    def end(error: BaseException | None) -> None:
        if token := g.pop("requester_token", None):
            _current.reset(token)
