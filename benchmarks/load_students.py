"""Thousands of students in one thread, each on a WebSocket of its own, for Linux.

A general client library would cost more than the server does, so this speaks just enough of the
protocol. Each student keeps its own grid from the flips, and compares it with the server's.
"""

import heapq
import itertools
import math
import random
import select
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

SPEED = 20
CELLS = 120
DRAWING_GAP = 0.95 / SPEED  # as static/js/shared/run/store.js spaces flips out
ARRIVING_AT_ONCE = 50
HANDSHAKE = (
    b"GET /socket.io/?EIO=4&transport=websocket HTTP/1.1\r\nHost: localhost\r\n"
    b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: aG9wZmllbGQgbGFiIGtleQ==\r\n\r\n"
)


class Heard(msgspec.Struct, gc=False):
    """The fields that a student reads, of any message."""

    ok: bool = True
    run: str = ""
    seq: int = 0
    state: str = ""
    neurons: tuple[int, ...] = ()
    wait: float = 0.0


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
    """Perturbs, plays, clicks once during the run, watches it to its end, and starts again."""

    handshake = HANDSHAKE

    def __init__(self, crowd: "Crowd", port: int) -> None:
        self.crowd = crowd
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.sendall(self.handshake)
        self.unread = b""
        self.upgraded = self.arrived = self.leaving = False
        self.settled = self.clicked = False
        self.answers: list[Callable[[Heard, float], None]] = []
        self.run, self.seq, self.grid = "", 0, 0
        self.began = self.drawn_until = self.clicked_at = 0.0
        self.flips, self.seconds = 0, 0.0
        """Drawn, and spent playing, in the runs finished since the tally began."""
        self.run_flips = 0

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
                self.settled = True
                self.crowd.at(self.drawn_until, self.finish)
        elif kind == b"43":
            (heard,) = read_answer(packet[3:])
            self.answers.pop(0)(heard, now)
        elif kind == b"2":
            self.socket.sendall(frame(b"3"))
        elif kind == b"0{":
            self.socket.sendall(frame(b"40"))
        elif kind == b"40":
            self.ask(b'"setup",{"start":"3"}', self.arrive)
        else:
            self.crowd.faults.append(f"unexpected packet {packet[:80]!r}")

    def ask(self, request: bytes, then: Callable[[Heard, float], None]) -> None:
        self.answers.append(then)  # answers come in order, so one id does for all
        self.socket.sendall(frame(b"421[%b]" % request))

    def check(self, heard: Heard, grid: int) -> None:
        if not heard.ok or int(heard.state[::-1], 2) != grid:
            self.crowd.faults.append("a grid differs from the server's")

    def adopt(self, snapshot: Heard) -> None:
        if not snapshot.ok:
            self.crowd.faults.append("a request was refused")
        self.run, self.seq = snapshot.run, snapshot.seq
        self.grid = int(snapshot.state[::-1] or "0", 2)

    def arrive(self, snapshot: Heard, now: float) -> None:
        self.arrived = True
        self.crowd.arriving -= 1
        self.crowd.at(now + random.uniform(0, 1.5), self.perturb)

    def perturb(self, now: float) -> None:
        self.settled = self.clicked = False
        self.ask(b'"perturb",{"pmax1":0.75,"pmax2":0.75}', self.play)

    def play(self, snapshot: Heard, now: float) -> None:
        self.adopt(snapshot)
        self.ask(b'"play",{"speed":%d}' % SPEED, self.watch)

    def watch(self, snapshot: Heard, now: float) -> None:
        self.adopt(snapshot)
        self.settled, self.run_flips = False, 0
        self.began, self.drawn_until = now, now - DRAWING_GAP
        if not self.clicked:
            self.crowd.at(now + random.uniform(0.1, 1), self.click)

    def draw(self, flips: Heard, now: float) -> None:
        if (flips.run, flips.seq) != (self.run, self.seq):
            self.crowd.faults.append("a flip was lost, repeated or out of order")
        for neuron in flips.neurons:
            self.grid ^= 1 << neuron
        count, tally = len(flips.neurons), self.crowd.tally
        self.seq += count
        self.run_flips += count
        tally.flips += count
        tally.delays.append(now - self.drawn_until - 1 / SPEED)
        self.drawn_until = max(now, self.drawn_until + DRAWING_GAP) + (count - 1) * DRAWING_GAP

    def click(self, now: float) -> None:
        cell = random.randrange(CELLS)
        ink = not self.grid >> cell & 1

        def answered(snapshot: Heard, now: float) -> None:
            self.crowd.tally.clicks.append(now - self.clicked_at)
            self.check(snapshot, self.grid & ~(1 << cell) | ink << cell)
            self.clicked = True
            self.after_click(snapshot, now)

        self.clicked_at = time.perf_counter()
        self.ask(b'"edit",{"cells":[%d],"value":%d}' % (cell, 1 if ink else -1), answered)

    def after_click(self, snapshot: Heard, now: float) -> None:
        self.adopt(snapshot)
        if self.settled:
            self.crowd.at(self.drawn_until, self.finish)

    def finish(self, now: float) -> None:
        if not (self.settled and self.clicked) or now < self.drawn_until:
            return
        self.crowd.tally.runs += 1
        self.flips += self.run_flips
        self.seconds += self.drawn_until + DRAWING_GAP - self.began
        self.settled = False
        self.perturb(now)


class PageStudent(Student):
    """Adds what the lab page does: a click is seek, edit and play, and the inspector is open."""

    def on_screen(self, now: float) -> int:
        return max(self.seq - math.ceil(max(self.drawn_until - now, 0) / DRAWING_GAP), 0)

    def click(self, now: float) -> None:
        def paused(snapshot: Heard, now: float) -> None:
            self.adopt(snapshot)
            self.settled = False
            Student.click(self, now)

        self.ask(b'"seek",{"seq":%d}' % self.on_screen(now), paused)

    def after_click(self, snapshot: Heard, now: float) -> None:
        self.play(snapshot, now)

    def arrive(self, snapshot: Heard, now: float) -> None:
        super().arrive(snapshot, now)
        self.crowd.at(now + random.uniform(1.5, 3), self.inspect)

    def inspect(self, now: float, *, again: bool = True) -> None:
        def answered(answer: Heard, now: float) -> None:
            if again:
                self.crowd.at(now + (answer.wait or 0.4), self.inspect)

        self.ask(b'"inspect",{"seq":%d}' % max(self.on_screen(now), 1), answered)

    def perturb(self, now: float) -> None:
        if self.seq:
            self.inspect(now, again=False)  # the page asks about a run's last flip
        super().perturb(now)


class Crowd:
    def __init__(self, ports: list[int], kind: type[Student] = Student) -> None:
        self.students: dict[int, Student] = {}
        self.wanted = self.arriving = 0
        self.tally = Tally()
        self.faults: list[str] = []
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
