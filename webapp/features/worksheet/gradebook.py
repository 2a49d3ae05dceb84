"""A whole class's work: the table, the commonest mistakes and the marks."""

from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session, defer

from hopfield_lab.webapp.features.worksheet import views
from hopfield_lab.webapp.features.worksheet.sheet import Task, in_language
from hopfield_lab.webapp.features.worksheet.tables import Progress, StudentSheet
from hopfield_lab.webapp.features.worksheet.workspaces import Workspace, assigned_sheet
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.web.i18n import translate
from hopfield_lab.webapp.web.messages import Payload

MOST_MISTAKES = 5


def all_workspaces(session: Session, classroom: Classroom) -> list[Workspace]:
    """Everyone, in the order of joining. The runs are large and left in the database."""
    assigned, members = assigned_sheet(session, classroom), Student.class_id == classroom.id
    work: dict[int, dict[str, Progress]] = defaultdict(dict)
    rows = select(Progress).join(StudentSheet).join(Student).where(members)
    for progress in session.scalars(rows.options(defer(Progress.runs))):
        work[progress.sheet_id][progress.task] = progress
    sheets = select(Student, StudentSheet).outerjoin(StudentSheet).where(members)
    return [
        Workspace(assigned, own or StudentSheet(), work[own.id] if own else {}, classroom, student)
        for student, own in session.execute(sheets.order_by(Student.id))
    ]


def mistakes(session: Session, classroom: Classroom, task: Task, language: str) -> list[Payload]:
    """Students have different numbers, so wrong answers are grouped by the mistake behind them."""
    query = select(Progress.attempts).join(StudentSheet).join(Student)
    query = query.where(Student.class_id == classroom.id, Progress.task == task.id)
    groups: dict[str, list[Payload]] = defaultdict(list)
    for attempts in session.scalars(query):
        once_each = {each["words"]: each for each in attempts if not each["right"]}
        for words, attempt in once_each.items():
            groups[words].append(attempt)
    commonest = sorted(groups.values(), key=len, reverse=True)[:MOST_MISTAKES]
    return [
        {"students": len(group), "hint": views.hint(group[0], language), "typed": _typed(group)}
        for group in commonest
    ]


def _typed(attempts: list[Payload]) -> list[tuple[str, int]]:
    answers = Counter("; ".join(each["values"].values()) for each in attempts if each["values"])
    return answers.most_common(3)


def lines(session: Session, classroom: Classroom, language: str) -> list[list[object]]:
    """A written answer that is not marked yet is an empty cell, and is counted at the end."""
    tasks = assigned_sheet(session, classroom).tasks
    titles = [f"{t.number}. {in_language(t.title, language)} ({t.points:g})" for t in tasks]
    header = [
        translate("Name", language),
        translate("Group or number", language),
        translate("Partner", language),
        *titles,
        translate("Total", language),
        translate("Out of", language),
        translate("Not yet marked", language),
    ]
    table: list[list[object]] = [[*header]]
    for workspace in all_workspaces(session, classroom):
        assert workspace.student is not None
        marks = [workspace.earned(task) for task in tasks]
        totals = [sum(mark or 0 for mark in marks), sum(task.points for task in tasks)]
        who = [workspace.student.name, workspace.student.group, workspace.student.partner]
        table.append([*who, *map(_plain, [*marks, *totals]), marks.count(None)])
    return table


def _plain(points: float | None) -> float | None:
    """Two decimals at most, and none for whole points."""
    return None if points is None else round(points, 2 if round(points, 2) % 1 else None)
