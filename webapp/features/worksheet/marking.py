"""How attempts become points."""

import hashlib
import time
from typing import Any

import msgspec

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.worksheet.sheet import Task
from hopfield_lab.webapp.features.worksheet.tables import Progress
from hopfield_lab.webapp.features.worksheet.tasks.base import Answer, Mistake, Problem, Right

KEPT_ATTEMPTS = 20


def untouched(sheet_id: int, task: Task) -> Progress:
    return Progress(
        sheet_id=sheet_id,
        task=task.id,
        options=task.options,
        draft={},
        attempts=[],
        runs={},
        measured={},
        wrong=0,
        solved=False,
        share=0.0,
        comment="",
    )


def worth(task: Task, progress: Progress) -> float:
    """The share of the points that a right answer would earn now."""
    return max(1 - progress.wrong / task.tries, 0) if task.tries else 1


def is_answered(task: Task, progress: Progress) -> bool:
    """Whether knowing the answer could no longer earn anything."""
    return progress.solved or progress.mark is not None or not worth(task, progress)


def is_final(task: Task, progress: Progress) -> bool:
    """A run can always be improved. A text can be changed until it is marked."""
    if task.definition.by_teacher:
        return progress.mark is not None
    return progress.solved and task.tries > 0


def given_mark(task: Task, progress: Progress) -> float | None:
    """The teacher's mark, as the same share of what the task is worth now."""
    if progress.mark is None:
        return None
    scale = task.points / progress.out_of if progress.out_of else 1
    return round(min(progress.mark * scale, task.points), 2)


def has_unsent_draft(task: Task, progress: Progress) -> bool:
    """Whether a written answer's latest text was never handed in."""
    handed_in = progress.attempts[-1]["values"] if progress.attempts else {}
    is_written = any(text.strip() for text in progress.draft.values())
    return task.definition.by_teacher and is_written and progress.draft != handed_in


def earned(task: Task, progress: Progress, *, is_closed: bool) -> float | None:
    """None while it waits for the teacher's mark, as a draft does once the sheet is closed."""
    if progress.mark is not None:
        return given_mark(task, progress)
    if task.definition.by_teacher and progress.solved:
        return None
    if is_closed and has_unsent_draft(task, progress):
        return None
    return round(task.points * progress.share, 2)


def status(task: Task, progress: Progress, *, is_closed: bool) -> str:
    if earned(task, progress, is_closed=is_closed) is None:
        return "unmarked"
    if progress.solved or progress.mark is not None:
        return "done"
    if progress.attempts and not progress.attempts[-1]["right"]:
        return "wrong"
    return "begun" if progress.attempts or progress.draft or progress.measured else "new"


def check_not_final(task: Task, progress: Progress) -> None:
    if is_final(task, progress):
        raise InputError("This task is already marked.")


def record(
    task: Task, progress: Progress, answer: Answer, outcome: Right | Mistake, problem: Problem[Any]
) -> None:
    """Add an attempt. This runs in the transaction, so guesses sent together each cost a try."""
    check_not_final(task, progress)
    run = answer.recipe and (answer.recipe.setup.as_dict(), answer.recipe.edits)
    meant = msgspec.json.encode([problem.meaning(answer.values), run], order="sorted")
    fingerprint = hashlib.sha256(meant).hexdigest()[:16]
    words = outcome.praise if isinstance(outcome, Right) else outcome
    # The same answer is one attempt, however it is written and whenever it is sent again.
    others = [each for each in progress.attempts if each["fingerprint"] != fingerprint]
    repeated = len(others) < len(progress.attempts)
    earlier = [] if task.definition.by_teacher else others
    attempt = {
        "time": time.time(),
        "values": answer.values,
        "right": isinstance(outcome, Right),
        "words": words.template,
        "with": words.values,
        "fingerprint": fingerprint,
    }
    progress.attempts = [*earlier, attempt][-KEPT_ATTEMPTS:]
    progress.draft = answer.values
    if isinstance(outcome, Mistake):
        progress.wrong += not (repeated or progress.solved)
        return
    progress.runs = progress.runs | outcome.runs
    done = len(progress.runs) / problem.parts if problem.parts > 1 else 1
    progress.solved = done == 1
    if not task.definition.by_teacher:
        progress.share = done * worth(task, progress)
