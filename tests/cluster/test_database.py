"""PostgreSQL: migrating, refusing, taking turns, and the documented backup."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.storage import db
from tests.cluster.services import DEPLOY, PASSWORD, free_port, workers_together
from tests.faults.random_requests import Mischief
from tests.live import LiveServer
from tests.wire import Browser


def test_workers_that_start_together_migrate_once_and_share_a_key(cluster, tmp_path):
    options = ["--database", cluster.postgres.new_database(), "--verbose", "--capacity", 1]
    with workers_together(tmp_path, 3, *options) as workers:
        logs = "".join(worker.errors() for worker in workers)
        assert logs.count("Migrated the database") == len(logs.splitlines()) == 1
        inside = Browser(workers[0].url)
        inside.get("/")
        inside.url = workers[1].url
        inside.tab()
        assert Browser(inside.url).get("/").status_code == 503
        assert inside.get("/").status_code == 200


def test_random_requests_on_postgresql(cluster, tmp_path, caplog):
    app = create_app(Config(data=tmp_path, database=cluster.postgres.new_database()))
    with app.extensions["hub"].db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.Base.metadata) == []
    Mischief(app, seed=100).make(rounds=3)
    assert "ERROR" not in caplog.text


def test_workers_take_turns_to_write(cluster):
    teacher = cluster.browser()
    code = teacher.create_class()
    tabs = [teacher.tab(cluster.tab_on(worker)) for worker in (0, 1)]

    def send(tab):
        return [tab.do("class_send", code=code)["state"]["exercise"] for _ in range(20)]

    with ThreadPoolExecutor() as pool:
        numbers = [number for sent in pool.map(send, tabs) for number in sent]
    assert sorted(numbers) == list(range(1, 41))
    for tab in tabs:
        tab.drop()


@pytest.mark.parametrize(
    ("database", "redis", "said"),
    [
        ("postgresql://hopfield:wrong-{secret}@127.0.0.1:{pg}/lab0", "", "authentication failed"),
        ("postgresql://hopfield:{secret}@127.0.0.1:{closed}/lab0", "", "refused"),
        ("postgresql://hopfield:a@{secret}@127.0.0.1:{pg}/lab0", "", "must look like"),
        ("postgresql://hopfield:{secret}/lab0", "", "must look like"),
        ("{good}", "redis://:wrong-{secret}@127.0.0.1:{redis}", "Cannot use Redis"),
        ("{good}", "redis://:{secret}", "must look like"),
        ("", "redis://:{secret}@127.0.0.1:{redis}", "needs --database"),
    ],
)
def test_a_wrong_address_is_explained_without_its_password(cluster, database, redis, said):
    values = {"secret": PASSWORD, "good": cluster.database, "closed": free_port()}
    values |= {"pg": cluster.postgres.port, "redis": cluster.redis.port}
    command = [sys.executable, "-m", "hopfield_lab.webapp", "--no-browser", "--port", "0"]
    command += ["--data", cluster.folder / "refused"]
    command += ["--database", database.format(**values), "--redis", redis.format(**values)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (1, "")
    assert said in ended.stderr
    assert PASSWORD not in ended.stderr and "Traceback" not in ended.stderr


def test_the_documented_backup_and_restore(cluster, tmp_path):
    teacher = cluster.browser()
    code = teacher.create_class()
    student = cluster.browser().join(code).tab()
    student.do("class_join", code=code)
    student.recall(**student.do("memory_type", text="A")["setup"])
    student.hears("class_saved")
    student.drop()
    results = teacher.get(f"/c/{code}/results.csv").text

    manual = (DEPLOY.parent / "docs/developers/deployment.md").read_text(encoding="utf-8")
    commands = re.findall(r"^pg_(?:dump|restore) .*", manual, re.MULTILINE)
    addresses = {"DATABASE": cluster.database, "EMPTY_DATABASE": cluster.postgres.new_database()}
    assert len(commands) == 2
    for command in commands:
        subprocess.run(command, shell=True, check=True, cwd=tmp_path, env=addresses)

    options = ["--database", addresses["EMPTY_DATABASE"], "--public-url", cluster.nginx.url]
    with LiveServer(tmp_path / "data", *options) as restored:
        again, cookies = Browser(restored.url), teacher.session.cookies.get_dict()
        assert again.get(f"/c/{code}/results.csv", cookies=cookies).text == results
        assert "set-" in results
        assert again.post(
            "/class/new", data={"name": "2"}, cookies=cookies, allow_redirects=False
        ).ok


def test_the_systemd_unit_starts_a_worker_with_its_environment_file(cluster, tmp_path, monkeypatch):
    settings = dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / "hopfield-lab.env").read_text(), re.M))
    settings |= {"HOPFIELD_LAB_DATABASE": cluster.database, "HOPFIELD_LAB_REDIS": cluster.redis.url}
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    [line] = re.findall(
        r"^ExecStart=\S+ (.*)", (DEPLOY / "hopfield-lab@.service").read_text(), re.M
    )
    arguments = line.replace("%i", "0").replace("%S", str(tmp_path)).split()
    code = cluster.browser().create_class()
    with LiveServer(tmp_path / "data", *arguments) as worker:
        assert Browser(worker.url).get(f"/hopfield/c/{code}").status_code == 200
