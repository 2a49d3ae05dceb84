"""Saves a class's finished runs and places in batches, so that no stream waits for the disk."""

from sqlalchemy import Integer, bindparam, case, update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import places, records
from hopfield_lab.webapp.features.classroom.member import Member
from hopfield_lab.webapp.features.classroom.tables import StudentState
from hopfield_lab.webapp.features.classroom.wall import Wall
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Payload
from hopfield_lab.webapp.web.responses import refusal

PLACE_SECONDS = 2.0
MOST_WAITING = 2000
"""Past this many unsaved runs, pages must ask with class_save, which waits its turn."""

_LATEST = bindparam("latest", type_=Integer)
_DONE = case((StudentState.done > _LATEST, StudentState.done), else_=_LATEST)
_SAVE_STATE = (
    update(StudentState).where(StudentState.student_id == bindparam("student")).values(done=_DONE)
)


class Saver:
    def __init__(self, hub: Hub, class_id: int, wall: Wall) -> None:
        self._hub = hub
        self._class_id = class_id
        self._wall = wall
        self._runs: list[tuple[Member, str, Payload]] = []
        self._moved: set[Member] = set()
        self._saving = False
        self._places_due = 0.0

    def __bool__(self) -> bool:
        return bool(self._runs or self._moved or self._saving)

    def add_run(self, member: Member) -> None:
        player = member.connection.player
        if len(self._runs) < MOST_WAITING:
            run = records.describe(player.timeline, self._class_id, member.student_id)
            self._runs.append((member, player.run_id, run))

    def add_place(self, member: Member) -> None:
        self._moved.add(member)

    def catch_up(self, student_id: int) -> None:
        """Save now, if this student's place is waiting."""
        if any(member.student_id == student_id for member in self._moved):
            self.save()

    def tick(self, now: float) -> None:
        places_due = bool(self._moved) and now >= self._places_due
        if self._saving or not (self._runs or places_due):
            return
        if places_due:
            self._places_due = now + PLACE_SECONDS
        self._saving = True
        event_loop.spawn(self.save, places_due)

    def save(self, with_places: bool = True) -> None:
        finished, self._runs, moved = self._runs, [], []
        if with_places:
            moved, self._moved = sorted(self._moved, key=lambda each: each.active), set()
        runs = [run for *_, run in finished]
        student_states = [_student_state(member) for member in moved]
        writes = [write for member in moved for write in member.place_to_save()]

        def work(session: Session) -> list[bool]:
            if student_states:
                session.connection().execute(_SAVE_STATE, student_states)
                places.save(session, writes)
            return records.save(session, runs) if runs else []

        try:
            saved = self._hub.db.write(work)
        except InputError as error:
            self._moved.update(member for member in moved if not member.connection.closed)
            # Each page keeps its runs until it hears that they are saved, and asks again.
            for member, run_id, _ in finished:
                answer = refusal(error, member.connection.language)
                member.connection.send("class_saved", {"run": run_id, **answer})
            return
        finally:
            self._saving = False
        for (member, run_id, _), is_saved in zip(finished, saved, strict=True):
            if is_saved:
                member.connection.send("class_saved", {"run": run_id, "ok": True})
        if runs:
            announce_runs(self._hub, self._class_id, runs)
        # A wall that opened on another worker in the meantime has read older tiles.
        for member in moved:
            self._wall.mark(member)


def announce_runs(hub: Hub, class_id: int, runs: list[Payload]) -> None:
    students = sorted({run["student_id"] for run in runs})
    rooms.tell(hub, rooms.teachers(class_id), "class_results", {"students": students})


def _student_state(member: Member) -> Payload:
    # A stored tile is never playing: the tab may be gone by the time that it is read.
    tile = member.tile() | {"playing": False}
    return {"student": member.student_id, "tile": tile, "latest": member.done}
