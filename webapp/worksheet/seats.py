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
from hopfield_lab.webapp import storage
from hopfield_lab.webapp.browser import Browser
from hopfield_lab.webapp.classes.access import as_student, find_access
from hopfield_lab.webapp.classes.owners import GUEST
from hopfield_lab.webapp.classes.tables import Classroom, Student
from hopfield_lab.webapp.db import Database
from hopfield_lab.webapp.runs.models import Models
from hopfield_lab.webapp.worksheet import marking
from hopfield_lab.webapp.worksheet.alone import find_paper, size_of
from hopfield_lab.webapp.worksheet.kinds.base import Problem
from hopfield_lab.webapp.worksheet.reading import built_in
from hopfield_lab.webapp.worksheet.sheet import Sheet, Task, from_json, problem_for
from hopfield_lab.webapp.worksheet.tables import Assignment, Paper, Progress

Part = Literal["draft", "run", "mark"]


@dataclass
class Plan:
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


def plan_of(session: Session, classroom: Classroom) -> Plan:
    return Plan(session.get(Assignment, classroom.id) or Assignment(class_id=classroom.id))


@dataclass
class Seat:
    plan: Plan
    paper: Paper
    work: dict[str, Progress] = field(default_factory=dict)
    classroom: Classroom | None = None
    student: Student | None = None

    def progress(self, task: Task) -> Progress:
        return self.work.get(task.id) or marking.untouched(self.paper.id, task)

    def progress_to_change(self, task: Task) -> Progress:
        return self.work.setdefault(task.id, self.progress(task))

    def problem(self, models: Models, task: Task) -> Problem[Any]:
        return problem_for(models, task, self.paper.seed, self.progress(task).options)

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
        text = msgspec.json.encode([self.paper.seed, content[part]], order="sorted")
        return hashlib.sha256(text).hexdigest()[:16]

    @property
    def closed(self) -> str | None:
        """Why no work is accepted now, if none is."""
        deadline = self.plan.assignment.deadline
        if self.classroom and self.classroom.ended:
            return N_("The class has ended, so answers are no longer taken.")
        if deadline is not None and time.time() > deadline:
            return N_("The deadline has passed, so answers are no longer taken.")
        return None

    def open_task(self, task_id: str) -> Task:
        """The task, if the student may work on it now."""
        task = self.plan.task(task_id)
        if not self.plan.is_open(task):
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
        return [task.number for task in self.plan.tasks if self.is_concealed(task)]


def _work_on(session: Session, paper: Paper) -> dict[str, Progress]:
    rows = session.scalars(select(Progress).where(Progress.paper_id == paper.id))
    return {row.task: row for row in rows}


def _paper_of(session: Session, student: Student) -> Paper | None:
    return session.scalar(select(Paper).where(Paper.student_id == student.id))


def lone_seat(db: Database, browser: Browser) -> Seat | None:
    def read(session: Session) -> Seat | None:
        paper = find_paper(session, browser)
        return Seat(Plan(), paper, _work_on(session, paper)) if paper else None

    return db.read(read)


def _seat(session: Session, classroom: Classroom, student: Student, paper: Paper) -> Seat:
    return Seat(plan_of(session, classroom), paper, _work_on(session, paper), classroom, student)


def class_seat(db: Database, classroom: Classroom, student: Student) -> Seat:
    """A student's seat. They are given their paper the first time that it is needed."""

    def read(session: Session) -> Seat | None:
        paper = _paper_of(session, student)
        return _seat(session, classroom, student, paper) if paper else None

    def create(session: Session) -> Seat:
        if session.get(Student, student.id) is None:
            raise InputError("Join the class first.", code="forbidden")
        if (paper := _paper_of(session, student)) is None:
            session.add(paper := Paper(student_id=student.id))
            session.flush()
        return _seat(session, classroom, student, paper)

    return db.read(read) or db.write(create)


def own_seat(db: Database, browser: Browser, code: str | None) -> Seat:
    if code is not None:
        access = db.read(lambda session: find_access(session, browser, code))
        return class_seat(db, *as_student(access))
    if seat := lone_seat(db, browser):
        return seat
    raise InputError("This needs cookies. Allow them, then reload.", code="forbidden")


def change_seat(db: Database, seat: Seat, change: Callable[[Seat], None]) -> Seat:
    """Change the paper and its work as they are now: another tab, or the teacher, may have too."""

    def write(session: Session) -> Seat:
        if (paper := session.get(Paper, seat.paper.id)) is None:
            raise InputError("Join the class first.", code="forbidden")
        fresh = replace(seat, paper=paper, work=_work_on(session, paper))
        before = size_of(fresh.work.values())
        change(fresh)
        # In a class, answers are never refused for room: the sheet and the class bound them.
        if paper.device and (growth := size_of(fresh.work.values()) - before) > 0:
            storage.use_room(session, f"{GUEST}-{paper.device}", growth)
        session.add_all(fresh.work.values())
        return fresh

    return storage.write(db, write)
