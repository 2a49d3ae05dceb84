"""The classes that are connected to this process, and the one way to change a class."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import enrolment
from hopfield_lab.webapp.features.classroom.live_class import ClassTab, LiveClass, state_of
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import as_teacher, find_access
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Message, Payload

M = TypeVar("M", bound=Message)
T = TypeVar("T")


def student_info(student: Student) -> Payload:
    fields = ("id", "name", "group", "partner", "joined_after")
    return {name: getattr(student, name) for name in fields}


class Registry:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.classes: dict[int, LiveClass] = {}
        hub.at_shutdown.append(self._save_all)

    def _save_all(self) -> None:
        for live in tuple(self.classes.values()):
            live.saver.save()

    def on(
        self,
        event: str,
        kind: type[M],
        handler: Callable[["Registry", Connection, M], Payload],
        effects: Effect,
    ) -> None:
        self.hub.on(
            event, kind, lambda _, connection, asked: handler(self, connection, asked), effects
        )

    def enter(self, connection: Connection, classroom: Classroom) -> LiveClass:
        """The live class that the tab is about to join. A tab has one role at a time."""
        if connection.closed:
            raise InputError("Join the class first.", code="forbidden")
        if earlier := connection.attached(ClassTab):
            earlier.live.drop(connection)
        if classroom.id not in self.classes:
            forget = partial(self.classes.pop, classroom.id)
            self.classes[classroom.id] = LiveClass(self.hub, classroom, forget)
        live = self.classes[classroom.id]
        live.adopt(classroom)
        return live

    def as_teacher(
        self, connection: Connection, code: str, work: Callable[[Session, Classroom], T]
    ) -> Callable[[Session], T]:
        """`work`, after a check of the teacher's sign-in in the same transaction."""
        browser = connection.browser
        return lambda session: work(session, as_teacher(find_access(session, browser, code)))

    def change(
        self, connection: Connection, code: str, edit: Callable[[Session, Classroom], object]
    ) -> Classroom:
        """Make a teacher's change, and once it is on disk tell everyone."""

        def work(session: Session, classroom: Classroom) -> Classroom:
            edit(session, classroom)
            enrolment.count_change(session, classroom.id)
            session.refresh(classroom)
            return classroom

        classroom = self.hub.db.write(self.as_teacher(connection, code, work))
        if live := self.classes.get(classroom.id):
            live.adopt(classroom, told=True)
        for room in rooms.everyone(classroom.id):
            rooms.tell(self.hub, room, "class_state", state_of(classroom))
        return classroom
