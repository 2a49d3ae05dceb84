"""One browser tab's connection, and what features attach to it."""

import time
from enum import Flag, auto
from typing import TypeVar

from flask_socketio import SocketIO

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.runs.player import Player
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import Person
from hopfield_lab.webapp.sockets import engine
from hopfield_lab.webapp.web.browser import Browser
from hopfield_lab.webapp.web.messages import Payload

REQUESTS_A_SECOND = 100
REQUEST_BURST = 1000
MOST_UNSENT = 64


class Effect(Flag):
    """What a request does that is not always allowed. It declares this in `Hub.on`."""

    NONE = 0
    CHANGES_RUN = auto()
    """Changes or plays a run, or starts new ones. Refused while a class is paused or watching."""
    RESTORES_RUN = auto()
    """With CHANGES_RUN: allowed even then, as long as the connection has no run yet."""
    REVEALS_INSIDES = auto()
    """Shows weights or net inputs. Refused while the connection has `insides_concealed`."""


class Attachment:
    """A feature's state for one tab. A subclass overrides the hooks that it needs."""

    def before_request(self, effects: Effect) -> None:
        """Raise InputError to refuse the request."""

    def on_news(self, event: str, payload: Payload) -> None:
        """Called with each snapshot, flips, settled and inspection of the tab's run."""

    def on_disconnect(self) -> None:
        """Called once, when the connection ends."""


A = TypeVar("A", bound=Attachment)


class Connection:
    def __init__(
        self, socketio: SocketIO, sid: str, language: str, browser: Browser, person: Person
    ) -> None:
        self.sid = sid
        self.language = language
        self.browser = browser
        self.person = person
        self.player = Player()
        self.closed = False
        self.insides_concealed = False
        """Whether the tab must be sent no weights or net inputs, because a task asks for them."""
        self._attachments: tuple[Attachment, ...] = ()
        self._server = socketio.server
        self.socket = engine.socket_of(self._server, sid)
        self._allowance = float(REQUEST_BURST)
        self._last_request = time.monotonic()
        self._environ = self._server.get_environ(sid) or {}

    def attach(self, attachment: A) -> A:
        """Keep it until the connection ends, in place of any other of its class."""
        self.detach(type(attachment))
        self._attachments += (attachment,)
        return attachment

    def detach(self, kind: type[Attachment]) -> None:
        self._attachments = tuple(each for each in self._attachments if not isinstance(each, kind))

    def attached(self, kind: type[A]) -> A | None:
        return next((each for each in self._attachments if isinstance(each, kind)), None)

    def check_allowed(self, effects: Effect) -> None:
        for attachment in self._attachments:
            attachment.before_request(effects)
        if self.insides_concealed and Effect.REVEALS_INSIDES in effects:
            raise InputError(
                "The inspector and the weights open once the tasks by hand are answered.",
                code="forbidden",
            )

    def close(self) -> None:
        self.closed = True
        self.person.tabs.discard(self.sid)
        for attachment in self._attachments:
            attachment.on_disconnect()
        # They refer back to the connection, and cycles are collected only rarely.
        self._attachments = ()

    def send(self, event: str, payload: Payload) -> None:
        """Send to this tab alone, never by way of other workers."""
        self._server.emit(event, payload, to=self.sid, ignore_queue=True)

    def publish(self, event: str, payload: Payload) -> None:
        """Send news of the run, and tell the attachments."""
        self.send(event, payload)
        self.tell_attachments(event, payload)

    def tell_attachments(self, event: str, payload: Payload) -> None:
        for attachment in self._attachments:
            attachment.on_news(event, payload)

    @property
    def stalled(self) -> bool:
        """Whether the tab has stopped reading. Its send queue has no bound of its own."""
        return self.socket is not None and engine.unsent_messages(self.socket) > MOST_UNSENT

    def spend_request(self) -> float:
        """Count a request. Returns how many more it could make right now; below 0, refuse it."""
        now = time.monotonic()
        earned = (now - self._last_request) * REQUESTS_A_SECOND
        self._allowance = max(min(self._allowance + earned, REQUEST_BURST) - 1, -10)
        self._last_request = now
        return self._allowance

    def has_left(self) -> bool:
        """A WebSocket is not read during its own request, so `closed` may not know yet."""
        is_websocket = self._environ.get("HTTP_UPGRADE", "").lower() == "websocket"
        return self.closed or (is_websocket and event_loop.has_hung_up(self._environ))
