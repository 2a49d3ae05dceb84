"""A student's requests, and the two about saved runs that the teacher shares."""

from contextlib import suppress
from typing import Literal

import msgspec
from sqlalchemy import update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp import streams
from hopfield_lab.webapp.askers import give_way
from hopfield_lab.webapp.classes import rooms
from hopfield_lab.webapp.classes.access import (
    Access,
    Id,
    InClass,
    as_student,
    as_teacher,
    connection_access,
    find_access,
    student_in,
)
from hopfield_lab.webapp.classes.tables import Classroom, Student
from hopfield_lab.webapp.classroom import places, records, stage
from hopfield_lab.webapp.classroom.local import LocalClass, state_of
from hopfield_lab.webapp.classroom.member import Member
from hopfield_lab.webapp.classroom.saver import announce_runs
from hopfield_lab.webapp.classroom.school import School, seat_of
from hopfield_lab.webapp.classroom.tables import Desk, Place, SavedRun
from hopfield_lab.webapp.connection import Connection
from hopfield_lab.webapp.messages import Message, Payload
from hopfield_lab.webapp.runs.setup import Name, Recipe
from hopfield_lab.webapp.runs.timeline import Timeline


class Join(InClass, frozen=True):
    page: Literal["lab", "theory", "experiments", "report", "other"] = "lab"
    keep_place: bool = True
    fresh: bool = False
    """Whether the student has only just opened the tab's run, so that it is their latest."""


class Return(InClass, frozen=True):
    place: Name | None = None


class Save(InClass, frozen=True):
    recipe: Recipe


class Runs(InClass, frozen=True):
    student: Id | None = None
    before: Id | None = None


class Replay(InClass, frozen=True):
    student: Id | None = None
    run: Id | None = None
    recipe: Recipe | None = None
    """One of the student's trials."""


def _read_desk(
    school: School, connection: Connection, code: str
) -> tuple[Classroom, Student, Desk, list[Place]]:
    def work(session: Session) -> tuple[Classroom, Student, Desk, list[Place]]:
        classroom, student = as_student(find_access(session, connection.browser, code))
        desk = session.get_one(Desk, student.id)
        return classroom, student, desk, places.places_of(session, student.id)

    return school.hub.db.read(work)


def join(school: School, connection: Connection, message: Join) -> Payload:
    classroom, student, desk, stored = _read_desk(school, connection, message.code)
    place, is_latest, player = None, message.fresh, connection.player
    if message.keep_place and message.page == "lab":
        place = places.OpenPlace(student.id, connection.browser.tab or connection.sid)
        brought = player.timeline if player.run_id else None
        is_latest |= place.resume(stored, brought, is_link=message.fresh)
    member = Member(connection, student.id, message.page, place, desk.done)
    local = school.enter(connection, classroom)
    local.add_member(member, classroom.version, is_latest=is_latest)
    return {
        "state": state_of(local.classroom),
        "seat": seat_of(student),
        "personal_code": student.personal_code,
        "taken": desk.taken,
        **(place.standing() if place else {"has_own_work": False}),
    }


def take(school: School, connection: Connection, message: InClass) -> Payload:
    """Open the teacher's exercise, where the student left it if they have begun."""
    classroom, student, _, stored = _read_desk(school, connection, message.code)
    if (exercise := classroom.exercise) is None:
        raise InputError("Your teacher has sent nothing yet.", code="missing")
    recipe, number = msgspec.convert(exercise["recipe"], Recipe), exercise["number"]
    begun = next((place for place in stored if place.exercise == number), None)
    if begun:
        recipe = msgspec.convert(begun.recipe, Recipe)
    elif exercise["own_noise"]:
        own = recipe.setup.from_start().changed(trial=student.id, cue=None, noise_seed=None)
        recipe = Recipe(setup=own)
    replaces = begun.fingerprint if begun else ""
    return _move(school, connection, message.code, recipe, number, replaces) | {"taken": number}


def carry_on(school: School, connection: Connection, message: Save) -> Payload:
    """Open the state that a presentation has left."""
    _read_desk(school, connection, message.code)
    return _move(school, connection, message.code, message.recipe, 0)


def go_back(school: School, connection: Connection, message: Return) -> Payload:
    """Open the place that is named, or else the student's own work."""
    *_, stored = _read_desk(school, connection, message.code)
    named = (each for each in stored if each.fingerprint == message.place)
    if not (place := next(named, None) if message.place else places.own_work(stored)):
        raise InputError("There is no run to open.", code="missing")
    recipe = msgspec.convert(place.recipe, Recipe)
    return _move(school, connection, message.code, recipe, place.exercise, place.fingerprint)


def _member(connection: Connection, code: str) -> Member | None:
    local: LocalClass | None = connection.notes.get("class")
    return local.members.get(connection) if local and local.classroom.code == code else None


def _move(
    school: School,
    connection: Connection,
    code: str,
    recipe: Recipe,
    exercise: int | None,
    replaces: str = "",
) -> Payload:
    """Give the tab another run, and keep the one that it had."""
    member = _member(connection, code)
    if not (member and member.place):
        join(school, connection, Join(code=code))
        member = connection.notes["class"].members[connection]
    assert member and member.place
    _save_place(school, member)
    streams.load(school.hub, connection, recipe)
    member.place.begin(exercise)
    member.place.replaces = replaces
    snapshot = streams.acknowledge(connection)
    _save_place(school, member)
    return snapshot | member.place.standing()


def _save_place(school: School, member: Member) -> None:
    writes = member.place_to_save()

    def work(session: Session) -> None:
        places.save(session, writes)
        taken = max((write["exercise"] or 0 for write in writes), default=0)
        behind = Desk.student_id == member.student_id, Desk.taken < taken
        session.execute(update(Desk).where(*behind).values(taken=taken))

    # The lab goes on with a full disk, and the page's Undo still has the run before.
    with suppress(InputError):
        school.hub.db.write(work)


def save(school: School, connection: Connection, message: Save) -> Payload:
    """Save a run that the page was never told was saved. The server makes it again to judge it."""
    classroom, student = as_student(connection_access(school.hub, connection, message.code))
    if classroom.ended:
        raise InputError("This class has ended.", code="forbidden")
    model = school.hub.models.get(message.recipe.setup)
    timeline = Timeline.replay(model, message.recipe, give_way)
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
    def work(session: Session) -> Payload:
        student = _whose(
            session, find_access(session, connection.browser, message.code), message.student
        )
        left = [
            {"place": each.fingerprint, "at": each.at, "picture": each.picture}
            | {"exercise": each.exercise}
            for each in places.places_of(session, student.id)
        ]
        return records.history(session, student.id, message.before) | {"places": left}

    return school.hub.db.read(work)


def replay(school: School, connection: Connection, message: Replay) -> Payload:
    """Load a student's saved run, or else their present one, into this tab."""

    def work(session: Session) -> tuple[Student, Payload | None]:
        student = _whose(
            session, find_access(session, connection.browser, message.code), message.student
        )
        if message.run is None:
            latest = places.places_of(session, student.id)[:1]
            return student, latest[0].recipe if latest else None
        run = session.get(SavedRun, message.run)
        return student, run.recipe if run and run.student_id == student.id else None

    student, stored = school.hub.db.read(work)
    recipe = msgspec.convert(stored, Recipe) if stored else None
    if message.run is None and (local := school.classes.get(student.class_id)):
        recipe = local.present_run(student.id) or recipe
    if (recipe := message.recipe or recipe) is None:
        raise InputError("There is no run to open.", code="missing")
    recipe = msgspec.structs.replace(recipe, seq=0, cursor_time=None)
    member = _member(connection, message.code)
    if member and member.place:
        # A replay takes the place of no work, and is not work on the exercise.
        is_own = member.place.exercise is None
        return _move(school, connection, message.code, recipe, None if is_own else 0)
    streams.load(school.hub, connection, recipe)
    return streams.acknowledge(connection)


def register(school: School) -> None:
    school.on("class_join", Join, join)
    school.on("class_take", InClass, take)
    school.on("class_carry_on", Save, carry_on)
    school.on("class_return", Return, go_back)
    school.on("class_save", Save, save)
    school.on("class_follow", Message, follow)
    school.on("class_runs", Runs, runs)
    school.on("class_replay", Replay, replay)
