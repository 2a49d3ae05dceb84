"""Experiments under way. Identical requests share one job, which stops when nobody follows it."""

import copy
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.experiments.experiment import Experiment, Tally
from hopfield_lab.webapp.server import event_loop, fair_share, workers
from hopfield_lab.webapp.server.fair_share import Requester, working_for
from hopfield_lab.webapp.web.messages import Payload

Listener = Callable[["Job"], None]

MOST_RUNNING = 500
KEPT_RESULTS = 64
CHUNK_TIMEOUT = 300
SHORTEST_PAUSE = 0.1
REPORTS_SHARE = 0.1
"""The share of the event loop's time that all the jobs together may spend on reports."""
ROWS_AT_ONCE = 100

log = logging.getLogger(__name__)


class Job:
    def __init__(self, key: str, experiment: Experiment) -> None:
        self.key = key
        self.experiment = experiment
        self.listeners: dict[Hashable, Listener] = {}
        self.error: InputError | None = None
        self.total = experiment.total
        self.report: Payload = {"done": 0, "total": self.total, "rows": []}
        """Each row is its columns' values, then its pick, then whether it is a summary."""
        self._tally: Tally = {}
        self._done = 0
        self._chunks = enumerate(experiment.chunks())
        self._early: dict[int, tuple[int, Tally]] = {}
        self._next = 0
        self._news = event_loop.Alarm()
        self._person = fair_share.current().person

    @property
    def over(self) -> bool:
        return self.error is not None or self.report["done"] == self.total

    def work(self) -> None:
        """Feed one worker. Several of these run at once, and take chunks from the same list."""
        try:
            for number, chunk in self._chunks:
                if self.error:
                    return
                with working_for(Requester(self._person, lambda: bool(self.error))):
                    part = workers.run(self.experiment.run, chunk, timeout=CHUNK_TIMEOUT)
                self._early[number] = len(chunk.trials), part
                while self._next in self._early:
                    trials, part = self._early.pop(self._next)
                    self.experiment.add(self._tally, part)
                    self._done += trials
                    self._next += 1
                if self._done == self.total or (self._done and not self.report["done"]):
                    self._news.ring()
        except InputError as error:
            self.stop(error)
        except Exception:
            log.exception("An experiment failed")
            self.stop(InputError("Something went wrong on the server.", code="server"))

    def stop(self, error: InputError) -> None:
        self.error = self.error or error.with_traceback(None)
        self._news.ring()

    def keep_reporting(self, jobs_running: Callable[[], int]) -> None:
        pause = SHORTEST_PAUSE
        told_of_end = False
        while not told_of_end:
            self._news.wait(pause)
            if self.error or self._done > self.report["done"]:
                began = time.thread_time()
                self.report = self._make_report()
                told_of_end = self.over
                for listener in tuple(self.listeners.values()):
                    listener(self)
                cost = time.thread_time() - began
                pause = min(max(SHORTEST_PAUSE, cost / REPORTS_SHARE * jobs_running()), 3)
        self._tally = {}

    def _make_report(self) -> Payload:
        done, rows = self._done, []
        for row in self.experiment.rows(dict(self._tally)):
            rows.append([*map(row.values.get, self.experiment.columns), row.pick, row.summary])
            if len(rows) % ROWS_AT_ONCE == 0:
                event_loop.sleep()
        return {"done": done, "total": self.total, "rows": rows}


class Jobs:
    def __init__(self) -> None:
        self.running: dict[str, Job] = {}
        self._finished: OrderedDict[str, Job] = OrderedDict()
        self._followed: dict[Hashable, Job] = {}

    def follow(self, who: Hashable, key: str, experiment: Experiment, listener: Listener) -> Job:
        """Start the job, or join it, in place of the one that `who` was following."""
        job = self.running.get(key) or self._finished.get(key) or self._start(key, experiment)
        if self._followed.get(who) is not job:
            self.leave(who)
        if key in self._finished:
            self._finished.move_to_end(key)
        else:
            job.listeners[who] = listener
            self._followed[who] = job
        return job

    def leave(self, who: Hashable) -> None:
        if job := self._followed.pop(who, None):
            del job.listeners[who]
            if not job.listeners and not job.over:
                del self.running[job.key]
                job.stop(InputError("The work was cancelled.", code="cancelled"))

    def finish(self, key: str, experiment: Experiment) -> Job:
        """Wait for the whole result."""
        alarm = event_loop.Alarm()
        job = self.follow(alarm, key, experiment, lambda job: alarm.ring())
        try:
            while not job.over:
                alarm.wait(fair_share.LOOK_SECONDS)
                fair_share.current().check()
        finally:
            self.leave(alarm)
        if job.error:
            raise copy.copy(job.error)  # the job's own would form a cycle with its traceback
        return job

    def _start(self, key: str, experiment: Experiment) -> Job:
        if len(self.running) >= MOST_RUNNING:
            raise InputError("The server is very busy. Try again in a minute.", code="busy")
        job = self.running[key] = Job(key, experiment)
        for _ in range(workers.WORKERS):
            event_loop.spawn(job.work)
        event_loop.spawn(self._report_until_over, job)
        return job

    def _report_until_over(self, job: Job) -> None:
        job.keep_reporting(self.running.__len__)
        if self.running.get(job.key) is job:
            del self.running[job.key]
        if not job.error:
            self._finished[job.key] = job
            if len(self._finished) > KEPT_RESULTS:
                self._finished.popitem(last=False)
