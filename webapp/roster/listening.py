"""Hearing a class's rooms for only as long as the browser's pass lasts."""

from contextlib import suppress

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import Access, connection_access
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets.connection import Connection
from hopfield_lab.webapp.sockets.hub import Hub

RECHECK_SECONDS = 5


def listen(hub: Hub, connection: Connection, access: Access) -> None:
    """Enter the rooms of the roles in `access`. A tab listens for one class at a time."""
    held = _rooms_of(access)
    before: set[str] = connection.notes.get("listening", set())
    if held == before or connection.closed:
        return
    for room in before - held:
        rooms.leave(hub, connection, room)
    for room in held:
        rooms.enter(hub, connection, room)
    connection.notes["listening"] = held

    def check_pass() -> None:
        with suppress(InputError):  # if the storage fails, the next check will tell
            allowed = _rooms_of(connection_access(hub, connection, access.classroom.code))
            if connection.notes.get("listening") is held and held - allowed:
                del connection.notes["listening"]
                for room in held:
                    rooms.leave(hub, connection, room)
                connection.send("class_gone", {})

    connection.notes["check pass"] = check_pass

    def task(now: float) -> float | None:
        if connection.notes.get("listening") is not held:
            return None
        # A tab that has joined the class is checked with all the others, which is much cheaper.
        joined = connection.notes.get("class")
        if joined and joined.id == access.classroom.id and not access.is_teacher:
            del connection.notes["listening"]
            return None
        event_loop.spawn(check_pass)
        return now + RECHECK_SECONDS

    hub.clock.start(task)


def check_now(hub: Hub, secret: str) -> None:
    """Spare this worker's tabs the wait for their next check. `secret` is a hash."""
    for connection in tuple(hub.connections.values()):
        holds = secret in (connection.browser.student, connection.browser.teacher)
        if holds and (check_pass := connection.notes.get("check pass")):
            check_pass()


def _rooms_of(access: Access | None) -> set[str]:
    found = set()
    if access and access.is_teacher:
        found.add(rooms.teachers(access.classroom.id))
    if access and access.student:
        found |= {rooms.students(access.classroom.id), rooms.student(access.student.id)}
    return found
