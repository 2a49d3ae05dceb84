"""Whether memory and descriptors level off: python -m benchmarks.soak [--minutes 20]

One server on loopback, for Linux. 200 students run without rest, as in benchmarks.load, and each
second five of them vanish in mid-run and five others arrive. Each second one more loads the page,
joins a class, recalls on a network never seen before, and leaves. Every tenth of those goes
silent instead, as a locked phone does. Each minute the class is deleted and a new one begins.
It passes if, over the second half, memory grew by under 3% and descriptors by under 20.
"""

import itertools
import random
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

import click

from benchmarks.load_students import Crowd
from tests.live import LiveServer
from tests.wire import Browser, Wire

STUDENTS = 200
LEAVING_A_SECOND = 5
seeds = itertools.count()


def visit(server: LiveServer, code: str, silent: deque[Wire]) -> None:
    browser, seed = Browser(server.url).join(code), next(seeds)
    tab = browser.tab()
    tab.do("class_join", code=code)
    tab.recall(speed=10**6, patterns=f"random-12x10-8-{seed}", start="1")
    tab.drop()
    if seed % 10 == 0:
        silent.append(browser.tab(deaf=True))
        silent[-1].tell("setup", temperature=2.0, max_sweeps=10**6)
        silent[-1].tell("play", speed=100)
        if len(silent) > 20:
            silent.popleft().drop()
    browser.session.close()


def one_minute(server: LiveServer, crowd: Crowd, silent: deque[Wire]) -> None:
    end, teacher = time.monotonic() + 60, Browser(server.url)
    code = teacher.create_class()
    wall = teacher.tab()
    wall.do("class_watch", code=code)
    while time.monotonic() < end:
        for student in random.sample(list(crowd.students.values()), LEAVING_A_SECOND):
            crowd.remove(student)
        visit(server, code, silent)
        crowd.run(0.9)
    wall.do("class_delete", code=code)
    wall.drop()


@click.command(help=__doc__)
@click.option("--minutes", type=click.IntRange(2, 240), default=20)
def main(minutes: int) -> None:
    samples = []
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder, "data")) as server:
        crowd, silent = Crowd([server.port]), deque[Wire]()
        crowd.grow_to(STUDENTS)
        print("minute  memory MB  descriptors   runs  faults")
        for minute in range(1, minutes + 1):
            crowd.restart_tally()
            one_minute(server, crowd, silent)
            samples.append((server.memory() / 1e6, server.descriptors()))
            memory, descriptors = samples[-1]
            runs, faults = crowd.tally.runs, len(crowd.faults)
            print(f"{minute:6} {memory:10.1f} {descriptors:12} {runs:6} {faults:7}", flush=True)
        errors = server.errors()
    earlier_memory, earlier_descriptors = samples[minutes // 2 - 1]
    growth, more = memory / earlier_memory - 1, descriptors - earlier_descriptors
    print(f"Over the second half: memory {growth:+.1%}, descriptors {more:+}.")
    print(f"Faults: {sorted(set(crowd.faults)) or 'none'}. The server's log: {errors or 'empty'}")
    sys.exit(growth >= 0.03 or more >= 20 or bool(crowd.faults or errors))


if __name__ == "__main__":
    main()
