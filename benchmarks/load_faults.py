"""What one bad client costs everyone else: python -m benchmarks.load_faults

300 students work as in benchmarks.load, and each row gives their figures while another process
makes a nuisance of itself for the whole time, on the students' core. It takes about two minutes.
"""

import multiprocessing
import os
from collections.abc import Callable
from functools import partial

from benchmarks.load import measure, pinned, prepare
from benchmarks.load_students import Crowd, Heard, Student, frame
from tests.live import LiveServer
from tests.wire import ENDLESS, Wire

STUDENTS = 300
SECONDS = 6
LARGE = {"patterns": "random-64x64-20-1", "rule": "projection", "pmax1": 0.7, "pmax2": 0.7}
MOST_SENT = 200_000
LONG_RUN = b'42["restore",{"setup":{"temperature":2.0,"max_sweeps":9999},"time":50000}]'


def flood(packet: bytes, server: LiveServer, *, reads: bool = True) -> None:
    tab = Wire(server.url, deaf=not reads)
    tab.tell("setup", **LARGE)
    for _ in range(MOST_SENT):
        tab.link.sock.sendall(frame(packet) * 20)


def stop_reading(server: LiveServer) -> None:
    tab = Wire(server.url, deaf=True)
    tab.tell("setup", **ENDLESS)
    tab.tell("play", speed=10**6)
    multiprocessing.Event().wait(60)


class Idle(Student):
    def arrive(self, snapshot: Heard, now: float) -> None:
        self.arrived = True
        self.crowd.arriving -= 1


def come_and_go(server: LiveServer) -> None:
    for _ in range(50):
        crowd = Crowd([server.port], Idle)
        crowd.grow_to(STUDENTS)
        crowd.run(1)
        crowd.close()


NUISANCES: dict[str, Callable[[LiveServer], None]] = {
    "none": lambda server: None,
    "deaf": stop_reading,
    "unread acks": partial(flood, b'421["snapshot"]', reads=False),
    "64x64 seeks": partial(flood, b'42["seek",{"seq":0}]'),
    "restores": partial(flood, LONG_RUN),
    "junk": partial(flood, b"42{"),
    "60 kB each": partial(flood, b'42["draw",{"state":"%b"}]' % (b"1" * 60_000)),
    "300 rejoin": come_and_go,
}


def main() -> None:
    *_, own_core, server_core = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {own_core})
    prepare()
    for name, nuisance in NUISANCES.items():
        with pinned(LiveServer, server_core) as servers:
            process = multiprocessing.get_context("fork").Process(target=nuisance, args=servers)
            process.start()
            print(f"{name:12} {measure(servers, STUDENTS, SECONDS, Student)}", flush=True)
            process.kill()
            process.join()


if __name__ == "__main__":
    main()
