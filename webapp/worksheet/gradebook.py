"""A whole class's work: the table, the commonest mistakes and the marks."""

from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session, defer

from hopfield_lab.webapp.classes.tables import Classroom, Student
from hopfield_lab.webapp.i18n import translate
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.worksheet import views
from hopfield_lab.webapp.worksheet.seats import Plan, Seat
from hopfield_lab.webapp.worksheet.sheet import Task, in_language
from hopfield_lab.webapp.worksheet.tables import Paper, Progress

MOST_MISTAKES = 5


def all_seats(session: Session, classroom: Classroom, plan: Plan) -> list[Seat]:
    """Everyone, in the order of joining. The runs are large and left in the database."""
    members = Student.class_id == classroom.id
    work: dict[int, dict[str, Progress]] = defaultdict(dict)
    rows = select(Progress).join(Paper).join(Student).where(members).options(defer(Progress.runs))
    for progress in session.scalars(rows):
        work[progress.paper_id][progress.task] = progress
    papers = select(Student, Paper).outerjoin(Paper).where(members).order_by(Student.id)
    return [
        Seat(plan, paper or Paper(), work[paper.id] if paper else {}, classroom, student)
        for student, paper in session.execute(papers)
    ]


def mistakes(session: Session, classroom: Classroom, task: Task, language: str) -> list[Payload]:
    """Students have different numbers, so wrong answers are grouped by the mistake behind them."""
    query = select(Progress.attempts).join(Paper).join(Student)
    query = query.where(Student.class_id == classroom.id, Progress.task == task.id)
    groups: dict[str, list[Payload]] = defaultdict(list)
    for attempts in session.scalars(query):
        for words, attempt in {
            each["words"]: each for each in attempts if not each["right"]
        }.items():
            groups[words].append(attempt)
    commonest = sorted(groups.values(), key=len, reverse=True)[:MOST_MISTAKES]
    return [
        {"students": len(group), "hint": views.hint(group[0], language), "typed": _typed(group)}
        for group in commonest
    ]


def _typed(attempts: list[Payload]) -> list[tuple[str, int]]:
    answers = Counter("; ".join(each["values"].values()) for each in attempts if each["values"])
    return answers.most_common(3)


def lines(seats: list[Seat], plan: Plan, language: str) -> list[list[object]]:
    """A written answer that is not marked yet is an empty cell, and is counted at the end."""
    tasks = plan.tasks
    header = [
        translate("Name", language),
        translate("Group or number", language),
        translate("Partner", language),
        *(
            f"{task.number}. {in_language(task.title, language)} ({task.points:g})"
            for task in tasks
        ),
        translate("Total", language),
        translate("Out of", language),
        translate("Not yet marked", language),
    ]
    table: list[list[object]] = [[*header]]
    for seat in seats:
        assert seat.student is not None
        marks = [seat.earned(task) for task in tasks]
        totals = [sum(mark or 0 for mark in marks), sum(task.points for task in tasks)]
        who = [seat.student.name, seat.student.group, seat.student.partner]
        table.append([*who, *map(_plain, [*marks, *totals]), marks.count(None)])
    return table


def _plain(points: float | None) -> float | None:
    """Two decimals at most, and none for whole points."""
    return None if points is None else round(points, 2 if round(points, 2) % 1 else None)
