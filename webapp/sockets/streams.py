"""Connects a tab's run to its socket and to the clock."""

import time
from dataclasses import dataclass

from hopfield_lab.core.network_cache import Model
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.player import News, Player
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.sockets.connection import Attachment, Connection
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Payload

SHORTEST_FRAME = 1 / 60
LONGEST_FRAME = 0.5
# Messages cost more than the maths. With this many runs playing, 20 flips a second still go out
# one by one. Frames then lengthen faster than the crowd grows, since its requests need time too.
CROWD = 300
FRAME_AT_CROWD = 1 / 20
# On a slow or busy computer they lengthen sooner: to this many times the clock's delay.
DELAYS_A_FRAME = 8
# A long frame's flips are sent before they are due, with this to spare, so the page never waits.
# LONGEST_FRAME times this must stay under MOST_LAG in static/js/shared/run/store.js.
AHEAD = 1.75
# Nobody can read the inspector more often. On a large grid its map is sent more rarely still.
SECONDS_AN_INSPECTION = 0.4
PUSHES_A_SECOND = 4000
# A costly run waits this many times its cost, for each run that its person is playing.
FAIR_WAIT = 6
STALLED_RETRY = 0.25


@dataclass
class Inspector(Attachment):
    """A tab that has one gets the inspector's numbers with its run."""

    neuron: int | None
    due: float = 0.0
    """When flips may next carry them."""


def model_for(hub: Hub, connection: Connection, setup: Setup) -> Model:
    """The setup's network, with progress sent to the tab if it must be trained."""
    return hub.networks.get(setup, lambda share: connection.send("training", {"share": share}))


def load(hub: Hub, connection: Connection, recipe: Recipe) -> None:
    """Replace the tab's run. If the recipe is refused, the old run stays as it was."""
    model = model_for(hub, connection, recipe.setup)
    connection.player.load(Timeline.replay(model, recipe, give_way))


def player_of(hub: Hub, connection: Connection) -> Player:
    """The tab's player, on the default setup if it has not asked for one."""
    if not connection.player.run_id:
        load(hub, connection, Recipe())
    return connection.player


def inspection(connection: Connection) -> Payload | None:
    """What the tab's inspector shows now. A task by hand may keep that from it."""
    inspector = connection.attached(Inspector)
    if inspector is None or connection.insides_concealed:
        return None
    return payloads.latest_inspection(connection.player.timeline, inspector.neuron)


def snapshot_of(connection: Connection) -> Payload:
    return connection.player.snapshot() | {"inspection": inspection(connection)}


def acknowledge(connection: Connection) -> Payload:
    """The snapshot that answers a request. The tab's attachments get it too."""
    snapshot = snapshot_of(connection)
    connection.tell_attachments("snapshot", snapshot)
    return snapshot


def publish(connection: Connection, news: News) -> None:
    for event, payload in news:
        connection.publish(event, payload)


def frame_length(hub: Hub) -> float:
    for_crowd = FRAME_AT_CROWD * (len(hub.clock) / CROWD) ** 2
    return min(max(for_crowd, hub.clock.delay * DELAYS_A_FRAME, SHORTEST_FRAME), LONGEST_FRAME)


def inspection_wait(player: Player) -> float:
    return max(player.timeline.cue.size / PUSHES_A_SECOND, SECONDS_AN_INSPECTION)


def start(hub: Hub, connection: Connection) -> None:
    """Stream the tab's run for as long as it plays."""
    stream = connection.attached(Stream) or connection.attach(Stream(hub, connection))
    hub.clock.start(stream.frame)


@dataclass(eq=False)
class Stream(Attachment):
    hub: Hub
    connection: Connection

    def frame(self, now: float) -> float | None:
        hub, connection, player = self.hub, self.connection, self.connection.player
        if connection.closed or not player.playing:
            return None
        if connection.stalled:
            # The run waits for its reader, so no flip is lost and no queue grows.
            player.next_flip_at = None
            return now + STALLED_RETRY
        length = frame_length(hub)
        ahead = length * AHEAD if length > max(FRAME_AT_CROWD, 1 / player.speed) else 0
        began = time.perf_counter()
        news = player.frame(now, ahead)
        if news:
            self._add_inspection(now, *news[-1])
        cost = time.perf_counter() - began
        publish(connection, news)
        if not player.playing:
            return None
        runs = sum(hub.connections[sid].player.playing for sid in connection.person.tabs)
        wait = max(length, cost * FAIR_WAIT * runs)
        return max((player.next_flip_at or now) - ahead, now + wait)

    def _add_inspection(self, now: float, event: str, payload: Payload) -> None:
        inspector = self.connection.attached(Inspector)
        if inspector is None:
            return
        if event != "flips" or now >= inspector.due or payload["neurons"] == [inspector.neuron]:
            inspector.due = now + inspection_wait(self.connection.player)
            payload["inspection"] = inspection(self.connection)
