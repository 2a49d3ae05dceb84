"""All that a released version stored opens whole."""

import csv

import pytest
from sqlalchemy import text

from hopfield_lab.core import read_patterns
from hopfield_lab.core.patterns import to_base64
from hopfield_lab.core.setup import Setup
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.web.messages import parse
from tests.released.stored import (
    BUILT_IN_CLASS,
    FOLDER,
    OWN_SHEET_CLASS,
    SHOWN,
    client_of,
    data_folder,
)
from tests.webapp.people import Person, Teacher
from tests.webapp.solver import download, gradebook, upload
from tests.webapp.tab import Tab, embedded, recipe_of

WORK = ("id", "number", "points", "earned", "status", "wrong", "draft", "runs", "measured")
WORK += ("mark", "comment", "given")

each_class = pytest.mark.parametrize("code", SHOWN["classes"])


@pytest.fixture
def app(tmp_path):
    return create_app(Config(data=data_folder(tmp_path)))


def teacher_of(app, code):
    return Teacher(app, code=code, browser=client_of(app, "teacher"))


def page_data(browser, path):
    return embedded(browser.get(path))["data"]


def cut_to(new, old):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: cut_to(new[name], old[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [cut_to(*pair) for pair in zip(new, old, strict=True)]
    return new


def work_in(report):
    return [
        {name: task[name] for name in WORK}
        # Once Hebb's rule is broken, the lab now starts from the memories that broke it.
        | {"setup": "broken" in task["runs"] or parse(task["setup"], Setup)}
        | {"attempts": [(each["values"], each["right"]) for each in task["attempts"]]}
        for task in report["tasks"]
    ]


def judged_again(verdict):
    """A run that ended on its original counts as recalled, though 0.1 named it by its stop."""
    return verdict | {"kind": "recalled"} if verdict.get("errors") == 0 else verdict


def assert_kept(new, old):
    assert cut_to(new, old) == old


@each_class
def test_a_class_keeps_its_settings_runs_answers_and_marks(app, code):
    teacher, shown = teacher_of(app, code), SHOWN["classes"][code]
    assert_kept(teacher.first["state"], shown["state"])
    board = teacher.do("sheet_watch")
    for task in (*board["tasks"], *shown["assigned"]["tasks"]):
        task["guide"] = bool(task["guide"])
    assert_kept(board, shown["assigned"])
    for student in shown["students"]:
        runs = [run | {"verdict": judged_again(run["verdict"])} for run in student["runs"]]
        assert_kept(teacher.do("class_runs", student=student["id"])["runs"], runs)
        report = teacher.browser.get(f"/c/{code}/teacher/worksheet/reports/{student['id']}").json
        assert_kept(work_in(report), work_in(student["report"]))


@each_class
@pytest.mark.parametrize("name", ["results.csv", "students.csv", "teacher/worksheet/gradebook.csv"])
def test_the_exports_keep_their_figures(app, code, name):
    content = teacher_of(app, code).browser.get(f"/c/{code}/{name}").text.lstrip("\ufeff")
    new, old = (
        list(csv.DictReader(each.splitlines()))
        for each in (content, SHOWN["classes"][code]["files"][name])
    )
    for now, then in zip(new, old, strict=True):
        assert now.keys() >= then.keys()
        for column, value in then.items():
            assert now[column] == value or is_mended(column, now, then), (column, then)


def is_mended(column, now, then):
    """The cells that 0.1 got wrong, or that name the server."""
    match column:
        case "link":
            return now[column].partition("?")[2] == then[column].partition("?")[2]
        case "name" | "Name":
            return now[column] == "Ana Țîru (2)"
        case "verdict":
            return now[column] == "recalled" and then["errors"] == "0"
        case "pmax1" | "pmax2":
            return now[column] == "" and "cue=" in then["link"]
        case "nearest":
            return (
                now[column] == "" and now["memory"] == then[column] and then["verdict"] == "inverse"
            )
        case "recalled":
            return (then["name"], now[column]) == ("Dan", "1")
    return False


def test_a_student_finds_her_place_her_own_work_and_her_sheet(app):
    ana = Person(app, BUILT_IN_CLASS, client_of(app, "ana"))
    assert ana.do("class_join")["seat"]["name"] == "Ana Țîru"
    assert ana.do("class_return")["state"] == SHOWN["own_work"]
    assert sum(task["earned"] for task in ana.do("sheet_open")["tasks"]) == 89.5


def test_a_sheet_with_no_class_keeps_its_work(app):
    [report] = page_data(client_of(app, "guest"), "/worksheet/report")["reports"]
    assert_kept(work_in(report), work_in(SHOWN["lone_report"]))


def test_an_unused_return_link_works(app, hub):
    hub.db.write(lambda session: session.execute(text("UPDATE invitations SET expires = 4e9")))
    dan = Person(app, BUILT_IN_CLASS, app.test_client())
    dan.browser.post(SHOWN["return_link"])
    assert Person(app, dan.code, dan.browser).do("class_join")["seat"]["name"] == "Dan"


def test_every_link_gives_the_same_flips(app):
    tab = Tab(app)
    for query, shown in SHOWN["links"].items():
        start = tab.do("restore", page_data(app.test_client(), f"/?{query}")["lab"]["link"])
        flips, settled = tab.finish()
        assert {"cue": start["cue"], "flips": flips, "state": settled["state"]} == shown, query


@pytest.mark.parametrize("suffix", ["txt", "csv", "mat", "png"])
def test_an_exported_set_reads_back(suffix):
    found, shown = read_patterns(FOLDER / f"vowels.{suffix}"), SHOWN["vowels"]
    assert (found.names, to_base64(found.cells)) == (shown["names"], shown["cells"])


def test_a_stored_run_is_not_stored_again_when_it_is_replayed(app):
    dan = Person(app, BUILT_IN_CLASS, client_of(app, "dan"))
    [run] = dan.do("class_runs")["runs"]
    dan.do(
        "class_save",
        recipe=recipe_of(dan.do("class_replay", run=run["id"])) | {"time": 10_000, "seq": None},
    )
    assert dan.do("class_runs")["total"] == 1


def test_a_released_sheet_finds_its_work_whether_uploaded_again_or_downloaded(app):
    teacher = teacher_of(app, OWN_SHEET_CLASS)
    marks = gradebook(teacher)
    second = (FOLDER / "second-week.toml").read_text("utf-8")
    for content in (second, download(teacher), second):
        assert upload(teacher, content) == {"ok": True}
        assert gradebook(teacher) == marks
    # That release had replaced the first week's sheet, and kept only the work on it.
    upload(teacher, (FOLDER / "first-week.toml").read_bytes(), confirm="1")
    assert gradebook(teacher)[1][3:] == ["10", "10", "10", "0"]
    upload(teacher, second, confirm="1")
    assert gradebook(teacher) == marks


def test_a_released_mark_scales_with_its_task(app):
    teacher = teacher_of(app, BUILT_IN_CLASS)
    head, _, last = download(teacher).rpartition("points = 10")
    upload(teacher, f"{head}points = 5{last}", confirm="1")
    assert gradebook(teacher)[1][-4] == "4.25"
