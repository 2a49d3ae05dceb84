"""A real server in a process of its own, on loopback."""

import os
import re
import subprocess
import sys
from pathlib import Path


class LiveServer:
    def __init__(self, data, *arguments):
        self.data = Path(data)
        self.arguments = [str(each) for each in arguments]
        self.log = self.data.with_name(self.data.name + ".log")
        self.port = 0
        self.start()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def command(self):
        command = [sys.executable, "-m", "hopfield_lab.webapp", "--no-browser"]
        return [*command, "--port", str(self.port), "--data", str(self.data), *self.arguments]

    def start(self):
        """Start, or start again on the same port and data."""
        command, environment = self.command(), {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        with self.log.open("a") as errors:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8", env=environment
            )
        announced = re.search(r":(\d+)$", self.process.stdout.readline())
        assert announced, self.errors()
        self.port = int(announced[1])

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def errors(self):
        return self.log.read_text()

    # These three need Linux.
    def memory(self):
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE")

    def cpu_seconds(self):
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def descriptors(self):
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
