"""The server is killed, fills up, or runs out of descriptors or disk."""

import itertools
import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress

import pytest
import websocket
from click.testing import CliRunner

from hopfield_lab.webapp.cli import main
from tests.live import LiveServer
from tests.webapp.tab import recipe_of
from tests.wire import Browser, Refused, Wire, eventually

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It limits another process")


@contextmanager
def limited(server, name, most):
    import resource

    kind, pid = getattr(resource, name), server.process.pid
    before = resource.prlimit(pid, kind)
    resource.prlimit(pid, kind, (most, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, kind, before)


class Saver:
    """A student who saves run after run, and notes each that is acknowledged."""

    def __init__(self, url, code):
        self.browser, self.code, self.seeds = Browser(url).join(code), code, []

    def save_until_cut_off(self):
        tab = self.browser.tab()
        with suppress(OSError, websocket.WebSocketException):
            for seed in itertools.takewhile(lambda seed: seed < 150, itertools.count()):
                recipe = {"setup": {"seed": seed, "pmax1": 0.8}, "time": 5000}
                tab.do("class_save", code=self.code, recipe=recipe)
                self.seeds.append(seed)


@contextmanager
def a_class_saving(server):
    teacher = Browser(server.url)
    code = teacher.create_class()
    savers = [Saver(server.url, code) for _ in range(8)]
    with ThreadPoolExecutor(len(savers)) as pool:
        saving = [pool.submit(saver.save_until_cut_off) for saver in savers]
        eventually(lambda: min(len(saver.seeds) for saver in savers) >= 5)
        try:
            yield teacher, code, savers
        finally:
            server.kill()
    for each in saving:
        each.result()


def stored_runs(folder):
    with closing(sqlite3.connect(folder / "lab.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return set(database.execute("SELECT student_id, recipe ->> '$.setup.seed' FROM runs"))


def acknowledged(savers):
    return {(number, seed) for number, saver in enumerate(savers, 1) for seed in saver.seeds}


def test_a_server_killed_in_mid_write_has_all_that_it_acknowledged(own_server):
    with a_class_saving(own_server) as (teacher, code, savers):
        pass
    own_server.start()
    assert acknowledged(savers) <= stored_runs(own_server.data)
    assert len(teacher.tab().do("class_watch", code=code)["students"]) == len(savers)


def test_a_backup_made_in_mid_write_is_whole_and_can_be_served(own_server, tmp_path):
    copy = tmp_path / "backups" / "monday"
    command = ["backup", str(copy), "--data", str(own_server.data)]
    with a_class_saving(own_server) as (teacher, code, savers):
        before = acknowledged(savers)
        assert CliRunner().invoke(main, command).exit_code == 0
    assert before <= stored_runs(copy)
    assert "exists already" in CliRunner().invoke(main, command).output
    with LiveServer(copy) as restored:
        teacher.url = restored.url
        assert len(teacher.get(f"/c/{code}/results.csv").text.splitlines()) > len(before)


@on_linux
def test_a_full_disk_refuses_to_save_and_stops_no_run(own_server, bystander):
    code = Browser(own_server.url).create_class()
    student = Browser(own_server.url).join(code).tab()
    student.do("class_join", code=code)
    student.recall(seed=1)
    assert student.hears("class_saved")["ok"]
    with limited(own_server, "RLIMIT_FSIZE", 0):
        run = student.recall(seed=2)["run"]
        refused = student.hears("class_saved", lambda saved: saved["run"] == run)
        assert "disk is full" in refused["error"]["message"]
        bystander.carries_on()
    student.do("class_save", code=code, recipe=recipe_of(student.do("snapshot")))
    assert stored_runs(own_server.data) == {(1, 1), (1, 2)}


@on_linux
def test_running_out_of_descriptors_only_makes_newcomers_wait(own_server, bystander):
    with limited(own_server, "RLIMIT_NOFILE", own_server.descriptors() + 5):
        idle = [socket.create_connection(("127.0.0.1", own_server.port)) for _ in range(30)]
        eventually(lambda: "Too many open files" in own_server.errors())
        bystander.carries_on()
        for each in idle:
            each.close()
        assert Wire(own_server.url).recall()


class FewDescriptors(LiveServer):
    def command(self):
        return ["prlimit", "--nofile=156", *super().command()]


@on_linux
def test_with_few_descriptors_the_server_is_full_before_they_run_out(tmp_path):
    with FewDescriptors(tmp_path / "data") as server:
        tabs = [Wire(server.url) for _ in range(40)]
        assert Browser(server.url).get("/").status_code == 503
        assert tabs[-1].recall()


def test_when_full_newcomers_are_told_and_those_inside_notice_nothing(tmp_path):
    with LiveServer(tmp_path / "data", "--capacity", 2) as server:
        inside, newcomer = Browser(server.url), Browser(server.url)
        inside.get("/")
        tabs = [inside.tab(), Wire(server.url)]

        page = newcomer.get("/c/CDFHJK?lang=ro")
        assert (page.status_code, "Refresh" in page.headers) == (503, True)
        assert "Laboratorul este plin" in page.text
        assert newcomer.get("/healthz").status_code == 200
        [ticket] = [each.name for each in inside.session.cookies if "ticket" in each.name]
        newcomer.session.cookies[ticket] = "made.up.ticket"
        with pytest.raises(Refused, match="'code': 'full'"):
            newcomer.tab()

        # A reload, or a reconnection while the server still counts the old connection.
        assert inside.get("/").status_code == 200
        tabs.append(inside.tab())
        assert all(tab.recall() for tab in tabs)

        for tab in tabs[:2]:
            tab.drop()
        eventually(lambda: newcomer.get("/").status_code == 200)
    assert server.errors() == ""
