"""Everything that touches eventlet, so that a move to gevent would change this file alone."""

import errno
import gc
import logging
import socket
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hopfield_lab.core.errors import InputError

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=r"\s*Eventlet is deprecated")
    import eventlet
    from eventlet import queue, semaphore, tpool, wsgi

T = TypeVar("T")

ASYNC_MODE = "eventlet"
BACKLOG = 2048
MOST_SOCKETS = 20_000
SPARE_DESCRIPTORS = 64
MAX_URL_LENGTH = 65_536


def sleep(seconds: float = 0) -> None:
    """Let the other students' work run."""
    eventlet.sleep(seconds)


def spawn(function: Callable[..., object], *args: Any) -> None:
    """Run a function in a green thread of its own."""
    eventlet.spawn_n(function, *args)


def off_loop(function: Callable[..., T], *args: Any) -> T:
    """Run a blocking call in a real thread, and wait for it without stalling anyone else."""

    # tpool would print the traceback of every error, expected or not.
    def outcome() -> tuple[Any, Exception | None]:
        try:
            return function(*args), None
        except Exception as error:
            return None, error

    result: T
    result, error = tpool.execute(outcome)
    if error is not None:
        raise error
    return result


def turnstile(width: int = 1) -> AbstractContextManager[object]:
    """A lock that `width` green threads can hold at once."""
    lock: AbstractContextManager[object] = semaphore.Semaphore(width)
    return lock


class Alarm:
    """A sleep that another green thread can cut short."""

    def __init__(self) -> None:
        self._rings = queue.LightQueue()

    def ring(self) -> None:
        if self._rings.empty():
            self._rings.put_nowait(None)

    def wait(self, seconds: float) -> None:
        with suppress(queue.Empty):
            self._rings.get(timeout=seconds)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # With reuse_port a second launch would silently take half of the class.
        listener: socket.socket = eventlet.listen((host, port), family, BACKLOG, reuse_port=False)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                "Port {port} is in use. Is Hopfield Lab already running? Try --port {other}.",
                port=port,
                other=port % 65535 + 1,
            ) from error
        raise InputError(
            "Cannot listen on {host}, port {port}: {cause}.",
            host=host,
            port=port,
            cause=error.strerror,
        ) from error
    # Accepted sockets inherit this. Nagle's algorithm would add 40 ms to a click.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def socket_allowance() -> int:
    """Ask the system for descriptors, and return how many sockets are safe to hold."""
    if sys.platform == "win32":
        return 512 - SPARE_DESCRIPTORS  # all that select() takes there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than 10,240.
    most = 10_240 if hard == resource.RLIM_INFINITY else min(hard, MOST_SOCKETS)
    if soft < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return most - SPARE_DESCRIPTORS


def serve(listener: socket.socket, app: WSGIApplication) -> None:
    """Serve until Ctrl-C."""

    def without_deflate(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        # Compressing WebSockets would cost 105 kB for each, and our messages are tiny.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        return app(environ, respond)

    # Full collections would stall every stream, and a training thread would hold the GIL for 5 ms.
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.001)
    wsgi.server(
        listener,
        without_deflate,
        log=logging.getLogger("hopfield_lab.http"),
        log_output=False,
        debug=False,
        custom_pool=_Pool(socket_allowance()),
        keepalive=2,
        url_length_limit=MAX_URL_LENGTH,
    )


class _Pool(eventlet.GreenPool):  # type: ignore[misc]
    def waitall(self) -> None:
        """On Ctrl-C, do not wait for the open WebSockets: they would never end."""
