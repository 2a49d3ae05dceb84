"""A sheet of tasks, and each student's version of them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import msgspec

from hopfield_lab.webapp.runs.models import Models
from hopfield_lab.webapp.worksheet.bench import Bench
from hopfield_lab.webapp.worksheet.kinds import KINDS
from hopfield_lab.webapp.worksheet.kinds.base import Problem

Text = dict[str, str]
"""The same words in each language that the author gave."""


def in_language(text: Text, language: str) -> str:
    return text.get(language) or text.get("en") or next(iter(text.values()), "")


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    """Work is kept under this. It outlasts a change of words or points, but not of the problem."""
    number: int
    kind: str
    title: Text
    text: Text
    guide: Text
    points: float
    minutes: int
    tries: int
    options: dict[str, Any]

    @property
    def definition(self) -> type[Problem[Any]]:
        return KINDS[self.kind]


@dataclass(frozen=True, eq=False)
class Sheet:
    title: Text
    tasks: list[Task]


@lru_cache(maxsize=64)
def from_json(stored: str) -> Sheet:
    return msgspec.json.decode(stored, type=Sheet)


@lru_cache(maxsize=8192)
def problem_for(models: Models, task: Task, seed: str) -> Problem[Any]:
    options = msgspec.convert(task.options, task.definition.options_type)
    return task.definition(_bench(models), options, f"{seed} {task.id}")


@lru_cache(maxsize=1)
def _bench(models: Models) -> Bench:
    return Bench(models)
