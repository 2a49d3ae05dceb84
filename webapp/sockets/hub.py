"""What the features share, and the one way in for socket requests."""

import logging
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from flask import current_app, request
from flask_socketio import ConnectionRefusedError, SocketIO

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.capacity import Capacity
from hopfield_lab.webapp.server.clock import Clock
from hopfield_lab.webapp.server.fair_share import People, Requester, working_for
from hopfield_lab.webapp.sockets.connection import REQUEST_BURST, Connection
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.browser import request_browser
from hopfield_lab.webapp.web.messages import Payload, parse

M = TypeVar("M")

STATUS_OF_CODE = {
    "forbidden": 403,
    "missing": 404,
    "namesake": 409,
    "rate": 429,
    "server": 500,
    "full": 503,
    "storage": 507,
}
MOST_TABS_EACH = 50

log = logging.getLogger(__name__)


class Hub:
    def __init__(
        self, config: Config, socketio: SocketIO, db: Database, networks: Networks
    ) -> None:
        self.config = config
        self.socketio = socketio
        self.clock = Clock()
        self.db = db
        self.networks = networks
        self.people = People()
        self.connections: dict[str, Connection] = {}
        self.capacity = Capacity(config.capacity, self.connections, self.clock)
        self.counts: Counter[str] = Counter()
        """Of requests, for the log."""
        self.departures = 0
        self.closers: list[Callable[[], None]] = []
        """Called when the server stops, to save what is still in memory."""
        self.events: dict[str, type] = {}
        socketio.on_event("connect", self._connect)
        socketio.on_event("disconnect", self._disconnect)
        socketio.server.on("*", self._unknown_event)

    def on(
        self, event: str, kind: type[M], handler: Callable[["Hub", Connection, M], Payload]
    ) -> None:
        """Answer `event` with {ok: true, …what the handler returns}, or with its InputError.

        The handler has no Flask request, which would cost more than most handlers do.
        """

        def handle(connection: Connection, data: object) -> Payload:
            message = parse({} if data is None else data, kind)
            for guard in tuple(connection.guards.values()):
                guard(event, message)
            return handler(self, connection, message)

        def answer(sid: str, data: object = None, *_: object) -> Payload:
            return self._answer(sid, handle, data)

        self.events[event] = kind
        self.socketio.server.on(event, answer)

    def _answer(
        self, sid: str, handle: Callable[[Connection, Any], Payload], data: object
    ) -> Payload:
        connection = self.connections[sid]
        self.counts["requests"] += 1
        try:
            _pace(connection)
            with working_for(Requester(connection.person, connection.has_left, connection.browser)):
                return {"ok": True, **handle(connection, data)}
        except InputError as error:
            self.counts["refused"] += 1
            return refusal(error, connection.language)
        except Exception:
            self.counts["failed"] += 1
            log.exception("A request failed")
            failure = InputError("Something went wrong on the server.", code="server")
            return refusal(failure, connection.language)

    def _unknown_event(self, event: object, sid: str, *_: object) -> Payload:
        def refuse(connection: Connection, data: object) -> Payload:
            raise InputError("There is no request named {name}.", name=str(event)[:40])

        return self._answer(sid, refuse, None)

    def _connect(self, auth: object = None) -> None:
        sid: str = request.sid  # type: ignore[attr-defined]
        language = i18n.request_language()
        browser = request_browser()
        person = self.people.find(browser)
        try:
            self.capacity.check()
            if len(person.tabs) >= MOST_TABS_EACH:
                raise InputError(
                    "This browser has {most} tabs of the lab open. Close some.",
                    code="full",
                    most=MOST_TABS_EACH,
                )
        except InputError as error:
            explained = i18n.explain(error, language)
            raise ConnectionRefusedError(explained, {"code": error.code}) from error
        self.connections[sid] = Connection(self.socketio, sid, language, browser, person)
        person.tabs.add(sid)

    def _disconnect(self, reason: object = None) -> None:
        connection = self.connections.pop(request.sid)  # type: ignore[attr-defined]
        connection.closed = True
        connection.person.tabs.discard(connection.sid)
        self.departures += 1
        for closer in tuple(connection.closers.values()):
            closer()
        # These refer back to the connection, and cycles are collected only rarely.
        for attached in (connection.guards, connection.watchers, connection.closers):
            attached.clear()
        connection.notes.clear()


def _pace(connection: Connection) -> None:
    # Reading no more of its requests is what keeps a tab's unread answers from piling up.
    while connection.stalled and not connection.closed:
        event_loop.sleep(0.05)
    allowance = connection.spend_request()
    if allowance < 0:
        event_loop.sleep(0.005)
        raise InputError("Too many requests at once. Wait a moment.", code="rate")
    if allowance < REQUEST_BURST - 5:
        # A socket that always has more to read would otherwise never give way.
        event_loop.sleep()
    if connection.closed:
        raise InputError("The server cannot be reached.", code="offline")


def refusal(error: InputError, language: str) -> Payload:
    return {"ok": False, "error": {"code": error.code, "message": i18n.explain(error, language)}}


def current_hub() -> Hub:
    """The hub of the app that is answering this HTTP request."""
    hub: Hub = current_app.extensions["hub"]
    return hub
