"""The teacher's requests: assigning, watching and marking."""

import time
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType
from msgspec.structs import asdict
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import check_number
from hopfield_lab.webapp.features.worksheet import gradebook, versions, views
from hopfield_lab.webapp.features.worksheet.events import tell_teachers
from hopfield_lab.webapp.features.worksheet.sheet import in_language
from hopfield_lab.webapp.features.worksheet.sheet_file import MOST_TASKS, built_in_source
from hopfield_lab.webapp.features.worksheet.workspaces import (
    Workspace,
    assigned_sheet,
    change_workspace,
    class_workspace,
)
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import Access, Id, InClass, class_taught, student_in
from hopfield_lab.webapp.roster.listening import listen
from hopfield_lab.webapp.roster.tables import Classroom
from hopfield_lab.webapp.runs.recipe import Name
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.i18n import translate
from hopfield_lab.webapp.web.messages import Payload

LAST_DEADLINE = 2**33


class Assign(InClass, frozen=True, kw_only=True):
    """A field that is not given stays as it is."""

    left_out: Annotated[list[Name], Meta(max_length=MOST_TASKS)] | UnsetType = UNSET
    open_up_to: Annotated[int, Meta(ge=0, le=MOST_TASKS)] | UnsetType | None = UNSET
    deadline: Annotated[float, Meta(ge=0, le=LAST_DEADLINE)] | UnsetType | None = UNSET


class AboutTask(InClass, frozen=True, kw_only=True):
    task: Name


class AboutWork(AboutTask, frozen=True, kw_only=True):
    student: Id


class Mark(AboutWork, frozen=True, kw_only=True):
    points: float | None
    """None withdraws the teacher's mark."""
    comment: Annotated[str, Meta(max_length=2000, pattern=r"\A[^\x00]*\Z")] = ""
    replaces: Name | None = None


def watch(hub: Hub, connection: Connection, message: InClass) -> Payload:
    classroom = class_taught(hub, connection, message.code)
    listen(hub, connection, Access(classroom, is_teacher=True))

    def read(session: Session) -> Payload:
        assigned = assigned_sheet(session, classroom)
        assignment, language = assigned.assignment, connection.language
        return {
            "title": in_language(assigned.sheet.title, language),
            "built_in": assignment.source in (None, built_in_source()),
            "tasks": [
                views.heading(task, language) | {"guide": in_language(task.guide, language)}
                for task in assigned.sheet.tasks
            ],
            "left_out": assignment.left_out or [],
            "open_up_to": assignment.open_up_to,
            "deadline": assignment.deadline,
            "ended": classroom.ended,
            "anonymous": classroom.anonymous,
            "now": time.time(),
            "rows": [views.row(each) for each in gradebook.all_workspaces(session, classroom)],
        }

    return hub.db.read(read)


def assign(hub: Hub, connection: Connection, message: Assign) -> Payload:
    given = {name: value for name, value in asdict(message).items() if value is not UNSET}
    del given["code"]
    classroom = class_taught(hub, connection, message.code)

    def write(session: Session) -> None:
        session.add(assignment := assigned_sheet(session, classroom).assignment)
        for name, value in given.items():
            setattr(assignment, name, value)

    hub.db.write(write)
    announce_change(hub, classroom)
    return {}


def announce_change(hub: Hub, classroom: Classroom) -> None:
    for room in rooms.everyone(classroom.id):
        rooms.tell(hub, room, "sheet_changed", {})


def mistakes(hub: Hub, connection: Connection, message: AboutTask) -> Payload:
    classroom = class_taught(hub, connection, message.code)

    def read(session: Session) -> list[Payload]:
        task = assigned_sheet(session, classroom).task(message.task)
        return gradebook.mistakes(session, classroom, task, connection.language)

    return {"mistakes": hub.db.read(read)}


def read_work(hub: Hub, connection: Connection, message: AboutWork) -> Payload:
    workspace = workspace_of(hub, class_taught(hub, connection, message.code), message.student)
    task = workspace.assigned.task(message.task)
    asked = (hub.networks, workspace, task, connection.language)
    shown = views.task_view(*asked) | {"model": views.model_answer(*asked)}
    return {"task": shown | {"versions": versions.show(connection, workspace, task, "mark")}}


def mark(hub: Hub, connection: Connection, message: Mark) -> Payload:
    workspace = workspace_of(hub, class_taught(hub, connection, message.code), message.student)
    task = workspace.assigned.task(message.task)
    if message.points is not None:
        check_number(translate("Points", connection.language), message.points, 0, task.points)

    def give(fresh: Workspace) -> None:
        versions.check(connection, fresh, task, "mark", message.replaces)
        progress = fresh.progress_to_change(task)
        progress.mark, progress.out_of = message.points, task.points
        progress.comment = message.comment.strip()

    tell_teachers(hub, marked := change_workspace(hub.db, workspace, give))
    rooms.tell(hub, rooms.student(message.student), "sheet_changed", {})
    return {"versions": versions.show(connection, marked, task, "mark")}


def workspace_of(hub: Hub, classroom: Classroom, student_id: int) -> Workspace:
    student = hub.db.read(student_in, classroom, student_id)
    return class_workspace(hub.db, classroom, student)


def register(hub: Hub) -> None:
    hub.on("sheet_watch", InClass, watch, Effect.NONE)
    hub.on("sheet_assign", Assign, assign, Effect.NONE)
    hub.on("sheet_mistakes", AboutTask, mistakes, Effect.NONE)
    hub.on("sheet_work", AboutWork, read_work, Effect.NONE)
    hub.on("sheet_mark", Mark, mark, Effect.NONE)
