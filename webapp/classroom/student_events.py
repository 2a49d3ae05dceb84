"""A student's requests, and the two about saved runs that the teacher shares."""

from contextlib import suppress

import msgspec
from sqlalchemy import update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp import server, streams
from hopfield_lab.webapp.classes import rooms
from hopfield_lab.webapp.classes.access import (
    Access,
    Id,
    InClass,
    as_student,
    as_teacher,
    connection_device,
    find_access,
    student_in,
)
from hopfield_lab.webapp.classes.tables import Classroom, Student
from hopfield_lab.webapp.classroom import records, stage
from hopfield_lab.webapp.classroom.local import LocalClass, state_of
from hopfield_lab.webapp.classroom.member import Member
from hopfield_lab.webapp.classroom.saver import announce_runs
from hopfield_lab.webapp.classroom.school import School, seat_of
from hopfield_lab.webapp.classroom.tables import Desk, SavedRun
from hopfield_lab.webapp.connection import Connection
from hopfield_lab.webapp.messages import Message, Payload
from hopfield_lab.webapp.runs.setup import Recipe
from hopfield_lab.webapp.runs.timeline import Timeline


class Join(InClass, frozen=True):
    keep_place: bool = True


class Save(InClass, frozen=True):
    recipe: Recipe


class Runs(InClass, frozen=True):
    student: Id | None = None
    before: Id | None = None


class Replay(InClass, frozen=True):
    student: Id | None = None
    run: Id | None = None


def _seat(school: School, connection: Connection, code: str) -> tuple[Classroom, Student, Desk]:
    holder = connection_device(connection)

    def work(session: Session) -> tuple[Classroom, Student, Desk]:
        classroom, student = as_student(find_access(session, holder, code))
        return classroom, student, session.get_one(Desk, student.id)

    return school.hub.db.read(work)


def join(school: School, connection: Connection, message: Join) -> Payload:
    classroom, student, desk = _seat(school, connection, message.code)
    verdict = (desk.tile or {}).get("verdict")
    member = Member(
        connection, connection_device(connection), student.id, message.keep_place, verdict
    )
    local = school.enter(connection, classroom)
    local.add_member(member, classroom.version)
    return {
        "state": state_of(local.classroom),
        "seat": seat_of(student),
        "taken": desk.taken,
        "has_own_work": desk.own_work is not None,
    }


def take(school: School, connection: Connection, message: InClass) -> Payload:
    """Open the teacher's exercise, and put the student's own work aside."""
    classroom, student, desk = _seat(school, connection, message.code)
    exercise = classroom.exercise
    if exercise is None:
        raise InputError("Your teacher has sent nothing yet.", code="missing")
    recipe = msgspec.convert(exercise["recipe"], Recipe)
    if exercise["own_noise"]:
        recipe = Recipe(setup=recipe.setup.changed(trial=student.id, cue=None, since=0))
    before = streams.player_of(school.hub, connection).timeline
    # Neither a second copy of this exercise nor an untouched earlier one is their own work.
    has_worked = desk.taken < exercise["number"] and records.fingerprint(before) != desk.taken_as
    own_work = desk.own_work
    if own_work is None or has_worked:
        own_work = msgspec.to_builtins(before.recipe())
    streams.load(school.hub, connection, recipe)
    taken_as = records.fingerprint(connection.player.timeline)
    _move(school, connection, desk, own_work=own_work, taken=exercise["number"], taken_as=taken_as)
    return {**streams.acknowledge(connection), "taken": exercise["number"]}


def return_to_own_work(school: School, connection: Connection, message: InClass) -> Payload:
    *_, desk = _seat(school, connection, message.code)
    if desk.own_work is None:
        raise InputError("There is no run to open.", code="missing")
    streams.load(school.hub, connection, msgspec.convert(desk.own_work, Recipe))
    _move(school, connection, desk, own_work=None)
    return streams.acknowledge(connection)


def _move(school: School, connection: Connection, desk: Desk, **changes: object) -> None:
    changes["place"] = msgspec.to_builtins(connection.player.timeline.recipe())
    # The lab goes on with a full disk, and the page's Undo still has the run before.
    with suppress(InputError):
        school.hub.db.write(
            lambda session: session.execute(
                update(Desk).where(Desk.student_id == desk.student_id).values(changes)
            )
        )


def save(school: School, connection: Connection, message: Save) -> Payload:
    """Save a run that the page was never told was saved. The server makes it again to judge it."""
    classroom, student, _ = _seat(school, connection, message.code)
    if classroom.ended:
        raise InputError("This class has ended.", code="forbidden")
    model = school.hub.models.get(message.recipe.setup)
    timeline = Timeline.replay(model, message.recipe, server.sleep)
    runs = [records.describe(timeline, classroom.id, student.id)]
    if not school.hub.db.write(lambda session: records.save(session, runs))[0]:
        raise InputError("A class keeps {most} runs for each student.", most=records.MOST_RUNS)
    announce_runs(school.hub, classroom.id, runs)
    return {}


def follow(school: School, connection: Connection, message: Message) -> Payload:
    """Ask for the whole of the presenter's run. It comes in turn with the flips, as class_stage."""
    local: LocalClass | None = connection.notes.get("class")
    if local is None or connection not in local.members:
        raise InputError("Join the class first.", code="forbidden")
    rooms.enter(school.hub, connection, stage.latecomers(local.id))
    local.has_latecomers = True
    return {}


def _whose(session: Session, access: Access | None, student_id: int | None) -> Student:
    """The student who asks or, for the teacher alone, the one that is named."""
    if student_id is None:
        return as_student(access)[1]
    return student_in(session, as_teacher(access), student_id)


def runs(school: School, connection: Connection, message: Runs) -> Payload:
    holder = connection_device(connection)

    def work(session: Session) -> Payload:
        student = _whose(session, find_access(session, holder, message.code), message.student)
        return records.history(session, student.id, message.before)

    return school.hub.db.read(work)


def replay(school: School, connection: Connection, message: Replay) -> Payload:
    """Load a student's saved run, or else their present one, into this tab."""
    holder = connection_device(connection)

    def work(session: Session) -> tuple[Student, Payload | None]:
        student = _whose(session, find_access(session, holder, message.code), message.student)
        if message.run is None:
            return student, session.get_one(Desk, student.id).place
        run = session.get(SavedRun, message.run)
        return student, run.recipe if run and run.student_id == student.id else None

    student, stored = school.hub.db.read(work)
    recipe = msgspec.convert(stored, Recipe) if stored else None
    if message.run is None and (local := school.classes.get(student.class_id)):
        recipe = local.present_run(student.id) or recipe
    if recipe is None:
        raise InputError("There is no run to open.", code="missing")
    streams.load(school.hub, connection, msgspec.structs.replace(recipe, seq=0))
    return streams.acknowledge(connection)


def register(school: School) -> None:
    school.on("class_join", Join, join)
    school.on("class_take", InClass, take)
    school.on("class_return", InClass, return_to_own_work)
    school.on("class_save", Save, save)
    school.on("class_follow", Message, follow)
    school.on("class_runs", Runs, runs)
    school.on("class_replay", Replay, replay)
