"""--debug, on a copy of the program, so that the edits disturb no other test."""

import os
import shutil
import signal
import socket
import time
from contextlib import suppress

import psutil
import pytest
import requests

from hopfield_lab.webapp.commands.debug import ROOT
from hopfield_lab.webapp.config import Config
from tests.live import LiveServer

FAILING_PAGE = """
_create_app = create_app


def create_app(config):
    app = _create_app(config)
    app.add_url_rule("/fail", "fail", lambda: int(request.args["name"]))
    return app
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while True:
        with suppress(requests.RequestException):
            if condition():
                return
        assert time.monotonic() < deadline
        time.sleep(0.1)


def append(path, text):
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


@pytest.fixture
def copy(tmp_path):
    for folder in "core", "webapp", "static", "templates":
        shutil.copytree(ROOT / folder, tmp_path / "hopfield_lab" / folder)
    append(tmp_path / "hopfield_lab/webapp/app.py", FAILING_PAGE)
    return tmp_path / "hopfield_lab"


@pytest.fixture
def server(copy, tmp_path, monkeypatch):
    (copy / "__init__.py").touch()  # a plain package comes before the installed one
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with LiveServer(tmp_path / "data", "--debug", "--port", port) as live:
        yield live


def get(server, path):
    return requests.get(server.url + path, timeout=30)


def test_edits_are_served_even_after_a_syntax_error(server, copy):
    def edit(file, old, new):
        text = (copy / file).read_text(encoding="utf-8")
        assert old in text
        (copy / file).write_text(text.replace(old, new), encoding="utf-8")

    edit("webapp/app.py", '("ok",', '("edited",,')
    wait_until(lambda: "SyntaxError" in server.errors())
    edit("webapp/app.py", '("edited",,', '("edited",')
    wait_until(lambda: get(server, "/healthz").text == "edited")
    edit("templates/base.html", "</body>", "An edited template</body>")
    wait_until(lambda: "An edited template" in get(server, "/").text)
    append(copy / "static/css/lab.css", ".edited {}")
    wait_until(lambda: ".edited" in get(server, "/static/any/css/lab.css").text)
    append(copy / "webapp/locale/ro/z.po", 'msgid "There is no such page."\nmsgstr "Editat"\n')
    wait_until(lambda: "Editat" in get(server, "/nothing?lang=ro").text)


def test_whole_errors_go_to_the_log_alone_and_students_stay_out(server):
    page = get(server, "/fail?name=Ana")
    assert page.status_code == 500
    assert "ValueError" not in page.text
    assert "ValueError: invalid literal for int() with base 10: 'Ana'" in server.errors()

    refused = requests.post(f"{server.url}/sharing", json={"share": True}, timeout=30)
    assert refused.status_code == 400
    assert "start it without --debug" in refused.text


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_the_server_stops_tidily_with_its_parent(server, name):
    assert get(server, "/healthz").text == "ok"
    assert psutil.Process(server.process.pid).children()
    server.process.send_signal(getattr(signal, name))
    # The child shares this pipe, so it closes only when the child has gone too.
    assert server.process.communicate(timeout=60)[0].endswith("Stopped.\n")
    assert server.errors() == ""


@pytest.mark.parametrize(
    "options",
    [
        {"share": True},
        {"host": "0.0.0.0"},
        {"public_url": "http://lab.test"},
        {"proxies": 1},
        {"redis": "redis://localhost", "database": "postgresql://localhost/lab"},
    ],
)
def test_it_is_refused_wherever_others_could_come_in(options):
    assert not Config(**options).debug
    with pytest.raises(ValueError, match="without --debug"):
        Config(debug=True, **options)
