"""A teacher on one worker and a student on another, through the real nginx file."""

import signal
from collections import Counter

import pytest
import requests

from tests.cluster.services import PASSWORD, PREFIX
from tests.webapp.tab import recipe_of
from tests.wire import ENDLESS, NOISY, eventually

NAME = "Ștefania Oprescu"


class Lesson:
    def __init__(self, cluster):
        self.cluster = cluster
        self.teachers_browser = cluster.browser()
        self.code = self.teachers_browser.create_class()
        self.students_browser = cluster.browser().join(self.code, NAME)
        self.tabs = [cluster.tab_on(0), cluster.tab_on(1)]
        self.connect_teacher()
        self.connect_student()

    def connect_teacher(self):
        self.teacher = self.teachers_browser.tab(self.tabs[0])
        self.teacher.do("class_watch", code=self.code)

    def connect_student(self):
        self.student = self.students_browser.tab(self.tabs[1])
        self.seat = self.student.do("class_join", code=self.code)["seat"]

    def check_presenting(self):
        self.teacher.do("class_present", code=self.code)
        settled = self.teacher.recall()
        self.student.hears("class_stage", lambda stage: ["settled", settled] in stage["news"])
        news = [each for stage in self.student.heard("class_stage") for each in stage["news"]]
        assert [flips for event, flips in news if event == "flips"] == self.teacher.heard("flips")


@pytest.fixture
def lesson(cluster):
    made = Lesson(cluster)
    yield made
    made.teacher.drop()
    made.student.drop()


def test_presenting(lesson):
    lesson.check_presenting()
    assert lesson.student.hears("class_state")["presenter"]
    eventually(lambda: not lesson.student.ask("perturb")["ok"])


def test_the_wall_and_the_results(lesson):
    run = lesson.student.recall()["run"]
    assert lesson.student.hears("class_saved") == {"run": run, "ok": True}
    wall = lesson.teacher.hears(
        "class_wall", lambda wall: any(tile["verdict"] for tile in wall.get("tiles", []))
    )
    assert wall["tiles"][0]["id"] == lesson.seat["id"]
    assert lesson.teacher.do("class_pool", code=lesson.code)
    results = lesson.teachers_browser.get(f"/c/{lesson.code}/results.csv").content.decode()
    assert NAME in results and f"{lesson.cluster.nginx.url}/?" in results


def test_the_worksheet(lesson):
    teacher, student, code = lesson.teacher, lesson.student, lesson.code
    written = teacher.do("sheet_watch", code=code)["tasks"][-1]["id"]
    student.do("sheet_open", code=code, task=written)
    student.do("sheet_answer", code=code, task=written, values={"text": "Valleys."})
    teacher.hears("sheet_row", lambda row: written in row["cells"])
    teacher.do("sheet_mark", code=code, student=lesson.seat["id"], task=written, points=2)
    student.hears("sheet_changed")
    assert student.do("sheet_open", code=code, task=written)["task"]["earned"] == 2
    gradebook = lesson.teachers_browser.get(f"/c/{code}/teacher/worksheet/gradebook.csv")
    assert NAME in gradebook.content.decode()


def test_a_set_made_on_one_worker_is_sent_to_another(lesson):
    setup = lesson.teacher.do("memory_type", text="Ș")["setup"]
    sent = lesson.teacher.do("setup", **{**NOISY, **setup})
    lesson.teacher.do("class_send", code=lesson.code)
    lesson.student.hears("class_state", lambda state: state["exercise"])
    taken = lesson.student.do("class_take", code=lesson.code)
    assert taken["setup"]["patterns"].startswith("set-")
    assert (taken["setup"], taken["state"]) == (sent["setup"], sent["state"])


def test_a_students_own_stream_never_crosses_redis(cluster):
    with_class = Lesson(cluster)
    with_class.teacher.drop()
    with_class.student.drop()
    student = cluster.browser().tab()

    def publishes_nothing():
        before = cluster.redis.published()
        student.recall()
        return cluster.redis.published() == before > 0

    eventually(publishes_nothing)  # the class that has just left may still be saying so


def test_a_killed_workers_student_moves_to_the_other_with_their_run(cluster, lesson):
    student = lesson.student
    student.recall()
    student.hears("class_saved")
    student.do("setup", **ENDLESS)
    student.do("play", speed=200)
    eventually(lambda: student.seq > 20)
    edited = student.do("edit", cells=list(range(10)), value=1)
    cluster.workers[1].kill()
    try:
        eventually(lambda: student.closed)
        lesson.connect_student()
        assert lesson.student.do("restore", **recipe_of(edited))["state"] == edited["state"]
        assert len(lesson.student.do("class_runs", code=lesson.code)["runs"]) == 1
        lesson.check_presenting()
    finally:
        cluster.workers[1].start()


def test_a_restart_of_redis_heals_by_itself(cluster, lesson):
    alone = cluster.browser().tab()
    cluster.redis.stop()
    try:
        lesson.student.recall()
        assert lesson.student.hears("class_saved")["ok"]
    finally:
        cluster.redis.start()

    # The workers hang up on tabs that may have missed news, as pages then read it all again.
    eventually(lambda: lesson.teacher.closed and lesson.student.closed)
    lesson.connect_teacher()
    lesson.connect_student()
    lesson.check_presenting()
    assert alone.recall()
    assert "Redis is back" in cluster.logs()


def test_a_frozen_redis_holds_up_no_stream(cluster, lesson):
    losses = cluster.workers[0].errors().count("Redis is lost")
    cluster.redis.process.send_signal(signal.SIGSTOP)
    try:
        lesson.teacher.do("class_set", code=lesson.code, name="Lab 5")
        assert lesson.student.recall()
        assert lesson.student.hears("class_state")["name"] == "Lab 5"
        eventually(lambda: cluster.workers[0].errors().count("Redis is lost") > losses)
    finally:
        cluster.redis.process.send_signal(signal.SIGCONT)
    eventually(lambda: lesson.teacher.closed and lesson.student.closed)


def test_a_restart_of_postgresql_loses_nothing_and_stops_no_run(cluster, lesson):
    cluster.postgres.stop()
    try:
        lesson.student.recall()
        assert lesson.student.hears("class_saved")["error"]["code"] == "storage"
    finally:
        cluster.postgres.start()
    recipe = recipe_of(lesson.student.do("snapshot"))
    lesson.student.do("class_save", code=lesson.code, recipe=recipe)
    assert len(lesson.student.do("class_runs", code=lesson.code)["runs"]) == 1


def test_a_class_behind_one_address_is_spread_and_each_tab_sticks(cluster):
    cluster.tab_on(1)
    first = [cluster.worker_of(tab) for tab in range(40)]
    assert min(Counter(first)[worker] for worker in (0, 1)) >= 5
    assert [cluster.worker_of(tab) for tab in range(40)] == first


def test_cookies_links_and_redirects_are_right_behind_the_proxy(cluster, lesson):
    browser, public = lesson.teachers_browser, cluster.nginx.url
    assert {(each.secure, each.path) for each in browser.session.cookies} == {(True, PREFIX)}
    page = browser.get(f"/c/{lesson.code}/teacher")
    assert f"{public}/c/{lesson.code}" in page.text
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert browser.get("").url == f"{public}/"
    assert browser.post("/share", json={}).json()["url"].startswith(f"{public}/?")
    assert browser.get("/?cue=" + "1" * 30_000).status_code == 200
    plain = f"http://127.0.0.1:{cluster.nginx.plain_port}{PREFIX}/theory"
    moved = requests.get(plain, allow_redirects=False, timeout=60)
    assert moved.headers["Location"] == f"https://lab.example.edu{PREFIX}/theory"


def test_the_logs_hold_no_name_or_secret(cluster, lesson):
    link = lesson.teachers_browser.post(f"/c/{lesson.code}/teacher/link", json={}).json()["url"]
    lesson.teachers_browser.get(link.removeprefix(cluster.nginx.url))
    cookies = [each.value for each in lesson.teachers_browser.session.cookies]
    logs = cluster.logs()
    assert f"POST {PREFIX} 303" in logs
    for secret in (PASSWORD, NAME, "Oprescu", lesson.code, link.rpartition("/")[2], *cookies):
        assert secret not in logs
