"""Keeps a tab in a class's rooms only for as long as its browser is signed in to the class."""

from contextlib import suppress
from dataclasses import dataclass

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import Access, connection_access
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets.connection import Attachment, Connection
from hopfield_lab.webapp.sockets.hub import Hub

RECHECK_SECONDS = 5


@dataclass
class JoinedClass(Attachment):
    """Marks a tab whose class checks its sign-in along with all the others, which is cheaper."""

    class_id: int

    def check_sign_in(self) -> None:
        raise NotImplementedError


@dataclass(eq=False)
class Listener(Attachment):
    hub: Hub
    connection: Connection
    access: Access

    def check_sign_in(self) -> None:
        hub, connection, entered = self.hub, self.connection, _rooms_of(self.access)
        with suppress(InputError):  # if the storage fails, the next check will tell
            allowed = _rooms_of(connection_access(hub, connection, self.access.classroom.code))
            if connection.attached(Listener) is self and entered - allowed:
                connection.detach(Listener)
                rooms.leave(hub, connection, *entered)
                connection.send("class_gone", {})

    def tick(self, now: float) -> float | None:
        if self.connection.attached(Listener) is not self:
            return None
        joined = self.connection.attached(JoinedClass)
        if joined and joined.class_id == self.access.classroom.id and not self.access.is_teacher:
            self.connection.detach(Listener)
            return None
        event_loop.spawn(self.check_sign_in)
        return now + RECHECK_SECONDS


def listen(hub: Hub, connection: Connection, access: Access) -> None:
    """Enter the rooms of the roles in `access`. A tab listens to one class at a time."""
    earlier = connection.attached(Listener)
    before, wanted = _rooms_of(earlier.access if earlier else None), _rooms_of(access)
    if wanted == before or connection.closed:
        return
    rooms.leave(hub, connection, *before - wanted)
    rooms.enter(hub, connection, *wanted)
    hub.clock.start(connection.attach(Listener(hub, connection, access)).tick)


def check_now(hub: Hub, secret: str) -> None:
    """Check a browser's tabs on this worker without waiting. `secret` is its cookie's hash."""
    for connection in tuple(hub.connections.values()):
        if secret and secret in (connection.browser.student, connection.browser.teacher):
            for attachment in (connection.attached(JoinedClass), connection.attached(Listener)):
                if attachment:
                    attachment.check_sign_in()


def _rooms_of(access: Access | None) -> set[str]:
    found = set()
    if access and access.is_teacher:
        found.add(rooms.teachers(access.classroom.id))
    if access and access.student:
        found |= {rooms.students(access.classroom.id), rooms.student(access.student.id)}
    return found
