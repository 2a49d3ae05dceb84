"""What one careless student costs: python -m benchmarks.careless [ACTION]...

Each action has a new server on loopback, for Linux. benchmarks.soak repeats them all on one.
"""

import io
import itertools
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import click
import requests
from PIL import Image

from tests.live import LiveServer
from tests.wire import Browser, Wire

JSON = {"Accept": "application/json"}
LONG_RUN = {"setup": {"temperature": 2.0, "max_sweeps": 9999}, "time": 100_000}
seeds = itertools.count()


def memory(server: LiveServer) -> float:
    """In MB, with the worker processes."""
    total = server.memory()
    for children in Path(f"/proc/{server.process.pid}/task").glob("*/children"):
        for child in children.read_text().split():
            with suppress(OSError):
                total += int(Path(f"/proc/{child}/statm").read_text().split()[1]) * 4096
    return total / 1e6


def timed(action: Callable[[], object]) -> str:
    began = time.monotonic()
    action()
    return f"{time.monotonic() - began:.2f} s"


class Lesson:
    """A class with a careless student and a classmate. Each action says what came of it."""

    def __init__(self, server: LiveServer) -> None:
        self.server, self.teacher = server, Browser(server.url)
        self.code = self.teacher.create_class()
        self.careless = Browser(server.url).join(self.code, "Careless")
        self.classmate = Browser(server.url).join(self.code, "Classmate")
        self._tabs: list[Wire] = []

    def tab(self, browser: Browser) -> Wire:
        self._tabs.append(browser.tab())
        return self._tabs[-1]

    def close_tabs(self) -> None:
        while self._tabs:
            self._tabs.pop().drop()

    def load(self, seconds: float) -> str:
        before = self.server.cpu_seconds()
        time.sleep(seconds)
        return f"{(self.server.cpu_seconds() - before) / seconds:.0%} of a core"

    def refusals(self) -> str:
        tab, before = self.tab(self.careless), memory(self.server)
        for _ in range(20):
            assert not tab.ask("setup", patterns="random-64x64-1024-1", rule="perceptron")["ok"]
        for _ in range(10):
            assert not upload(self.careless, b"\0\1" * 10_000_000).ok
        return f"20 refused trainings and 10 uploads keep {memory(self.server) - before:.0f} MB"

    def networks(self) -> str:
        answers = [
            self.tab(self.careless).ask(
                "setup", patterns=f"random-64x64-3-{next(seeds)}", rule="storkey"
            )["ok"]
            for _ in range(15)
        ]
        teachers = self.tab(self.teacher).ask("setup", patterns="pictures")["ok"]
        return f"{sum(answers)} of 15 tabs open; the teacher's pictures open: {teachers}"

    def sets(self) -> str:
        tab, large = self.tab(self.careless), {"patterns": "random-64x64-1-1", "count": 1000}
        stored = sum(tab.ask("memory_random", **large, seed=next(seeds))["ok"] for _ in range(230))
        others = self.tab(self.classmate).ask("memory_random", **large, seed=next(seeds))["ok"]
        return f"{stored} of 230 large sets stored; a classmate's is stored: {others}"

    def joins(self) -> str:
        home = f"/c/{self.code}"
        for number in range(1998):
            Browser(self.server.url).post(home, data={"name": f"x{number}"}, allow_redirects=False)
        tab, began = self.tab(self.teacher), time.monotonic()
        ids = tab.ask("class_remove_idle", code=self.code).get("ids", [])[2:]
        tab.ask("class_remove_idle", code=self.code, up_to=max(ids, default=1))
        seconds = time.monotonic() - began
        late = Browser(self.server.url).post(home, data={"name": "Late"}).status_code
        return f"{len(ids)} false names removed in {seconds:.2f} s; a latecomer gets HTTP {late}"

    def guesses(self) -> str:
        def guess(seconds: float) -> int:
            end, guesser = time.monotonic() + seconds, Browser(self.server.url)
            guesser.session.cookies.update(self.careless.session.cookies)
            tries = iter(lambda: time.monotonic() < end, False)
            return sum(guesser.get("/c/AAAAAA").status_code == 404 for _ in tries)

        for _ in range(2100):
            began = time.monotonic()
            if self.careless.get("/c/AAAAAA").status_code == 429 or time.monotonic() - began > 0.19:
                break
        with ThreadPoolExecutor(6) as pool:
            guessed = pool.map(guess, [3] * 6)
            time.sleep(2)
            began = time.monotonic()
            status = Browser(self.server.url).get(f"/c/{self.code}").status_code
            seconds = time.monotonic() - began
        return f"{sum(guessed)} guesses in 3 s; a right one gets HTTP {status} in {seconds:.2f} s"

    def papers(self) -> str:
        for _ in range(2100):
            Browser(self.server.url).post("/worksheet/new", allow_redirects=False)
        late = Browser(self.server.url).post(f"/c/{self.code}", data={"name": f"y{next(seeds)}"})
        return f"after 2,100 sheets with no class, joining gets HTTP {late.status_code}"

    def sheet(self) -> str:
        task = '[[task]]\nkind = "half_noise"\ntitle = "Half"\npatterns = "random-32x32-40-{}"\n'
        text = 'title = "Long"\n' + "".join(task.format(next(seeds)) for _ in range(40))
        address = f"{self.server.url}/c/{self.code}/teacher/worksheet/sheet.toml"
        tab = self.tab(self.classmate)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(self.teacher.session.post, address, files={"file": text}, timeout=4)
            time.sleep(1)
            tasks = tab.do("sheet_open", code=self.code)["tasks"]
            wait = timed(
                lambda: [tab.do("sheet_open", code=self.code, task=each["id"]) for each in tasks]
            )
        time.sleep(3)
        return f"a classmate opens every task in {wait}; 3 s after leaving, {self.load(1)}"

    def restores(self) -> str:
        for tab in [self.tab(self.careless) for _ in range(5)]:
            for _ in range(100):
                tab.tell("restore", **LONG_RUN)
        time.sleep(4)
        return f"five tabs that repeat a long restore take {self.load(3)}"

    def photos(self) -> str:
        with ThreadPoolExecutor(6) as pool:
            answers = pool.map(upload, [self.careless] * 6, [huge_photo()] * 6)
            time.sleep(0.5)
            wait = timed(lambda: upload(self.classmate, b"101\n010\n101\n").raise_for_status())
        return f"{sum(each.ok for each in answers)} huge photos read; a classmate's file in {wait}"


ACTIONS = (
    "refusals",
    "networks",
    "sets",
    "sheet",
    "restores",
    "photos",
    "guesses",
    "papers",
    "joins",
)


@cache
def huge_photo() -> bytes:
    file = io.BytesIO()
    Image.radial_gradient("L").resize((7000, 5600)).convert("RGBA").save(file, "png")
    return file.getvalue()


def upload(browser: Browser, content: bytes) -> requests.Response:
    files, options = {"files": ("file", content)}, {"options": '{"grid": [12, 10]}'}
    return browser.post("/import/readings", files=files, data=options, headers=JSON)


class Peak:
    """Watches a server's memory from another thread."""

    def __init__(self, server: LiveServer) -> None:
        self.megabytes = 0.0
        threading.Thread(target=self._watch, args=[server], daemon=True).start()

    def _watch(self, server: LiveServer) -> None:
        while server.process.poll() is None:
            with suppress(OSError):
                self.megabytes = max(self.megabytes, memory(server))
            time.sleep(0.05)


@click.command(help=__doc__)
@click.argument("actions", nargs=-1, type=click.Choice(ACTIONS))
def main(actions: tuple[str, ...]) -> None:
    for action in actions or ACTIONS:
        with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder, "data")) as server:
            peak, lesson = Peak(server), Lesson(server)
            found = getattr(lesson, action)()
            print(f"{action:9} {found}. Peak {peak.megabytes:.0f} MB", flush=True)
            lesson.close_tabs()


if __name__ == "__main__":
    main()
