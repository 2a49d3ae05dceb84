"""Every feature through the socket, HTTP, Python and the command, as one person meets it.

Each figure is wall time in milliseconds for the first call, on a server that has just started,
and then the median of five more. The sets are random ones that no other benchmark uses.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import requests
import socketio

from hopfield_lab.core import perturb, preset, read_patterns, recall, train
from hopfield_lab.core.formats import write_patterns
from tests.live import LiveServer

SETS = {"13×9, 7 patterns": "random-13x9-7-27", "56×48, 150 patterns": "random-56x48-150-27"}
PAGES = ("/", "/?lang=ro", "/experiments", "/worksheet", "/theory", "/class/new")
Actions = dict[str, Callable[[], object]]


def timed(action: Callable[[], object]) -> str:
    times = []
    for _ in range(6):
        began = time.perf_counter()
        action()
        times.append((time.perf_counter() - began) * 1000)
    return f"{times[0]:9.1f} {statistics.median(times[1:]):8.1f}"


def actions_on(name: str, server: LiveServer, folder: Path) -> Actions:
    found, tab = preset(name), socketio.SimpleClient(reconnection=False)
    tab.connect(server.url, transports=["websocket"])
    setup = {"patterns": name, "seed": 9, "pmax1": 0.8, "pmax2": 0.8}
    file = folder / f"{name}.csv"
    file.write_bytes(write_patterns(found, "csv"))
    network, cue = train(found.cells), perturb(found.cells[0], 0.8, 0.8, 9)

    def ask(event: str, /, **fields: Any) -> Callable[[], object]:
        def call() -> None:
            answer = tab.call(event, fields)
            assert answer["ok"], answer

        return call

    def post(path: str, **body: Any) -> Callable[[], object]:
        return lambda: requests.post(server.url + path, **body).raise_for_status()

    upload = {"files": {"files": (file.name, file.read_bytes())}, "data": {"options": "{}"}}
    return {
        "socket: setup": ask("setup", **setup),
        "socket: perturb": ask("perturb"),
        "socket: edit": ask("edit", cells=[5], value=1),
        "socket: step": ask("step"),
        "socket: inspect": ask("inspect"),
        "socket: seek": ask("seek", seq=2),
        "socket: diagnose": ask("diagnose", name="1"),
        "socket: weights": ask("weights"),
        "socket: compare": ask("compare", rule="storkey"),
        "socket: type a memory": ask("memory_type", patterns=name, text="ș"),
        "HTTP: share": post("/share", json={"setup": setup}),
        "HTTP: preview an import": post("/import/readings", **upload),
        "HTTP: export the set": post("/export/patterns/mat", json={"setup": setup}),
        "HTTP: export a GIF": post("/export/run/gif", json={"setup": setup}),
        "Python: train": partial(train, found.cells),
        "Python: recall": partial(recall, network, cue, 9),
        "Python: read_patterns": partial(read_patterns, file),
        "command: recall": command("recall", "--patterns", name),
        "command: patterns": command("patterns", str(file)),
        "command: experiment": command("experiment", "noise", "--patterns", name, "--trials", "2"),
    }


def command(*arguments: str) -> Callable[[], object]:
    words = [sys.executable, "-m", "hopfield_lab.webapp", *arguments]
    return partial(subprocess.run, words, check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name, LiveServer(Path(name, "data")) as server:

        def restart() -> None:
            server.kill()
            server.start()
            requests.get(f"{server.url}/healthz").raise_for_status()

        print(f"{'':26}{'first':>9} {'later':>8}")
        print(f"{'server: start':26}{timed(restart)}")
        for path in PAGES:
            print(f"{'page: ' + path:26}{timed(partial(requests.get, server.url + path))}")
        for title, patterns in SETS.items():
            print(title)
            for label, action in actions_on(patterns, server, Path(name)).items():
                print(f"{label:26}{timed(action)}", flush=True)


if __name__ == "__main__":
    main()
