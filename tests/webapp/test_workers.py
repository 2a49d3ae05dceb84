import os
import subprocess
import sys
import time

import pytest

from hopfield_lab.core import InputError, preset
from hopfield_lab.core.formats import isolation, readings, write_patterns
from hopfield_lab.webapp.server import event_loop, workers
from hopfield_lab.webapp.server.fair_share import Person, Requester, working_for
from tests.core.test_formats_binary import mat_that_crashes_scipy


@pytest.fixture(scope="module")
def pool():
    return workers.Pool(1)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        event_loop.sleep(0.005)


def test_work_runs_in_one_other_process_with_one_thread(pool):
    assert pool.run(os.getpid) == pool.run(os.getpid) != os.getpid()
    assert pool.run(os.getenv, "OMP_NUM_THREADS") == "1"
    assert pool.run(print, "a stray line") is None
    if sys.platform != "win32":
        assert pool.run(os.nice, 0) == min(os.nice(0) + 10, 19)


def test_errors_come_back(pool):
    with pytest.raises(InputError, match="patterns must be one of"):
        pool.run(preset, "nothing")
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        pool.run(divmod, 1, 0)


def test_a_death_or_a_timeout_is_explained_and_the_next_call_works(pool):
    with pytest.raises(InputError, match="process doing this work stopped"):
        pool.run(os._exit, 1)
    with pytest.raises(InputError, match=r"more than 0\.1 s"):
        pool.run(time.sleep, 60, timeout=0.1)
    assert pool.run(abs, -2) == 2


def test_a_worker_that_fills_the_memory_is_stopped(pool, monkeypatch):
    monkeypatch.setattr(isolation, "MAX_MEMORY", 150 * 2**20)
    with pytest.raises(InputError, match="lack of memory"):
        pool.run(exec, "import time; held = b'x' * 200 * 2**20; time.sleep(60)")
    assert pool.run(abs, -2) == 2


def test_a_worker_reads_matlab_files_itself_and_may_crash_on_them(pool):
    assert pool.run(isolation.isolated, os.getpid) == pool.run(os.getpid)
    with pytest.raises(InputError, match="damaged"):
        pool.run(readings, [("x.mat", mat_that_crashes_scipy())])
    whole = write_patterns(preset("lab"), "mat")
    assert pool.run(readings, [("x.mat", whole)])[0].patterns.names == preset("lab").names


def test_a_newcomer_does_not_wait_behind_a_long_queue(pool):
    done = []
    people = {"greedy": Person(), "modest": Person()}

    def ask(name):
        with working_for(Requester(people[name])):
            done.append(pool.run(str, name))

    for name in ["greedy"] * 6 + ["modest"]:
        event_loop.spawn(ask, name)
    wait_until(lambda: len(done) == 7)
    assert done.index("modest") == 1


def test_leaving_ends_running_and_waiting_calls(pool, monkeypatch):
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0)
    codes, left = [], []

    def sleep_long():
        with pytest.raises(InputError) as caught, working_for(Requester(has_left=lambda: left)):
            pool.run(time.sleep, 60)
        codes.append(caught.value.code)

    for _ in range(3):
        event_loop.spawn(sleep_long)
    event_loop.sleep()
    left.append(True)
    wait_until(lambda: len(codes) == 3)
    assert codes == ["cancelled"] * 3
    assert pool.run(abs, -2) == 2


def test_a_busy_worker_ends_when_its_server_is_killed():
    program = (
        "from hopfield_lab.webapp.server import workers;"
        "workers.run(exec, 'import time; print(\"busy\", flush=True); time.sleep(60)')"
    )
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) as parent:
        assert parent.stderr.readline().strip() == b"busy"
        parent.kill()
        # The worker shares this pipe, so it closes only when the worker has gone too.
        assert parent.communicate(timeout=20)[1] == b""
