"""Who is working on which sheet, and what is open to them. It is always read afresh."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.webapp.features.worksheet import marking
from hopfield_lab.webapp.features.worksheet.sheet import Sheet, Task, from_json, problem_for
from hopfield_lab.webapp.features.worksheet.sheet_file import built_in
from hopfield_lab.webapp.features.worksheet.tables import Assignment, Progress, StudentSheet
from hopfield_lab.webapp.features.worksheet.tasks.base import Problem
from hopfield_lab.webapp.roster.access import as_student, find_access
from hopfield_lab.webapp.roster.owners import GUEST, guest_key
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Database
from hopfield_lab.webapp.web.browser import Browser
from hopfield_lab.webapp.web.cookies import LONGEST_COOKIE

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

    def size(self) -> int:
        """The bytes of work, for the quota."""
        work = self.work.values()
        kept = [(each.draft, each.recipe, each.attempts, each.runs, each.measured) for each in work]
        return len(msgspec.json.encode(kept))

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
        """Whether to hide the task's network. So too after a deadline, which may be extended."""
        return task.definition.conceals and not marking.is_answered(task, self.progress(task))

    @property
    def waiting_for(self) -> list[int]:
        """The numbers of the tasks to answer before the inspector and the weights are shown."""
        return [task.number for task in self.assigned.tasks if self.is_concealed(task)]


def _work_on(session: Session, sheet: StudentSheet) -> dict[str, Progress]:
    rows = session.scalars(select(Progress).where(Progress.sheet_id == sheet.id))
    return {row.task: row for row in rows}


def guest_workspace(session: Session, browser: Browser) -> Workspace | None:
    """With no class, a sheet belongs to a browser."""
    sheet = session.scalar(select(StudentSheet).where(StudentSheet.device == browser.guest))
    return Workspace(AssignedSheet(), sheet, _work_on(session, sheet)) if sheet else None


def give_guest_sheet(session: Session, browser: Browser, *, afresh: bool) -> None:
    if earlier := guest_workspace(session, browser):
        if not afresh:
            return
        session.delete(earlier.student_sheet)
    cookie_expired = StudentSheet.since < time.time() - LONGEST_COOKIE
    session.execute(delete(StudentSheet).where(StudentSheet.device.is_not(None), cookie_expired))
    quota.use_room(session, guest_key(browser), len(browser.guest))
    session.add(StudentSheet(device=browser.guest, since=time.time()))


def class_workspace(db: Database, classroom: Classroom, student: Student) -> Workspace:
    """A student is given their sheet the first time that it is needed."""

    def read(session: Session) -> Workspace | None:
        sheet = session.scalar(select(StudentSheet).where(StudentSheet.student_id == student.id))
        if sheet is None:
            return None
        assigned = assigned_sheet(session, classroom)
        return Workspace(assigned, sheet, _work_on(session, sheet), classroom, student)

    def create(session: Session) -> Workspace:
        if session.get(Student, student.id) is None:
            raise InputError("Join the class first.", code="forbidden")
        if read(session) is None:
            session.add(StudentSheet(student_id=student.id))
        workspace = read(session)
        assert workspace is not None
        return workspace

    return db.read(read) or db.write(create)


def own_workspace(db: Database, browser: Browser, code: str | None) -> Workspace:
    if code is not None:
        return class_workspace(db, *as_student(db.read(find_access, browser, code)))
    if workspace := db.read(guest_workspace, browser):
        return workspace
    raise InputError("This needs cookies. Allow them, then reload.", code="forbidden")


def change_workspace(
    db: Database, workspace: Workspace, change: Callable[[Workspace], None]
) -> Workspace:
    """Change a fresh copy, since another tab or the teacher may have changed it meanwhile."""

    def write(session: Session) -> Workspace:
        if (sheet := session.get(StudentSheet, workspace.student_sheet.id)) is None:
            raise InputError("Join the class first.", code="forbidden")
        fresh = replace(workspace, student_sheet=sheet, work=_work_on(session, sheet))
        before = fresh.size()
        change(fresh)
        # A class's answers need no quota: the sheet and the size of the class limit them.
        if sheet.device and (growth := fresh.size() - before) > 0:
            quota.use_room(session, f"{GUEST}-{sheet.device}", growth)
        session.add_all(fresh.work.values())
        return fresh

    return quota.write(db, write)
