"""A teacher's requests. Each checks the teacher's pass in the transaction that does its work."""

import secrets
import time
from typing import Annotated

import msgspec
from msgspec import Meta
from sqlalchemy import select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.webapp import streams
from hopfield_lab.webapp.classes import owners, rooms
from hopfield_lab.webapp.classes.access import (
    Id,
    InClass,
    Role,
    as_teacher,
    class_taught,
    student_in,
)
from hopfield_lab.webapp.classes.tables import PERSONAL_LENGTH, Classroom, Pass, Student, new_code
from hopfield_lab.webapp.classroom import names, passes, records, wall
from hopfield_lab.webapp.classroom.local import LocalClass, state_of
from hopfield_lab.webapp.classroom.school import School, seat_of
from hopfield_lab.webapp.classroom.stage import Stage
from hopfield_lab.webapp.classroom.tables import Desk
from hopfield_lab.webapp.connection import Connection
from hopfield_lab.webapp.messages import Message, Payload
from hopfield_lab.webapp.runs.links import CONTROLS
from hopfield_lab.webapp.runs.setup import Name, Recipe

Controls = Annotated[tuple[Name, ...], Meta(max_length=len(CONTROLS))]


class Watch(InClass, frozen=True):
    wall: bool = True


class Settings(InClass, frozen=True):
    name: str | None = None
    paused: bool | None = None
    locked: bool | None = None
    anonymous: bool | None = None
    ended: bool | None = None
    hidden: Controls | None = None


class Send(InClass, frozen=True):
    own_noise: bool = False
    hidden: Controls = ()


class Present(InClass, frozen=True):
    on: bool = True
    resume: Name | None = None
    """After a lost connection: present only if this presentation is still the class's."""


class AboutStudent(InClass, frozen=True):
    student: Id


class SignOut(AboutStudent, frozen=True):
    new_code: bool = False


class RemoveIdle(InClass, frozen=True):
    up_to: Id | None = None
    """The last student to consider. Without it nobody is removed, and they are only counted."""


class Rename(AboutStudent, frozen=True):
    name: str
    group: str = ""
    partner: str = ""


def watch(school: School, connection: Connection, message: Watch) -> Payload:
    classroom = class_taught(school.hub, connection, message.code)
    local = connection.notes.get("class")
    if not (local and local.id == classroom.id and connection in local.teachers):
        local = school.enter(connection, classroom)
        local.add_teacher(connection, classroom.version)
    if message.wall:
        rooms.enter(school.hub, connection, wall.room(classroom.id))
    # Read once in the rooms, so that nobody who joins meanwhile is missed.
    roster = (
        select(Student, Desk.tile, Desk.done).join(Desk).where(Student.class_id == classroom.id)
    )
    students = school.hub.db.read(
        lambda session: [
            {**seat_of(student), "tile": tile if message.wall else None, "done": done}
            for student, tile, done in session.execute(roster.order_by(Student.id))
        ]
    )
    for member in local.members.values():
        local.wall.mark(member)
    present = wall.presence(local.members.values())
    return {"state": state_of(local.classroom), "students": students, **present, "now": time.time()}


def _controls(hidden: tuple[str, ...]) -> list[str]:
    return [check_choice("hidden", name, CONTROLS) for name in hidden]


def settings(school: School, connection: Connection, message: Settings) -> Payload:
    asked = msgspec.structs.asdict(message)
    changes = {name: value for name, value in asked.items() if value is not None and name != "code"}
    if message.name is not None:
        changes["name"] = names.tidy_name(message.name)
    if message.hidden is not None:
        changes["hidden"] = _controls(message.hidden)

    def edit(session: Session, classroom: Classroom) -> None:
        for name, value in changes.items():
            setattr(classroom, name, value)
        if classroom.ended:
            classroom.paused, classroom.presenter = False, None

    return {"state": state_of(school.change(connection, message.code, edit))}


def _check_open(classroom: Classroom) -> None:
    if classroom.ended:
        raise InputError("This class has ended.")


def send(school: School, connection: Connection, message: Send) -> Payload:
    """Give everyone the run that is in the teacher's lab, from its start."""
    timeline = streams.player_of(school.hub, connection).timeline
    is_whole = timeline.setup.checkpoint is None
    recipe = timeline.recipe().rewound() if is_whole else Recipe(setup=timeline.setup_again())
    exercise = {"recipe": msgspec.to_builtins(recipe), "own_noise": message.own_noise}
    hidden = _controls(message.hidden)

    def edit(session: Session, classroom: Classroom) -> None:
        _check_open(classroom)
        if message.own_noise and (recipe.setup.pmax1, recipe.setup.pmax2) == (1, 1):
            raise InputError("This run has no noise. Add some first, or send it as it is.")
        classroom.exercise = {**exercise, "number": state_of(classroom)["exercise"] + 1}
        classroom.hidden = hidden
        # Students who were watching can now work on it.
        classroom.presenter = None

    return {"state": state_of(school.change(connection, message.code, edit))}


def present(school: School, connection: Connection, message: Present) -> Payload:
    # A presentation that is resumed is the same one, and keeps its vote.
    name = (message.resume or secrets.token_urlsafe(6)) if message.on else None
    streams.player_of(school.hub, connection)

    def edit(session: Session, classroom: Classroom) -> None:
        if message.on:
            _check_open(classroom)
        if message.resume not in (None, classroom.presenter):
            raise InputError("That presentation is over.", code="stale")
        classroom.presenter, classroom.presenter_seen = name, time.time()

    classroom = school.change(connection, message.code, edit)
    if name:
        watch(school, connection, Watch(code=message.code, wall=False))
        local = school.classes[classroom.id]
        if local.classroom.presenter == name and not connection.closed:
            local.close_stage()
            local.stage = Stage(school.hub, local.id, name, connection, local.members.__len__)
    return {"state": state_of(classroom)}


def greet(school: School, connection: Connection, message: Message) -> Payload:
    """The presenter's answer to class_latecomers, which another worker sends."""
    local: LocalClass | None = connection.notes.get("class")
    if local is None or connection not in local.teachers:
        as_teacher(None)
    elif local.stage:
        local.stage.greet_latecomers()
    return {}


def rename(school: School, connection: Connection, message: Rename) -> Payload:
    name = names.tidy_name(message.name)
    group = names.tidy_name(message.group, required=False)
    partner = names.tidy_name(message.partner, required=False)

    def work(session: Session, classroom: Classroom) -> Student:
        student = student_in(session, classroom, message.student)
        if name != student.name:
            student.name = names.told_apart(
                name, passes.names_in(session, classroom.id, student.id)
            )
        student.group, student.partner = group, partner
        return student

    student = school.hub.db.write(school.as_teacher(connection, message.code, work))
    for room in (rooms.teachers(student.class_id), rooms.student(student.id)):
        rooms.tell(school.hub, room, "class_seat", seat_of(student))
    return {}


def personal_code(school: School, connection: Connection, message: AboutStudent) -> Payload:
    def work(session: Session, classroom: Classroom) -> Payload:
        return {"personal_code": student_in(session, classroom, message.student).personal_code}

    return school.hub.db.read(school.as_teacher(connection, message.code, work))


def sign_out(school: School, connection: Connection, message: SignOut) -> Payload:
    """Sign all of a student's devices out. Their work stays."""

    def edit(session: Session, classroom: Classroom) -> None:
        student = student_in(session, classroom, message.student)
        passes.revoke(session, Pass.student_id == student.id)
        passes.cancel_link(session, classroom, student.id)
        if message.new_code:
            student.personal_code = new_code(PERSONAL_LENGTH)

    _turn_out(school, school.change(connection, message.code, edit), rooms.student(message.student))
    return {}


def remove(school: School, connection: Connection, message: AboutStudent) -> Payload:
    def edit(session: Session, classroom: Classroom) -> None:
        session.delete(student_in(session, classroom, message.student))

    classroom = school.change(connection, message.code, edit)
    rooms.tell(school.hub, rooms.teachers(classroom.id), "class_removed", {"id": message.student})
    _turn_out(school, classroom, rooms.student(message.student))
    return {}


def remove_idle(school: School, connection: Connection, message: RemoveIdle) -> Payload:
    """Remove those who joined, stored nothing and are not here, such as a flood of false names."""
    class_id = class_taught(school.hub, connection, message.code).id
    local = school.classes.get(class_id)
    here = {member.student_id for member in local.members.values()} if local else set()
    ids: list[int] = []

    def find(session: Session) -> list[int]:
        return [each for each in passes.without_work(session, class_id) if each not in here]

    def edit(session: Session, classroom: Classroom) -> None:
        ids.extend(each for each in find(session) if each <= (message.up_to or 0))
        passes.remove_students(session, ids)

    if message.up_to is None:
        return {"ids": school.hub.db.read(find)}
    classroom = school.change(connection, message.code, edit)
    rooms.tell(school.hub, rooms.teachers(class_id), "class_removed_idle", {"ids": ids})
    _turn_out(school, classroom, *map(rooms.student, ids))
    return {"ids": ids}


def delete(school: School, connection: Connection, message: InClass) -> Payload:
    def work(session: Session, classroom: Classroom) -> Classroom:
        session.delete(classroom)
        others = select(Classroom.id).where(Classroom.teacher == classroom.teacher).limit(1)
        if not session.scalar(others):
            # With their last class they stop being a teacher, but keep their sets and trials.
            owners.hand_over(session, Role(classroom).person, owners.guest_key(connection.browser))
        return classroom

    classroom = school.hub.db.write(school.as_teacher(connection, message.code, work))
    _turn_out(school, classroom, rooms.students(classroom.id), rooms.teachers(classroom.id))
    return {}


def _turn_out(school: School, classroom: Classroom, *emptied: str) -> None:
    school.check_passes(classroom.id)
    for room in emptied:
        rooms.tell(school.hub, room, "class_gone", {})
    school.hub.db.scrub()


def pool(school: School, connection: Connection, message: InClass) -> Payload:
    def work(session: Session, classroom: Classroom) -> Payload:
        return records.pool(session, classroom.id)

    return school.hub.db.read(school.as_teacher(connection, message.code, work))


def register(school: School) -> None:
    school.on("class_watch", Watch, watch)
    school.on("class_set", Settings, settings)
    school.on("class_send", Send, send)
    school.on("class_present", Present, present)
    school.on("class_greet", Message, greet)
    school.on("class_rename", Rename, rename)
    school.on("class_personal_code", AboutStudent, personal_code)
    school.on("class_sign_out", SignOut, sign_out)
    school.on("class_remove", AboutStudent, remove)
    school.on("class_remove_idle", RemoveIdle, remove_idle)
    school.on("class_delete", InClass, delete)
    school.on("class_pool", InClass, pool)
