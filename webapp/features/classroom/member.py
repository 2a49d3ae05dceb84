"""One tab of one student, as the class sees it."""

import time
from dataclasses import dataclass

from hopfield_lab.webapp.features.classroom.places import OpenPlace, picture_of
from hopfield_lab.webapp.sockets.connection import Connection
from hopfield_lab.webapp.web.messages import Payload

TILE_VERDICT = ("kind", "pattern", "mixture", "errors")


@dataclass(eq=False)
class Member:
    connection: Connection
    student_id: int
    page: str
    """Only on a "lab" page is the tab's run the student's work."""
    place: OpenPlace | None
    """None on a page, such as the worksheet, whose run is not their place in the lab."""
    done: int
    """The number of the last exercise on which they finished a run."""
    active: float = 0.0
    """When the student last did something here. An old tab that has only reconnected has 0."""
    is_rebuilding: bool = False
    """Whether the next snapshot is of a run that the tab had before this connection."""
    verdict: Payload | None = None
    """Of the run on the grid, if it has ended."""

    def note_activity(self, verdict: Payload | None) -> None:
        self.active = time.time()
        self.verdict = verdict and {key: verdict[key] for key in TILE_VERDICT if key in verdict}

    def tile(self) -> Payload:
        player = self.connection.player
        return {
            "id": self.student_id,
            "at": round(self.active, 3),
            **picture_of(player.timeline),
            "playing": player.playing and not self.connection.closed,
            "begun": not player.timeline.is_at_start,
            "verdict": self.verdict,
            "done": self.done,
        }

    def place_to_save(self) -> list[Payload]:
        if not (self.place and self.active):
            return []
        return [self.place.next_write(self.connection.player.timeline, self.active)]

    def halt(self) -> None:
        player = self.connection.player
        if player.playing:
            player.playing = False
            self.connection.publish("snapshot", player.snapshot())
