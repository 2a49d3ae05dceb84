"""Whether memory stays within its bound: python -m benchmarks.soak [--minutes 20]

One server on loopback, for Linux. 200 students run without rest, as in benchmarks.load, and each
second five of them vanish in mid-run and five others arrive. Each second one more loads the page,
joins a class, recalls on a network never seen before, and leaves. Every tenth of those goes
silent instead, as a locked phone does. Each minute the class is deleted and a new one begins.
Meanwhile a careless student does all that is in benchmarks.careless, again and again.
It passes if memory, with the worker processes, stays under 3 GB, and if once all have left it is
within 300 MB of its level before the careless student came, and descriptors within 20.
"""

import itertools
import random
import sys
import tempfile
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from benchmarks.careless import ACTIONS, Lesson, Peak, memory, upload
from benchmarks.load_students import Crowd
from tests.live import LiveServer
from tests.wire import Browser, Wire

STUDENTS = 200
LEAVING_A_SECOND = 5
MOST_MEGABYTES = 3000
MOST_KEPT = 300
REST_SECONDS = 80
"""Large idle networks are forgotten within this time."""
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


def be_careless(server: LiveServer, end: float) -> None:
    for action in itertools.cycle(ACTIONS):
        if time.monotonic() > end:
            return
        lesson = Lesson(server)
        print(f"       {action}: {getattr(lesson, action)()}", flush=True)
        lesson.close_tabs()


@click.command(help=__doc__)
@click.option("--minutes", type=click.IntRange(1, 240), default=20)
def main(minutes: int) -> None:
    with tempfile.TemporaryDirectory() as folder, LiveServer(Path(folder, "data")) as server:
        # A level to return to has the worker processes in it.
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: upload(Browser(server.url), b"10\n01\n"), range(4)))
        crowd, silent, peak = Crowd([server.port]), deque[Wire](), Peak(server)
        crowd.grow_to(STUDENTS)
        level, descriptors = memory(server), server.descriptors() - STUDENTS
        print("minute  memory MB  descriptors   runs  faults")
        with ThreadPoolExecutor(1) as pool:
            careless = pool.submit(be_careless, server, time.monotonic() + 60 * minutes)
            for minute in range(1, minutes + 1):
                crowd.restart_tally()
                one_minute(server, crowd, silent)
                figures = f"{memory(server):10.1f} {server.descriptors():12} {crowd.tally.runs:6}"
                print(f"{minute:6} {figures} {len(crowd.faults):7}", flush=True)
            crowd.close()
            careless.result()
        for tab in silent:
            tab.drop()
        time.sleep(REST_SECONDS)
        after, more, errors = memory(server), server.descriptors() - descriptors, server.errors()
    print(f"Memory: {level:.0f} MB before, {peak.megabytes:.0f} at most, {after:.0f} after.")
    print(f"Descriptors: {more:+}. Faults: {sorted(set(crowd.faults)) or 'none'}.")
    print(f"The server's log: {errors or 'empty'}")
    is_bounded = peak.megabytes < MOST_MEGABYTES and after - level < MOST_KEPT and more < 20
    sys.exit(not is_bounded or bool(crowd.faults or errors))


if __name__ == "__main__":
    main()
