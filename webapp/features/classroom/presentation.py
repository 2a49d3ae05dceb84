"""Relays the presenting teacher's run to the class."""

from collections.abc import Callable

from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.player import News
from hopfield_lab.webapp.sockets.connection import Attachment, Connection
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.sockets.streams import snapshot_of
from hopfield_lab.webapp.web.messages import Payload

# Sending to a large audience takes a while, so its messages are spaced out by this much each.
SECONDS_A_FOLLOWER = 40e-6
MOST_FLIPS_SENT = 100_000
"""Flips times followers, in one message. Past it they get the state that the flips led to."""


def latecomers(class_id: int) -> str:
    """The room of those who need the whole run, and not only its next flip."""
    return f"class {class_id} latecomers"


class Presentation(Attachment):
    def __init__(
        self, hub: Hub, class_id: int, name: str, teacher: Connection, audience: Callable[[], int]
    ) -> None:
        self.name = name
        self.teacher = teacher
        self._hub = hub
        self._class_id = class_id
        self._audience = audience
        self._run_id = teacher.player.run_id
        self._news = self._whole_run()
        self._is_due = self._on_clock = True
        teacher.attach(self)
        hub.clock.start(self._frame)

    def close(self) -> None:
        self._send_news()
        self.teacher.detach(Presentation)
        self._hub.clock.cancel(self._frame)

    def greet_latecomers(self) -> None:
        self._send_news()
        self._tell(latecomers(self._class_id), self._whole_run())
        self._hub.socketio.close_room(latecomers(self._class_id))

    def on_news(self, event: str, payload: Payload) -> None:
        if event == "snapshot" and payload["run"] != self._run_id:
            # A run that was loaded may have flips already, and it makes older news pointless.
            self._run_id = payload["run"]
            self._news = self._whole_run()
        else:
            self._news.append((event, payload))
        self._is_due = True
        if not self._on_clock:
            self._on_clock = True
            self._hub.clock.start(self._frame)

    def _frame(self, now: float) -> float | None:
        if not self._is_due:
            self._on_clock = False
            return None
        self._send_news()
        return now + self._audience() * SECONDS_A_FOLLOWER

    def _send_news(self) -> None:
        news, self._news, self._is_due = self._news, [], False
        flips = sum(len(payload["neurons"]) for event, payload in news if event == "flips")
        if flips * self._audience() > MOST_FLIPS_SENT:
            news = [("snapshot", snapshot_of(self.teacher))]
        if news:
            self._tell(rooms.students(self._class_id), news)

    def _whole_run(self) -> News:
        player = self.teacher.player
        recent = max(len(player.timeline.flips) - payloads.HISTORY_PAGE, 0)
        history = {"run": player.run_id, **payloads.history(player.timeline, recent)}
        return [("snapshot", snapshot_of(self.teacher)), ("history", history)]

    def _tell(self, room: str, news: News) -> None:
        rooms.tell(self._hub, room, "class_stage", {"news": news})
