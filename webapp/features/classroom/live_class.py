"""The part of a class that is connected to this process.

The database is the authority. A change is sent to the class's rooms, so pages act on it at once.
Each process also reads the class again every second, and refuses requests by what it has read. So
if a page ignores a message, or one is lost between workers, a change is at most a second late.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import presentation, wall
from hopfield_lab.webapp.features.classroom.member import Member
from hopfield_lab.webapp.features.classroom.saver import Saver
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.listening import JoinedClass
from hopfield_lab.webapp.roster.tables import Classroom, SignIn
from hopfield_lab.webapp.runs import payloads
from hopfield_lab.webapp.runs.recipe import Recipe
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Payload

FRAME_SECONDS = 0.1
REREAD_SECONDS = 1.0
PRESENTER_GRACE = 30.0
"""Students are released when the presenter has been gone this long."""
STATE = ("code", "name", "version", "paused", "locked", "anonymous", "ended", "hidden", "presenter")

SignIns = set[tuple[str, int | None]]
"""Each is a browser's hashed secret, and a student's id or None for the teacher."""


def state_of(classroom: Classroom) -> Payload:
    """What everyone in the class may know of it."""
    state = {name: getattr(classroom, name) for name in STATE}
    return {**state, "exercise": (classroom.exercise or {}).get("number", 0)}


@dataclass
class ClassTab(JoinedClass):
    """Ties a tab to its live class."""

    live: "LiveClass"
    connection: Connection
    member: Member | None = None
    """None for a teacher's tab."""

    def before_request(self, effects: Effect) -> None:
        if member := self.member:
            has_run = self.connection.player.run_id
            member.is_rebuilding = not has_run and Effect.RESTORES_RUN in effects
            if Effect.CHANGES_RUN in effects and not member.is_rebuilding:
                self.live.check_not_paused()

    def on_news(self, event: str, payload: Payload) -> None:
        member = self.member
        if member and member.page == "lab" and event != "inspection" and not member.is_rebuilding:
            self.live.record_work(member, payload.get("verdict"), has_settled=event == "settled")

    def check_sign_in(self) -> None:
        self.live.reread()

    def on_disconnect(self) -> None:
        self.live.drop(self.connection)


class LiveClass:
    def __init__(self, hub: Hub, classroom: Classroom, on_empty: Callable[[], object]) -> None:
        self.hub = hub
        self.id = classroom.id
        self.classroom = classroom
        self.members: dict[Connection, Member] = {}
        self.teachers: set[Connection] = set()
        self.presentation: presentation.Presentation | None = None
        self.has_latecomers = False
        self.wall = wall.Wall(hub, self.id)
        self.saver = Saver(hub, self.id, self.wall)
        self._on_empty = on_empty
        self._opened = time.time()
        self._reading = event_loop.lock()
        self._reads_begun = 0
        self._reread_due = 0.0
        self._version_checked = classroom.version
        hub.clock.start(self._frame)

    def add_member(self, member: Member, version: int, *, is_latest: bool) -> None:
        """A run that is not the student's latest is shown and saved only once they work on it."""
        connection, player = member.connection, member.connection.player
        self.members[connection] = member
        connection.attach(ClassTab(self.id, self, connection, member))
        self._enter(connection, version, rooms.students(self.id), rooms.student(member.student_id))
        self.wall.send_presence([member])
        if member.page == "lab" and player.run_id and is_latest:
            self.record_work(member, payloads.verdict(player.timeline))
        if self._is_on_hold:
            member.halt()

    def add_teacher(self, connection: Connection, version: int) -> None:
        self.teachers.add(connection)
        connection.attach(ClassTab(self.id, self, connection))
        self._enter(connection, version, rooms.teachers(self.id))

    def _enter(self, connection: Connection, version: int, *entered: str) -> None:
        """`version` is the class's when the connection's sign-in was read."""
        self._version_checked = min(self._version_checked, version)
        rooms.enter(self.hub, connection, *entered)

    def drop(self, connection: Connection) -> None:
        feeds = wall.room(self.id), presentation.latecomers(self.id)
        rooms.leave(self.hub, connection, *rooms.everyone(self.id), *feeds)
        connection.detach(ClassTab)
        self.teachers.discard(connection)
        if self.presentation and self.presentation.teacher is connection:
            self.end_presentation()
        if member := self.members.pop(connection, None):
            rooms.leave(self.hub, connection, rooms.student(member.student_id))
            if all(other.student_id != member.student_id for other in self.members.values()):
                self.wall.send_departure(member.student_id)

    def end_presentation(self) -> None:
        if self.presentation:
            self.presentation.close()
            self.presentation = None

    def adopt(self, classroom: Classroom, *, told: bool = False) -> None:
        """Take a copy of the class if it is newer. Unless its rooms were `told`, tell our tabs."""
        if classroom.version <= self.classroom.version:
            return
        self.classroom = classroom
        if self.presentation and self.presentation.name != classroom.presenter:
            self.end_presentation()
        if self._is_on_hold:
            for member in tuple(self.members.values()):
                member.halt()
        if not told:
            both = rooms.everyone(self.id)
            self.hub.socketio.emit("class_state", state_of(classroom), to=both, ignore_queue=True)

    def reread(self) -> None:
        """Catch up with the database. Calls that arrive during one read share the next."""
        begun = self._reads_begun
        with self._reading:
            if self._reads_begun != begun:
                return
            self._reads_begun += 1
            present: dict[Connection, tuple[str, int | None]]
            present = {tab: (tab.browser.student, m.student_id) for tab, m in self.members.items()}
            present |= {tab: (tab.browser.teacher, None) for tab in self.teachers}
            checked = self._version_checked
            classroom, valid = self.hub.db.read(self._read, checked)
            if classroom:
                self.adopt(classroom)
            if valid is None:
                return
            if classroom and self._version_checked == checked:
                self._version_checked = classroom.version
            for connection, sign_in in present.items():
                is_still_here = connection in self.members or connection in self.teachers
                if is_still_here and sign_in not in valid:
                    self.drop(connection)
                    connection.send("class_gone", {})

    def _read(self, session: Session, checked: int) -> tuple[Classroom | None, SignIns | None]:
        classroom = session.get(Classroom, self.id)
        if classroom and classroom.version == checked:
            return classroom, None
        query = select(SignIn.device, SignIn.student_id).where(SignIn.class_id == self.id)
        return classroom, {(device, student) for device, student in session.execute(query)}

    @property
    def _is_on_hold(self) -> bool:
        return self.classroom.paused or self.classroom.presenter is not None

    def check_not_paused(self) -> None:
        if not self._is_on_hold:
            return
        # The page may have heard of its release before this process has.
        self.reread()
        if self.classroom.paused:
            raise InputError("Your teacher has paused the class.", code="paused")
        if self.classroom.presenter:
            raise InputError("Your teacher is presenting.", code="paused")

    def record_work(
        self, member: Member, verdict: Payload | None, *, has_settled: bool = False
    ) -> None:
        member.note_activity(verdict)
        self.wall.mark(member)
        if self.classroom.ended:
            return
        if has_settled:
            member.done = max(member.done, (member.place and member.place.exercise) or 0)
            self.saver.add_run(member)
        self.saver.add_place(member)

    def _frame(self, now: float) -> float | None:
        self.wall.send_changes()
        self.saver.tick(now)
        if not (self.members or self.teachers or self.saver or self.wall):
            self._on_empty()
            return None
        if self.has_latecomers:
            self.has_latecomers = False
            if self.presentation:
                self.presentation.greet_latecomers()
            else:
                # The presenter is on another worker, which only their page can prompt.
                rooms.tell(self.hub, rooms.teachers(self.id), "class_latecomers", {})
        if now >= self._reread_due:
            self._reread_due = now + REREAD_SECONDS
            self.wall.send_presence(self.members.values())
            event_loop.spawn(self._keep_up)
        return now + FRAME_SECONDS

    def present_run(self, student_id: int) -> Recipe | None:
        """The run in the student's latest tab here, which is newer than their saved place."""
        tabs = [tab for tab in self.members.values() if tab.student_id == student_id and tab.active]
        latest = max(tabs, key=lambda each: each.active, default=None)
        return latest.connection.player.timeline.recipe() if latest else None

    def _keep_up(self) -> None:
        # If the storage fails, the last state stands until it can be read again.
        with suppress(InputError):
            self.reread()
            self._watch_presenter()

    def _watch_presenter(self) -> None:
        """Note that our presenter is still here, or end a presentation whose presenter is gone."""
        name, now = self.classroom.presenter, time.time()
        if name is None:
            return
        same = update(Classroom).where(Classroom.id == self.id, Classroom.presenter == name)
        if now < max(self._opened, self.classroom.presenter_seen) + PRESENTER_GRACE / 3:
            return
        if self.presentation:
            change = same.values(presenter_seen=now)
        elif now > self._opened + PRESENTER_GRACE:
            gone = same.where(Classroom.presenter_seen < now - PRESENTER_GRACE)
            change = gone.values(presenter=None, version=Classroom.version + 1)
        else:
            return
        self.classroom.presenter_seen = now
        self.hub.db.write(lambda session: session.execute(change))
