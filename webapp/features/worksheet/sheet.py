"""A sheet of tasks, and each student's version of them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec

from hopfield_lab.webapp.features.worksheet.simulator import Simulator
from hopfield_lab.webapp.features.worksheet.tasks import KINDS
from hopfield_lab.webapp.features.worksheet.tasks.base import Options, Problem
from hopfield_lab.webapp.runs.networks import Networks

Text = dict[str, str]
"""The same words in each language that the author gave."""


def in_language(text: Text, language: str) -> str:
    return text.get(language) or text.get("en") or next(iter(text.values()), "")


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    """Work is kept under this, and each student's numbers come from it. No edit changes it."""
    number: int
    kind: str
    title: Text
    text: Text
    guide: Text
    points: float
    minutes: int
    tries: int
    options: dict[str, Any]
    file_id: str | None = None
    """The `id` that the teacher's file gives it, if it gives one."""

    @property
    def definition(self) -> type[Problem[Any]]:
        return KINDS[self.kind]

    @property
    def written_id(self) -> str:
        """Its `id` in the file that the teacher downloads."""
        return self.file_id or self.id

    def settings(self, begun_with: dict[str, Any] | None = None) -> Options:
        """Whoever has begun the task keeps their numbers, but is marked by its present options."""
        marking = self.options.keys() & self.definition.marking_options
        posing = self.options if begun_with is None else begun_with
        given = posing | {name: self.options[name] for name in marking}
        return msgspec.convert(given, self.definition.options_type)


@dataclass(frozen=True, eq=False)
class Sheet:
    title: Text
    tasks: list[Task]
    removed: list[Task] = field(default_factory=list)
    """Tasks of the class's earlier sheets that have work on them, kept in case they return."""


@lru_cache(maxsize=64)
def from_json(stored: str) -> Sheet:
    return msgspec.json.decode(stored, type=Sheet)


def problem_for(
    networks: Networks, task: Task, seed: str, begun_with: dict[str, Any] | None = None
) -> Problem[Any]:
    return _problem(networks, task.kind, task.settings(begun_with), f"{seed} {task.id}")


@lru_cache(maxsize=8192)
def _problem(networks: Networks, kind: str, options: Options, seed: str) -> Problem[Any]:
    return KINDS[kind](_simulator(networks), options, seed)


@lru_cache(maxsize=1)
def _simulator(networks: Networks) -> Simulator:
    return Simulator(networks)
