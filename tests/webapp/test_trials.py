"""The table of trials is kept on the server, for its owner."""

import csv

from hopfield_lab.webapp.features.lab import trials
from tests.webapp.people import Pupil, Teacher
from tests.webapp.tab import Tab

NOISY = {"start": "3", "pmax1": 0.75, "pmax2": 0.75}


def add(tab, *seeds):
    return tab.do("trial_add", trials=[{"recipe": {"setup": NOISY | {"seed": s}}} for s in seeds])


def seeds(browser, person="guest"):
    trials = browser.get("/trials", headers={"X-Person": person}).json["trials"]
    return [trial["recipe"]["setup"]["seed"] for trial in trials]


def test_a_call_is_played_out_and_listed_once(app, monkeypatch):
    browser = app.test_client()
    browser.get("/")
    tab = Tab(app, browser)
    assert add(tab, 1)["trials"][0]["verdict"]["flips"] == 30
    assert [add(tab, seed)["count"] for seed in (2, 1)] == [2, 2]
    monkeypatch.setattr(trials, "MOST_BYTES", 700)
    add(tab, 3)
    assert seeds(browser) == [2, 3]
    browser.post("/trials/forget")
    assert seeds(browser) == []


def test_several_trials_come_in_one_request_and_a_crowd_is_asked_to_wait_longer(app):
    browser = app.test_client()
    browser.get("/")
    tab = Tab(app, browser)
    alone = add(tab, 2)
    Tab(app)
    answer = add(tab, 3, 2, 1, 3)
    assert [trial["recipe"]["setup"]["seed"] for trial in answer["trials"]] == [3, 1]
    assert (answer["count"], seeds(browser)) == (3, [2, 3, 1])
    assert answer["wait"] == 2 * alone["wait"] > 0


def test_trials_follow_the_person_and_not_the_computer(app):
    teacher, shared, phone = Teacher(app), app.test_client(), app.test_client()
    shared.get("/")
    add(Tab(app, shared), 1)
    ana = Pupil(app, teacher.code, "Ana", shared)
    person = f"{ana.code}-{ana.id}"
    add(Tab(app, shared, query_string=f"person={person}"), 2)
    phone.post(f"/c/{ana.code}/return", data={"personal_code": ana.first["personal_code"]})
    dan = Pupil(app, teacher.code, "Dan", shared)
    assert seeds(phone, person) == [2]
    assert (seeds(shared, f"{dan.code}-{dan.id}"), seeds(shared)) == ([], [1])


def test_a_teacher_keeps_theirs_when_the_last_class_is_deleted(app):
    teacher = Teacher(app)
    person = teacher.browser.get("/theory").text.partition('"person": "')[2].partition('"')[0]
    add(Tab(app, teacher.browser, query_string=f"person={person}"), 1)
    assert seeds(teacher.browser) == []
    teacher.do("class_delete")
    assert seeds(teacher.browser) == [1]


def test_a_row_of_the_class_can_be_made_again_from_its_columns(app):
    teacher = Teacher(app)
    ana = Pupil(app, teacher.code)
    odd = {"off": [0], "threshold": 0.05, "tie": "plus", "temperature": 0.2, "max_sweeps": 3}
    ended = ana.run(seed=4, **odd)
    ana.run(cue="0" * 120)
    ana.run(seed=1, pmax1=0.1, pmax2=0.1)
    text = teacher.browser.get(f"/c/{ana.code}/results.csv").text
    row, cleared, inverse = csv.DictReader(text.splitlines())
    words = {name: row[name] for name in ("patterns", "rule", "order", "start", "tie")}
    numbers = {name: float(row[name]) for name in ("pmax1", "pmax2", "temperature", "threshold")}
    whole = {name: int(row[name]) for name in ("seed", "trial", "max_sweeps", "cool_down")}
    tab = Tab(app)
    tab.do("setup", words | numbers | whole | {"off": [int(row["off"])]})
    assert tab.finish()[1]["verdict"] == ended["verdict"]
    assert (cleared["damage"], cleared["pmax1"], cleared["pmax2"]) == ("cue", "", "")
    assert (inverse["verdict"], inverse["memory"]) == ("inverse", "3") and inverse["nearest"] != "3"


def test_one_excel_setting_serves_the_gradebook_too(app):
    teacher = Teacher(app)
    for choice, separator in (("comma", ";"), ("point", ",")):
        teacher.browser.set_cookie("decimal", choice)
        for name in ("results.csv", "students.csv", "teacher/worksheet/gradebook.csv"):
            for language in ("en", "ro"):
                text = teacher.browser.get(f"/c/{teacher.code}/{name}?lang={language}").text
                assert len(next(csv.reader([text.splitlines()[0]], delimiter=separator))) > 6
