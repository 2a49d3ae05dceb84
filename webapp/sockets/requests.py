"""The one way in for sockets: a tab connects, makes requests, and leaves."""

import logging
from functools import partial

from flask import request
from flask_socketio import ConnectionRefusedError

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.server.fair_share import Requester, working_for
from hopfield_lab.webapp.sockets.connection import REQUEST_BURST, Connection
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.browser import request_browser
from hopfield_lab.webapp.web.messages import Payload, parse
from hopfield_lab.webapp.web.responses import refusal

MOST_TABS_EACH = 50

log = logging.getLogger(__name__)


def register(hub: Hub) -> None:
    hub.socketio.on_event("connect", partial(_connect, hub))
    hub.socketio.on_event("disconnect", partial(_disconnect, hub))
    hub.socketio.server.on("*", partial(_answer, hub))


def _answer(hub: Hub, event: str, sid: str, data: object = None, *_: object) -> Payload:
    connection = hub.connections[sid]
    hub.counts["requests"] += 1
    try:
        _limit_rate(connection)
        with working_for(Requester(connection.person, connection.has_left, connection.browser)):
            return {"ok": True, **_handle(hub, connection, event, data)}
    except InputError as error:
        hub.counts["refused"] += 1
        return refusal(error, connection.language)
    except Exception:
        hub.counts["failed"] += 1
        log.exception("A request failed")
        failure = InputError("Something went wrong on the server.", code="server")
        return refusal(failure, connection.language)


def _handle(hub: Hub, connection: Connection, event: str, data: object) -> Payload:
    if event not in hub.requests:
        raise InputError("There is no request named {name}.", name=event[:40])
    message_type, handler, effects = hub.requests[event]
    message: object = parse({} if data is None else data, message_type)
    connection.check_allowed(effects)
    return handler(hub, connection, message)


def _limit_rate(connection: Connection) -> None:
    # While this waits, no more of the tab's requests are read, so unread answers cannot pile up.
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


def _connect(hub: Hub, auth: object = None) -> None:
    sid: str = request.sid  # type: ignore[attr-defined]
    language = i18n.request_language()
    browser = request_browser()
    person = hub.people.find(browser)
    try:
        hub.capacity.check()
        if len(person.tabs) >= MOST_TABS_EACH:
            raise InputError(
                "This browser has {most} tabs of the lab open. Close some.",
                code="full",
                most=MOST_TABS_EACH,
            )
    except InputError as error:
        explained = i18n.explain(error, language)
        raise ConnectionRefusedError(explained, {"code": error.code}) from error
    hub.connections[sid] = Connection(hub.socketio, sid, language, browser, person)
    person.tabs.add(sid)


def _disconnect(hub: Hub, reason: object = None) -> None:
    hub.departures += 1
    hub.connections.pop(request.sid).close()  # type: ignore[attr-defined]
