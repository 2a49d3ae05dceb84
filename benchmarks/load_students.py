"""Thousands of students in one thread, each on a WebSocket of its own, for Linux.

A general client library would cost more than the server does, so this speaks just enough of the
protocol. Each student keeps its own grid from the flips, and compares it with the server's.
tests/browser/test_lab_requests.py holds their requests equal to those of the lab page.
"""

import heapq
import http.client
import itertools
import math
import random
import re
import secrets
import select
import socket
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

import msgspec

from hopfield_lab.webapp.features.lab.trials import wait_among

SPEED = 20
CELLS = 120
DRAWING_GAP = 0.95 / SPEED  # as static/js/shared/run/store.js spaces flips out
ARRIVING_AT_ONCE = 50
SECONDS_A_RUN = 1.5
NOISE = {"pmax1": 0.75, "pmax2": 0.75}
HANDSHAKE = (
    b"GET /socket.io/?EIO=4&transport=websocket HTTP/1.1\r\nHost: localhost\r\n"
    b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: aG9wZmllbGQgbGFiIGtleQ==\r\nCookie: %b\r\n\r\n"
)


class Heard(msgspec.Struct, gc=False):
    """The fields that a student reads, of any message."""

    ok: bool = True
    run: str = ""
    seq: int = 0
    state: str = ""
    neurons: tuple[int, ...] = ()
    setup: dict[str, object] | None = None
    edits: msgspec.Raw = msgspec.Raw(b"[]")
    verdict: msgspec.Raw = msgspec.Raw(b"null")


read_event = msgspec.json.Decoder(tuple[str, Heard]).decode
read_answer = msgspec.json.Decoder(tuple[Heard]).decode


def frame(text: bytes) -> bytes:
    """A WebSocket text frame of under 64 kB. Its mask is zero, so the text stays as it is."""
    size = bytes([128 + len(text)]) if len(text) < 126 else b"\xfe" + len(text).to_bytes(2)
    return b"\x81" + size + bytes(4) + text


@dataclass
class Tally:
    clicks: list[float] = field(default_factory=list)
    """Each round trip, in seconds."""
    delays: list[float] = field(default_factory=list)
    """For each message of flips, how long the page would have stood still waiting for it."""
    flips: int = 0
    runs: int = 0


class Student:
    """Presses New noise, clicks once during the run, watches it to its end, and starts again."""

    def __init__(self, crowd: "Crowd", port: int) -> None:
        self.crowd = crowd
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(HANDSHAKE % self.cookie().encode())
        self.unread = b""
        self.upgraded = self.arrived = self.leaving = self.clicking = False
        self.answers: list[Callable[[Heard, float], None]] = []
        self.snapshot = Heard()
        self.settled: Heard | None = None
        self.seq, self.grid = 0, 0
        self.grids: dict[int, int] = {}
        """After each number of flips."""
        self.began = self.drawn_until = self.click_due = self.trials_due = 0.0
        self.trials: list[object] = []
        self.flips, self.seconds = 0, 0.0
        """Drawn, and spent playing, in the runs finished since the tally began."""

    def cookie(self) -> str:
        return f"{self.crowd.guest_cookie}={secrets.token_urlsafe(24)}"

    def receive(self, data: bytes, now: float) -> None:
        data, at = self.unread + data, 0
        if not self.upgraded and b"\r\n\r\n" in data:
            self.upgraded, at = True, data.index(b"\r\n\r\n") + 4
        while self.upgraded and at + 2 <= len(data):
            size, start = data[at + 1], at + 2
            if size == 126:
                size, start = int.from_bytes(data[start : start + 2]), start + 2
            if start + size > len(data):
                break
            at = start + size
            self.hear(data[start:at], now)
        self.unread = data[at:]

    def hear(self, packet: bytes, now: float) -> None:
        kind = packet[:2]
        if kind == b"42":
            event, heard = read_event(packet[2:])
            if event == "flips":
                self.draw(heard, now)
            elif event == "settled":
                self.check(heard, self.grid)
                self.settled = heard
                self.crowd.at(self.drawn_until, self.finish)
        elif kind == b"43":
            (heard,) = read_answer(packet[3:])
            self.answers.pop(0)(heard, now)
        elif kind == b"2":
            self.socket.sendall(frame(b"3"))
        elif kind == b"0{":
            self.socket.sendall(frame(b"40"))
        elif kind == b"40":
            self.ask("restore", {"setup": {"start": "3", **NOISE}}, self.open_panels)
        else:
            self.crowd.faults.append(f"unexpected packet {packet[:80]!r}")

    def ask(self, event: str, message: object, then: Callable[[Heard, float], None]) -> None:
        self.answers.append(then)  # answers come in order, so one id does for all
        self.socket.sendall(frame(b"421" + msgspec.json.encode([event, message])))

    def accepted(self, answer: Heard, now: float) -> None:
        if not answer.ok:
            self.crowd.faults.append("a request was refused")

    def check(self, heard: Heard, grid: int) -> None:
        if not heard.ok or int(heard.state[::-1], 2) != grid:
            self.crowd.faults.append("a grid differs from the server's")

    def adopt(self, snapshot: Heard, now: float) -> None:
        self.accepted(snapshot, now)
        self.snapshot, self.seq, self.settled = snapshot, snapshot.seq, None
        self.grid = int(snapshot.state[::-1] or "0", 2)
        self.grids = {self.seq: self.grid}

    def open_panels(self, snapshot: Heard, now: float) -> None:
        self.ask("trial_add", {"trials": []}, self.accepted)
        self.ask("inspector", {"on": True, "neuron": None}, self.arrive)

    def arrive(self, answer: Heard, now: float) -> None:
        self.arrived = True
        self.crowd.arriving -= 1
        self.crowd.at(now + random.uniform(0, SECONDS_A_RUN), self.perturb)

    def perturb(self, now: float) -> None:
        self.settled, self.click_due = None, math.inf
        self.ask("perturb", {**NOISE, "speed": SPEED}, self.watch)

    def watch(self, snapshot: Heard, now: float) -> None:
        self.adopt(snapshot, now)
        self.began, self.drawn_until = now, now - DRAWING_GAP
        self.click_due = now + random.uniform(0.1, 1)
        self.crowd.at(self.click_due, self.click)

    def draw(self, flips: Heard, now: float) -> None:
        if (flips.run, flips.seq) != (self.snapshot.run, self.seq):
            self.crowd.faults.append("a flip was lost, repeated or out of order")
        for neuron in flips.neurons:
            self.seq += 1
            self.grid = self.grids[self.seq] = self.grid ^ 1 << neuron
        count, tally = len(flips.neurons), self.crowd.tally
        tally.flips += count
        tally.delays.append(now - self.drawn_until - 1 / SPEED)
        self.drawn_until = max(now, self.drawn_until + DRAWING_GAP) + (count - 1) * DRAWING_GAP

    def click(self, now: float) -> None:
        if now < self.click_due:
            return  # that run was over before its click
        seen = max(self.seq - math.ceil(max(self.drawn_until - now, 0) / DRAWING_GAP), 0)
        cell = random.randrange(CELLS)
        ink = not self.grids[seen] >> cell & 1

        def answered(snapshot: Heard, now: float) -> None:
            self.crowd.tally.clicks.append(now - clicked_at)
            self.check(snapshot, self.grids[self.resume(seen, now)] & ~(1 << cell) | ink << cell)
            self.adopt(snapshot, now)
            self.clicking = False

        self.clicking, self.click_due, clicked_at = True, math.inf, time.perf_counter()
        place = {"at_start": False, "run": self.snapshot.run, "seq": seen, "speed": SPEED}
        self.ask("edit", {"cells": [cell], "value": 1 if ink else -1, **place}, answered)

    def resume(self, seen: int, now: float) -> int:
        """A click was answered. Returns the flip at which it must have landed."""
        self.crowd.tally.flips -= self.seq - seen
        self.drawn_until = now - DRAWING_GAP
        return seen

    def finish(self, now: float) -> None:
        if not self.settled or self.clicking or now < self.drawn_until:
            return
        self.crowd.tally.runs += 1
        self.flips += self.seq
        self.seconds += self.drawn_until + DRAWING_GAP - self.began
        self.keep_trial(now)
        self.perturb(now)

    def keep_trial(self, now: float) -> None:
        """A student starts at any point of the wait between two writes, as if long at work."""
        setups = [self.snapshot.setup]
        if not self.trials_due:
            wait = wait_among(self.crowd.wanted)
            waited = random.uniform(0, wait)
            self.trials_due = now + wait - waited
            setups += [setups[0] | {"seed": seed} for seed in range(int(waited / SECONDS_A_RUN))]
        if not self.trials:
            self.crowd.at(self.trials_due, self.send_trials)
        for setup in setups:
            recipe = {"setup": setup, "edits": self.snapshot.edits, "seq": 0}
            self.trials.append({"recipe": recipe, "verdict": self.settled.verdict})

    def send_trials(self, now: float) -> None:
        self.ask("trial_add", {"trials": self.trials}, self.accepted)
        self.trials, self.trials_due = [], now + wait_among(self.crowd.wanted)


class TextbookStudent(Student):
    """The textbook server is spared the trials, and its clicks land wherever the run has got to."""

    def resume(self, seen: int, now: float) -> int:
        if self.settled:
            self.drawn_until = max(self.drawn_until, now - DRAWING_GAP)
        return self.seq

    def keep_trial(self, now: float) -> None:
        pass


def guest_cookie_name(port: int) -> str:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        connection.request("GET", "/")
        found = re.search(
            r"hopfield_guest\w*", connection.getresponse().getheader("Set-Cookie", "")
        )
    return found[0] if found else "guest"


class Crowd:
    def __init__(self, ports: list[int], kind: type[Student] = Student) -> None:
        self.students: dict[int, Student] = {}
        self.wanted = self.arriving = 0
        self.tally = Tally()
        self.faults: list[str] = []
        self.guest_cookie = guest_cookie_name(ports[0])
        self._ports, self._kind = itertools.cycle(ports), kind
        self._poller = select.epoll()
        self._timers: list[tuple[float, int, Callable[[float], None]]] = []
        self._numbers = itertools.count()

    def at(self, when: float, action: Callable[[float], None]) -> None:
        heapq.heappush(self._timers, (when, next(self._numbers), action))

    def grow_to(self, size: int, patience: float = 30) -> bool:
        """Returns whether they all got in."""
        self.wanted, deadline = size, time.perf_counter() + patience
        while (len(self.students) < size or self.arriving) and time.perf_counter() < deadline:
            self.run(0.05)
        return len(self.students) >= size and not self.arriving

    def run(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (now := time.perf_counter()) < end:
            while len(self.students) < self.wanted and self.arriving < ARRIVING_AT_ONCE:
                student = self._kind(self, next(self._ports))
                self.students[student.socket.fileno()] = student
                self._poller.register(student.socket, select.EPOLLIN)
                self.arriving += 1
            while self._timers and self._timers[0][0] <= now:
                action = heapq.heappop(self._timers)[2]
                if not action.__self__.leaving:
                    action(now)
            ready = self._poller.poll(0)
            for descriptor, _ in ready:
                student = self.students[descriptor]
                if data := student.socket.recv(65_536):
                    student.receive(data, time.perf_counter())
                else:
                    self.faults.append("the server closed a connection")
                    self.remove(student)
            if len(ready) < 8:
                time.sleep(0.0003)  # to wait in poll would make each of the server's sends wake us

    def restart_tally(self) -> None:
        self.tally = Tally()
        for student in self.students.values():
            student.flips, student.seconds = 0, 0.0

    def remove(self, student: Student) -> None:
        del self.students[student.socket.fileno()]
        self.arriving -= not student.arrived
        student.leaving = True
        student.socket.close()

    def close(self) -> None:
        for student in list(self.students.values()):
            self.remove(student)
        self._poller.close()
