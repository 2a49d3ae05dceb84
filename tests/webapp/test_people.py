"""A student is a person, not a browser."""

import csv
import json
import re
import time
from urllib.parse import urlsplit

import pytest

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.roster import visits
from tests.webapp.people import Person, Pupil, Teacher, cookie_name
from tests.webapp.solver import answer, gradebook, lone_student, problem_of
from tests.webapp.tab import Tab, embedded

ASKS = "Continue as Ana, or someone else?"


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def ana(app, teacher):
    return Pupil(app, teacher.code, "Ana")


@pytest.fixture
def home(teacher):
    return f"/c/{teacher.code}"


def page(browser, path):
    return browser.get(path, follow_redirects=True).text


def facts(browser, path):
    return embedded(browser.get(path, follow_redirects=True))


def wait(monkeypatch, seconds):
    later = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: later)


@pytest.mark.parametrize("path", ["", "/worksheet", "/worksheet/report"])
@pytest.mark.parametrize("cause", ["closed", "rested", "typed the code"])
def test_a_browser_that_comes_back_is_asked_who_is_at_it(app, ana, home, monkeypatch, path, cause):
    answer(ana, 12, text="My own words")
    assert ASKS not in page(ana.browser, home + path)
    if cause == "closed":
        ana.browser.delete_cookie(cookie_name(app, "visit"))
    elif cause == "rested":
        wait(monkeypatch, visits.BREAK_SECONDS + 2)
    else:
        ana.browser.get(f"/c?code={ana.code}")
    asked = page(ana.browser, home + path)
    assert ASKS in asked and "My own words" not in asked
    assert facts(ana.browser, "/theory")["person"] == "guest"
    wanted = re.search(r'name="next" value="(.*?)"', asked)[1]
    assert ana.browser.post(f"{home}/continue", data={"next": wanted}).location == home + path
    assert ASKS not in page(ana.browser, home + path)


def test_continuing_leads_nowhere_but_into_the_class(ana, home):
    assert ana.browser.post(f"{home}/continue", data={"next": "//other.test"}).location == home


def test_an_old_socket_cannot_read_or_write_as_the_next_student(app, ana, home):
    made_for = facts(ana.browser, home)["person"]
    old_secret = ana.browser.get_cookie(cookie_name(app, "student")).value
    ana.do("sheet_open")
    ana.browser.post(f"{home}/leave")
    assert ana.heard("class_gone")
    dan = Pupil(app, ana.code, "Dan", ana.browser)
    answer(dan, 12, text="Dan’s essay")

    copier = app.test_client()
    copier.set_cookie(cookie_name(app, "student"), old_secret)
    reconnected = Tab(app, ana.browser, query_string=f"person={made_for}")
    for tab in (ana.tab, Tab(app, copier), reconnected):
        for event in ("sheet_open", "class_join", "class_runs"):
            assert tab.ask(event, code=ana.code)["error"]["code"] == "forbidden"
    assert reconnected.ask("trial_add")["error"]["code"] == "forbidden"


def test_another_name_on_the_same_browser_is_another_student(app, teacher, ana):
    assert Pupil(app, ana.code, "ANA", ana.browser).id == ana.id
    dan = Pupil(app, ana.code, "Dan", ana.browser)
    assert dan.id != ana.id and ana.heard("class_gone")
    assert [row["joined_after"] for row in teacher.do("sheet_watch")["rows"]] == [None, ana.id]
    listed = csv.DictReader(teacher.browser.get(f"/c/{ana.code}/students.csv").text.splitlines())
    assert [row["joined_after"] for row in listed] == ["", str(ana.id)]


def test_a_personal_code_brings_a_student_back_anywhere(app, teacher, ana, home, monkeypatch):
    answer(ana, 12, text="Valleys.")
    teacher.do("class_set", locked=True)
    code, phone = ana.first["personal_code"], app.test_client()
    assert teacher.do("class_personal_code", student=ana.id)["personal_code"] == code
    typed = {"personal_code": f" {code[:4]}-{code[4:]} ".lower()}
    assert phone.post(f"/c/{Teacher(app).code}/return", data=typed).status_code == 403
    assert phone.post(f"{home}/return", data=typed).location == home
    again = Person(app, ana.code, phone)
    assert (
        again.do("sheet_open", task=problem_of(ana, 12)[0])["task"]["draft"]["text"] == "Valleys."
    )
    assert code not in json.dumps([teacher.do("class_watch"), teacher.heard("class_seat")])


def test_a_name_that_is_there_offers_the_code_first_and_is_then_told_apart(app, teacher, home):
    first = Pupil(app, teacher.code, "Ana-Maria Țîru")
    offer = app.test_client().post(home, data={"name": "tiru  ana maria"})
    assert offer.status_code == 409
    assert offer.text.index("personal_code") < offer.text.index("Join as a new student")
    second, third = (Pupil(app, teacher.code, "Ana-Maria Țîru") for _ in range(2))
    names = ["Ana-Maria Țîru", "Ana-Maria Țîru (2)", "Ana-Maria Țîru (3)"]
    assert [each["name"] for each in teacher.do("class_watch")["students"]] == names
    assert [row[0] for row in gradebook(teacher)[1:]] == names
    teacher.do("class_rename", student=second.id, name="Dan")
    teacher.do("class_rename", student=third.id, name="Dan")
    teacher.do("class_rename", student=first.id, name=names[0], group="1306")
    assert [row["name"] for row in teacher.do("sheet_watch")["rows"]] == [
        names[0],
        "Dan",
        "Dan (2)",
    ]


@pytest.mark.parametrize("new_code", [False, True])
def test_the_teacher_signs_a_students_devices_out(app, teacher, ana, home, new_code):
    ana.run()
    teacher.do("class_sign_out", student=ana.id, new_code=new_code)
    assert ana.heard("class_gone") and not ana.ask("class_runs")["ok"]
    back = ana.browser.post(f"{home}/return", data={"personal_code": ana.first["personal_code"]})
    assert back.status_code == (403 if new_code else 303)
    assert teacher.do("class_runs", student=ana.id)["total"] == 1


def test_a_teachers_sign_out_covers_all_their_classes_at_once(app, teacher, ana, home):
    other = Teacher(app, "Lab 5", browser=teacher.browser)
    table = Person(app, teacher.code, teacher.browser)
    table.do("sheet_watch")
    teacher.browser.post(f"/c/{other.code}/teacher/leave")
    answer(ana, 1, weight="7")
    assert not table.heard("sheet_row")
    for each in (teacher, other):
        assert each.heard("class_gone") and not each.ask("class_watch")["ok"]
        assert teacher.browser.get(f"/c/{each.code}/teacher").status_code == 403


def test_a_teacher_who_tries_being_a_student_stays_the_teacher(app, teacher, home):
    Pupil(app, teacher.code, "Test", teacher.browser)
    teacher.browser.post(f"{home}/leave")
    assert teacher.ask("class_watch")["ok"] and not teacher.heard("class_gone")


def test_every_page_leads_into_the_class_for_as_long_as_it_lasts(teacher, ana, home, monkeypatch):
    assert facts(ana.browser, "/theory")["inClass"]["home"] == home
    assert ana.browser.get("/?start=6&seed=1").location == f"{home}?start=6&seed=1"
    assert teacher.browser.get("/?start=6").location == f"{home}/teacher?start=6#lab-view"
    assert teacher.browser.get("/").status_code == 200
    wait(monkeypatch, 5 * 3600)
    assert f'href="{home}/worksheet"' in page(ana.browser, "/experiments")
    teacher.do("class_delete")
    for browser in (ana.browser, teacher.browser):
        assert home not in page(browser, "/theory")


def test_two_servers_on_one_host_leave_each_others_cookies_alone(app, tmp_path):
    other_app, browser = create_app(Config(data=tmp_path / "other")), app.test_client()
    teacher, guest = Teacher(app, browser=browser), lone_student(app, browser)
    answer(guest, 12, text="Valleys.")
    browser.application = other_app
    Teacher(other_app, browser=browser)
    browser.get("/worksheet")
    browser.post("/worksheet/new")
    browser.application = app
    assert browser.get(f"/c/{teacher.code}/teacher").status_code == 200
    assert "Valleys." in page(browser, "/worksheet/report")


def test_a_form_that_is_sent_twice_makes_one_class(app):
    form = re.search(r'name="form" value="(.*?)"', app.test_client().get("/class/new").text)[1]
    # The browser drops the first answer, and the cookie with it.
    first, second = app.test_client(), app.test_client()
    made = [each.post("/class/new", data={"name": "4", "form": form}) for each in (first, second)]
    assert made[0].location == made[1].location
    assert second.get(made[1].location).status_code == 200


def test_a_used_link_still_leads_its_own_student_home(app, teacher, ana, home):
    url = teacher.browser.post(f"{home}/teacher/link", json={"student": ana.id}).json["url"]
    phone, dan = app.test_client(), Pupil(app, teacher.code, "Dan")
    used = [each.post(urlsplit(url).path).status_code for each in (phone, phone, dan.browser)]
    assert used == [303, 303, 403]


@pytest.mark.parametrize("path", ["/", "/c/{code}"])
def test_typing_the_address_asks_who_it_is_but_a_reload_does_not(app, teacher, monkeypatch, path):
    ana, now = Pupil(app, teacher.code), time.time()

    def opened(seconds, **headers):
        monkeypatch.setattr(time, "time", lambda: now + seconds)
        headers["Accept"] = "text/html"
        return ana.browser.get(path.format(code=ana.code), headers=headers, follow_redirects=True)

    assert "Continue as" not in opened(60, Referer="http://localhost/").text.partition("<main")[2]
    assert "Continue as Ana" in opened(120).text.partition("<main")[2]
    ana.browser.post(f"/c/{ana.code}/continue")
    assert "Continue as" not in opened(121).text.partition("<main")[2]


@pytest.mark.parametrize("path", ["/worksheet", "/worksheet/report"])
def test_a_student_never_works_on_the_browsers_classless_sheet(app, teacher, path):
    ana = Pupil(app, teacher.code)
    assert ana.browser.get(path).location == f"/c/{ana.code}{path}"
    assert teacher.browser.get(path).status_code == 200


def test_neither_an_open_tab_nor_another_class_answers_for_a_student(app, teacher):
    ana = Pupil(app, teacher.code)
    sheet = f"/c/{ana.code}/worksheet"
    ana.browser.get(f"/c?code={ana.code}")
    ana.browser.post(f"/c/{ana.code}/continue", json={})
    assert ana.browser.get(sheet).status_code == 302
    ana.browser.post(f"/c/{ana.code}/continue")
    assert ana.browser.get(sheet).status_code == 200
    Pupil(app, Teacher(app).code, "Dan", ana.browser)
    assert ana.browser.get(sheet).status_code == 302
