"""A class hands in all at once: python -m benchmarks.worksheet

300 students of one class, each on a WebSocket over loopback, make one request each, spread evenly
over ten seconds; or, as when a teacher opens a task, all in the same instant. The teacher's table
is open. Meanwhile a bystander clicks a cell of their own lab 50 times a second. The answers are
worked out beforehand, from the seeds in the database. At the end the server is killed, and the
right answers on disk are counted. The server has one core, and the clients another (Linux only).
"""

import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import msgspec
import numpy as np
import websocket

from benchmarks.classroom import Browser
from benchmarks.load import pinned
from hopfield_lab.webapp.features.worksheet.sheet import Task, problem_for
from hopfield_lab.webapp.features.worksheet.sheet_file import built_in
from hopfield_lab.webapp.runs.networks import Networks
from hopfield_lab.webapp.web.messages import Payload
from tests.live import LiveServer

STUDENTS, SECONDS, CLICK_INTERVAL = 300, 10, 0.02


class Tab:
    def __init__(self, port: int, cookie: str | None = None) -> None:
        address = f"ws://127.0.0.1:{port}/socket.io/?EIO=4&transport=websocket"
        self.socket = websocket.create_connection(
            address, 60, cookie=cookie, skip_utf8_validation=True, http_no_proxy=["127.0.0.1"]
        )
        self.socket.send("40")
        self.wait_for("40")

    def wait_for(self, prefix: str) -> str:
        while not (packet := str(self.socket.recv())).startswith(prefix):
            if packet == "2":
                self.socket.send("3")
        return packet

    def ask(self, event: str, message: Payload) -> float:
        """The milliseconds until the request is acknowledged."""
        began = time.perf_counter()
        self.socket.send(b"421" + msgspec.json.encode([event, message]))
        answer = self.wait_for("431")
        assert answer.startswith('431[{"ok":true'), answer
        return (time.perf_counter() - began) * 1000


def right_answer(networks: Networks, task: Task, seed: str) -> Payload:
    [answer] = problem_for(networks, task, seed).solve()
    return {"task": task.id, "values": answer.values, "recipe": answer.recipe}


def column(live: LiveServer, query: str) -> list[str]:
    with closing(sqlite3.connect(live.data / "lab.sqlite")) as database:
        return [value for (value,) in database.execute(query)]


class Class:
    def __init__(self, port: int) -> None:
        owner = Browser(port)
        self.code = owner.fetch("/class/new", "Benchmark").getheader("Location").split("/")[2]
        self.tabs = []
        for number in range(STUDENTS):
            browser = Browser(port)
            browser.fetch(f"/c/{self.code}", f"S{number}")
            self.tabs.append(Tab(port, browser.cookie))
            self.tabs[-1].ask("sheet_open", {"code": self.code})
        self.teacher, self.bystander = Tab(port, owner.cookie), Tab(port)
        self.teacher.ask("sheet_watch", {"code": self.code})

    def round(self, title: str, event: str, messages: list[Payload], seconds: float) -> None:
        start = time.perf_counter() + 0.5

        def act(place: int) -> float:
            time.sleep(max(start + seconds * place / STUDENTS - time.perf_counter(), 0))
            return self.tabs[place].ask(event, {"code": self.code, **messages[place]})

        clicks: list[float] = []
        with ThreadPoolExecutor(STUDENTS) as pool:
            asked = [pool.submit(act, place) for place in range(len(messages))]
            time.sleep(max(start - time.perf_counter(), 0))
            while time.perf_counter() < start + seconds or not all(each.done() for each in asked):
                stroke = {"cells": [0], "value": (-1) ** len(clicks)}
                clicks.append(self.bystander.ask("edit", stroke))
                time.sleep(CLICK_INTERVAL)
        self.teacher.ask("snapshot", {})  # reads the table's news, and answers the server's ping
        waits = [each.result() for each in asked] or [0]
        figures = [*np.percentile(waits, [50, 99]), *np.percentile(clicks, [50, 99, 100])]
        print(f"{title:38}" + "".join(f"{figure:11.1f}" for figure in figures))


def measure(live: LiveServer) -> None:
    tasks = {task.kind: task for task in built_in().tasks}
    room, networks = Class(live.port), Networks(lambda name: None)
    seeds = column(live, "SELECT seed FROM papers ORDER BY student_id")
    numbers, runs = (
        [right_answer(networks, tasks[kind], seed) for seed in seeds]
        for kind in ("weight", "morph")
    )
    trials = {"task": tasks["which_noise"].id, "series": "ink", "noise": 38}
    heads = ("answer p50", "answer p99", "click p50", "click p99", "click max")
    print(f"{'milliseconds':38}" + "".join(f"{head:>11}" for head in heads))
    room.round("Nobody hands in", "", [], 2)
    room.round("A number each, in 10 s", "sheet_answer", numbers, SECONDS)
    room.round("All open task 9 at once", "sheet_open", [{"task": tasks["morph"].id}] * STUDENTS, 0)
    room.round("200 trials each, in 10 s", "sheet_measure", [trials] * STUDENTS, SECONDS)
    room.round("A run each, in 10 s", "sheet_answer", runs, SECONDS)
    live.process.kill()
    live.process.wait()
    kept = len(column(live, "SELECT task FROM progress WHERE solved"))
    print(f"Right answers on disk after a kill: {kept} of {2 * STUDENTS}")


if __name__ == "__main__":
    cores = sorted(os.sched_getaffinity(0))
    with pinned(LiveServer, cores[0]) as [server]:
        os.sched_setaffinity(0, {cores[-1]})
        measure(server)
