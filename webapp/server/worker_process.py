"""The program that each worker process runs. See workers.py."""

import os
import pickle
import signal
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import BinaryIO

from hopfield_lab.core.errors import InputError


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    if sys.platform != "win32":
        os.nice(10)
    # The pipes move aside, so that a stray print or read cannot touch them.
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(calls, waiting), daemon=True).start()
    while True:
        answer = _answer(waiting.get())
        try:
            answers.write(answer)
            answers.flush()
        except OSError:
            os._exit(0)


def _listen(calls: BinaryIO, waiting: SimpleQueue[bytes]) -> None:
    """The pipe closes however the server ends, and this thread sees it even in mid-call."""
    try:
        while True:
            waiting.put(pickle.load(calls))
    finally:
        os._exit(0)


def _answer(call: bytes) -> bytes:
    try:
        function, args = pickle.loads(call)
        return pickle.dumps((function(*args), None))
    except InputError as error:
        return pickle.dumps((None, error))
    except Exception:
        return pickle.dumps((None, RuntimeError(f"In a worker:\n{traceback.format_exc()}")))


if __name__ == "__main__":
    main()
