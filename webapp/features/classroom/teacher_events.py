"""A teacher's requests. A change checks the teacher's sign-in in its own transaction."""

import secrets
import time
from typing import Annotated

import msgspec
from msgspec import Meta
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError, check_choice
from hopfield_lab.webapp.features.classroom import enrolment, names, records, wall
from hopfield_lab.webapp.features.classroom.live_class import ClassTab, state_of
from hopfield_lab.webapp.features.classroom.presentation import Presentation
from hopfield_lab.webapp.features.classroom.registry import Registry, student_info
from hopfield_lab.webapp.features.classroom.tables import StudentState
from hopfield_lab.webapp.roster import owners, rooms
from hopfield_lab.webapp.roster.access import (
    Id,
    InClass,
    Role,
    as_teacher,
    class_taught,
    student_in,
)
from hopfield_lab.webapp.roster.tables import PERSONAL_LENGTH, Classroom, SignIn, Student, new_code
from hopfield_lab.webapp.runs.links import CONTROLS
from hopfield_lab.webapp.runs.recipe import Name, Recipe
from hopfield_lab.webapp.sockets import streams
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.web.messages import Message, Payload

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


def watch(registry: Registry, connection: Connection, message: Watch) -> Payload:
    classroom = class_taught(registry.hub, connection, message.code)
    live = registry.classes.get(classroom.id)
    if not (live and connection in live.teachers):
        live = registry.enter(connection, classroom)
        live.add_teacher(connection, classroom.version)
    if message.wall:
        rooms.enter(registry.hub, connection, wall.room(classroom.id))
    # Read only after entering the rooms, so that nobody who joins meanwhile is missed.
    roster = (
        select(Student, StudentState.tile, StudentState.done)
        .join(StudentState)
        .where(Student.class_id == classroom.id)
    )
    students = registry.hub.db.read(
        lambda session: [
            {**student_info(student), "tile": tile if message.wall else None, "done": done}
            for student, tile, done in session.execute(roster.order_by(Student.id))
        ]
    )
    for member in live.members.values():
        live.wall.mark(member)
    present = wall.presence(live.members.values())
    return {"state": state_of(live.classroom), "students": students, **present, "now": time.time()}


def _controls(hidden: tuple[str, ...]) -> list[str]:
    return [check_choice("hidden", name, CONTROLS) for name in hidden]


def settings(registry: Registry, connection: Connection, message: Settings) -> Payload:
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

    return {"state": state_of(registry.change(connection, message.code, edit))}


def _check_open(classroom: Classroom) -> None:
    if classroom.ended:
        raise InputError("This class has ended.")


def send(registry: Registry, connection: Connection, message: Send) -> Payload:
    """Give everyone the run that is in the teacher's lab, from its start."""
    timeline = streams.player_of(registry.hub, connection).timeline
    is_whole = timeline.setup.checkpoint is None
    recipe = timeline.recipe().rewound() if is_whole else Recipe(setup=timeline.setup_again())
    exercise = {"recipe": recipe.as_dict(), "own_noise": message.own_noise}
    hidden = _controls(message.hidden)

    def edit(session: Session, classroom: Classroom) -> None:
        _check_open(classroom)
        if message.own_noise and (recipe.setup.pmax1, recipe.setup.pmax2) == (1, 1):
            raise InputError("This run has no noise. Add some first, or send it as it is.")
        classroom.exercise = {**exercise, "number": state_of(classroom)["exercise"] + 1}
        classroom.hidden = hidden
        # Students who were watching can now work on it.
        classroom.presenter = None

    return {"state": state_of(registry.change(connection, message.code, edit))}


def present(registry: Registry, connection: Connection, message: Present) -> Payload:
    # A presentation that is resumed is the same one, and keeps its vote.
    name = (message.resume or secrets.token_urlsafe(6)) if message.on else None
    streams.player_of(registry.hub, connection)

    def edit(session: Session, classroom: Classroom) -> None:
        if message.on:
            _check_open(classroom)
        if message.resume not in (None, classroom.presenter):
            raise InputError("That presentation is over.", code="stale")
        classroom.presenter, classroom.presenter_seen = name, time.time()

    classroom = registry.change(connection, message.code, edit)
    if name:
        watch(registry, connection, Watch(code=message.code, wall=False))
        live = registry.classes[classroom.id]
        if live.classroom.presenter == name and not connection.closed:
            live.end_presentation()
            live.presentation = Presentation(
                registry.hub, live.id, name, connection, live.members.__len__
            )
    return {"state": state_of(classroom)}


def greet(registry: Registry, connection: Connection, message: Message) -> Payload:
    """The presenter's answer to class_latecomers, which another worker sends."""
    tab = connection.attached(ClassTab)
    if tab is None or tab.member:
        as_teacher(None)
    elif tab.live.presentation:
        tab.live.presentation.greet_latecomers()
    return {}


def rename(registry: Registry, connection: Connection, message: Rename) -> Payload:
    name = names.tidy_name(message.name)
    group = names.tidy_name(message.group, required=False)
    partner = names.tidy_name(message.partner, required=False)

    def work(session: Session, classroom: Classroom) -> Student:
        student = student_in(session, classroom, message.student)
        if name != student.name:
            others = enrolment.names_in(session, classroom.id, student.id)
            student.name = names.told_apart(name, others)
        student.group, student.partner = group, partner
        return student

    student = registry.hub.db.write(registry.as_teacher(connection, message.code, work))
    for room in (rooms.teachers(student.class_id), rooms.student(student.id)):
        rooms.tell(registry.hub, room, "class_seat", student_info(student))
    return {}


def personal_code(registry: Registry, connection: Connection, message: AboutStudent) -> Payload:
    def work(session: Session, classroom: Classroom) -> Payload:
        return {"personal_code": student_in(session, classroom, message.student).personal_code}

    return registry.hub.db.read(registry.as_teacher(connection, message.code, work))


def sign_out(registry: Registry, connection: Connection, message: SignOut) -> Payload:
    """Sign all of a student's devices out. Their work stays."""

    def edit(session: Session, classroom: Classroom) -> None:
        student = student_in(session, classroom, message.student)
        enrolment.revoke(session, SignIn.student_id == student.id)
        enrolment.cancel_link(session, classroom, student.id)
        if message.new_code:
            student.personal_code = new_code(PERSONAL_LENGTH)

    classroom = registry.change(connection, message.code, edit)
    _send_away(registry, classroom, rooms.student(message.student))
    return {}


def remove(registry: Registry, connection: Connection, message: AboutStudent) -> Payload:
    def edit(session: Session, classroom: Classroom) -> None:
        session.delete(student_in(session, classroom, message.student))

    classroom = registry.change(connection, message.code, edit)
    rooms.tell(registry.hub, rooms.teachers(classroom.id), "class_removed", {"id": message.student})
    _send_away(registry, classroom, rooms.student(message.student))
    return {}


def remove_idle(registry: Registry, connection: Connection, message: RemoveIdle) -> Payload:
    """Remove those who joined, stored nothing and are not here, such as a flood of false names."""
    class_id = class_taught(registry.hub, connection, message.code).id
    live = registry.classes.get(class_id)
    here = {member.student_id for member in live.members.values()} if live else set()
    ids: list[int] = []

    def find(session: Session) -> list[int]:
        return [each for each in enrolment.without_work(session, class_id) if each not in here]

    def edit(session: Session, classroom: Classroom) -> None:
        ids.extend(each for each in find(session) if each <= (message.up_to or 0))
        session.execute(delete(Student).where(Student.id.in_(ids)))

    if message.up_to is None:
        return {"ids": registry.hub.db.read(find)}
    classroom = registry.change(connection, message.code, edit)
    rooms.tell(registry.hub, rooms.teachers(class_id), "class_removed_idle", {"ids": ids})
    _send_away(registry, classroom, *map(rooms.student, ids))
    return {"ids": ids}


def delete_class(registry: Registry, connection: Connection, message: InClass) -> Payload:
    def work(session: Session, classroom: Classroom) -> Classroom:
        session.delete(classroom)
        others = select(Classroom.id).where(Classroom.teacher == classroom.teacher).limit(1)
        if not session.scalar(others):
            # With their last class they stop being a teacher, but keep their sets and trials.
            owners.hand_over(session, Role(classroom).person, owners.guest_key(connection.browser))
        return classroom

    classroom = registry.hub.db.write(registry.as_teacher(connection, message.code, work))
    _send_away(registry, classroom, *rooms.everyone(classroom.id))
    return {}


def _send_away(registry: Registry, classroom: Classroom, *emptied: str) -> None:
    """Drop the tabs that are no longer signed in, and erase what was deleted from the log."""
    if live := registry.classes.get(classroom.id):
        live.reread()
    for room in emptied:
        rooms.tell(registry.hub, room, "class_gone", {})
    registry.hub.db.scrub()


def pool(registry: Registry, connection: Connection, message: InClass) -> Payload:
    classroom = class_taught(registry.hub, connection, message.code)
    return registry.hub.db.read(records.pool, classroom.id)


def register(registry: Registry) -> None:
    registry.on("class_watch", Watch, watch, Effect.NONE)
    registry.on("class_set", Settings, settings, Effect.NONE)
    registry.on("class_send", Send, send, Effect.NONE)
    registry.on("class_present", Present, present, Effect.NONE)
    registry.on("class_greet", Message, greet, Effect.NONE)
    registry.on("class_rename", Rename, rename, Effect.NONE)
    registry.on("class_personal_code", AboutStudent, personal_code, Effect.NONE)
    registry.on("class_sign_out", SignOut, sign_out, Effect.NONE)
    registry.on("class_remove", AboutStudent, remove, Effect.NONE)
    registry.on("class_remove_idle", RemoveIdle, remove_idle, Effect.NONE)
    registry.on("class_delete", InClass, delete_class, Effect.NONE)
    registry.on("class_pool", InClass, pool, Effect.NONE)
