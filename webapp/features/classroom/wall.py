"""The teacher's wall. However fast students work, it gets a few messages a second."""

import time
from collections.abc import Collection

from hopfield_lab.webapp.features.classroom.member import Member
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Payload

MOST_BYTES = 60_000
TILE_BYTES = 150
"""A tile without its cells."""


def room(class_id: int) -> str:
    return f"class {class_id} wall"


def presence(members: Collection[Member]) -> Payload:
    """Who is online, and the page of those who have no lab open."""
    in_lab = {member.student_id for member in members if member.page == "lab"}
    reading = [(each.student_id, each.page) for each in members if each.student_id not in in_lab]
    return {"here": [member.student_id for member in members], "reading": reading}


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
        if member.active and member.active >= waiting.active:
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

    def send_presence(self, members: Collection[Member]) -> None:
        """A student is online for as long as some worker keeps saying so."""
        if members:
            self._tell(**presence(members))

    def send_departure(self, student_id: int) -> None:
        self._tell(left=[student_id])

    def _tell(self, **news: object) -> None:
        rooms.tell(self._hub, self._room, "class_wall", {"now": time.time(), **news})
