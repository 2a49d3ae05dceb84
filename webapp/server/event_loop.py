"""Everything that touches eventlet, so that a move to gevent would change this file alone."""

import errno
import gc
import io
import logging
import select
import signal
import socket
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import EVERYWHERE, THIS_COMPUTER

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=r"\s*Eventlet is deprecated")
    import eventlet
    from eventlet import greenio, hubs, queue, semaphore, tpool, websocket, wsgi
    from eventlet.hubs import selects

T = TypeVar("T")

ASYNC_MODE = "eventlet"
BACKLOG = 2048
MOST_SOCKETS = 20_000
SPARE_DESCRIPTORS = 96
MAX_URL_LENGTH = 65_536
SILENCE_SECONDS = 60
# Worker processes, the database, training and Redis can hold twenty between them.
THREADS = 32
# What one WebSocket may have read, and how many may arrive, before the others get a turn.
BYTES_A_TURN = 1024
READS_A_TURN = 32
ARRIVALS_A_TURN = 8
FLOOD_PAUSE = 0.004

log = logging.getLogger(__name__)
tpool.set_num_threads(THREADS)
# Windows' usual clock ticks every 16 ms, and eventlet starts one tick's work in any order.
if sys.platform == "win32":
    hubs.get_hub().clock = time.perf_counter
# Windows reports a browser that has gone as "aborted", for which eventlet prints a traceback.
wsgi.BROKEN_SOCK.add(errno.ECONNABORTED)
websocket.ACCEPTABLE_CLIENT_ERRORS.add(errno.ECONNABORTED)
# Windows' select() takes 512 sockets, and eventlet names a stalled one twice among the errors.
selects.select = SimpleNamespace(
    select=lambda read, write, errors, seconds: select.select(read, write, set(errors), seconds)
)


def sleep(seconds: float = 0) -> None:
    """Let the other students' work run."""
    eventlet.sleep(seconds)


def spawn(function: Callable[..., object], *args: Any) -> None:
    """Run a function in a green thread of its own."""
    eventlet.spawn_n(function, *args)


def off_loop(function: Callable[..., T], *args: Any) -> T:
    """Run a blocking call in a real thread, and wait for it without stalling anyone else."""

    # tpool would print the traceback of every error, expected or not.
    errors: list[Exception] = []

    def attempt() -> Any:
        try:
            return function(*args)
        except Exception as error:
            errors.append(error)

    result: T = tpool.execute(attempt)
    if errors:
        # Held in a variable, the error would form a cycle with its traceback and all its arrays.
        raise errors.pop()
    return result


def lock(width: int = 1) -> AbstractContextManager[object]:
    """A lock that `width` green threads can hold at once."""
    shared: AbstractContextManager[object] = semaphore.Semaphore(width)
    return shared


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


class _FairSocket(greenio.GreenSocket):  # type: ignore[misc]
    _unread = b""
    _reads = 0

    def recv(self, size: int) -> bytes:
        """eventlet reads a few bytes a call, and would never give way while there are more."""
        self._reads += 1
        if self._unread and self._reads % READS_A_TURN == 0:
            sleep(FLOOD_PAUSE)
        if not self._unread and self.fileno() >= 0:
            hubs.trampoline(self.fd, read=True, timeout=self.gettimeout(), timeout_exc=TimeoutError)
            self._unread, self._reads = super().recv(BYTES_A_TURN), 0
            if len(self._unread) == BYTES_A_TURN:
                sleep(FLOOD_PAUSE)
        data, self._unread = self._unread[:size], self._unread[size:]
        return data


def has_hung_up(environ: WSGIEnvironment) -> bool:
    """Whether the client has closed the socket under a request. It never waits."""
    if "eventlet.input" not in environ:
        return False
    try:
        return not environ["eventlet.input"].get_socket().fd.recv(1, socket.MSG_PEEK)
    except OSError as error:
        return not isinstance(error, BlockingIOError)


def _in_use(port: int) -> InputError:
    return InputError(
        "Port {port} is in use. If Hopfield Lab is there, use that one or stop it: a "
        "second would not share its class. If it is another program, choose a --port.",
        port=port,
    )


def _bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        # With eventlet's own listen, a second launch would silently take half of the class.
        both = family == socket.AF_INET6 and socket.has_dualstack_ipv6()
        listener = socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise _in_use(port) from error
        raise InputError(
            "Cannot listen on {host}, port {port}: {cause}.",
            host=host,
            port=port,
            cause=error.strerror,
        ) from error
    # Accepted sockets inherit this. Nagle's algorithm would add 40 ms to a click.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@cache
def socket_allowance() -> int:
    """Ask the system for descriptors, and return how many sockets are safe to hold."""
    if sys.platform == "win32":
        return 500  # select() takes 512 there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, yet refuses more than 10,240.
    most = 10_240 if hard == resource.RLIM_INFINITY else min(hard, MOST_SOCKETS)
    if soft < most:
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return most - SPARE_DESCRIPTORS


def serve(listener: "Listener", app: WSGIApplication, when_ready: Callable[[], None]) -> None:
    """Serve until Ctrl-C, SIGTERM or the closing of the terminal."""

    def in_turn(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        # Compressing WebSockets would cost 105 kB for each, and our messages are tiny.
        environ.pop("HTTP_SEC_WEBSOCKET_EXTENSIONS", None)
        # eventlet reports here, with the client's address, that a closed WebSocket is closed.
        environ["wsgi.errors"] = io.StringIO()
        sleep()  # a client that always has another request ready would never give way
        return app(environ, respond)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, listener.stop)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # by nohup
        signal.signal(signal.SIGHUP, listener.stop)
    when_ready()
    off_loop(int)  # the threads need descriptors to start, which may be scarce later
    # Full collections would stall every stream, and a training thread would hold the GIL for 5 ms.
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    sys.setswitchinterval(0.001)
    wsgi.server(
        listener,
        in_turn,
        protocol=_Protocol,
        log_output=False,
        debug=False,
        custom_pool=listener.pool,
        keepalive=2,
        socket_timeout=SILENCE_SECONDS,
        url_length_limit=MAX_URL_LENGTH,
    )


class _Protocol(wsgi.HttpProtocol):  # type: ignore[misc]
    def log_message(self, *_: object) -> None:
        """Do not print each malformed request, with its path and its sender's address."""


class _Pool(eventlet.GreenPool):  # type: ignore[misc]
    def waitall(self) -> None:
        """On Ctrl-C, do not wait for the open WebSockets: they would never end."""


class Listener:
    """The listening socket. It lets a crowd in by turns, and outlasts a lack of descriptors."""

    def __init__(self, host: str, port: int) -> None:
        if port and host in (THIS_COMPUTER, EVERYWHERE):
            # Windows and macOS let two servers share a port, if only one of them is shared.
            with socket.socket() as probe:
                probe.settimeout(0.1)
                if probe.connect_ex((THIS_COMPUTER, port)) == 0:
                    raise _in_use(port)
        self._use(_bind(host, port))
        self.port: int = self._socket.getsockname()[1]
        self.pool = _Pool(socket_allowance())
        self._reached_at = WeakKeyDictionary[_FairSocket, str]()
        self._waiting = lock()
        self._arrivals = 0
        self._stopping = self._warned = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._socket, name)

    def close(self) -> None:
        self._socket.close()

    def _use(self, listener: socket.socket) -> None:
        self._socket = _FairSocket(listener)
        self._socket.settimeout(0.2)

    def move_to(self, host: str) -> None:
        """Listen at another address, and hang up on those who could not have come through it."""
        with self._waiting:
            before = self._socket.getsockname()[0]
            self.close()
            try:
                self._use(_bind(host, self.port))
            except InputError:
                self._use(_bind(before, self.port))
                raise
        for client, address in list(self._reached_at.items()):
            if host not in (address, EVERYWHERE):
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR)

    def stop(self, *_: object) -> None:
        """Raised from here, the interrupt could land in a library's bare `except` and be lost."""
        self._stopping = True

    def _accept_one(self) -> Any:
        with self._waiting:
            client, address = self._socket.accept()
        self._reached_at[client] = client.getsockname()[0]
        return client, address

    def accept(self) -> Any:
        self._arrivals += 1
        if self._arrivals % ARRIVALS_A_TURN == 0:
            sleep()
        while not self._stopping:
            try:
                if self.pool.free():
                    return self._accept_one()
            except TimeoutError:
                self._warned = False
                continue
            except OSError as error:
                if not self._warned:
                    log.warning("Cannot accept connections for now: %s", error.strerror)
                self._warned = True
            sleep(0.05)
        raise KeyboardInterrupt
