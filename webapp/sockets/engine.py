"""Socket.IO, set up so that no client's junk, silence or departure costs the others anything.

Only this module may use what Socket.IO and Engine.IO do not document. pyproject.toml caps their
versions for its sake. Engine.IO is the layer below Socket.IO, and has one socket for each tab.
"""

import io
import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any
from urllib.parse import parse_qs
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import engineio.payload
import socketio
from engineio.socket import Socket
from flask import Flask
from flask_socketio import SocketIO
from socketio import packet

from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.web import security
from hopfield_lab.webapp.web.messages import MAX_MESSAGE_BYTES, FastJson

UNREADABLE = "unreadable"
"""The request that junk is taken for, so that the hub paces and refuses it as it does any other."""
RESERVED = ("connect", "disconnect", "*")
# A page that polls on a slow link sends its requests together. Past this they would be dropped.
MOST_PACKETS_A_POST = 256
# A post holds packets with this character between them. Each starts with its type.
UNKNOWN_PACKET = re.compile(rb"(\A|\x1e)[^1345b]")


class TextPacket(packet.Packet):  # type: ignore[misc]
    uses_binary_events = False  # searching each message for bytes costs more than encoding it
    allow_binary_packets = False

    def __init__(self, *args: Any, **options: Any) -> None:
        try:
            super().__init__(*args, **options)
            if "encoded_packet" not in options or self._is_request():
                return
        except (ValueError, TypeError, AttributeError, KeyError):
            if "encoded_packet" not in options:
                raise
        super().__init__(packet.EVENT, [UNREADABLE], id=self.id)

    def _is_request(self) -> bool:
        if self.packet_type != packet.EVENT:
            return self.packet_type in (packet.CONNECT, packet.DISCONNECT)
        name = self.data[0] if isinstance(self.data, list) and self.data else None
        return isinstance(name, str) and name not in RESERVED


class Rooms(socketio.Manager):  # type: ignore[misc]
    """Knows each tab's rooms. The library searches all rooms, and every tab has one of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.entered: defaultdict[str, set[str | None]] = defaultdict(set)

    def basic_enter_room(self, sid: str, namespace: str, room: str, eio_sid: Any = None) -> None:
        super().basic_enter_room(sid, namespace, room, eio_sid)
        self.entered[sid].add(room)

    def basic_disconnect(self, sid: str, namespace: str, **_: object) -> None:
        for room in self.entered.pop(sid, ()):
            self.basic_leave_room(sid, namespace, room)
        for pending in (self.pending_connect, self.pending_disconnect):
            if sid in pending.get(namespace, ()):
                pending[namespace].remove(sid)

    def sockets_in_shared_rooms(self) -> list[Socket]:
        sids = [sid for sid, rooms in self.entered.items() if rooms - {None, sid}]
        return [socket for sid in sids if (socket := socket_of(self.server, sid))]


def open_sockets(app: Flask, config: Config, rooms: Rooms) -> SocketIO:
    engineio.payload.Payload.max_decode_packets = MOST_PACKETS_A_POST
    library_log = logging.getLogger("hopfield_lab.sockets")
    library_log.addFilter(_is_our_fault)
    sockets = SocketIO(
        app,
        async_mode=event_loop.ASYNC_MODE,
        async_handlers=False,  # or one tab's requests could finish out of order
        client_manager=rooms,
        cors_allowed_origins=partial(security.is_own_origin, config),
        engineio_logger=library_log,
        json=FastJson,
        logger=library_log,
        max_http_buffer_size=MAX_MESSAGE_BYTES,
        ping_interval=6,  # a page that hears nothing for 9 s says that it is offline
        ping_timeout=30,
        serializer=TextPacket,
    )
    checked = partial(_check_polls, sockets.server, app.wsgi_app)
    app.wsgi_app = checked  # type: ignore[method-assign]
    return sockets


def socket_of(server: socketio.Server, sid: str) -> Socket | None:
    """A tab's socket. A test client has none."""
    return server.eio.sockets.get(server.manager.eio_sid_from_sid(sid, "/"))


def all_sockets(server: socketio.Server) -> set[Socket]:
    return set(server.eio.sockets.values())


def unsent_messages(socket: Socket) -> int:
    count: int = socket.queue.qsize()
    return count


def hang_up(socket: Socket) -> None:
    """End a connection so that its page makes a new one.

    The library's `disconnect` would wait for the client to read its farewell, maybe for ever.
    """
    socket.close(wait=False, abort=False)


def _check_polls(
    server: socketio.Server, app: WSGIApplication, environ: WSGIEnvironment, respond: StartResponse
) -> Iterable[bytes]:
    """Hang up on a tab whose poll is repeated or bad. The library then answers it with 400."""
    query = {name: values[0] for name, values in parse_qs(environ.get("QUERY_STRING", "")).items()}
    socket = server.eio.sockets.get(query.get("sid"))
    if socket and (_is_repeated(socket, environ, query) or _is_bad_post(environ)):
        hang_up(socket)
    return app(environ, respond)


def _is_repeated(socket: Socket, environ: WSGIEnvironment, query: dict[str, str]) -> bool:
    """A browser silently repeats a poll whose answer was lost, with the same `t` in its query.

    If the page reconnects it rebuilds its run, and so does not miss that answer.
    """
    if "t" not in query:
        return False
    kind = "last", environ["REQUEST_METHOD"], query.get("transport") == "polling"
    last, socket.session[kind] = socket.session.get(kind), query["t"]
    return bool(last == query["t"])


def _is_bad_post(environ: WSGIEnvironment) -> bool:
    """Whether the library would call its `disconnect` for this request."""
    if environ["REQUEST_METHOD"] != "POST":
        return False
    length = environ.get("CONTENT_LENGTH") or "0"
    if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_MESSAGE_BYTES:
        return True
    body = environ["wsgi.input"].read(int(length))
    environ["wsgi.input"] = io.BytesIO(body)
    return UNKNOWN_PACKET.search(body) is not None


def _is_our_fault(record: logging.LogRecord) -> bool:
    """The rest is what clients sent, and names their sessions."""
    return record.exc_info is not None and record.msg != "post request handler error"
