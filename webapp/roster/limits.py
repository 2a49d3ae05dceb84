"""How often one address may do a thing. A whole university may share an address.

So past its limit, what lets a student in is slowed down and not refused. Tries then take turns,
and a wrong one keeps the others waiting. Guessing gains nothing by sending many at once.
"""

import time
from weakref import WeakValueDictionary

from flask import current_app, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.threads import Turns

LIMITS = {
    # How many at once, and how many more each second.
    "wrong code": (2000, 5.0),
    "personal code": (2000, 5.0),
    "join": (2000, 5.0),
    "create": (400, 0.1),
    "wrong passphrase": (1000, 0.1),
}
SLOWED = ("wrong code", "personal code", "join")
MOST_REMEMBERED = 50_000

Ledger = dict[tuple[str, str | None], tuple[float, float]]


_queues: WeakValueDictionary[tuple[str, str | None], Turns] = WeakValueDictionary()


def check(action: str, *, holding: float = 0) -> None:
    """If this request's address has done `action` too often, wait for a turn or refuse it."""
    if _allowance(action) >= 1:
        return
    if action not in SLOWED:
        raise InputError(
            "There have been too many tries from this network. Wait a minute.", code="rate"
        )
    with _queues.setdefault((action, request.remote_addr), Turns(1)).take():
        event_loop.sleep(holding)


def spend(action: str) -> None:
    check(action, holding=1 / LIMITS[action][1] if action in SLOWED else 0)
    ledger, left = _ledger(), max(_allowance(action) - 1, 0)
    ledger.pop((action, request.remote_addr), None)
    ledger[action, request.remote_addr] = left, time.monotonic()
    if len(ledger) > MOST_REMEMBERED:
        del ledger[next(iter(ledger))]


def _allowance(action: str) -> float:
    burst, rate = LIMITS[action]
    now = time.monotonic()
    left, then = _ledger().get((action, request.remote_addr), (burst, now))
    return min(burst, left + (now - then) * rate)


def _ledger() -> Ledger:
    """What each address had left and when, the least recent first."""
    ledger: Ledger = current_app.extensions.setdefault("class limits", {})
    return ledger
