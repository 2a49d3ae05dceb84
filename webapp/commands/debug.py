"""--debug: the server runs in a child process, which starts again whenever a file is edited."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import click

ROOT = Path(__file__).parents[2]
IS_CHILD = "HOPFIELD_LAB_IS_DEBUG_CHILD"
WATCHED = ("core", "webapp", "templates", "static")
LOOK_SECONDS = 0.5
STOP_SECONDS = 10


def serve_and_reload() -> None:
    """A server that fails, as it does on a syntax error, is started again by the next edit."""
    command = [sys.executable, "-P", "-m", "hopfield_lab.webapp", *sys.argv[1:]]
    environment = {**os.environ, IS_CHILD: "1"}
    with suppress(KeyboardInterrupt):
        while True:
            before = _edit_times()
            server = subprocess.Popen(command, stdin=subprocess.PIPE, env=environment)
            try:
                while _edit_times() == before:
                    if server.returncode is None and server.poll() is not None:
                        click.echo("The server has ended. Edit a file to retry, or press Ctrl-C.")
                    time.sleep(LOOK_SECONDS)
            finally:
                with suppress(subprocess.TimeoutExpired):
                    server.communicate(timeout=STOP_SECONDS)  # this closes its input
                server.kill()
            click.echo("A file has changed. Starting again.")
            environment["HOPFIELD_LAB_NO_BROWSER"] = "1"


def _edit_times() -> dict[Path, int]:
    times = {}
    for path in (path for folder in WATCHED for path in (ROOT / folder).rglob("[!.]*.*")):
        with suppress(OSError):  # an editor may be replacing it
            if "__pycache__" not in path.parts:
                times[path] = path.stat().st_mtime_ns
    return times


def stop_with_parent() -> None:
    """The child's input closes when the parent wants it to stop, and also if the parent dies."""
    # On Windows, a thread that waits on the standard input would hold up whatever else touches it.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait, daemon=True).start()
