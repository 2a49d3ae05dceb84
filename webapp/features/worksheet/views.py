"""A student's work in words and plain values, for their page, the reports and the teacher."""

import time
from typing import Any

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.features.worksheet import marking
from hopfield_lab.webapp.features.worksheet.sheet import Task, in_language
from hopfield_lab.webapp.features.worksheet.simulator import record_of
from hopfield_lab.webapp.features.worksheet.tasks.base import Field, Problem
from hopfield_lab.webapp.features.worksheet.workspaces import Workspace
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.browser import digest
from hopfield_lab.webapp.web.messages import Payload


def heading(task: Task, language: str) -> Payload:
    return {
        "id": task.id,
        "number": task.number,
        "title": in_language(task.title, language),
        "points": task.points,
        "minutes": task.minutes,
        "by_teacher": task.definition.by_teacher,
    }


def standing(workspace: Workspace, task: Task) -> Payload:
    progress = workspace.progress(task)
    return {
        "status": marking.status(task, progress, is_closed=bool(workspace.closed)),
        "earned": workspace.earned(task),
        "wrong": progress.wrong,
        "not_handed_in": marking.has_unsent_draft(task, progress) and not progress.attempts,
    }


def _summary(workspace: Workspace, task: Task, language: str) -> Payload:
    """With no class, nobody marks a written answer, so its points are not on offer."""
    counts = workspace.classroom is not None or not task.definition.by_teacher
    facts = {"open": workspace.assigned.is_open(task), "counts": counts}
    return heading(task, language) | standing(workspace, task) | facts


def overview(workspace: Workspace, language: str) -> Payload:
    assigned = workspace.assigned
    return {
        "title": in_language(assigned.sheet.title, language),
        "paper": workspace.student_sheet.id,
        "paper_name": digest(f"paper {workspace.student_sheet.seed}")[:16],
        "deadline": assigned.assignment.deadline,
        "now": time.time(),
        "closed": workspace.closed and i18n.translate(workspace.closed, language),
        "waiting_for": workspace.waiting_for,
        "tasks": [_summary(workspace, task, language) for task in assigned.tasks],
    }


def hint(attempt: Payload, language: str) -> str:
    return i18n.translate(attempt["words"], language, **attempt["with"])


def task_view(networks: Networks, workspace: Workspace, task: Task, language: str) -> Payload:
    """All that a student may see of a task."""
    problem, progress = workspace.problem(networks, task), workspace.progress(task)
    concealed = workspace.is_concealed(task)
    setup = _stand_in(problem) if concealed else problem.starting_setup(progress.runs)
    attempts = [
        {"values": each["values"], "right": each["right"], "words": hint(each, language)}
        for each in progress.attempts
    ]
    return {
        **_summary(workspace, task, language),
        "text": in_language(task.text, language),
        "steps": [step.to(language) for step in problem.steps],
        "fields": [_field_view(field, language) for field in problem.fields],
        "given": problem.given,
        "takes_run": problem.takes_run,
        "parts": problem.parts,
        "concealed": concealed,
        "setup": setup.as_dict(),
        "shows": () if concealed else problem.shows,
        "draft": progress.draft,
        "attempts": attempts,
        "runs": progress.runs,
        "measured": progress.measured,
        "worth": task.points * marking.worth(task, progress) if task.tries else None,
        "final": marking.is_final(task, progress),
        "mark": marking.given_mark(task, progress),
        "comment": progress.comment,
    }


def _field_view(field: Field, language: str) -> Payload:
    choices = [(key, i18n.translate(text, language)) for key, text in field.choices.items()]
    label = field.label.to(language)
    return {"name": field.name, "label": label, "type": field.type, "choices": choices}


def _stand_in(problem: Problem[Any]) -> Setup:
    """The task's cells on an unrelated network, whose energy and flips give nothing away."""
    cells = problem.setup.cue or to_bits(problem.simulator.original(problem.setup))
    return Setup(patterns=f"random-1x{len(cells)}-1-0", start="", cue=cells, seed=0)


def model_answer(networks: Networks, workspace: Workspace, task: Task, language: str) -> Payload:
    """Only for the teacher: the guide, and an answer for this student's numbers."""
    problem = workspace.problem(networks, task)
    try:
        answers = problem.solve()
    except InputError:
        answers = []  # the search for a run gave up; the guide is still of use
    recipes = [answer.recipe for answer in answers if answer.recipe][:2]
    return {
        "guide": in_language(task.guide, language),
        "values": answers[0].values if answers else {},
        "runs": [record_of(problem.simulator.replay(each.setup, each.edits)) for each in recipes],
    }


def report(
    networks: Networks, workspace: Workspace, language: str, *, for_teacher: bool = False
) -> Payload:
    """Every assigned task counts. Of one that is not open yet, a student gets only the heading."""
    tasks = [
        task_view(networks, workspace, task, language)
        if for_teacher or workspace.assigned.is_open(task) or task.id in workspace.work
        else _summary(workspace, task, language)
        for task in workspace.assigned.tasks
    ]
    student = workspace.student
    return {
        "title": in_language(workspace.assigned.sheet.title, language),
        "class": workspace.classroom and workspace.classroom.name,
        "student": student
        and {"name": student.name, "group": student.group, "partner": student.partner},
        "tasks": tasks,
    }


def row(workspace: Workspace) -> Payload:
    """A student's line in the teacher's table."""
    touched = [task for task in workspace.assigned.sheet.tasks if task.id in workspace.work]
    assert workspace.student is not None
    return {
        "id": workspace.student.id,
        "name": workspace.student.name,
        "joined_after": workspace.student.joined_after,
        "task": workspace.student_sheet.task,
        "since": workspace.student_sheet.since,
        "cells": {task.id: standing(workspace, task) for task in touched},
    }
