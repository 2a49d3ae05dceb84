"""Use an installed copy over a real socket. .ci/installs runs this outside the checkout."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import requests
import socketio
from live import LiveServer


def check_pages(server):
    for path in ("/", "/?lang=ro", "/experiments", "/worksheet", "/theory", "/class/new"):
        page = requests.get(server.url + path, timeout=30)
        assert page.status_code == 200, path
        for asset in set(re.findall(r'"(/static/[^"]+)"', page.text)):
            assert requests.get(server.url + asset, timeout=30).status_code == 200, asset


def check_recall(client):
    client.call("setup", {"start": "3", "seed": 1, "pmax1": 0.75, "pmax2": 0.75})
    client.call("play", {"speed": 500})
    while (heard := client.receive(timeout=30))[0] != "settled":
        pass
    assert heard[1]["verdict"]["kind"] == "recalled"


if __name__ == "__main__":
    command = Path(sys.executable).with_name("hopfield-lab")
    printed = subprocess.check_output([command, "recall", "--pattern", "3", "--seed", "1"])
    assert b'Recognised "3"' in printed
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder, "data")) as server:
        check_pages(server)
        with socketio.SimpleClient() as client:
            client.connect(server.url, transports=["websocket"], wait_timeout=30)
            check_recall(client)
        assert server.errors() == ""
    print("It works on Python", sys.version.split()[0])
