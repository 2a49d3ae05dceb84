"""A student's work, by socket: points, hidden answers, and what survives."""

import time

import pytest
from sqlalchemy import func, select, update

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.features.worksheet.tables import StudentSheet
from hopfield_lab.webapp.storage import quota
from tests.webapp.people import Person, cookie_name
from tests.webapp.solver import answer, lone_student, message_for, problem_of, solve
from tests.webapp.tab import tick


@pytest.fixture
def ana(app):
    return lone_student(app)


def test_a_student_with_no_class_can_earn_every_point(ana):
    for number in range(1, 12):
        task = solve(ana, number)["task"]
        assert (task["status"], task["earned"]) == ("done", task["points"])
    state = answer(ana, 12, text="It rolls downhill.")
    assert (state["task"]["status"], state["task"]["earned"]) == ("unmarked", None)
    assert "It rolls downhill." in ana.browser.get("/worksheet/report").text


@pytest.mark.parametrize("wrong, earned", [(0, 5), (1, 3.33), (2, 1.67), (3, 0), (6, 0)])
def test_each_wrong_guess_costs_a_third(ana, wrong, earned):
    for guess in range(wrong):
        assert not answer(ana, 1, weight=str(guess + 7))["task"]["attempts"][-1]["right"]
    assert solve(ana, 1)["task"]["earned"] == earned


def test_a_slip_of_the_hand_costs_nothing(ana):
    for typed in ("", "0..2", "a fifth"):
        assert not answer(ana, 1, weight=typed)["ok"]
    for _ in range(3):
        state = answer(ana, 1, weight="7")
    assert state["task"]["wrong"] == len(state["task"]["attempts"]) == 1


def test_an_answer_sent_again_earns_nothing_more(ana):
    task, problem = problem_of(ana, 3)
    for _ in range(8):
        state = ana.do("sheet_answer", **message_for(task, problem.solve()[0]))
    assert (state["task"]["status"], state["task"]["earned"]) == ("begun", 1)
    answer(ana, 1, weight="7")
    solve(ana, 1)
    task, problem = problem_of(ana, 1)
    assert "already marked" in str(ana.ask("sheet_answer", **message_for(task, problem.solve()[0])))


def test_no_verdict_is_taken_from_the_browser_and_no_run_from_a_neighbour(app, ana):
    task, problem = problem_of(lone_student(app), 7)
    assert "not from your own" in str(
        ana.ask("sheet_answer", **message_for(task, problem.solve()[0]))
    )
    assert not ana.ask("sheet_answer", task=task, right=True)["ok"]
    assert not ana.ask("sheet_answer", task=task, recipe={"verdict": {"kind": "inverse"}})["ok"]
    assert all(each["earned"] == 0 for each in ana.do("sheet_open")["tasks"])


def test_nothing_gives_the_tasks_by_hand_away(ana):
    task, problem = problem_of(ana, 2)
    state = ana.do("sheet_open", task=task)
    pages = [ana.browser.get(f"/worksheet{path}").text for path in ("", "/report", "/blank")]
    for text in (str(state), *pages):
        assert problem.setup.patterns not in text
        assert "meets a tie" not in text  # from the guide
    assert state["task"]["setup"]["cue"] == problem.setup.cue

    weights_events = [
        name for name in ana.app.extensions["hub"].requests if name.startswith("weights")
    ]
    solve(ana, 1)
    assert ana.tab.ask("inspect", neuron=0)["error"]["code"] == "forbidden"
    assert weights_events
    assert not any(ana.tab.ask(name)["ok"] for name in weights_events)
    assert solve(ana, 2)["task"]["setup"]["patterns"] == problem.setup.patterns
    ana.tab.do("inspect", neuron=0)


def test_the_inspectors_numbers_do_not_come_with_a_run_until_the_tasks_are_answered(ana):
    def all_that_is_sent():
        answers = [ana.tab.do("inspector", neuron=0), ana.tab.do("perturb", speed=5)]
        tick(ana.app, 30)
        return str([answers, ana.tab.heard(), ana.tab.do("snapshot")])

    solve(ana, 1)
    sent = all_that_is_sent()
    assert "settled" in sent and "'net'" not in sent and "pushes" not in sent
    solve(ana, 2)
    assert all_that_is_sent().count("pushes") > 4


def test_the_inspector_opens_for_one_who_has_run_out_of_tries(ana):
    solve(ana, 2)
    for guess in "789":
        state = answer(ana, 1, weight=guess)
    assert state["waiting_for"] == []
    ana.tab.do("inspect", neuron=0)


def test_drafts_attempts_and_numbers_survive_a_restart(hub, ana):
    answer(ana, 1, weight="7")
    task = problem_of(ana, 12)[0]
    ana.do("sheet_draft", task=task, values={"text": "Rețeaua <b>"})
    before = ana.do("sheet_open", task=task)

    app = create_app(Config(data=hub.config.data))
    browser = app.test_client()
    name = cookie_name(app, "guest")
    browser.set_cookie(name, ana.browser.get_cookie(name).value)
    after = lone_student(app, browser).do("sheet_open")
    assert after["task"]["draft"] == {"text": "Rețeaua <b>"}
    assert after["tasks"][0]["wrong"] == 1
    assert after | {"now": 0} == before | {"now": 0}


def test_a_new_sheet_has_new_numbers_and_no_work(app, ana):
    before = problem_of(ana, 3)[1].setup
    solve(ana, 1)
    ana.browser.post("/worksheet/new")
    again = lone_student(app, ana.browser)
    assert problem_of(again, 3)[1].setup != before
    assert again.do("sheet_open")["task"]["attempts"] == []


def test_a_browser_without_cookies_is_told_so(app):
    assert "cookies" in Person(app, None, app.test_client()).ask("sheet_open")["error"]["message"]


def student_sheets(hub):
    return hub.db.read(
        lambda session: session.scalar(select(func.count()).select_from(StudentSheet))
    )


def test_a_sheet_that_nobody_can_return_to_is_deleted(app, hub, ana):
    solve(ana, 1)
    ana.browser.post("/worksheet/new")
    assert student_sheets(hub) == 1
    long_ago = time.time() - 401 * 86_400
    hub.db.write(lambda session: session.execute(update(StudentSheet).values(since=long_ago)))
    lone_student(app)
    assert student_sheets(hub) == 1


def test_for_room_untouched_sheets_give_way_and_work_is_kept(app, hub, ana, monkeypatch):
    solve(ana, 1)
    for _ in range(4):
        lone_student(app)
    used = hub.db.read(lambda session: session.get(quota.Usage, "guests").used)
    monkeypatch.setitem(quota.GROUP_BYTES, "guests", used)
    monkeypatch.setattr(quota, "UNUSED_SECONDS", 0)
    monkeypatch.setattr(quota, "RECOUNT_PAUSE", 0)
    lone_student(app)
    assert student_sheets(hub) == 2
    monkeypatch.setitem(quota.GROUP_BYTES, "guests", 0)
    assert app.test_client().get("/worksheet").status_code == 507
    assert ana.do("sheet_open")["tasks"][0]["status"] == "done"
