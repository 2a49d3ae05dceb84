"""The real server, over real sockets on loopback."""

import os
import signal
import subprocess
import sys

import pytest
import requests
import socketio
from click.testing import CliRunner

from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.config import Config
from tests.live import LiveServer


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


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_it_cleanly_while_a_run_plays(tmp_path):
    with LiveServer(tmp_path / "data") as live, socketio.SimpleClient(reconnection=False) as client:
        client.connect(live.url, transports=["websocket"], wait_timeout=30)
        client.call("setup", {"pmax1": 0.7})
        client.call("play", {"speed": 1})
        live.process.send_signal(signal.SIGINT)
        assert live.process.wait(timeout=30) == 0
        assert live.errors() == ""


def test_the_command_draws_a_recall_and_refuses_an_unknown_name():
    printed = CliRunner().invoke(main, ["recall", "--pattern", "3", "--seed", "1"]).output
    assert printed.splitlines()[1] == "#######...   ###.###..#   #######..."
    assert 'Recognised "3".' in printed
    refused = CliRunner().invoke(main, ["recall", "--pattern", "5"])
    assert refused.exit_code == 1
    assert "--pattern must be one of 0, 1, 2, 3, 4, 6, ., 9" in refused.output
