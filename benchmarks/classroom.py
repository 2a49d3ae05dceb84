"""A large class on one core: python -m benchmarks.classroom

The server is pinned to one core and everything else to another, over loopback (Linux only).
  - Joining: 300 students, 30 at a time, fetch the form, post a name, fetch the lab and enter the
    class over a WebSocket. The second row adds every script and style sheet, as with empty caches.
  - The wall: those students run as in load.py. A delay lasts from a change's arrival at
    the student until a tile that includes it arrives at the teacher. Chromium then opens the
    teacher's page and scrolls the wall, and the gaps between its frames are taken.
  - Presenting: 1,000 followers. At 20 flips a second, a delay lasts from a flip's arrival at the
    presenter to its arrival at a follower. When stepping, it starts with the presenter's request.
"""

import gzip
import http.client
import os
import re
import time
from base64 import b64decode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import msgspec
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.load import pinned
from benchmarks.load_students import Crowd, Heard, Student
from tests.browser.visitor import Visitor, launch_chromium
from tests.live import LiveServer

STUDENTS, FOLLOWERS, SECONDS = 300, 1000, 5
ASSET = re.compile(r'(?:href|src)="(/static/[^"]+)"')
FLIPS = re.compile(rb'"flips",\{"run":"[^"]+","seq":(\d+)')
SCROLL = """() => {
  const wall = document.getElementById("wall");
  let last = performance.now();
  window.gaps = [];
  requestAnimationFrame(function scroll(now) {
    gaps.push(now - last);
    last = now;
    wall.scrollTop = (now / 2) % (wall.scrollHeight - wall.clientHeight);
    requestAnimationFrame(scroll);
  });
}"""


class Browser:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        self.cookie = ""
        self.jar: dict[str, str] = {}
        self.cached: set[str] = set()

    def fetch(self, path: str, name: str | None = None) -> http.client.HTTPResponse:
        headers = {"Cookie": self.cookie, "Accept-Encoding": "gzip"}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        self.connection.request("POST" if name else "GET", path, name and f"name={name}", headers)
        answer = self.connection.getresponse()
        self.body = answer.read()
        assert answer.status < 400, (path, answer.status)
        self.jar |= dict(re.findall(r"(hopfield_\w+)=([^;]+)", answer.getheader("Set-Cookie", "")))
        self.cookie = "; ".join(map("=".join, self.jar.items()))
        return answer

    def open(self, path: str, with_assets: bool) -> None:
        self.fetch(path)
        for asset in ASSET.findall(gzip.decompress(self.body).decode()) if with_assets else []:
            if asset not in self.cached:
                self.cached.add(asset)
                self.fetch(asset)


class Person(Student):
    """Enters the class with the next cookie in line."""

    entry = "class_join"

    def cookie(self) -> str:
        return self.crowd.cookies.pop()

    def hear(self, packet: bytes, now: float) -> None:
        if packet.startswith(b'42["class_'):
            return self.hear_class(packet, now)
        if packet.startswith(b'431[{"ok":true,"state":{'):
            self.id = msgspec.json.decode(packet[3:])[0].get("seat", {}).get("id")
            packet = b"431[{}]"
        return super().hear(packet, now)

    def hear_class(self, packet: bytes, now: float) -> None:
        pass

    def about_class(self, event: str, then: Callable[[Heard, float], None]) -> None:
        self.ask(event, {"code": self.crowd.code}, then)

    def arrive(self, snapshot: Heard, now: float) -> None:
        self.about_class(self.entry, self.entered)

    def entered(self, answer: Heard, now: float) -> None:
        assert answer.ok
        self.crowd.arriving -= 1
        self.arrived = True


class Pupil(Person):
    def draw(self, flips: Heard, now: float) -> None:
        super().draw(flips, now)
        self.crowd.student_saw(self.id, self.grid, now)

    def adopt(self, snapshot: Heard, now: float) -> None:
        super().adopt(snapshot, now)
        self.crowd.student_saw(self.id, self.grid, now)

    def hear_class(self, packet: bytes, now: float) -> None:
        self.crowd.received += [(seq, now) for seq in flips_in(packet)]


class Teacher(Person):
    entry = "class_watch"

    def draw(self, flips: Heard, now: float) -> None:
        self.crowd.sent.setdefault(flips.seq, now)

    def step(self, now: float) -> None:
        self.crowd.sent[self.seq] = time.perf_counter()
        self.ask("step", {}, self.adopt)
        self.crowd.at(now + 0.25, self.step)

    def hear_class(self, packet: bytes, now: float) -> None:
        for tile in msgspec.json.decode(packet[2:])[1].get("tiles", []):
            bits = np.unpackbits(np.frombuffer(b64decode(tile["cells"]), np.uint8))
            grid = int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")
            self.crowd.teacher_saw(tile["id"], grid, now)


@cache
def flips_in(packet: bytes) -> list[int]:
    return [int(seq) for seq in FLIPS.findall(packet)]


class Class(Crowd):
    def __init__(self, port: int) -> None:
        super().__init__([port], lambda *at: (Pupil if self.students else Teacher)(*at))
        self.port, self.owner = port, Browser(port)
        self.code = self.owner.fetch("/class/new", "Benchmark").getheader("Location").split("/")[2]
        self.cookies = [self.owner.cookie]
        self.unshown: dict[int, list[tuple[int, float]]] = {}
        self.tiles: dict[int, int] = {}
        self.wall_delays: list[float] = []
        self.sent: dict[int, float] = {}
        self.received: list[tuple[int, float]] = []
        self.grow_to(1)
        [self.teacher] = self.students.values()

    def admit(self, count: int, *, with_assets: bool = False) -> float:
        def join(number: int) -> str:
            browser, path = Browser(self.port), f"/c/{self.code}"
            browser.open(path, with_assets)
            browser.fetch(path, f"Student+{number}")
            browser.open(path, with_assets)
            browser.connection.close()
            return browser.cookie

        began = time.perf_counter()
        with ThreadPoolExecutor(30) as threads:
            for cookie in threads.map(join, range(count)):
                self.cookies.append(cookie)
                self.wanted += 1
                self.run(0.001)
        assert self.grow_to(self.wanted)
        return time.perf_counter() - began

    def student_saw(self, student: int, grid: int, now: float) -> None:
        self.unshown.setdefault(student, []).append((grid, now))
        if self.tiles.get(student) == grid:  # the teacher's socket happened to be read first
            self.teacher_saw(student, grid, now)

    def teacher_saw(self, student: int, grid: int, now: float) -> None:
        self.tiles[student], waiting = grid, self.unshown.get(student, [])
        shown = max((at + 1 for at, each in enumerate(waiting) if each[0] == grid), default=0)
        self.wall_delays += [now - then for _, then in waiting[:shown]]
        del waiting[:shown]

    def stage_delays(self) -> list[float]:
        self.sent, self.received = {}, []
        self.run(SECONDS)
        return [now - self.sent[seq] for seq, now in self.received if seq in self.sent]


def report(name: str, delays: list[float], goal: str) -> None:
    p50, p99 = np.percentile(delays, [50, 99]) * 1000
    print(f"{name:36} p50 {p50:5.1f} ms  p99 {p99:5.1f} ms  n={len(delays):<7} {goal}")


def scroll_the_wall(server: LiveServer, room: Class) -> None:
    with sync_playwright() as playwright:
        visitor = Visitor(launch_chromium(playwright), server)
        visitor.page.goto("/healthz")
        for name, value in room.owner.jar.items():
            visitor.context.add_cookies([{"name": name, "value": value, "url": visitor.page.url}])
        visitor.page.goto(f"/c/{room.code}/teacher")
        room.run(3)
        assert visitor.page.locator(".tile").count() == STUDENTS
        visitor.page.evaluate(SCROLL)
        tools = visitor.context.new_cdp_session(visitor.page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        room.run(SECONDS)
        work = {
            each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]
        }
        gaps = [gap / 1000 for gap in visitor.page.evaluate("gaps")[1:]]
    report("frame gaps while the wall scrolls", gaps, "(60 Hz: 16.7)")
    print(f"{'CPU of that page’s main thread':36} {work['TaskDuration'] / SECONDS:.0%}")


def joining_and_the_wall(server: LiveServer) -> None:
    for name in ("join", "join, with empty caches"):
        room, before = Class(server.port), server.cpu_seconds()
        seconds = room.admit(STUDENTS, with_assets=name != "join")
        cpu = server.cpu_seconds() - before
        print(f"{f'{STUDENTS} {name}':36} {seconds:.1f} s, {cpu:.1f} s of server CPU (goal: 10 s)")
        if name == "join":
            room.close()
    for at, pupil in enumerate(list(room.students.values())[1:]):
        room.at(time.perf_counter() + 1.5 * at / STUDENTS, pupil.perturb)
    room.run(2)
    room.wall_delays.clear()
    room.restart_tally()
    room.run(SECONDS)
    report(f"wall behind {STUDENTS} running", room.wall_delays, "(goal: 250)")
    report("their clicks, while runs are saved", room.tally.clicks, "")
    assert not room.faults, room.faults
    scroll_the_wall(server, room)
    room.close()


def presenting(server: LiveServer) -> None:
    room = Class(server.port)
    room.admit(FOLLOWERS)
    teacher = room.teacher
    teacher.ask("setup", {"start": "3", "temperature": 1.5}, teacher.adopt)  # it never settles
    teacher.about_class("class_present", lambda answer, now: None)
    teacher.ask("play", {"speed": 20}, teacher.adopt)
    room.run(1.5)
    before = server.cpu_seconds()
    report(f"{FOLLOWERS} followers, 20 flips a second", room.stage_delays(), "(goal: p99 100)")
    cpu = (server.cpu_seconds() - before) / len(room.sent)
    print(f"{'server CPU to send them one flip':36} {cpu * 1000:.1f} ms")
    teacher.ask("pause", {}, teacher.adopt)
    room.run(0.5)
    room.at(0, teacher.step)
    report(f"{FOLLOWERS} followers, stepping", room.stage_delays(), "")
    room.close()


if __name__ == "__main__":
    server_core, own_core = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, {own_core})
    for measure in (joining_and_the_wall, presenting):
        with pinned(LiveServer, server_core) as (live,):
            measure(live)
