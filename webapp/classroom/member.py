"""One tab of one student, as the class sees it."""

import time
from dataclasses import dataclass, field

from hopfield_lab.core.patterns import to_base64
from hopfield_lab.webapp.connection import Connection
from hopfield_lab.webapp.messages import Payload


@dataclass(eq=False)
class Member:
    connection: Connection
    device: str
    student_id: int
    keeps_place: bool
    """False on a page, such as the worksheet, whose run is not the student's place in the lab."""
    verdict: Payload | None
    """Of the last run that they finished, in a few fields."""
    active: float = field(default_factory=time.time)

    def tile(self) -> Payload:
        player = self.connection.player
        rows, cols = player.timeline.model.patterns.shape
        return {
            "id": self.student_id,
            "at": round(self.active, 3),
            "rows": rows,
            "cols": cols,
            "cells": to_base64(player.timeline.run.state),
            "playing": player.playing and not self.connection.closed,
            "verdict": self.verdict,
        }

    def halt(self) -> None:
        player = self.connection.player
        if player.playing:
            player.playing = False
            self.connection.publish("snapshot", player.snapshot())
