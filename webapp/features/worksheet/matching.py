"""Which of a class's tasks each task of an uploaded sheet is.

A task's id settles it. Without one, a match is certain only if no other task has the same words.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable
from dataclasses import replace

import msgspec

from hopfield_lab.webapp.features.worksheet.sheet import Task

Clue = Callable[[Task], Hashable]
"""What two versions of a task share. None says nothing about a task."""
SIMILAR = 0.5


def _words(task: Task) -> bytes:
    return msgspec.json.encode([task.title, task.text], order="sorted")


def _everything(task: Task) -> Hashable:
    return _words(task), task.settings()


def _question(task: Task) -> Hashable:
    return msgspec.json.encode(task.text, order="sorted") if any(task.text.values()) else None


def own_ids(tasks: list[Task]) -> set[str]:
    """The ids that only one task has. A teacher may have copied a task along with its id."""
    counts = Counter(task.file_id for task in tasks if task.file_id)
    return {name for name, count in counts.items() if count == 1}


def certain_matches(new: list[Task], present: list[Task], removed: list[Task]) -> dict[Task, Task]:
    """The old task for each new one, where there is no doubt."""
    found: dict[Task, Task] = {}

    def match(tasks: list[Task], clue: Clue, *, in_order: bool = False) -> None:
        for old in (present, removed):
            news = _grouped([task for task in tasks if task not in found], clue)
            olds = _grouped([task for task in old if task not in found.values()], clue)
            for key, alike in news.items():
                if len(alike) == len(olds[key]) and (in_order or len(alike) == 1):
                    found.update(zip(alike, olds[key], strict=True))

    named = [task for task in new if task.file_id in own_ids(new)]
    match(named, lambda task: task.written_id)
    match(new, _everything, in_order=True)
    for clue in (_words, _question):
        match([task for task in new if task not in named], clue)
    return found


def _grouped(tasks: list[Task], clue: Clue) -> defaultdict[Hashable, list[Task]]:
    groups = defaultdict[Hashable, list[Task]](list)
    for task in tasks:
        if (key := clue(task)) is not None:
            groups[task.kind, key].append(task)
    return groups


def similarity(one: Task, other: Task) -> float:
    """The share of their words that two tasks have in common."""
    first, second = (
        set(" ".join([*task.title.values(), *task.text.values()]).casefold().split())
        for task in (one, other)
    )
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def best_guesses(new: list[Task], old: list[Task]) -> dict[Task, Task]:
    """Pairs that are similar, and more so to each other than to any third task."""
    scores = {(a, b): similarity(a, b) for a in new for b in old if a.kind == b.kind}
    return {
        a: b
        for (a, b), score in scores.items()
        if score >= SIMILAR
        and all(other < score for (c, d), other in scores.items() if (c is a) != (d is b))
    }


def forgotten_tasks(new: list[Task], unexplained: Collection[str]) -> list[Task]:
    """Release 0.1 kept the work on a sheet that was replaced, but not the sheet.

    It named a task by a hash of its kind and fields, so the same file still finds that work.
    """
    seen, found = Counter[bytes](), []
    for task in new:
        problem = msgspec.json.encode([task.kind, task.options, task.file_id])
        seen[problem] += 1
        name = hashlib.sha256(problem + f" {seen[problem]}".encode()).hexdigest()[:12]
        if name in unexplained:
            found.append(replace(task, id=name, title={}, text={}))
    return found
