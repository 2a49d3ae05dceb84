"""The teacher's wall. However fast students work, it gets a few messages a second."""

import time

from hopfield_lab.webapp.classes import rooms
from hopfield_lab.webapp.classroom.member import Member
from hopfield_lab.webapp.hub import Hub

MOST_BYTES = 60_000
TILE_BYTES = 130
"""A tile without its cells."""


def room(class_id: int) -> str:
    return f"class {class_id} wall"


class Wall:
    def __init__(self, hub: Hub, class_id: int) -> None:
        self._hub = hub
        self._room = room(class_id)
        self._changed: dict[int, Member] = {}

    def __bool__(self) -> bool:
        return bool(self._changed)

    def mark(self, member: Member) -> None:
        """Of a student's tabs, the wall shows the one that was active last."""
        waiting = self._changed.get(member.student_id, member)
        if member.connection.player.run_id and member.active >= waiting.active:
            self._changed[member.student_id] = member

    def send_changes(self) -> None:
        """One message of bounded size. Those who have waited longest go first."""
        tiles, size = [], 0
        for student_id in list(self._changed):
            tiles.append(self._changed.pop(student_id).tile())
            size += TILE_BYTES + len(tiles[-1]["cells"])
            if size > MOST_BYTES:
                break
        if tiles:
            self._tell(tiles=tiles)

    def send_presence(self, students: list[int]) -> None:
        """A student is online for as long as some worker keeps saying so."""
        if students:
            self._tell(here=students)

    def send_departure(self, student_id: int) -> None:
        self._tell(left=[student_id])

    def _tell(self, **news: object) -> None:
        rooms.tell(self._hub, self._room, "class_wall", {"now": time.time(), **news})
