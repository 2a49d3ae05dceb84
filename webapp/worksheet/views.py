"""A student's work in words and plain values, for their page, the reports and the teacher."""

import time
from typing import Any

import msgspec

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.webapp import i18n
from hopfield_lab.webapp.browser import digest
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.runs.models import Models
from hopfield_lab.webapp.runs.setup import Setup
from hopfield_lab.webapp.worksheet import marking
from hopfield_lab.webapp.worksheet.bench import record_of
from hopfield_lab.webapp.worksheet.kinds.base import Problem
from hopfield_lab.webapp.worksheet.seats import Seat
from hopfield_lab.webapp.worksheet.sheet import Task, in_language


def heading(task: Task, language: str) -> Payload:
    return {
        "id": task.id,
        "number": task.number,
        "title": in_language(task.title, language),
        "points": task.points,
        "minutes": task.minutes,
        "by_teacher": task.definition.by_teacher,
    }


def standing(seat: Seat, task: Task) -> Payload:
    progress = seat.progress(task)
    return {
        "status": marking.status(task, progress, is_closed=bool(seat.closed)),
        "earned": seat.earned(task),
        "wrong": progress.wrong,
        "not_handed_in": marking.has_unsent_draft(task, progress) and not progress.attempts,
    }


def _summary(seat: Seat, task: Task, language: str) -> Payload:
    """With no class, nobody marks a written answer, so its points are not on offer."""
    counts = seat.classroom is not None or not task.definition.by_teacher
    facts = {"open": seat.plan.is_open(task), "counts": counts}
    return heading(task, language) | standing(seat, task) | facts


def overview(seat: Seat, language: str) -> Payload:
    plan = seat.plan
    return {
        "title": in_language(plan.sheet.title, language),
        "paper": seat.paper.id,
        "paper_name": digest(f"paper {seat.paper.seed}")[:16],
        "deadline": plan.assignment.deadline,
        "now": time.time(),
        "closed": seat.closed and i18n.translate(seat.closed, language),
        "waiting_for": seat.waiting_for,
        "tasks": [_summary(seat, task, language) for task in plan.tasks],
    }


def hint(attempt: Payload, language: str) -> str:
    return i18n.translate(attempt["words"], language, **attempt["with"])


def task_view(models: Models, seat: Seat, task: Task, language: str) -> Payload:
    """All that a student may see of a task."""
    problem, progress = seat.problem(models, task), seat.progress(task)
    concealed = seat.is_concealed(task)
    setup = _stand_in(problem) if concealed else problem.starting_setup(progress.runs)
    fields = [
        {
            "name": field.name,
            "label": field.label.to(language),
            "type": field.type,
            "choices": [
                (key, i18n.translate(text, language)) for key, text in field.choices.items()
            ],
        }
        for field in problem.fields
    ]
    attempts = [
        {"values": each["values"], "right": each["right"], "words": hint(each, language)}
        for each in progress.attempts
    ]
    return {
        **_summary(seat, task, language),
        "text": in_language(task.text, language),
        "steps": [step.to(language) for step in problem.steps],
        "fields": fields,
        "given": problem.given,
        "takes_run": problem.takes_run,
        "parts": problem.parts,
        "concealed": concealed,
        "setup": _without_defaults(setup),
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


def _without_defaults(setup: Setup) -> Payload:
    fields = msgspec.to_builtins(setup).items()
    return {name: value for name, value in fields if getattr(setup, name) != getattr(Setup(), name)}


def _stand_in(problem: Problem[Any]) -> Setup:
    """The task's cells on an unrelated network, whose energy and flips give nothing away."""
    cells = problem.setup.cue or to_bits(problem.bench.original(problem.setup))
    return Setup(patterns=f"random-1x{len(cells)}-1-0", start="", cue=cells, seed=0)


def model_answer(models: Models, seat: Seat, task: Task, language: str) -> Payload:
    """For the teacher alone: the guide, and an answer for this student's numbers."""
    problem = seat.problem(models, task)
    try:
        answers = problem.solve()
    except InputError:
        answers = []  # the search for a run gave up; the guide is still of use
    recipes = [answer.recipe for answer in answers if answer.recipe]
    return {
        "guide": in_language(task.guide, language),
        "values": answers[0].values if answers else {},
        "runs": [record_of(problem.bench.replay(each.setup, each.edits)) for each in recipes[:2]],
    }


def report(models: Models, seat: Seat, language: str, *, for_teacher: bool = False) -> Payload:
    """Every assigned task counts. Of one that is not open yet, a student gets only the heading."""
    tasks = [
        task_view(models, seat, task, language)
        if for_teacher or seat.plan.is_open(task) or task.id in seat.work
        else _summary(seat, task, language)
        for task in seat.plan.tasks
    ]
    student = seat.student
    return {
        "title": in_language(seat.plan.sheet.title, language),
        "class": seat.classroom and seat.classroom.name,
        "student": student
        and {"name": student.name, "group": student.group, "partner": student.partner},
        "tasks": tasks,
    }


def row(seat: Seat) -> Payload:
    """A student's line in the teacher's table."""
    touched = [task for task in seat.plan.sheet.tasks if task.id in seat.work]
    assert seat.student is not None
    return {
        "id": seat.student.id,
        "name": seat.student.name,
        "joined_after": seat.student.joined_after,
        "task": seat.paper.task,
        "since": seat.paper.since,
        "cells": {task.id: standing(seat, task) for task in touched},
    }
