"""How attempts become points."""

import hashlib
import time

import msgspec

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.worksheet.kinds.base import Answer, Mistake, Right
from hopfield_lab.webapp.worksheet.sheet import Task
from hopfield_lab.webapp.worksheet.tables import Progress

KEPT_ATTEMPTS = 20


def untouched(paper_id: int, task: Task) -> Progress:
    return Progress(
        paper_id=paper_id,
        task=task.id,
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
    return progress.solved or not worth(task, progress)


def is_final(task: Task, progress: Progress) -> bool:
    """A run can always be bettered, and a text until it is marked."""
    if task.definition.by_teacher:
        return progress.mark is not None
    return progress.solved and task.tries > 0


def earned(task: Task, progress: Progress) -> float | None:
    """None while it waits for the teacher."""
    if progress.mark is not None:
        return min(progress.mark, task.points)
    if task.definition.by_teacher and progress.solved:
        return None
    return round(task.points * progress.share, 2)


def status(task: Task, progress: Progress) -> str:
    if earned(task, progress) is None:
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
    task: Task, progress: Progress, answer: Answer, outcome: Right | Mistake, parts: int
) -> None:
    """Add an attempt. This runs in the transaction, so guesses sent together each cost a try."""
    check_not_final(task, progress)
    run = answer.recipe and (answer.recipe.setup, answer.recipe.edits)
    fingerprint = hashlib.sha256(msgspec.json.encode([answer.values, run])).hexdigest()[:16]
    words = outcome.praise if isinstance(outcome, Right) else outcome
    # A double click, or an answer sent again after a lost connection, is one attempt.
    repeated = bool(progress.attempts) and progress.attempts[-1]["fingerprint"] == fingerprint
    earlier = (
        progress.attempts[:-1] if repeated or task.definition.by_teacher else progress.attempts
    )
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
    done = len(progress.runs) / parts if parts > 1 else 1
    progress.solved = done == 1
    if not task.definition.by_teacher:
        progress.share = done * worth(task, progress)
