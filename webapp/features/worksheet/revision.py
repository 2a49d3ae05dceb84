"""Replacing a class's sheet with another, and what that does to the students' work."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import msgspec
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import MAX_NAME_LENGTH
from hopfield_lab.webapp.features.worksheet import matching
from hopfield_lab.webapp.features.worksheet.sheet import Sheet, Task, in_language
from hopfield_lab.webapp.features.worksheet.tables import Progress, StudentSheet
from hopfield_lab.webapp.features.worksheet.workspaces import AssignedSheet
from hopfield_lab.webapp.roster.tables import Student
from hopfield_lab.webapp.web.i18n import translate, translate_plural
from hopfield_lab.webapp.web.messages import Payload


def students_by_task(session: Session, class_id: int) -> dict[str, int]:
    """How many have work on each task."""
    counts = select(Progress.task, func.count()).join(StudentSheet).join(Student)
    counts = counts.where(Student.class_id == class_id).group_by(Progress.task)
    return {task: students for task, students in session.execute(counts)}  # noqa: C416


@dataclass
class Revision:
    assigned: AssignedSheet
    uploaded: Sheet
    work: Mapping[str, int]
    answers: Mapping[int, str]
    """For the number of a doubtful task, the id of the old one that it is, or "" for none."""

    def __post_init__(self) -> None:
        new, old = self.uploaded.tasks, self.assigned.sheet
        unexplained = self.work.keys() - {task.id for task in (*old.tasks, *old.removed)}
        forgotten = matching.forgotten_tasks(new, unexplained)
        self.known = [*old.tasks, *old.removed, *forgotten]
        self.same = matching.certain_matches(new, old.tasks, [*old.removed, *forgotten])
        unmatched = [task for task in new if task not in self.same]
        spare = [task for task in self.known if task not in self.same.values()]
        worked_on = [task for task in spare if task.id in self.work]
        self.doubts = {
            task: candidates
            for task in unmatched
            if (candidates := [each for each in worked_on if self._could_be(task, each, forgotten)])
        }
        self._settle(matching.best_guesses(unmatched, spare))

    def _could_be(self, new: Task, old: Task, forgotten: list[Task]) -> bool:
        """A task of an earlier sheet is offered only if it is similar to the new one."""
        is_near = old in (*self.assigned.sheet.tasks, *forgotten)
        is_near |= matching.similarity(new, old) >= matching.SIMILAR
        return new.kind == old.kind and is_near

    def _settle(self, guesses: dict[Task, Task]) -> None:
        for task, candidates in self.doubts.items():
            if task.number in self.answers:
                guesses.pop(task, None)
                chosen = {old.id: old for old in candidates}.get(self.answers[task.number])
                if chosen in self.same.values():
                    raise InputError("Two tasks cannot both be the same earlier task.")
                self.same |= {task: chosen} if chosen else {}
        self.same |= {new: old for new, old in guesses.items() if old not in self.same.values()}

    @property
    def removed(self) -> list[Task]:
        left = (task for task in self.known if task not in self.same.values())
        return [task for task in left if task.id in self.work]

    def questions(self, language: str) -> list[Payload]:
        def named(task: Task) -> str:
            return in_language(task.title, language) or translate("An earlier task", language)

        return [
            {
                "number": task.number,
                "title": named(task),
                "text": in_language(task.text, language),
                "chosen": self.same[task].id if task in self.same else "",
                "choices": [
                    {"id": old.id, "title": named(old), "students": self.work[old.id]}
                    | {"text": in_language(old.text, language)}
                    for old in candidates
                ],
            }
            for task, candidates in self.doubts.items()
        ]

    def effects(self, language: str) -> list[Payload]:
        """What changes for work that is already done, a task at a time."""
        pairs: list[tuple[Task | None, Task]] = list(self.same.items())
        pairs += [(None, task) for task in self.removed if task in self.assigned.sheet.tasks]
        return [
            {"task": old.id, "students": students, "message": message}
            | {"title": in_language((new or old).title, language)}
            for new, old in sorted(pairs, key=lambda pair: (pair[0] or pair[1]).number)
            if (students := self.work.get(old.id))
            for message in _changes(old, new, students, language)
        ]

    def _last_open(self, before: int) -> int:
        """The open tasks stay open, as far as that opens none that was closed."""
        pairs = [(new, old) for new, old in self.same.items() if old in self.assigned.sheet.tasks]
        last = max((new.number for new, old in pairs if old.number <= before), default=before)
        return min([last, *(new.number - 1 for new, old in pairs if old.number > before)])

    def apply(self, session: Session, source: str) -> None:
        assignment, own_ids = self.assigned.assignment, matching.own_ids(self.uploaded.tasks)
        taken, tasks = {task.id for task in self.known}, []
        for task in self.uploaded.tasks:
            old, given = self.same.get(task), task.file_id if task.file_id in own_ids else None
            if old and not given and old.file_id not in own_ids:
                given = old.file_id
            is_free = given not in taken and len(given or "") <= MAX_NAME_LENGTH
            lasting = old.id if old else (given if given and is_free else secrets.token_hex(6))
            tasks.append(replace(task, id=lasting, file_id=given))
        if assignment.open_up_to:
            assignment.open_up_to = self._last_open(assignment.open_up_to)
        kept = [task for task in self.removed if task.title]
        assignment.source = source
        assignment.sheet = msgspec.json.encode(Sheet(self.uploaded.title, tasks, kept)).decode()
        session.add(assignment)


def _changes(old: Task, new: Task | None, n: int, language: str) -> Iterator[str]:
    if new is None:
        yield translate_plural(
            "It leaves the sheet, so the work of {n} student no longer counts. "
            "It returns if the task does.",
            "It leaves the sheet, so the work of {n} students no longer counts. "
            "It returns if the task does.",
            n,
            language,
        )
        return
    if new.points != old.points:
        yield translate_plural(
            "Its points go from {old} to {new}, and those of {n} student are scaled to match.",
            "Its points go from {old} to {new}, and those of {n} students are scaled to match.",
            n,
            language,
            old=float(old.points),
            new=float(new.points),
        )
    if new.settings(begun_with=old.options) != new.settings():
        yield translate_plural(
            "{n} student has begun it, and keeps their points and the old settings.",
            "{n} students have begun it, and keep their points and the old settings.",
            n,
            language,
        )
    if new.tries < old.tries:
        yield translate_plural(
            "It allows fewer tries, counting those that {n} student has used. "
            "Points already earned stay.",
            "It allows fewer tries, counting those that {n} students have used. "
            "Points already earned stay.",
            n,
            language,
        )
    if new.definition.by_teacher:
        is_reworded = (new.title, new.text) != (old.title, old.text)
    else:
        is_reworded = matching.similarity(old, new) < matching.SIMILAR
    if old.title and is_reworded:
        yield translate_plural(
            "Its question is worded differently, but the work of {n} student stays under it.",
            "Its question is worded differently, but the work of {n} students stays under it.",
            n,
            language,
        )
