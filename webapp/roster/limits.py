"""How often one address may do a thing. A whole university may share an address.

So past the limit, the steps that let a student in are slowed down and not refused. Tries then go
one at a time, and a wrong one keeps the rest waiting, so sending many guesses at once is no faster.
"""

import time
from typing import Literal
from weakref import WeakValueDictionary

from flask import request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.threads import Turns
from hopfield_lab.webapp.web import services

Action = Literal["wrong code", "personal code", "join", "create", "wrong passphrase"]

LIMITS: dict[Action, tuple[float, float]] = {
    # How many at once, and how many more each second.
    "wrong code": (2000, 5.0),
    "personal code": (2000, 5.0),
    "join": (2000, 5.0),
    "create": (400, 0.1),
    "wrong passphrase": (1000, 0.1),
}
SLOWED = ("wrong code", "personal code", "join")
MOST_REMEMBERED = 50_000

_queues = WeakValueDictionary[tuple[Action, str | None], Turns]()


class Allowances(dict[tuple[Action, str | None], tuple[float, float]]):
    """For an action and an address, how many were left and when. The least recent is first."""


def check(action: Action, *, seconds: float = 0) -> None:
    """If this request's address has done `action` too often, wait for a turn or refuse it."""
    if _allowance(action) >= 1:
        return
    if action not in SLOWED:
        raise InputError(
            "There have been too many tries from this network. Wait a minute.", code="rate"
        )
    with _queues.setdefault((action, request.remote_addr), Turns(1)).take():
        event_loop.sleep(seconds)


def spend(action: Action) -> None:
    check(action, seconds=1 / LIMITS[action][1] if action in SLOWED else 0)
    allowances, left = services.get(Allowances), max(_allowance(action) - 1, 0)
    allowances.pop((action, request.remote_addr), None)
    allowances[action, request.remote_addr] = left, time.monotonic()
    if len(allowances) > MOST_REMEMBERED:
        del allowances[next(iter(allowances))]


def _allowance(action: Action) -> float:
    burst, rate = LIMITS[action]
    now = time.monotonic()
    left, then = services.get(Allowances).get((action, request.remote_addr), (burst, now))
    return min(burst, left + (now - then) * rate)
