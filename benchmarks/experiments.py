"""The experiments page, alone and in a class: python -m benchmarks.experiments

1. In Chromium, on a real server over loopback: from asking for the default noise experiment (by
   changing its seed, so that nothing is cached) to the frame with its first points, and to the
   last. The median and the worst of five. Also the same from the start of a first visit, when the
   workers have yet to start.
2. The peak of memory that Python and NumPy allocate for it, and for ten times its trials.
3. Thirty students on WebSockets each keep a different experiment running, of all seven kinds,
   while another clicks a cell in the lab every 10 ms for ten seconds.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import itertools
import json
import tempfile
import time
import tracemalloc
from pathlib import Path
from select import select
from typing import Any

import numpy as np
import websocket
from playwright.sync_api import sync_playwright

from hopfield_lab.core.experiments import EXPERIMENTS, run_experiment
from tests.browser.visitor import Visitor, launch_chromium
from tests.live import LiveServer

STUDENTS = 30
SECONDS = 10
CLICK_GAP = 0.01

WATCH = """async (seed) => {
  const frame = () => new Promise(requestAnimationFrame);
  const began = seed ? performance.now() : 0;
  if (seed) {
    const labels = [...document.querySelectorAll("label")];
    const field = labels.find((label) => label.textContent.trim() === "Seed").control;
    field.value = seed;
    field.dispatchEvent(new Event("change"));
  }
  const progress = () => document.querySelector("progress");
  while (seed && !location.search.endsWith(`seed=${seed}`)) await frame();
  do await frame(); while (!(progress()?.value && document.querySelector(".mark")));
  const first = performance.now() - began;
  while (document.getElementById("result").ariaBusy === "true") await frame();
  return [first, performance.now() - began, progress().max];
}"""


def time_the_page(server: LiveServer) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        page = Visitor(browser, server).page
        page.goto("/experiments")
        cold_first, cold_last, trials = page.evaluate(WATCH, 0)
        first, last, _ = np.array([page.evaluate(WATCH, seed) for seed in range(2, 7)]).T
        browser.close()
    print(f"{f'noise, {trials:,} trials (ms)':32} median   worst  first visit")
    print(f"{'  first points':32} {np.median(first):6.0f}  {first.max():6.0f}  {cold_first:11.0f}")
    print(f"{'  finished':32} {np.median(last):6.0f}  {last.max():6.0f}  {cold_last:11.0f}")


def measure_memory() -> None:
    usual = EXPERIMENTS["noise"].parameters["trials"].default
    for trials in (usual, 10 * usual):
        tracemalloc.start()
        total = run_experiment("noise", trials=trials).experiment.total
        print(f"peak memory, {total:>9,} trials: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB")
        tracemalloc.stop()


class Student:
    """Just enough of Socket.IO to ask and to hear."""

    def __init__(self, server: LiveServer) -> None:
        address = f"ws://127.0.0.1:{server.port}/socket.io/?EIO=4&transport=websocket"
        self.socket = websocket.create_connection(address, 30, skip_utf8_validation=True)
        self.socket.recv()
        self.socket.send("40")
        self.socket.recv()
        self.reports = 0

    def fileno(self) -> int:
        return int(self.socket.fileno())

    def ask(self, event: str, **message: Any) -> None:
        self.socket.send(f"421{json.dumps([event, message])}")

    def hear(self) -> dict[str, Any]:
        text = str(self.socket.recv())
        if text == "2":
            self.socket.send("3")
        heard: dict[str, Any] = json.loads(text[text.index("[") :])[-1] if "[" in text else {}
        assert "error" not in heard, heard["error"]
        return heard


def time_clicks(server: LiveServer, students: int) -> None:
    clicker, crowd = Student(server), [Student(server) for _ in range(students)]
    orders = zip(itertools.cycle(EXPERIMENTS), itertools.count(100))

    def begin(student: Student) -> None:
        name, seed = next(orders)
        student.ask("experiment", name=name, setup={"seed": seed})

    clicker.ask("setup")
    clicker.hear()
    for student in crowd:
        begin(student)
    trips, finished, clicked_at, next_click = [], 0, 0.0, 0.0
    end = time.perf_counter() + SECONDS
    while (now := time.perf_counter()) < end:
        if not clicked_at and now >= next_click:
            clicker.ask("edit", cells=[17], value=1 if len(trips) % 2 else -1)
            clicked_at, next_click = now, now + CLICK_GAP
        for student in select([clicker, *crowd], [], [], CLICK_GAP / 2)[0]:
            heard = student.hear()
            if student is clicker and "ok" in heard:
                trips.append(1000 * (time.perf_counter() - clicked_at))
                clicked_at = 0
            elif heard.get("done"):
                student.reports += 1
                if heard["done"] == heard["total"]:
                    finished += 1
                    begin(student)
    for student in [clicker, *crowd]:
        student.socket.shutdown()
    p50, p99, worst = np.percentile(trips, [50, 99, 100])
    served = sum(student.reports > 0 for student in crowd)
    print(f"{students:12} {p50:10.1f} {p99:6.1f} {worst:6.1f} {served:13} {finished:9}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder) / "data") as server:
        time_the_page(server)
        print("experimenting  click p50    p99  worst   saw results  finished")
        time_clicks(server, 0)
        time_clicks(server, STUDENTS)
    measure_memory()


if __name__ == "__main__":
    main()
