"""Pacing, the caretaker's rounds, the log and proxy headers, with no real sockets."""

import logging
import queue
import time
from unittest.mock import Mock

import pytest
from flask import request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import capacity, clock, event_loop, housekeeping, logs
from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import services
from tests.webapp.tab import Tab
from tests.wire import ENDLESS


@pytest.fixture
def app(tmp_path):
    return create_app(Config(data=tmp_path))


def test_a_person_past_their_share_waits_in_every_tab_and_another_does_not(app, monkeypatch):
    browser = app.test_client()
    browser.get("/")
    greedy, again, modest = Tab(app, browser), Tab(app, browser), Tab(app)
    person = greedy.connection.person
    person.paid_until = time.monotonic() + 600

    def sleep(seconds=0):
        if seconds:
            raise InputError("Waited.")

    monkeypatch.setattr(event_loop, "sleep", sleep)
    assert "no request named" in modest.ask("nothing")["error"]["message"]
    assert again.ask("nothing")["error"]["message"] == "Waited."


@pytest.mark.parametrize(
    ("runs", "delay", "flips"), [(300, 0, 1), (4000, 0, 18), (1, 0.001, 1), (1, 0.025, 8)]
)
def test_frames_lengthen_with_the_crowd_or_a_slow_clock(app, runs, delay, flips):
    ticking, tab = app.extensions["hub"].clock, Tab(app)
    tab.do("setup", ENDLESS)
    tab.do("play", speed=20)
    ticking.delay = delay
    for _ in range(runs - 1):
        ticking.start(lambda now: now + 1)
    ticking.tick(100)
    assert [len(message["neurons"]) for _, message in tab.heard()] == [flips]


@pytest.mark.parametrize(("most_tabs", "status"), [(None, 503), (10, 200)])
def test_a_server_that_falls_behind_is_full_unless_told_its_capacity(
    tmp_path, monkeypatch, most_tabs, status
):
    monkeypatch.setattr(capacity, "FEWEST_TABS", 1)
    app = create_app(Config(data=tmp_path, capacity=most_tabs))
    Tab(app)
    inside = app.test_client()
    assert inside.get("/").status_code == 200
    app.extensions["hub"].clock.delay = 1
    assert (inside.get("/").status_code, app.test_client().get("/").status_code) == (200, status)


def test_the_caretaker_hangs_up_on_the_deaf_and_on_those_who_never_came_in(app):
    hub = app.extensions["hub"]
    Tab(app), Tab(app)
    well, deaf, stranger = sockets = [Mock(queue=queue.Queue()) for _ in range(3)]
    for tab, link in zip(hub.connections.values(), (well, deaf), strict=True):
        tab.socket = link
    for _ in range(housekeeping.MOST_QUEUED + 1):
        deaf.queue.put("news")
    hub.socketio.server.eio.sockets.update(enumerate(sockets))
    rounds = housekeeping.Housekeeping(hub)
    rounds.clear_out()
    assert [each.close.called for each in sockets] == [False, True, False]
    rounds.clear_out()
    assert (well.close.called, stranger.close.called) == (False, True)


def test_a_tab_that_leaves_is_in_no_room(app):
    rooms, tab = app.extensions["socketio"].server.manager, Tab(app)
    [sid] = app.extensions["hub"].connections
    rooms.enter_room(sid, "/", "a class")
    tab.client.disconnect()
    assert not (rooms.rooms or rooms.entered or any(rooms.pending_disconnect.values()))


def test_the_log_reports_the_load(app, caplog):
    caplog.set_level(logging.INFO, "hopfield_lab.webapp")
    tab = Tab(app)
    tab.do("setup", ENDLESS)
    tab.do("play")
    tab.ask("nothing")
    housekeeping.Housekeeping(app.extensions["hub"]).report()
    assert "tabs=1 playing=1" in caplog.text and "requests=3 refused=1 failed=0" in caplog.text


def test_a_failure_is_logged_by_its_place_and_not_by_what_was_typed(app, caplog):
    caplog.handler.setFormatter(logs.Discreet())
    app.add_url_rule("/broken/<name>", "broken", lambda name: {}[name])
    assert app.test_client().get("/broken/" + "Ana".upper()).status_code == 500
    assert "GET /broken/<name> failed" in caplog.text
    assert "KeyError" in caplog.text and "test_upkeep.py" in caplog.text
    assert "ANA" not in caplog.text


@pytest.mark.parametrize(
    ("proxies", "seen"), [(0, "http 127.0.0.1"), (1, "https 192.0.2.2"), (2, "https 192.0.2.1")]
)
def test_forwarded_headers_count_only_from_trusted_proxies(tmp_path, proxies, seen):
    app = create_app(Config(data=tmp_path, proxies=proxies))
    app.add_url_rule("/who", "who", lambda: f"{request.scheme} {request.remote_addr}")
    headers = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2", "X-Forwarded-Proto": "https"}
    assert app.test_client().get("/who", headers=headers).text == seen


@pytest.mark.parametrize("path", ["/lab/class/new", "/class/new"])
def test_a_prefix_works_whether_or_not_the_proxy_strips_it(tmp_path, path):
    app = create_app(Config(data=tmp_path, public_url="https://example.test/lab/"))
    form = {"name": "A", "passphrase": services.get(ServerKey, app).passphrase()}
    answer = app.test_client().post(path, data=form, base_url="http://example.test")
    assert answer.location.startswith("/lab/c/")
    assert "Secure" in answer.headers["Set-Cookie"] and "Path=/lab;" in answer.headers["Set-Cookie"]


def test_a_task_that_starts_during_a_long_tick_goes_before_those_that_wait(monkeypatch):
    ticking, calls = clock.Clock(), []
    newcomers = [lambda now: calls.append("new")]
    monkeypatch.setattr(clock, "TURN_SECONDS", -1)  # so it gives way after every task
    monkeypatch.setattr(event_loop, "sleep", lambda: newcomers and ticking.start(newcomers.pop()))
    for name in "ab":
        ticking.start(lambda now, name=name: calls.append(name) or now + 1)
    ticking.tick(1)
    assert calls == ["a", "b", "new"]
    newcomers.append(lambda now: calls.append("newer"))
    ticking.tick(2)
    assert calls[3:] == ["a", "newer", "b"]
