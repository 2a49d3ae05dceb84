"""What the features share, and where they register their socket requests."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from flask import current_app
from flask_socketio import SocketIO

from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.server.capacity import Capacity
from hopfield_lab.webapp.server.clock import Clock
from hopfield_lab.webapp.server.event_loop import Listener
from hopfield_lab.webapp.server.fair_share import People
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.web.messages import Payload

M = TypeVar("M")


class Request(NamedTuple):
    message_type: type
    handler: Callable[["Hub", Connection, Any], Payload]
    effects: Effect


class Hub:
    def __init__(
        self, config: Config, socketio: SocketIO, db: Database, networks: Networks, people: People
    ) -> None:
        self.config = config
        self.socketio = socketio
        self.clock = Clock()
        self.db = db
        self.networks = networks
        self.people = people
        self.connections: dict[str, Connection] = {}
        self.capacity = Capacity(config.capacity, self.connections, self.clock)
        self.listener: Listener | None = None
        """The listening socket, if this app is being served."""
        self.requests: dict[str, Request] = {}
        self.counts: Counter[str] = Counter()
        """How many requests were made, refused and failed, for the log."""
        self.departures = 0
        self.at_shutdown: list[Callable[[], None]] = []
        """Called when the server stops, to save what is still in memory."""

    def on(
        self,
        event: str,
        message_type: type[M],
        handler: Callable[["Hub", Connection, M], Payload],
        effects: Effect = Effect.CHANGES_RUN | Effect.REVEALS_INSIDES,
    ) -> None:
        """Answer `event` with {ok: true, …what the handler returns}, or with its InputError.

        A request that declares no `effects` is refused wherever any request is.
        The handler gets no Flask request context, which would cost more than most handlers do.
        """
        self.requests[event] = Request(message_type, handler, effects)


def current_hub() -> Hub:
    """The hub of the app that is answering this HTTP request."""
    hub: Hub = current_app.extensions["hub"]
    return hub
