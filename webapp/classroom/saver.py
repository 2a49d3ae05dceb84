"""Saves a class's finished runs and places in batches, so that no stream waits for the disk."""

import msgspec
from sqlalchemy import bindparam, update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp import server
from hopfield_lab.webapp.classes import rooms
from hopfield_lab.webapp.classroom import records
from hopfield_lab.webapp.classroom.member import Member
from hopfield_lab.webapp.classroom.tables import Desk
from hopfield_lab.webapp.classroom.wall import Wall
from hopfield_lab.webapp.hub import Hub, refusal
from hopfield_lab.webapp.messages import Payload

PLACE_SECONDS = 2.0
MOST_WAITING = 2000
"""Past this many unsaved runs, pages must ask with class_save, which waits its turn."""


class Saver:
    def __init__(self, hub: Hub, class_id: int, wall: Wall) -> None:
        self._hub = hub
        self._class_id = class_id
        self._wall = wall
        self._runs: list[tuple[Member, str, Payload]] = []
        self._moved: dict[tuple[int, bool], Member] = {}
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
        self._moved[member.student_id, member.keeps_place] = member

    def tick(self, now: float) -> None:
        places_due = bool(self._moved) and now >= self._places_due
        if self._saving or not (self._runs or places_due):
            return
        moved = []
        if places_due:
            moved, self._moved = sorted(self._moved.values(), key=lambda each: each.active), {}
            self._places_due = now + PLACE_SECONDS
        finished, self._runs, self._saving = self._runs, [], True
        server.spawn(self._save, finished, moved)

    def _save(self, finished: list[tuple[Member, str, Payload]], moved: list[Member]) -> None:
        runs = [run for *_, run in finished]
        desks = [_desk(member) for member in moved]

        def work(session: Session) -> list[bool]:
            moving = update(Desk).where(Desk.student_id == bindparam("student"))
            # Rows that set the same columns go in one statement.
            for with_place in (False, True):
                if rows := [desk for desk in desks if ("place" in desk) == with_place]:
                    session.connection().execute(moving, rows)
            return records.save(session, runs) if runs else []

        try:
            saved = self._hub.db.write(work)
        except InputError as error:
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


def _desk(member: Member) -> Payload:
    desk = {"student": member.student_id, "tile": member.tile()}
    if member.keeps_place:
        desk["place"] = msgspec.to_builtins(member.connection.player.timeline.recipe())
    return desk
