"""Real Redis, PostgreSQL and nginx, each started here on a free loopback port."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from tests.live import LiveServer
from tests.wire import PASSPHRASE, Browser, eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
PASSWORD = "correct-horse-battery"
PREFIX = "/hopfield"
_names = itertools.count()


def program(name):
    folders = [*os.get_exec_path(), "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if not found:
        pytest.skip("THE CLUSTER TESTS DID NOT RUN: install nginx, postgresql and redis-server")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 5):
        return True
    return False


class Service:
    user = None

    def __init__(self):
        # pytest's own folders are closed to the users that these programs run as.
        self.folder = Path(tempfile.mkdtemp(prefix="hopfield-test-"))
        self.folder.chmod(0o755)
        self.port = free_port()
        self.log = self.folder / "output.log"

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user
            )
        eventually(lambda: self.is_ready() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def is_ready(self):
        return listens(self.port)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    @property
    def url(self):
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}"

    def command(self):
        options = f"--port {self.port} --bind 127.0.0.1 --requirepass {PASSWORD} --save"
        return [program("redis-server"), *options.split(), ""]

    def published(self):
        import redis

        with redis.Redis.from_url(self.url) as client:
            return client.info("commandstats").get("cmdstat_publish", {"calls": 0})["calls"]


class Postgres(Service):
    def __init__(self):
        initdb = program("initdb")
        super().__init__()
        if os.geteuid() == 0:
            self.user = "postgres"  # it refuses to run as root
            shutil.chown(self.folder, self.user)
        (self.folder / "password").write_text(PASSWORD)
        options = "-D data -U hopfield -E UTF8 -A scram-sha-256 --pwfile password --no-sync"
        subprocess.run(
            [initdb, *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        options = f"-D data -h 127.0.0.1 -p {self.port} -k {self.folder}"
        return [program("postgres"), *options.split()]

    def is_ready(self):
        check = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(check).returncode == 0

    def stop(self):
        self.process.send_signal(2)  # its fast shutdown, which does not wait for clients
        self.process.wait()

    def new_database(self):
        name, base = f"lab{next(_names)}", f"postgresql://hopfield:{PASSWORD}@127.0.0.1:{self.port}"
        create = [program("psql"), "-qc", f"CREATE DATABASE {name}", f"{base}/postgres"]
        subprocess.run(create, check=True)
        return f"{base}/{name}"


class Nginx(Service):
    """deploy/nginx.conf, with only its ports and paths changed."""

    def __init__(self):
        super().__init__()
        self.plain_port = free_port()
        self.worker_ports = []
        self.url = f"https://127.0.0.1:{self.port}{PREFIX}"
        self.certificate = self.folder / "fullchain.pem"
        self.access_log = self.folder / "access.log"

    def command(self):
        request = "req -x509 -newkey rsa:2048 -nodes -days 1 -keyout privkey.pem -out fullchain.pem"
        request += " -subj /CN=lab -addext subjectAltName=IP:127.0.0.1"
        openssl = [program("openssl"), *request.split()]
        subprocess.run(openssl, cwd=self.folder, check=True, capture_output=True)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        changes = {
            "127.0.0.1:8001 ": f"127.0.0.1:{self.worker_ports[0]} ",
            "127.0.0.1:8002 ": f"127.0.0.1:{self.worker_ports[1]} ",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/etc/ssl/hopfield-lab": str(self.folder),
            "/var/log/nginx": str(self.folder),
            "/run/": f"{self.folder}/",
            "\nhttp {": "\nhttp {" + temporary,
        }
        text = (DEPLOY / "nginx.conf").read_text()
        for old, new in changes.items():
            assert old in text
            text = text.replace(old, new)
        settings = self.folder / "nginx.conf"
        settings.write_text(text)
        return [program("nginx"), "-e", "stderr", "-c", settings, "-g", "daemon off;"]


@contextmanager
def workers_together(folder, count, *arguments):
    """Workers that start at the same moment, each with a data folder of its own."""
    with ExitStack() as stack:

        def start(number):
            return stack.enter_context(LiveServer(folder / f"worker{number}", *arguments))

        with ThreadPoolExecutor(count) as pool:
            started = list(pool.map(start, range(count)))
        yield started


class Cluster:
    """Two workers behind nginx, under a path prefix."""

    def __init__(self, folder):
        self.folder = folder

    def __enter__(self):
        for name in ("redis-server", "postgres", "nginx", "openssl"):
            program(name)
        with ExitStack() as stack:
            self.redis = stack.enter_context(Redis())
            self.postgres = stack.enter_context(Postgres())
            self.nginx = Nginx()
            self.database = self.postgres.new_database()
            options = ["--database", self.database, "--redis", self.redis.url, "--verbose"]
            options += ["--public-url", self.nginx.url, "--proxies", 1]
            options += ["--passphrase", PASSPHRASE]
            self.workers = stack.enter_context(workers_together(self.folder, 2, *options))
            self.nginx.worker_ports = [worker.port for worker in self.workers]
            stack.enter_context(self.nginx)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def browser(self):
        return Browser(self.nginx.url, self.nginx.certificate)

    def worker_of(self, tab):
        """The number of the worker to which nginx sends this tab, by nginx's own log."""

        def probes():
            lines = self.nginx.access_log.read_text().splitlines()
            return [line for line in lines if " OPTIONS " in line]

        before, browser = len(probes()), self.browser()
        browser.session.options(f"{browser.url}/healthz?EIO=4&tab={tab}", timeout=60)
        line = eventually(lambda: probes()[before:])[0]
        return self.nginx.worker_ports.index(int(line.rpartition(":")[2]))

    def tab_on(self, worker, names=range(100)):
        """A name for a tab that nginx sends to that worker."""
        return eventually(lambda: next((f"{n}" for n in names if self.worker_of(n) == worker), ""))

    def logs(self):
        proxy = [(self.nginx.folder / name).read_text() for name in ("access.log", "error.log")]
        return "".join([*proxy, *(worker.errors() for worker in self.workers)])
