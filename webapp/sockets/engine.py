"""Socket.IO, set up so that no client's junk, silence or departure costs the others anything."""

import logging
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import engineio.packet
import engineio.payload
import socketio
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
    # After a bad poll the library would wait for the client to read its farewell, maybe for ever.
    engine = sockets.server.eio
    engine.disconnect = lambda transport_id: hang_up(engine.sockets[transport_id])
    engine.send_packet = partial(_send, sockets.server, engine.send_packet)
    engine.handle_request = partial(_once_only, engine, engine.handle_request)
    return sockets


def _once_only(engine: Any, handle: Callable[..., Any], environ: Any, respond: Any) -> Any:
    """A browser silently repeats a poll whose answer was lost, with the same `t` in its query.

    Hanging up makes the page reconnect and rebuild its run, instead of missing that answer.
    """
    query = dict(parse_qsl(environ.get("QUERY_STRING", "")))
    if "t" in query and (transport := engine.sockets.get(query.get("sid"))):
        kind = "last", environ["REQUEST_METHOD"], query.get("transport") == "polling"
        if transport.session.get(kind) == query["t"]:
            hang_up(transport)
        transport.session[kind] = query["t"]
    return handle(environ, respond)


def _send(sockets: Any, enqueue: Callable[[str, Any], None], transport_id: str, sent: Any) -> None:
    """Write straight to a WebSocket that is idle. Waking its writer would double the cost."""
    transport = sockets.eio.sockets.get(transport_id)
    if transport and transport.upgraded and transport.queue.getting() and transport.queue.empty():
        link = event_loop.websocket_of(sockets.environ.get(transport_id, {}))
        whole = link.send_now(_text_frame(sent.encode().encode())) if link else None
        if whole:
            return
        if whole is False:
            sent = engineio.packet.Packet(engineio.packet.NOOP)  # has the writer send the rest
    enqueue(transport_id, sent)


def _text_frame(text: bytes) -> bytes:
    """RFC 6455, section 5.2."""
    size = len(text)
    if size < 126:
        return bytes((0x81, size)) + text
    if size < 2**16:
        return bytes((0x81, 126)) + size.to_bytes(2) + text
    return bytes((0x81, 127)) + size.to_bytes(8) + text


def hang_up(transport: Any) -> None:
    """End an Engine.IO connection as a lost link would, so that a page makes a new one."""
    transport.close(wait=False, abort=False)


def _is_our_fault(record: logging.LogRecord) -> bool:
    """The rest is what clients sent, and names their sessions."""
    return record.exc_info is not None and record.msg != "post request handler error"
