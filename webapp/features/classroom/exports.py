"""A class's runs and its register, as rows for a spreadsheet. See docs/teachers/classes.md."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hopfield_lab.webapp.features.classroom.records import RECALLED
from hopfield_lab.webapp.features.classroom.tables import SavedRun
from hopfield_lab.webapp.roster.tables import Student
from hopfield_lab.webapp.runs import links
from hopfield_lab.webapp.runs.recipe import Recipe

Rows = Iterator[Sequence[object]]

WHO = ("student", "name", "group", "partner")
SETUP = ("patterns", "rule", "order", "temperature", "start", "pmax1", "pmax2", "seed", "trial")
MORE_SETUP = (
    *("off", "degree", "threshold", "self_connections"),
    *("tie", "cool_down", "max_sweeps", "noise_seed"),
)
VERDICT = ("damaged", "errors", "flips", "sweeps")
_WHO = Student.id, Student.name, Student.group, Student.partner


def runs(session: Session, class_id: int, link_base: str) -> Rows:
    ending = ("verdict", "nearest", *VERDICT, "memory", "stop")
    yield (*WHO, "finished_utc", *SETUP, "edits", *ending, "damage", *MORE_SETUP, "link")
    query = (
        select(*_WHO, SavedRun.finished, SavedRun.recipe, SavedRun.verdict)
        .join(SavedRun, SavedRun.student_id == Student.id)
        .where(Student.class_id == class_id)
        .order_by(Student.id, SavedRun.id)
        .execution_options(yield_per=200)
    )
    for *who, finished, stored, verdict in session.execute(query):
        recipe = msgspec.convert(stored, Recipe)
        setup = dict(vars(recipe.setup))
        setup["off"] = " ".join(map(str, recipe.setup.off))
        if recipe.setup.cue is not None:
            setup["pmax1"] = setup["pmax2"] = None  # noise did not make this start
        kind, pattern = verdict["kind"], verdict["pattern"]
        yield (
            *who,
            _moment(finished),
            *(setup[name] for name in SETUP),
            recipe.edit_count,
            kind,
            verdict.get("nearest", None if kind == "inverse" else pattern),
            *(verdict.get(name) for name in VERDICT),
            pattern,
            verdict.get("stop", kind if kind in ("cycle", "limit") else "stable"),
            recipe.damage,
            *(setup[name] for name in MORE_SETUP),
            f"{link_base}/?{links.to_query(recipe.setup, recipe.edits)}",
        )


def students(session: Session, class_id: int) -> Rows:
    yield (*WHO, "joined_utc", "runs", "recalled", "joined_after")
    query = (
        select(*_WHO, Student.joined, func.count(SavedRun.id), RECALLED, Student.joined_after)
        .outerjoin(SavedRun, SavedRun.student_id == Student.id)
        .where(Student.class_id == class_id)
        .group_by(Student.id)
        .order_by(Student.id)
    )
    for *who, joined, total, successes, after in session.execute(query):
        yield (*who, _moment(joined), total, successes, after)


def _moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S")
