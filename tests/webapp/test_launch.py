"""The real server, over real sockets on loopback."""

import filecmp
import os
import shutil
import signal
import subprocess
import sys
import webbrowser

import pytest
import requests
import socketio
from click.testing import CliRunner

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.commands import serve
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.roster.tables import Classroom
from hopfield_lab.webapp.server import logs
from tests.live import LiveServer
from tests.wire import Browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with LiveServer(tmp_path_factory.mktemp("launch") / "data") as live:
        yield live


@pytest.mark.parametrize("transport", ["websocket", "polling"])
def test_a_recall_over_each_transport(server, transport):
    with socketio.SimpleClient() as client:
        client.connect(server.url, transports=[transport], wait_timeout=30)
        client.call("setup", {"start": "3", "seed": 1, "pmax1": 0.75, "pmax2": 0.75})
        client.call("play", {"speed": 500})
        flips = []
        while (heard := client.receive(timeout=30))[0] == "flips":
            flips += heard[1]["neurons"]
    assert (len(flips), heard[1]["verdict"]["kind"]) == (30, "recalled")


def test_sockets_from_other_sites_are_refused(server):
    def handshake(origin):
        address = f"{server.url}/socket.io/?EIO=4&transport=polling"
        return requests.get(address, headers={"Origin": origin}, timeout=30).status_code

    assert (handshake(server.url), handshake("http://elsewhere.test")) == (200, 400)


def test_only_share_opens_the_server_to_the_network():
    assert (Config().listen_host, Config(share=True).listen_host) == ("127.0.0.1", "0.0.0.0")


def test_a_busy_port_is_explained(server, tmp_path):
    command = [sys.executable, "-m", "hopfield_lab.webapp", "--no-browser", "--data", tmp_path]
    environment = {**os.environ, "HOPFIELD_LAB_PORT": str(server.port)}
    second = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert second.returncode == 1
    assert second.stderr.startswith(f"Error: Port {server.port} is in use.")
    assert str(server.port + 1) not in second.stderr


@pytest.mark.parametrize(("port", "browser"), [("0", True), ("the same", False)])
def test_a_second_launch_on_a_folder_opens_the_first(server, monkeypatch, port, browser):
    opened, address = [], f"http://127.0.0.1:{server.port}"
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr(logs, "start", lambda **options: None)
    options = ["--data", str(server.data), "--port", port if browser else str(server.port)]
    second = CliRunner().invoke(main, options + ([] if browser else ["--no-browser"]))
    assert second.exit_code == 1
    assert f"already running at {address}, with its data in {server.data}." in second.stderr
    assert opened == ([address] if browser else [])


def test_it_says_where_its_data_is(server):
    assert server.process.stdout.readline() == f"Its data is in {server.data}\n"


def test_the_other_commands_work_beside_the_server_but_for_restore(server, tmp_path):
    def run(*words):
        return CliRunner().invoke(main, ["--data", str(server.data), *map(str, words)])

    code = Browser(server.url).create_class()
    assert code in run("classes").stdout
    assert run("classes", code).exit_code == run("backup", tmp_path / "copy").exit_code == 0
    assert "Stop it with Ctrl-C" in run("restore", tmp_path / "copy").stderr
    assert Browser(server.url).create_class() in run("classes").stdout
    assert server.errors() == ""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_after_a_stop_the_one_file_holds_everything(tmp_path, name):
    with LiveServer(tmp_path / "data") as live:
        code = Browser(live.url).create_class()
        live.process.send_signal(getattr(signal, name))
        assert (live.process.wait(timeout=30), live.errors()) == (0, "")
    assert [path.name for path in live.data.glob("lab.*")] == ["lab.sqlite"]
    assert code in CliRunner().invoke(main, ["classes", "--data", str(live.data)]).stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("when", ["after a crash", "while it runs"])
def test_a_backup_copied_in_by_hand_is_served_whole(tmp_path, when):
    def run(*words):
        return CliRunner().invoke(main, ["--data", str(tmp_path / "data"), *map(str, words)])

    with LiveServer(tmp_path / "data") as live:
        early = Browser(live.url).create_class()
        run("backup", tmp_path / "copy")
        late = Browser(live.url).create_class()
        if when == "after a crash":
            live.kill()
        shutil.copytree(tmp_path / "copy", live.data, dirs_exist_ok=True)
        assert "belongs to the earlier one" in run("classes").stderr
        if when == "while it runs":
            refused = requests.post(f"{live.url}/class/new", data={"name": "A"}, timeout=30)
            assert refused.status_code == 507
            live.process.send_signal(signal.SIGINT)
            assert live.process.wait(timeout=30) == 0
        assert filecmp.cmp(live.data / "lab.sqlite", tmp_path / "copy/lab.sqlite", shallow=False)
        live.start()
        after = Browser(live.url).create_class()
        listed = run("classes").stdout
    assert (early in listed, late in listed, after in listed) == (True, False, True)
    [kept] = live.data.glob("replaced-*/lab.sqlite-wal")
    assert str(kept.parent) in live.errors()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_cleanly_while_a_run_plays(tmp_path):
    with LiveServer(tmp_path / "data") as live, socketio.SimpleClient(reconnection=False) as client:
        client.connect(live.url, transports=["websocket"], wait_timeout=30)
        client.call("setup", {"pmax1": 0.7})
        client.call("play", {"speed": 1})
        live.process.send_signal(signal.SIGINT)
        assert live.process.wait(timeout=30) == 0
        assert live.errors() == ""


def test_stopping_saves_what_is_in_memory_even_if_one_part_fails(hub, caplog):
    def save():
        hub.db.write(lambda session: session.add(Classroom(code="LAST", name="x")))

    hub.at_shutdown[:0] = [lambda: 1 / 0, save]
    serve.stop(hub)
    assert "ZeroDivisionError" in caplog.text
    assert b"LAST" in hub.db.path.read_bytes()
    with pytest.raises(InputError, match="stopping"):
        save()


def test_the_command_draws_a_recall_and_refuses_an_unknown_name():
    printed = CliRunner().invoke(main, ["recall", "--pattern", "3", "--seed", "1"]).output
    assert printed.splitlines()[1] == "#######...   ###.###..#   #######..."
    assert 'Recognised "3".' in printed
    refused = CliRunner().invoke(main, ["recall", "--pattern", "5"])
    assert refused.exit_code == 1
    assert "--pattern must be one of 0, 1, 2, 3, 4, 6, ., 9" in refused.output
