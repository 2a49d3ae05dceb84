"""Running a reader that a damaged file can crash, without taking the caller along.

The server reads uploads in worker processes, which it watches and replaces. Anywhere else, such as
in a student's notebook, the reader gets a process of its own.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, TypeVar

from hopfield_lab.core.errors import InputError

T = TypeVar("T")

IS_ISOLATED = "HOPFIELD_LAB_IS_ISOLATED"
"""This environment variable is set in a process that is watched, and may crash."""
MAX_MEMORY = 1500 * 2**20
"""The largest image or weight matrix that is allowed takes about half of this."""


def kill_if_too_large(process: subprocess.Popen[bytes]) -> None:
    """Call this often. Only Linux would enforce a limit that Python had set beforehand."""
    import psutil

    with suppress(psutil.Error):
        started = psutil.Process(process.pid)
        # On Windows, a virtual environment's python.exe starts the real one as its child.
        family = [started, *started.children()] if sys.platform == "win32" else [started]
        if sum(each.memory_info().rss for each in family) > MAX_MEMORY:
            process.kill()


def isolated(function: Callable[..., T], *args: Any) -> T:
    """Return function(*args), or raise its InputError. Any other end is a ChildProcessError."""
    if IS_ISOLATED in os.environ:
        return function(*args)
    with TemporaryFile() as call, TemporaryFile() as answer:
        pickle.dump((function, args), call)
        call.seek(0)
        # A notebook may have found this package by changing its own sys.path.
        program = f"import sys; sys.path[:] = {list(map(str, sys.path))!a}; "
        program += f"from {__name__} import answer_call; answer_call()"
        with subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=call,
            stdout=answer,
            stderr=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None:
                kill_if_too_large(process)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.02)
        if process.returncode:
            raise ChildProcessError
        answer.seek(0)
        result: T | InputError = pickle.load(answer)
    if isinstance(result, InputError):
        raise result
    return result


def answer_call() -> None:
    function, args = pickle.load(sys.stdin.buffer)
    try:
        result = function(*args)
    except InputError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)
