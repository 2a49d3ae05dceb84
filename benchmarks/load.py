"""How many students one core holds: python -m benchmarks.load [--quick] [--students N]

Students on real WebSockets over loopback make the lab page's own requests, with the inspector
open. They add new noise to a digit, run it at 20 flips a second, click once and start again,
with no rest. The server has one core and the students another, so this needs
Linux and two cores. Each row is a fresh server. A server holds a crowd if
  - every flip arrives once and in order, and every grid matches the server's;
  - 99% of clicks are answered within 100 ms;
  - the slowest student is shown at least 19 flips a second;
  - 99% of the messages of flips come within 100 ms of when the page needs them.
The crowd grows until that fails, and the gap is then halved. `textbook` is load_textbook.py.
It takes about five minutes, or two with --quick.
"""

import gc
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.load_students import Crowd, Student, TextbookStudent
from tests.live import LiveServer

MOST_STUDENTS = 10_000
WARM_UP_SECONDS = 2.5
HEADING = (
    f"{'server':12} students  click p50    p99  flips/s  late p99  flips/message  server CPU"
    "  µs/flip  kB/student  students' CPU"
)


class Textbook(LiveServer):
    def command(self) -> list[str]:
        return [sys.executable, "-m", "benchmarks.load_textbook"]


@dataclass
class Row:
    students: int
    click_p50: float
    click_p99: float
    slowest_rate: float
    late_p99: float
    flips_a_message: float
    server_cpu: float
    cpu_a_flip: float
    bytes_each: float
    own_cpu: float
    faults: list[str]

    @property
    def held(self) -> bool:
        in_time = max(self.click_p99, self.late_p99) <= 0.1
        return in_time and self.slowest_rate >= 19 and not self.faults

    def __str__(self) -> str:
        verdict = "held" if self.held else ", ".join(sorted(set(self.faults))) or "too slow"
        if self.own_cpu > 0.85:
            verdict += " (THE LOAD GENERATOR WAS THE LIMIT)"
        return (
            f"{self.students:8} {self.click_p50 * 1e3:7.1f} ms {self.click_p99 * 1e3:6.1f}"
            f" {self.slowest_rate:8.1f} {self.late_p99 * 1e3:6.0f} ms {self.flips_a_message:14.1f}"
            f" {self.server_cpu:11.0%} {self.cpu_a_flip * 1e6:8.1f} {self.bytes_each / 1e3:11.0f}"
            f" {self.own_cpu:14.0%}  {verdict}"
        )


def measure(servers: list[LiveServer], size: int, seconds: float, kind: type[Student]) -> Row:
    crowd = Crowd([server.port for server in servers], kind)
    crowd.grow_to(len(servers))  # the first student pays for training the network
    empty = sum(server.memory() for server in servers)
    if not crowd.grow_to(size):
        crowd.faults.append("not everyone got in")
    crowd.run(WARM_UP_SECONDS)
    crowd.restart_tally()
    began, own = sum(server.cpu_seconds() for server in servers), time.process_time()
    crowd.run(seconds)
    cpu = sum(server.cpu_seconds() for server in servers) - began
    own, tally = time.process_time() - own, crowd.tally
    row = Row(
        size,
        *np.percentile(tally.clicks or [np.inf], [50, 99]),
        min(each.flips / (each.seconds or 1) for each in crowd.students.values()),
        max(np.percentile(tally.delays or [np.inf], 99), 0),
        tally.flips / max(len(tally.delays), 1),
        cpu / seconds,
        cpu / max(tally.flips, 1),
        (sum(server.memory() for server in servers) - empty) / size,
        own / seconds,
        crowd.faults,
    )
    crowd.close()
    return row


@contextmanager
def pinned(kind: type[LiveServer], core: int) -> Iterator[list[LiveServer]]:
    own_cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as folder:
        os.sched_setaffinity(0, {core})  # the server and all its threads inherit this
        with kind(Path(folder, "data"), "--capacity", MOST_STUDENTS) as server:
            os.sched_setaffinity(0, own_cores)
            yield [server]


def trial(
    name: str,
    start: Callable[[], AbstractContextManager[list[LiveServer]]],
    kind: type[Student],
    seconds: float,
    size: int,
) -> bool:
    with start() as servers:
        row = measure(servers, size, seconds, kind)
    gc.collect()
    print(f"{name:12} {row}", flush=True)
    return row.held


def most_held(holds: Callable[[int], bool], size: int, precision: float) -> int:
    held, failed = 0, 0
    for _ in range(9):
        if holds(size):
            held = size
        else:
            failed = size
        if held == MOST_STUDENTS or (failed and failed - held <= max(held * precision, 25)):
            break
        size = (held + failed) / 2 if failed and held else size * (0.7 if failed else 1.4)
        size = min(int(round(size, -1)), MOST_STUDENTS)
    return held


def prepare() -> None:
    """Make this process fit to play thousands of students."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    gc.disable()  # a collection here would be counted against the server
    print(f"Load average before: {os.getloadavg()[0]:.2f}\n{HEADING}")


@click.command(help=__doc__)
@click.option("--quick", is_flag=True, help="Shorter rows, and a coarser search.")
@click.option("--students", type=click.IntRange(2, MOST_STUDENTS), help="Only this crowd.")
def main(quick: bool, students: int | None) -> None:
    *_, own_core, server_core = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {own_core})
    prepare()
    seconds, precision = (5, 0.2) if quick else (8, 0.06)
    ours, theirs = partial(pinned, LiveServer, server_core), partial(pinned, Textbook, server_core)
    textbook = partial(trial, "textbook", theirs, TextbookStudent, seconds)
    lab = partial(trial, "lab", ours, Student, seconds)
    for each in (textbook, lab):
        each(students or 300)
    if students:
        return
    baseline = most_held(textbook, 600, precision)
    held = most_held(lab, max(3 * baseline, 600), precision)
    print(f"\nThe textbook server held {baseline} students, and the lab {held}.")
    if baseline:
        print(f"That is {held / baseline:.1f} times as many.")


if __name__ == "__main__":
    main()
