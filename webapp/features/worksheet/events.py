"""A student's requests. The server checks every answer, and is never told a verdict."""

import time
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, field

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.worksheet import marking, versions, views
from hopfield_lab.webapp.features.worksheet.sheet import Task
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Mistake,
    Problem,
    Right,
    Values,
)
from hopfield_lab.webapp.features.worksheet.tasks.measuring import Measuring
from hopfield_lab.webapp.features.worksheet.workspaces import (
    Workspace,
    change_workspace,
    own_workspace,
)
from hopfield_lab.webapp.roster import rooms
from hopfield_lab.webapp.roster.access import Access, Code
from hopfield_lab.webapp.roster.listening import listen
from hopfield_lab.webapp.runs.recipe import Name, Recipe
from hopfield_lab.webapp.sockets.connection import Connection, Effect
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.web.messages import Message, Payload

LONGEST_TEXT = 10_000
LONGEST_NUMBER = 60

Typed = Annotated[str, Meta(max_length=LONGEST_TEXT)]


class Open(Message, frozen=True, kw_only=True):
    code: Code | None = None
    task: Name | None = None
    turn: bool = True
    """False when a page only looks for news, which does not make its task the student's latest."""


class AboutTask(Message, frozen=True, kw_only=True):
    code: Code | None = None
    task: Name


class Draft(AboutTask, frozen=True, kw_only=True):
    values: Annotated[dict[Name, Typed], Meta(max_length=9)] = field(default_factory=dict)
    replaces: Name | None = None


class KeepRun(AboutTask, frozen=True, kw_only=True):
    recipe: Recipe
    replaces: Name | None = None


class HandIn(Draft, frozen=True, kw_only=True):
    recipe: Recipe | None = None


class Measure(AboutTask, frozen=True, kw_only=True):
    series: Name
    noise: Annotated[int, Meta(ge=0, le=100)]


def open_sheet(hub: Hub, connection: Connection, message: Open) -> Payload:
    """Turn to a task: the one asked for if it is open, or else where the student was."""
    workspace = own_workspace(hub.db, connection.browser, message.code)
    if workspace.classroom and workspace.student:
        listen(hub, connection, Access(workspace.classroom, student=workspace.student))
    else:
        rooms.enter(hub, connection, sheet_room(workspace))
    tasks = {task.id: task for task in workspace.assigned.tasks if workspace.assigned.is_open(task)}
    wanted = [message.task, workspace.student_sheet.task, *tasks]
    task = next((tasks[each] for each in wanted if each in tasks), None)
    state = _state(hub, connection, workspace, task)
    is_only_looking = not message.turn and task and task.id == message.task
    if task and task.id != workspace.student_sheet.task and not is_only_looking:

        def turn(fresh: Workspace) -> None:
            fresh.student_sheet.task, fresh.student_sheet.since = task.id, time.time()

        tell_teachers(hub, change_workspace(hub.db, workspace, turn))
    return state


def save_draft(hub: Hub, connection: Connection, message: Draft) -> Payload:
    workspace, task, problem = _at_work(hub, connection, message)
    values = _own_fields(problem, message.values)

    def keep(fresh: Workspace) -> None:
        progress = fresh.progress_to_change(task)
        marking.check_not_final(task, progress)
        versions.check(connection, fresh, task, "draft", message.replaces)
        progress.draft = values

    saved = _save(hub, connection, workspace, task, keep)
    return {"versions": versions.show(connection, saved, task, "draft")}


def keep_run(hub: Hub, connection: Connection, message: KeepRun) -> Payload:
    workspace, task, _ = _at_work(hub, connection, message)

    def keep(fresh: Workspace) -> None:
        versions.check(connection, fresh, task, "run", message.replaces)
        fresh.progress_to_change(task).recipe = message.recipe.as_dict()

    saved = change_workspace(hub.db, workspace, keep)
    return {"versions": versions.show(connection, saved, task, "run")}


def measure(hub: Hub, connection: Connection, message: Measure) -> Payload:
    workspace, task, problem = _at_work(hub, connection, message)
    if not isinstance(problem, Measuring):
        raise InputError("This task has nothing to measure.")
    found = problem.measure(message.series, message.noise)

    def keep(fresh: Workspace) -> None:
        progress = fresh.progress_to_change(task)
        progress.measured = progress.measured | found

    return _state(hub, connection, _save(hub, connection, workspace, task, keep), task)


def hand_in(hub: Hub, connection: Connection, message: HandIn) -> Payload:
    workspace, task, problem = _at_work(hub, connection, message)
    before = workspace.progress(task)
    values = _own_fields(problem, message.values)
    recipe = message.recipe if problem.takes_run else None
    answer = Answer(values, recipe, before.runs, before.measured)
    outcome: Right | Mistake
    try:
        outcome = problem.mark(answer)
    except Mistake as mistake:
        outcome = mistake.with_traceback(None)  # its traceback would form a cycle with this frame

    def record(fresh: Workspace) -> None:
        progress = fresh.progress_to_change(task)
        if task.definition.by_teacher and progress.draft != values:
            versions.check(connection, fresh, task, "draft", message.replaces)
        marking.record(task, progress, answer, outcome, problem)

    return _state(hub, connection, _save(hub, connection, workspace, task, record), task)


def sheet_room(workspace: Workspace) -> str:
    """Every tab that has this student's sheet open."""
    student = workspace.student
    return rooms.student(student.id) if student else f"sheet {workspace.student_sheet.id}"


def tell_teachers(hub: Hub, workspace: Workspace) -> None:
    if workspace.classroom:
        rooms.tell(hub, rooms.teachers(workspace.classroom.id), "sheet_row", views.row(workspace))


def _at_work(
    hub: Hub, connection: Connection, message: AboutTask
) -> tuple[Workspace, Task, Problem[Any]]:
    workspace = own_workspace(hub.db, connection.browser, message.code)
    task = workspace.open_task(message.task)
    return workspace, task, workspace.problem(hub.networks, task)


def _own_fields(problem: Problem[Any], values: Values) -> Values:
    return {
        each.name: values[each.name][: None if each.type == "text" else LONGEST_NUMBER]
        for each in problem.fields
        if each.name in values
    }


def _save(
    hub: Hub,
    connection: Connection,
    workspace: Workspace,
    task: Task,
    change: Callable[[Workspace], None],
) -> Workspace:
    saved = change_workspace(hub.db, workspace, change)
    if views.standing(saved, task) != views.standing(workspace, task):
        tell_teachers(hub, saved)
    rooms.tell(hub, sheet_room(saved), "sheet_changed", {}, but=connection)
    return saved


def _state(hub: Hub, connection: Connection, workspace: Workspace, task: Task | None) -> Payload:
    connection.insides_concealed = bool(workspace.waiting_for)
    language = connection.language
    shown = None
    if task:
        shown = views.task_view(hub.networks, workspace, task, language)
        shown["versions"] = versions.show(connection, workspace, task, "draft", "run")
        shown["recipe"] = workspace.progress(task).recipe
    return views.overview(workspace, language) | {"task": shown}


def register(hub: Hub) -> None:
    hub.on("sheet_open", Open, open_sheet, Effect.NONE)
    hub.on("sheet_draft", Draft, save_draft, Effect.NONE)
    hub.on("sheet_keep_run", KeepRun, keep_run, Effect.NONE)
    hub.on("sheet_measure", Measure, measure, Effect.NONE)
    hub.on("sheet_answer", HandIn, hand_in, Effect.NONE)
