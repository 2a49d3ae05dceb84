"""Who is working on which sheet, and what is open to them. It is always read afresh."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec
from sqlalchemy import select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.features.worksheet import marking
from hopfield_lab.webapp.features.worksheet.guests import find_student_sheet, size_of
from hopfield_lab.webapp.features.worksheet.sheet import Sheet, Task, from_json, problem_for
from hopfield_lab.webapp.features.worksheet.sheet_file import built_in
from hopfield_lab.webapp.features.worksheet.tables import Assignment, Progress, StudentSheet
from hopfield_lab.webapp.features.worksheet.tasks.base import Problem
from hopfield_lab.webapp.roster.access import as_student, find_access
from hopfield_lab.webapp.roster.owners import GUEST
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.web.browser import Browser

Part = Literal["draft", "run", "mark"]


@dataclass
class AssignedSheet:
    """A sheet as it is assigned. With no class, it is the whole built-in one."""

    assignment: Assignment = field(default_factory=Assignment)

    @property
    def sheet(self) -> Sheet:
        stored = self.assignment.sheet
        return from_json(stored) if stored else built_in()

    @property
    def tasks(self) -> list[Task]:
        left_out = self.assignment.left_out or ()
        return [task for task in self.sheet.tasks if task.id not in left_out]

    def is_open(self, task: Task) -> bool:
        last = self.assignment.open_up_to
        return last is None or task.number <= last

    def task(self, task_id: str) -> Task:
        for task in self.tasks:
            if task.id == task_id:
                return task
        raise InputError("That task is not on your sheet.", code="missing")


def assigned_sheet(session: Session, classroom: Classroom) -> AssignedSheet:
    return AssignedSheet(session.get(Assignment, classroom.id) or Assignment(class_id=classroom.id))


@dataclass
class Workspace:
    assigned: AssignedSheet
    student_sheet: StudentSheet
    work: dict[str, Progress] = field(default_factory=dict)
    classroom: Classroom | None = None
    student: Student | None = None

    def progress(self, task: Task) -> Progress:
        return self.work.get(task.id) or marking.untouched(self.student_sheet.id, task)

    def progress_to_change(self, task: Task) -> Progress:
        return self.work.setdefault(task.id, self.progress(task))

    def problem(self, networks: Networks, task: Task) -> Problem[Any]:
        return problem_for(networks, task, self.student_sheet.seed, self.progress(task).options)

    def earned(self, task: Task) -> float | None:
        return marking.earned(task, self.progress(task), is_closed=bool(self.closed))

    def version(self, task: Task, part: Part) -> str:
        """Names what a write would replace, so that one from an old copy can be refused."""
        work = self.progress(task)
        handed_in = [each["fingerprint"] for each in work.attempts]
        content = {
            "draft": work.draft,
            "run": [task.settings(work.options), work.recipe],
            "mark": [handed_in or work.draft, work.mark, work.comment, task.points],
        }
        text = msgspec.json.encode([self.student_sheet.seed, content[part]], order="sorted")
        return hashlib.sha256(text).hexdigest()[:16]

    @property
    def closed(self) -> str | None:
        """Why no work is accepted now, if none is."""
        deadline = self.assigned.assignment.deadline
        if self.classroom and self.classroom.ended:
            return N_("The class has ended, so answers are no longer taken.")
        if deadline is not None and time.time() > deadline:
            return N_("The deadline has passed, so answers are no longer taken.")
        return None

    def open_task(self, task_id: str) -> Task:
        """The task, if the student may work on it now."""
        task = self.assigned.task(task_id)
        if not self.assigned.is_open(task):
            raise InputError("Your teacher has not opened this task yet.", code="forbidden")
        if reason := self.closed:
            raise InputError(reason, code="forbidden")
        return task

    def is_concealed(self, task: Task) -> bool:
        """Whether the task's network must be kept from the page. A deadline can be extended."""
        return task.definition.conceals and not marking.is_answered(task, self.progress(task))

    @property
    def waiting_for(self) -> list[int]:
        """The numbers of the tasks until whose answers the inspector and the weights are hidden."""
        return [task.number for task in self.assigned.tasks if self.is_concealed(task)]


def _work_on(session: Session, student_sheet: StudentSheet) -> dict[str, Progress]:
    rows = session.scalars(select(Progress).where(Progress.student_sheet_id == student_sheet.id))
    return {row.task: row for row in rows}


def _student_sheet_of(session: Session, student: Student) -> StudentSheet | None:
    return session.scalar(select(StudentSheet).where(StudentSheet.student_id == student.id))


def guest_workspace(db: Database, browser: Browser) -> Workspace | None:
    def read(session: Session) -> Workspace | None:
        student_sheet = find_student_sheet(session, browser)
        return (
            Workspace(AssignedSheet(), student_sheet, _work_on(session, student_sheet))
            if student_sheet
            else None
        )

    return db.read(read)


def _workspace(
    session: Session, classroom: Classroom, student: Student, student_sheet: StudentSheet
) -> Workspace:
    return Workspace(
        assigned_sheet(session, classroom),
        student_sheet,
        _work_on(session, student_sheet),
        classroom,
        student,
    )


def class_workspace(db: Database, classroom: Classroom, student: Student) -> Workspace:
    """A student's seat. They are given their paper the first time that it is needed."""

    def read(session: Session) -> Workspace | None:
        student_sheet = _student_sheet_of(session, student)
        return _workspace(session, classroom, student, student_sheet) if student_sheet else None

    def create(session: Session) -> Workspace:
        if session.get(Student, student.id) is None:
            raise InputError("Join the class first.", code="forbidden")
        if (student_sheet := _student_sheet_of(session, student)) is None:
            session.add(student_sheet := StudentSheet(student_id=student.id))
            session.flush()
        return _workspace(session, classroom, student, student_sheet)

    return db.read(read) or db.write(create)


def own_workspace(db: Database, browser: Browser, code: str | None) -> Workspace:
    if code is not None:
        access = db.read(lambda session: find_access(session, browser, code))
        return class_workspace(db, *as_student(access))
    if workspace := guest_workspace(db, browser):
        return workspace
    raise InputError("This needs cookies. Allow them, then reload.", code="forbidden")


def change_workspace(
    db: Database, workspace: Workspace, change: Callable[[Workspace], None]
) -> Workspace:
    """Change the paper and its work as they are now: another tab, or the teacher, may have too."""

    def write(session: Session) -> Workspace:
        if (student_sheet := session.get(StudentSheet, workspace.student_sheet.id)) is None:
            raise InputError("Join the class first.", code="forbidden")
        fresh = replace(
            workspace, student_sheet=student_sheet, work=_work_on(session, student_sheet)
        )
        before = size_of(fresh.work.values())
        change(fresh)
        # In a class, answers are never refused for room: the sheet and the class bound them.
        if student_sheet.device and (growth := size_of(fresh.work.values()) - before) > 0:
            quota.use_room(session, f"{GUEST}-{student_sheet.device}", growth)
        session.add_all(fresh.work.values())
        return fresh

    return quota.write(db, write)
