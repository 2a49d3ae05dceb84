"""How often one address may do a thing. A whole university may share an address."""

import time

from flask import current_app, request

from hopfield_lab.core.errors import InputError

LIMITS = {
    # How many at once, and how many more each second.
    "wrong code": (2000, 2.0),
    "personal code": (2000, 2.0),
    "join": (2000, 2.0),
    "create": (400, 0.1),
    "wrong passphrase": (1000, 0.1),
}
MOST_REMEMBERED = 50_000

Ledger = dict[tuple[str, str | None], tuple[float, float]]


def check(action: str) -> None:
    """Refuse this request if its address has done `action` too often."""
    if _allowance(action) < 1:
        raise InputError(
            "There have been too many tries from this network. Wait a minute.", code="rate"
        )


def spend(action: str) -> None:
    check(action)
    ledger, left = _ledger(), _allowance(action) - 1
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
