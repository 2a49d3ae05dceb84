"""The teacher's side of the worksheet, and the vote."""

import re
import time

import pytest
from sqlalchemy import func, select

from hopfield_lab.webapp.features.classroom.tables import Poll, Vote
from hopfield_lab.webapp.features.worksheet.tables import (
    Assignment,
    Progress,
    StudentSheet,
)
from tests.webapp.people import Person, Pupil, Teacher, until
from tests.webapp.solver import answer, gradebook, problem_of, solve
from tests.webapp.tab import tick


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def ana(app, teacher):
    return Pupil(app, teacher.code, "Ana Țîru")


def test_the_table_and_the_gradebook_follow_the_work(app, teacher, ana):
    Pupil(app, teacher.code, "=1+1")
    teacher.do("sheet_watch")
    answer(ana, 1, weight="7")
    solve(ana, 1)
    solve(ana, 7)
    answer(ana, 12, text="Valleys.")
    row = teacher.heard("sheet_row")[-1]
    assert row == teacher.do("sheet_watch")["rows"][0]
    assert [cell["earned"] for cell in row["cells"].values()] == [3.33, 6, None]
    _, first, second = gradebook(teacher)
    assert first == ["Ana Țîru", "", "", "3.33", *"00000", "6", *"0000", "", "9.33", "100", "1"]
    assert (second[0], second[-3]) == ("'=1+1", "0")
    assert not ana.heard("sheet_row")
    romanian = teacher.browser.get(f"/c/{teacher.code}/teacher/worksheet/gradebook.csv?lang=ro")
    assert "Ana Țîru;;;3,33;0;" in romanian.text


def test_a_written_answer_is_read_marked_and_then_fixed(teacher, ana):
    task = problem_of(ana, 12)[0]
    answer(ana, 12, text="First")
    answer(ana, 12, text="Second")
    work = teacher.do("sheet_work", student=ana.id, task=task)["task"]
    assert [each["values"]["text"] for each in work["attempts"]] == ["Second"]
    assert work["model"]["guide"].startswith("Two points each")
    assert not teacher.ask("sheet_mark", student=ana.id, task=task, points=11)["ok"]
    teacher.do("sheet_mark", student=ana.id, task=task, points=7.5, comment="Cite a figure.")
    assert ana.heard("sheet_changed")
    shown = ana.do("sheet_open", task=task)["task"]
    assert (shown["earned"], shown["comment"], "model" in shown) == (7.5, "Cite a figure.", False)
    assert not answer(ana, 12, text="Third")["ok"]
    assert gradebook(teacher)[1][-4:] == ["7.5", "7.5", "100", "0"]


def test_tasks_are_chosen_and_opened_in_turn(teacher, ana):
    ids = [task["id"] for task in teacher.do("sheet_watch")["tasks"]]
    teacher.do("sheet_assign", left_out=ids[:2], open_up_to=0)
    state = ana.do("sheet_open", task=ids[2])
    assert (state["task"], len(state["tasks"]), state["waiting_for"]) == (None, 10, [])
    assert "not on your sheet" in str(answer(ana, 1, weight="1"))
    teacher.do("sheet_assign", open_up_to=3)
    assert ana.do("sheet_open", task=ids[6])["task"]["number"] == 3
    assert "not opened" in str(answer(ana, 12, text="Early"))
    assert (
        "two-cycle"
        not in ana.browser.get(f"/c/{ana.code}/worksheet/blank").text.split('"tasks"')[1]
    )
    assert gradebook(teacher)[1][-2] == "85"


def test_nothing_is_taken_after_the_deadline_or_the_end(teacher, ana):
    teacher.do("sheet_assign", deadline=time.time() - 1)
    assert "deadline" in answer(ana, 1, weight="7")["error"]["message"]
    assert ana.do("sheet_open")["task"]["concealed"]
    teacher.do("sheet_assign", deadline=time.time() + 600)
    assert answer(ana, 1, weight="7")["ok"]
    teacher.do("class_set", ended=True)
    assert not answer(ana, 1, weight="8")["ok"]


def test_wrong_answers_are_grouped_by_their_mistake(app, teacher):
    for number in range(3):
        pupil = Pupil(app, teacher.code, f"S{number}")
        task, problem = problem_of(pupil, 1)
        answer(pupil, 1, weight=str(problem.products.sum()))
    answer(pupil, 1, weight="77")
    answer(pupil, 1, weight="78")
    commonest, other = teacher.do("sheet_mistakes", task=task)["mistakes"]
    assert commonest["students"] == 3
    assert "divides it by N" in commonest["hint"]
    assert (other["students"], other["typed"]) == (1, [["78", 1]])


def test_a_teacher_reaches_only_their_own_students(app, teacher, ana):
    other, task = Teacher(app), problem_of(ana, 1)[0]
    assert not other.ask("sheet_work", student=ana.id, task=task)["ok"]
    assert not other.ask("sheet_mark", student=ana.id, task=task, points=1)["ok"]
    assert (
        other.browser.get(f"/c/{other.code}/teacher/worksheet/reports/{ana.id}").status_code == 404
    )
    report = teacher.browser.get(f"/c/{teacher.code}/teacher/worksheet/reports/{ana.id}").json
    assert (report["student"]["name"], len(report["tasks"])) == ("Ana Țîru", 12)


def open_poll(teacher):
    teacher.tab.do("setup", start="3", pmax1=0.6, pmax2=0.6)
    teacher.do("class_present", on=True)
    teacher.do("vote_ask")
    return teacher.heard("vote_poll")[-1]["poll"]


def test_a_vote_is_secret_until_it_closes(app, teacher, ana):
    assert not teacher.ask("vote_ask")["ok"]
    dan = Pupil(app, teacher.code, "Dan")
    poll = open_poll(teacher)
    assert poll["choices"] == [*(f"memory {name}" for name in "012346.9"), "inverse", "else"]
    for pupil, choice in [(ana, "inverse"), (ana, "memory 3"), (dan, "memory 3")]:
        pupil.do("vote_cast", poll=poll["id"], choice=choice)
    assert not dan.ask("vote_cast", poll=poll["id"], choice="memory 7")["ok"]
    assert teacher.heard("vote_poll")[-1]["poll"]["tally"] == {"memory 3": 2}
    late = ana.do("vote_get")
    assert (late["own"], late["poll"]["tally"]) == ("memory 3", None)

    teacher.do("vote_close")
    assert ana.heard("vote_poll")[-1]["poll"]["tally"] == {"memory 3": 2}
    assert not ana.ask("vote_cast", poll=poll["id"], choice="else")["ok"]
    teacher.do("class_present", on=False)
    assert ana.do("vote_get")["poll"] is None


def test_deleting_the_class_deletes_its_worksheets(hub, teacher, ana):
    teacher.do("sheet_assign", open_up_to=3)
    solve(ana, 1)
    ana.do("vote_cast", poll=open_poll(teacher)["id"], choice="else")

    def counts(session):
        tables = (Assignment, StudentSheet, Progress, Poll, Vote)
        return [session.scalar(select(func.count()).select_from(table)) for table in tables]

    assert hub.db.read(counts) == [1] * 5
    teacher.do("class_delete")
    assert hub.db.read(counts) == [0] * 5


def rooms_of(hub, person):
    manager = hub.socketio.server.manager
    sid = manager.sid_from_eio_sid(person.tab.client.eio_sid, "/")
    return set(manager.get_rooms(sid, "/")) - {sid}


def test_a_table_left_open_hears_no_marks_once_the_teacher_has_signed_out(app, hub, teacher, ana):
    table = Person(app, teacher.code, teacher.browser)
    table.do("sheet_watch")
    tick(app, 20)
    answer(ana, 1, weight="7")
    assert len(table.heard("sheet_row")) == 1
    teacher.browser.post(f"/c/{teacher.code}/teacher/leave")
    until(app, lambda: not rooms_of(hub, table))
    answer(ana, 1, weight="8")
    assert len(table.heard("sheet_row")) == 1


def test_a_removed_students_sheet_no_longer_hears_the_class(app, hub, teacher, ana):
    sheet = Person(app, teacher.code, ana.browser)
    sheet.do("sheet_open")
    teacher.do("class_remove", student=ana.id)
    until(app, lambda: not rooms_of(hub, sheet))
    open_poll(teacher)
    assert not sheet.heard("vote_poll")


@pytest.mark.parametrize("language", ["en", "ro"])
def test_no_name_is_a_formula_where_excel_expects_the_other_separator(app, teacher, language):
    Pupil(app, teacher.code, "a;=1+1,@b", group='c;"=1')
    path = f"/c/{teacher.code}/teacher/worksheet/gradebook.csv?lang={language}"
    cells = re.split("[,;]", teacher.browser.get(path).text)
    assert not [cell for cell in cells if cell.lstrip('" ').startswith(("=", "@"))]


def test_a_mark_given_while_an_answer_is_checked_stays_in_the_table(teacher, ana, monkeypatch):
    answer(ana, 12, text="Valleys.")
    written, weight = problem_of(ana, 12)[0], problem_of(ana, 1)[1]

    def slow_check(given):
        teacher.do("sheet_mark", student=ana.id, task=written, points=7)
        return type(weight).check(weight, given)

    monkeypatch.setattr(weight, "check", slow_check)
    answer(ana, 1, weight="7")
    assert teacher.heard("sheet_row")[-1]["cells"][written]["earned"] == 7
