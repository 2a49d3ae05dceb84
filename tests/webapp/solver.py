"""A student who knows the answers, because the test looks their seed up in the database."""

import csv
from io import BytesIO

from hopfield_lab.webapp.features.worksheet.workspaces import own_workspace
from tests.webapp.people import Person


def lone_student(app, browser=None):
    browser = browser or app.test_client()
    assert browser.get("/worksheet").status_code == 200
    return Person(app, None, browser)


def problem_of(person, number):
    """The id of the person's task with that number, and their version of it."""
    hub = person.app.extensions["hub"]
    workspace = own_workspace(hub.db, person.tab.connection.browser, person.code)
    task = workspace.assigned.sheet.tasks[number - 1]
    return task.id, workspace.problem(hub.networks, task)


def message_for(task, answer):
    return {
        "task": task,
        "values": answer.values,
        "recipe": answer.recipe and answer.recipe.as_dict(),
    }


def solve(person, number):
    task, problem = problem_of(person, number)
    for answer in problem.solve():
        for name in answer.measured:
            series, noise = name.split()
            person.do("sheet_measure", task=task, series=series, noise=int(noise))
        state = person.do("sheet_answer", **message_for(task, answer))
    return state


def answer(person, number, **values):
    return person.ask("sheet_answer", task=problem_of(person, number)[0], values=values)


def upload(teacher, content, language="en", **fields):
    data = content.encode() if isinstance(content, str) else content
    return teacher.browser.post(
        f"/c/{teacher.code}/teacher/worksheet/sheet.toml?lang={language}",
        data={"file": (BytesIO(data), "sheet.toml"), **fields},
        headers={"Accept": "application/json"},
    ).json


def download(teacher):
    return teacher.browser.get(f"/c/{teacher.code}/teacher/worksheet/sheet.toml").text


def gradebook(teacher):
    content = teacher.browser.get(f"/c/{teacher.code}/teacher/worksheet/gradebook.csv").data
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))
