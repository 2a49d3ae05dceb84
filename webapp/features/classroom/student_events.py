"""A student's requests, and the two about saved runs that the teacher shares."""

from contextlib import suppress
from typing import Literal

import msgspec
from sqlalchemy import update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import places, presentation, records
from hopfield_lab.webapp.features.classroom.live_class import ClassTab, state_of
from hopfield_lab.webapp.features.classroom.member import Member
from hopfield_lab.webapp.features.classroom.registry import Registry, student_info
from hopfield_lab.webapp.features.classroom.saver import announce_runs
from hopfield_lab.webapp.features.classroom.tables import Place, SavedRun, StudentState
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import (
    Id,
    InClass,
    as_student,
    as_teacher,
    connection_access,
    find_access,
    student_in,
)
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.runs.recipe import Name, Recipe
from hopfield_lab.webapp.runs.timeline import Timeline
from hopfield_lab.webapp.server.fair_share import give_way
from hopfield_lab.webapp.sockets import streams
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.web.messages import Message, Payload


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


def _read_state(
    registry: Registry, connection: Connection, code: str
) -> tuple[Classroom, Student, StudentState, list[Place]]:
    def work(session: Session) -> tuple[Classroom, Student, StudentState, list[Place]]:
        classroom, student = as_student(find_access(session, connection.browser, code))
        student_state = session.get_one(StudentState, student.id)
        return classroom, student, student_state, places.places_of(session, student.id)

    return registry.hub.db.read(work)


def join(registry: Registry, connection: Connection, message: Join) -> Payload:
    classroom, student, student_state, stored = _read_state(registry, connection, message.code)
    place, is_latest, player = None, message.fresh, connection.player
    if message.keep_place and message.page == "lab":
        place = places.OpenPlace(student.id, connection.browser.tab or connection.sid)
        brought = player.timeline if player.run_id else None
        is_latest |= place.resume(stored, brought, is_link=message.fresh)
    member = Member(connection, student.id, message.page, place, student_state.done)
    live = registry.enter(connection, classroom)
    live.add_member(member, classroom.version, is_latest=is_latest)
    return {
        "state": state_of(live.classroom),
        "seat": student_info(student),
        "personal_code": student.personal_code,
        "taken": student_state.taken,
        **(place.standing() if place else {"has_own_work": False}),
    }


def take(registry: Registry, connection: Connection, message: InClass) -> Payload:
    """Open the teacher's exercise, where the student left it if they have begun."""
    classroom, student, _, stored = _read_state(registry, connection, message.code)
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
    return _switch(registry, connection, message.code, recipe, number, replaces) | {"taken": number}


def carry_on(registry: Registry, connection: Connection, message: Save) -> Payload:
    """Open the run as a presentation left it."""
    _read_state(registry, connection, message.code)
    return _switch(registry, connection, message.code, message.recipe, 0)


def go_back(registry: Registry, connection: Connection, message: Return) -> Payload:
    """Open the place that is named, or else the student's own work."""
    *_, stored = _read_state(registry, connection, message.code)
    named = (each for each in stored if each.fingerprint == message.place)
    if not (place := next(named, None) if message.place else places.own_work(stored)):
        raise InputError("There is no run to open.", code="missing")
    recipe = msgspec.convert(place.recipe, Recipe)
    return _switch(registry, connection, message.code, recipe, place.exercise, place.fingerprint)


def _member(connection: Connection, code: str) -> Member | None:
    tab = connection.attached(ClassTab)
    return tab.member if tab and tab.live.classroom.code == code else None


def _switch(
    registry: Registry,
    connection: Connection,
    code: str,
    recipe: Recipe,
    exercise: int | None,
    replaces: str = "",
) -> Payload:
    """Give the tab another run, and keep the one that it had."""
    member = _member(connection, code)
    if not (member and member.place):
        join(registry, connection, Join(code=code))
        member = _member(connection, code)
    assert member and member.place
    _save_place(registry, member)
    streams.load(registry.hub, connection, recipe)
    member.place.begin(exercise)
    member.place.replaces = replaces
    snapshot = streams.acknowledge(connection)
    _save_place(registry, member)
    return snapshot | member.place.standing()


def _save_place(registry: Registry, member: Member) -> None:
    writes = member.place_to_save()

    def work(session: Session) -> None:
        places.save(session, writes)
        taken = max((write["exercise"] or 0 for write in writes), default=0)
        behind = StudentState.student_id == member.student_id, StudentState.taken < taken
        session.execute(update(StudentState).where(*behind).values(taken=taken))

    # The lab goes on with a full disk, and the page's Undo still has the run before.
    with suppress(InputError):
        registry.hub.db.write(work)


def save(registry: Registry, connection: Connection, message: Save) -> Payload:
    """Save a run that the page was never told was saved. The server makes it again to judge it."""
    classroom, student = as_student(connection_access(registry.hub, connection, message.code))
    if classroom.ended:
        raise InputError("This class has ended.", code="forbidden")
    model = registry.hub.networks.get(message.recipe.setup)
    timeline = Timeline.replay(model, message.recipe, give_way)
    runs = [records.describe(timeline, classroom.id, student.id)]
    if not registry.hub.db.write(records.save, runs)[0]:
        raise InputError("A class keeps {most} runs for each student.", most=records.MOST_RUNS)
    announce_runs(registry.hub, classroom.id, runs)
    return {}


def follow(registry: Registry, connection: Connection, message: Message) -> Payload:
    """Ask for the whole of the presenter's run. It comes in turn with the flips, as class_stage."""
    tab = connection.attached(ClassTab)
    if not (tab and tab.member):
        raise InputError("Join the class first.", code="forbidden")
    rooms.enter(registry.hub, connection, presentation.latecomers(tab.class_id))
    tab.live.has_latecomers = True
    return {}


def _whose(session: Session, connection: Connection, code: str, student_id: int | None) -> Student:
    """The student who asks or, if the teacher asks, the one that is named."""
    access = find_access(session, connection.browser, code)
    if student_id is None:
        return as_student(access)[1]
    return student_in(session, as_teacher(access), student_id)


def runs(registry: Registry, connection: Connection, message: Runs) -> Payload:
    def work(session: Session) -> Payload:
        student = _whose(session, connection, message.code, message.student)
        left = [
            {"place": each.fingerprint, "at": each.at, "picture": each.picture}
            | {"exercise": each.exercise}
            for each in places.places_of(session, student.id)
        ]
        return records.history(session, student.id, message.before) | {"places": left}

    return registry.hub.db.read(work)


def replay(registry: Registry, connection: Connection, message: Replay) -> Payload:
    """Load a student's saved run, or else their present one, into this tab."""

    def work(session: Session) -> tuple[Student, Payload | None]:
        student = _whose(session, connection, message.code, message.student)
        if message.run is None:
            latest = places.places_of(session, student.id)[:1]
            return student, latest[0].recipe if latest else None
        run = session.get(SavedRun, message.run)
        return student, run.recipe if run and run.student_id == student.id else None

    student, stored = registry.hub.db.read(work)
    recipe = msgspec.convert(stored, Recipe) if stored else None
    if message.run is None and (live := registry.classes.get(student.class_id)):
        recipe = live.present_run(student.id) or recipe
    if (recipe := message.recipe or recipe) is None:
        raise InputError("There is no run to open.", code="missing")
    recipe = msgspec.structs.replace(recipe, seq=0, cursor_time=None)
    member = _member(connection, message.code)
    if member and member.place:
        # A replay takes the place of no work, and is not work on the exercise.
        is_own = member.place.exercise is None
        return _switch(registry, connection, message.code, recipe, None if is_own else 0)
    streams.load(registry.hub, connection, recipe)
    return streams.acknowledge(connection)


def register(registry: Registry) -> None:
    registry.on("class_join", Join, join, Effect.NONE)
    registry.on("class_take", InClass, take, Effect.NONE)
    registry.on("class_carry_on", Save, carry_on, Effect.CHANGES_RUN)
    registry.on("class_return", Return, go_back, Effect.CHANGES_RUN)
    registry.on("class_save", Save, save, Effect.NONE)
    registry.on("class_follow", Message, follow, Effect.NONE)
    registry.on("class_runs", Runs, runs, Effect.NONE)
    registry.on("class_replay", Replay, replay, Effect.CHANGES_RUN)
