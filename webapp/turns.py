"""Short NumPy work on a set or a network, which is too large to send to a worker process."""

from collections.abc import Callable
from typing import Any, TypeVar

from hopfield_lab.webapp import server

T = TypeVar("T")

# A whole class at once would otherwise take every thread, and the database needs some.
_turn = server.turnstile(3)


def in_turn(function: Callable[..., T], *args: Any) -> T:
    with _turn:
        return server.off_loop(function, *args)
