"""A class from joining to deleting, with the Socket.IO test client."""

import csv
import io
import time
from base64 import b64decode
from urllib.parse import urlsplit

import numpy as np
import pytest
import sqlalchemy as sa
from click.testing import CliRunner

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.features.classroom import enrolment, names, records, wall
from hopfield_lab.webapp.features.classroom.registry import Registry
from hopfield_lab.webapp.roster.tables import CODE_LETTERS
from hopfield_lab.webapp.storage.db import Base
from hopfield_lab.webapp.web import services
from tests.webapp.people import Pupil, Teacher, until
from tests.webapp.tab import recipe_of, tick


@pytest.fixture
def teacher(app):
    return Teacher(app)


@pytest.fixture
def ana(app, teacher):
    return Pupil(app, teacher.code, "Ana")


def join(app, code, **fields):
    return app.test_client().post(f"/c/{code}", data={"name": "Dan", **fields})


def table(teacher, name="results.csv", **options):
    content = teacher.browser.get(f"/c/{teacher.code}/{name}").data
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig")), **options))


def shows(state):
    def fits(news):
        tiles = [np.frombuffer(b64decode(tile["cells"]), "u1") for tile in news.get("tiles", [])]
        return state in ["".join(map(str, np.unpackbits(cells))) for cells in tiles]

    return fits


def test_a_code_is_found_however_it_is_typed(app, teacher):
    code = teacher.code
    assert not set(CODE_LETTERS) & set("0O1IL2Z5S8B6GUV")
    for typed in (code.lower(), f" {code[:3]}-{code[3:]} ", f"http://lab/c/{code}?lang=ro"):
        assert app.test_client().get("/c", query_string={"code": typed}).location == f"/c/{code}"
    assert app.test_client().get(f"/c/{code.lower()}/").location == f"/c/{code}"
    wrong = app.test_client().get("/c?code=nope")
    assert wrong.status_code == 404
    assert 'value="nope"' in wrong.text


@pytest.mark.parametrize("name", ["", " \t ", "\u200b", "x" * 61])
def test_a_bad_name_keeps_the_rest_of_the_form(app, teacher, name):
    answer = join(app, teacher.code, name=name, group="1306A")
    assert answer.status_code == 400
    assert 'value="1306A"' in answer.text


def test_names_are_one_tidy_line():
    assert names.tidy_name(" S\u0326tefan\n\u202e Pop\x00") == "Ștefan Pop"


def test_a_passphrase_restricts_who_creates_classes(tmp_path):
    browser = create_app(Config(data=tmp_path, passphrase="țară")).test_client()
    for typed, status in (("", 403), ("tara", 403), ("țară", 303)):
        form = {"name": "Lab", "passphrase": typed}
        assert browser.post("/class/new", data=form).status_code == status


def test_locking_and_the_size_limit_stop_only_newcomers(app, teacher, ana, monkeypatch):
    teacher.do("class_set", locked=True)
    assert "locked" in join(app, teacher.code).text
    assert Pupil(app, teacher.code, browser=ana.browser).id == ana.id
    teacher.do("class_set", locked=False)
    monkeypatch.setattr(enrolment, "MOST_STUDENTS", 2)
    assert [join(app, teacher.code, name=name).status_code for name in "xy"] == [303, 400]


def test_the_wall_gets_one_tile_for_many_changes(app, teacher, ana):
    for cell in range(30):
        state = ana.tab.do("edit", cells=[cell], value=1)["state"]
    tick(app)
    [news] = [each for each in teacher.heard("class_wall") if "tiles" in each]
    assert len(news["tiles"]) == 1
    assert shows(state)(news)


def test_wall_messages_are_bounded_and_leave_nobody_out(app, teacher, monkeypatch):
    monkeypatch.setattr(wall, "MOST_BYTES", 200)
    pupils = [Pupil(app, teacher.code) for _ in range(5)]
    for _ in range(3):
        for pupil in pupils:
            pupil.tab.do("perturb")
        tick(app)
    sent = [news["tiles"] for news in teacher.heard("class_wall") if "tiles" in news]
    assert max(map(len, sent)) == 2
    assert {tile["id"] for tiles in sent for tile in tiles} == {pupil.id for pupil in pupils}


def test_a_student_is_offline_when_their_last_tab_closes(app, teacher, ana):
    second = Pupil(app, teacher.code, browser=ana.browser)
    ana.tab.client.disconnect()
    assert not any("left" in news for news in teacher.heard("class_wall"))
    second.tab.client.disconnect()
    assert teacher.heard("class_wall")[-1]["left"] == [ana.id]
    teacher.tab.client.disconnect()
    until(app, lambda: not services.get(Registry, app).classes)
    assert len(app.extensions["hub"].clock) == 0


def test_a_run_is_saved_once_however_often_it_is_replayed(app, teacher, ana):
    settled = ana.run(seed=1)
    ana.tab.do("play")
    until(app, lambda: len(ana.heard("class_saved")) == 2)
    ana.do("class_save", recipe=recipe_of(ana.tab.do("snapshot")))
    [run] = ana.do("class_runs")["runs"]
    assert run["verdict"] == settled["verdict"]
    assert teacher.do("class_replay", student=ana.id, run=run["id"])["seq"] == 0
    assert teacher.tab.finish()[1]["verdict"] == settled["verdict"]
    assert not ana.ask("class_save", recipe={"setup": {"pmax1": 0.5}})["ok"]


def test_history_is_paged_and_bounded(ana, monkeypatch):
    monkeypatch.setattr(records, "RUNS_A_PAGE", 2)
    monkeypatch.setattr(records, "MOST_RUNS", 3)
    recipes = [{"setup": {"seed": seed}, "time": 10_000} for seed in range(4)]
    assert [ana.ask("class_save", recipe=each)["ok"] for each in recipes] == [True] * 3 + [False]
    first = ana.do("class_runs")
    rest = ana.do("class_runs", before=first["runs"][-1]["id"])
    assert (first["total"], len(first["runs"]), len(rest["runs"])) == (3, 2, 1)


def test_the_pool_counts_runs_from_noise_by_network(teacher, ana):
    kinds = [ana.run(pmax1=0.6, pmax2=0.6, seed=seed)["verdict"]["kind"] for seed in range(6)]
    ana.run(rule="projection")
    ana.run(cue="1" * 120)
    pool = teacher.do("class_pool")
    assert sum(pool["kinds"].values()) == 8
    hebb, projection = pool["networks"]
    assert projection["setup"] == {"rule": "projection"}
    [point] = hebb["points"]
    assert (point["x"], point["runs"]) == (0.4, 6)
    assert point["y"] == pytest.approx(kinds.count("recalled") / 6, abs=1e-3)


def test_the_csv_keeps_names_as_text(app, teacher):
    pupil = Pupil(app, teacher.code, "Ștefan Țăranu", group="=1+1", partner='Io, "Ana"')
    verdict = pupil.run(seed=4)["verdict"]
    Pupil(app, teacher.code, "@SUM(A1)")
    [row] = table(teacher)
    assert (row["name"], row["group"], row["partner"]) == ("Ștefan Țăranu", "'=1+1", 'Io, "Ana"')
    assert (row["verdict"], row["flips"]) == (verdict["kind"], str(verdict["flips"]))
    assert "seed=4" in row["link"]
    listed = [(each["name"], each["runs"]) for each in table(teacher, "students.csv")]
    assert listed == [("Ștefan Țăranu", "1"), ("'@SUM(A1)", "0")]
    assert table(teacher, "results.csv?decimal=comma", delimiter=";")[0]["pmax1"] == "0,75"


@pytest.mark.parametrize("own_noise", [False, True])
def test_a_sent_setup_reaches_latecomers_too(app, teacher, ana, own_noise):
    sent = teacher.tab.do("setup", start="6", pmax1=0.7, pmax2=0.7, rule="storkey")
    teacher.do("class_send", own_noise=own_noise, hidden=["network"])
    assert ana.heard("class_state")[-1]["hidden"] == ["network"]
    late = Pupil(app, teacher.code)
    assert (late.first["state"]["exercise"], late.first["taken"]) == (1, 0)
    taken = [pupil.do("class_take") for pupil in (ana, late, ana)]
    assert {each["setup"]["rule"] for each in taken} == {"storkey"}
    assert len({each["state"] for each in [sent, *taken]}) == (3 if own_noise else 1)


def test_own_work_outlasts_exercises_that_were_not_touched(app, teacher, ana):
    own = ana.tab.do("edit", cells=[0, 1], value=1)["state"]
    for start in "12":
        teacher.tab.do("setup", start=start)
        teacher.do("class_send")
        ana.do("class_take")
    Pupil(app, teacher.code, browser=ana.browser).do("class_take")
    assert ana.do("class_return")["state"] == own
    assert not teacher.ask("class_send", own_noise=True)["ok"]


def test_a_pause_stops_runs_and_refuses_changes(teacher, ana):
    ana.tab.do("perturb")
    ana.tab.do("play", speed=1)
    teacher.do("class_set", paused=True)
    assert not ana.heard("snapshot")[-1]["playing"]
    for event in ("play", "step", "perturb", "setup", "restore", "experiment"):
        assert ana.tab.ask(event)["error"]["code"] == "paused"
    reconnected = Pupil(ana.app, ana.code, browser=ana.browser)
    reconnected.tab.do("restore", recipe_of(ana.tab.do("snapshot")))
    teacher.do("class_set", paused=False)
    ana.tab.do("play")


def test_a_link_carries_a_student_or_the_teacher_to_another_device_once(app, teacher, ana):
    def link(**whose):
        made = teacher.browser.post(f"/c/{teacher.code}/teacher/link", json=whose)
        return urlsplit(made.json["url"]).path

    cancelled, students, teachers = link(student=ana.id), link(student=ana.id), link()
    phone, tablet = app.test_client(), app.test_client()
    assert phone.post(cancelled).status_code == 403
    assert app.test_client().get(students).status_code == 200  # a chat app's preview
    assert phone.post(students).location == f"/c/{teacher.code}"
    assert Pupil(app, teacher.code, browser=phone).id == ana.id
    assert tablet.post(teachers).location == f"/c/{teacher.code}/teacher"
    second = Teacher(app, code=teacher.code, browser=tablet)
    assert [app.test_client().post(used).status_code for used in (students, teachers)] == [403] * 2
    tablet.post(f"/c/{teacher.code}/teacher/leave")
    assert second.heard("class_gone")
    assert second.ask("class_watch")["error"]["code"] == "forbidden"


def test_an_old_link_is_refused(app, teacher, monkeypatch):
    url = teacher.browser.post(f"/c/{teacher.code}/teacher/link", json={}).json["url"]
    tomorrow = time.time() + enrolment.INVITATION_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert app.test_client().post(urlsplit(url).path).status_code == 403


def test_the_command_lists_classes_and_recovers_one(app, hub, teacher, ana, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(main, [str(each) for each in arguments])

    listing = run("--data", hub.config.data, "classes").stdout.splitlines()[1].split()
    assert [listing[0], *listing[2:]] == [teacher.code, "1", "open", "Lab", "4"]
    link = run("classes", teacher.code.lower(), "--data", hub.config.data, "--port", 81).stdout
    assert link.startswith("http://localhost:81/")
    assert app.test_client().post(urlsplit(link.strip()).path).location.endswith("/teacher")
    assert "No stored class" in run("classes", "nope", "--data", hub.config.data).stderr
    assert "no classes" in run("classes", "--data", tmp_path / "elsewhere").stderr
    assert not (tmp_path / "elsewhere").exists()


def test_an_ended_class_saves_nothing_until_it_is_reopened(app, teacher, ana):
    teacher.do("class_set", paused=True)
    teacher.do("class_set", ended=True)
    assert join(app, teacher.code).status_code == 403
    ana.tab.finish()
    assert not ana.ask("class_save", recipe={"time": 1000})["ok"]
    teacher.do("class_set", ended=False)
    ana.run()
    assert len(table(teacher)) == 1


def test_deleting_leaves_nothing_behind(app, hub, teacher):
    pupil = Pupil(app, teacher.code, "Zamfirescu")
    pupil.run()
    teacher.browser.post(f"/c/{teacher.code}/teacher/link", json={})
    teacher.do("class_delete")
    assert pupil.heard("class_gone")
    for each in (table for table in Base.metadata.sorted_tables if table.foreign_keys):
        assert hub.db.read(lambda session, each=each: session.execute(sa.select(each)).all()) == []
    assert not [path for path in hub.config.data.glob("lab.*") if b"Zamfir" in path.read_bytes()]
    assert Pupil(app, Teacher(app).code).id != pupil.id
