"""A class's Socket.IO rooms. Its tabs may be on other workers, and only a room reaches those."""

from hopfield_lab.webapp.sockets.connection import Connection
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Payload


def students(class_id: int) -> str:
    return f"class {class_id} students"


def teachers(class_id: int) -> str:
    return f"class {class_id} teachers"


def student(student_id: int) -> str:
    """Every tab of one student."""
    return f"student {student_id}"


def everyone(class_id: int) -> list[str]:
    return [teachers(class_id), students(class_id)]


def enter(hub: Hub, connection: Connection, *rooms: str) -> None:
    # A tab can close while its handler waits for the database.
    if not connection.closed:
        for room in rooms:
            hub.socketio.server.enter_room(connection.sid, room)


def leave(hub: Hub, connection: Connection, *rooms: str) -> None:
    for room in rooms:
        hub.socketio.server.leave_room(connection.sid, room)


def tell(hub: Hub, room: str, event: str, payload: Payload, but: Connection | None = None) -> None:
    hub.socketio.server.emit(event, payload, to=room, skip_sid=but and but.sid)
