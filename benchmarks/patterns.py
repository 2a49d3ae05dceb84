"""Large sets and every rule, through a real server on loopback. Name parts to run only those.

drawing: Chromium shows a hot 64×64 run at 2,000 flips a second for five seconds. Counted are the
  grid's redraws and the flips shown; "busy" is the page's main thread.
retraining: one cell of the alphabet (26 patterns of 20×14) is edited, so that nothing is cached.
  Timed is the request that trains and loads the new set, and the storing before it.
limits: one student loads 1,024 random patterns of 64×64 under each rule, and then looks inside,
  edits, exports and imports. Meanwhile another, on the digits, clicks a cell every 10 ms.
"""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import requests
import socketio
from playwright.sync_api import sync_playwright

from hopfield_lab.core import preset
from hopfield_lab.core.patterns import to_bits
from hopfield_lab.core.rules import RULES
from tests.browser.visitor import Visitor, launch_chromium, wait_for_lab
from tests.live import LiveServer

LARGEST = "random-64x64-1024-1"
LARGEST_FOR_PERCEPTRON = "random-64x64-256-1"
SPEED = 2000
SECONDS = 5
CLICK_PAUSE = 0.01

WATCH = """async (seconds) => {
  const pen = document.getElementById("grid").getContext("2d");
  const flip = () => document.querySelector("#playback input[type=range]").valueAsNumber;
  const times = [];
  const clear = pen.clearRect.bind(pen);
  pen.clearRect = (...box) => (times.push(performance.now()), clear(...box));
  const [first, began] = [flip(), performance.now()];
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  return { times, flips: flip() - first, seconds: (performance.now() - began) / 1000 };
}"""


@contextmanager
def student(server: LiveServer) -> Iterator[socketio.Client]:
    client = socketio.Client()
    client.connect(server.url, transports=["websocket"])
    try:
        yield client
    finally:
        client.disconnect()


def timed(work: Callable[..., Any], *args: Any) -> tuple[Any, float]:
    """The result, and the milliseconds that it took."""
    began = time.perf_counter()
    return work(*args), (time.perf_counter() - began) * 1000


def drawing(server: LiveServer) -> None:
    setup = {"patterns": "random-64x64-20-1", "temperature": 0.9, "max_sweeps": 10**6, "seed": 1}
    place = json.dumps({"recipe": {"setup": setup}, "playing": True, "speed": SPEED})
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        page = Visitor(browser, server).page
        # The page resumes the run that it finds here, as it would after a reload.
        page.add_init_script(f"sessionStorage['run /?'] = {json.dumps(place)}")
        page.goto("/")
        wait_for_lab(page).wait_for_timeout(1000)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        seen = page.evaluate(WATCH, SECONDS)
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        browser.close()
    busy = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
    frames = len(seen["times"])
    print(f"{'64×64':<12} {'frames/s':>9} {'flips/s':>8} {'p99 gap ms':>11} {'busy ms/frame':>14}")
    print(
        f"{'':<12} {frames / seen['seconds']:>9.1f} {seen['flips'] / seen['seconds']:>8.0f} "
        f"{np.percentile(np.diff(seen['times']), 99):>11.1f} {busy / frames * 1000:>14.1f}"
    )


def retraining(server: LiveServer) -> None:
    letter, cells = preset("alphabet").cells[0], count()
    print(f"{'26 of 20×14':<12} {'median ms':>10} {'worst ms':>9} {'storing ms':>11}")
    with student(server) as client:
        for rule in RULES:
            storing, training = [], []
            for _ in range(7):
                drawn = letter.copy()
                drawn.flat[next(cells)] *= -1
                edit = {"patterns": "alphabet", "index": 0, "state": to_bits(drawn)}
                edited, ms = timed(client.call, "memory_update", edit)
                storing.append(ms)
                answer, ms = timed(client.call, "setup", edited["setup"] | {"rule": rule})
                assert answer["ok"], answer
                training.append(ms)
            middle, worst = np.median(training), max(training)
            print(f"{rule:<12} {middle:>10.1f} {worst:>9.1f} {np.median(storing):>11.1f}")


@contextmanager
def clicking(client: socketio.Client) -> Iterator[list[float]]:
    """Click until the block ends. The list has the milliseconds of each click."""
    waits: list[float] = []
    done = threading.Event()

    def click() -> None:
        while not (done.wait(CLICK_PAUSE) and waits):
            message = {"cells": [0], "value": (-1) ** len(waits)}
            waits.append(timed(client.call, "edit", message)[1])

    thread = threading.Thread(target=click)
    thread.start()
    try:
        yield waits
    finally:
        done.set()
        thread.join()


def heavy_work(server: LiveServer, client: socketio.Client) -> Iterator[tuple[str, Any]]:
    """Labels, and calls that return the server's answer."""
    ask = partial(client.call, timeout=300)

    def export_and_import() -> Any:
        file = requests.post(f"{server.url}/export/patterns/csv", json={"setup": largest})
        return requests.post(f"{server.url}/import", files={"files": file.content}).json()

    def look_inside() -> Any:
        return ask("weights_overlaps", {}) | ask("weights", {})

    largest = {"patterns": LARGEST, "pmax1": 0.8, "pmax2": 0.8}
    for rule in RULES:
        yield rule, partial(ask, "setup", largest | {"rule": rule})
        if rule == "perceptron":
            fewer = {"patterns": LARGEST_FOR_PERCEPTRON, "rule": rule}
            yield "  with 256", partial(ask, "setup", fewer)
        if rule == "projection":
            yield "  weights", look_inside
    yield "  whole run", partial(ask, "compare", {"rule": "exponential"})
    yield "edit the set", partial(ask, "memory_remove", {"patterns": LARGEST, "index": 0})
    yield "CSV out, in", export_and_import


def limits(server: LiveServer) -> None:
    print("1024 of 64²   seconds  progress  clicks  p99 ms  worst")
    with student(server) as heavy, student(server) as light:
        progress: list[object] = []
        heavy.on("training", progress.append)
        for label, work in [("idle", lambda: time.sleep(1) or {}), *heavy_work(server, heavy)]:
            progress.clear()
            with clicking(light) as waits:
                answer, ms = timed(work)
            print(
                f"{label:<12} {ms / 1000:>8.2f} {len(progress):>9} {len(waits):>7} "
                f"{np.percentile(waits, 99):>7.1f} {max(waits):>6.1f}",
                answer.get("error", {}).get("message", ""),
                flush=True,
            )


PARTS = {"drawing": drawing, "retraining": retraining, "limits": limits}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder) / "data") as live:
        for part in sys.argv[1:] or PARTS:
            PARTS[part](live)
            print()
