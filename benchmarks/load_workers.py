"""What a second worker adds: python -m benchmarks.load_workers

The students and the rules are those of benchmarks.load. The workers share real Redis and
PostgreSQL, which this starts, so those programs must be installed. Students are dealt out to the
workers in turn, with no proxy. Nothing is pinned: on two cores, two workers must share them with
the students, so the gain is less than a third core would give. It takes about four minutes.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.load import MOST_STUDENTS, most_held, prepare, trial
from benchmarks.load_students import Student
from tests.cluster.services import Postgres, Redis, workers_together
from tests.live import LiveServer

SECONDS = 6


def main() -> None:
    with Redis() as redis, Postgres() as postgres:
        options = ["--redis", redis.url, "--database", postgres.new_database()]

        @contextmanager
        def workers(count: int) -> Iterator[list[LiveServer]]:
            with (
                tempfile.TemporaryDirectory() as folder,
                workers_together(Path(folder), count, *options, "--capacity", MOST_STUDENTS) as up,
            ):
                yield up

        prepare()
        one = most_held(
            partial(trial, "1 worker", partial(workers, 1), Student, SECONDS), 1000, 0.1
        )
        both = partial(trial, "2 workers", partial(workers, 2), Student, SECONDS)
        two = most_held(both, max(one * 3 // 2, 600), 0.1)
        print(f"\nOne worker held {one} students, and two held {two}.")
        print(f"Messages that crossed Redis: {redis.published()}.")


if __name__ == "__main__":
    main()
