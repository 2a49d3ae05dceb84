"""One browser tab's connection."""

import time
from collections.abc import Callable
from typing import Any

from flask_socketio import SocketIO

from hopfield_lab.webapp.runs.player import Player
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import Person
from hopfield_lab.webapp.web.browser import Browser
from hopfield_lab.webapp.web.messages import Payload

REQUESTS_A_SECOND = 100
REQUEST_BURST = 1000
MOST_UNSENT = 64


class Connection:
    """Features attach to the dictionaries here, each under a name of its own."""

    def __init__(
        self, socketio: SocketIO, sid: str, language: str, browser: Browser, person: Person
    ) -> None:
        self.sid = sid
        self.language = language
        self.browser = browser
        self.person = person
        self.player = Player()
        self.closed = False
        self.guards: dict[str, Callable[[str, Any], None]] = {}
        """Called with each request's name and message. They refuse it by raising InputError."""
        self.watchers: dict[str, Callable[[str, Payload], None]] = {}
        """Called with each snapshot, flips, settled and inspection of this connection's run."""
        self.closers: dict[str, Callable[[], None]] = {}
        """Called when the connection ends."""
        self.notes: dict[str, Any] = {}
        self._server = socketio.server
        transport_id = self._server.manager.eio_sid_from_sid(sid, "/")
        self.transport = self._server.eio.sockets.get(transport_id)
        self._allowance = float(REQUEST_BURST)
        self._last_request = time.monotonic()
        self._environ = self._server.environ.get(transport_id, {})

    def send(self, event: str, payload: Payload) -> None:
        """Send to this tab alone, never by way of other workers."""
        self._server.emit(event, payload, to=self.sid, ignore_queue=True)

    def publish(self, event: str, payload: Payload) -> None:
        """Send news of the run, and tell its watchers."""
        self.send(event, payload)
        self.tell_watchers(event, payload)

    def tell_watchers(self, event: str, payload: Payload) -> None:
        for watcher in tuple(self.watchers.values()):
            watcher(event, payload)

    @property
    def stalled(self) -> bool:
        """Whether the tab has stopped reading. Its send queue has no bound of its own."""
        return self.transport is not None and self.transport.queue.qsize() > MOST_UNSENT

    def spend_request(self) -> float:
        """Count a request. Returns how many more it could make right now; below 0, refuse it."""
        now = time.monotonic()
        earned = (now - self._last_request) * REQUESTS_A_SECOND
        self._allowance = max(min(self._allowance + earned, REQUEST_BURST) - 1, -10)
        self._last_request = now
        return self._allowance

    def has_left(self) -> bool:
        """A WebSocket is not read during its own request, so `closed` may not know yet."""
        is_websocket = event_loop.websocket_of(self._environ) is not None
        return self.closed or (is_websocket and event_loop.has_hung_up(self._environ))
