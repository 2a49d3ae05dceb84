"""The database: migrations, batched writes, and what happens when the disk fails."""

import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.storage import db
from hopfield_lab.webapp.web.browser import digest
from tests.webapp.people import Pupil, Teacher, until
from tests.webapp.tab import Tab

REVISIONS = db.revisions()
SECRET = "s" * 32
SAMPLES = {int: 1, float: 1.5, str: "Ștefan", bool: False, bytes: b"\x01"}
CHOSEN = {
    "classes": {"code": "CDFHJK", "hidden": []},
    "passes": {"device": digest(SECRET)},
}


def store_rows(path):
    """A row in every table, whatever the tables of this version are. Returns the rows."""
    engine = sa.create_engine(f"sqlite:///{path}", poolclass=sa.NullPool)
    schema = sa.MetaData()
    schema.reflect(engine)
    rows = {}
    with engine.begin() as connection:
        for table in schema.sorted_tables:
            # The old counter of the disk's use holds nothing of a user's.
            if table.name not in ("alembic_version", "pattern_usage"):
                required = [column for column in table.columns if not column.nullable]
                row = {column.name: sample(column.type) for column in required}
                rows[table.name] = row | CHOSEN.get(table.name, {})
                connection.execute(table.delete())  # a migration may have put in a first row
                connection.execute(table.insert(), rows[table.name])
    return rows


def sample(kind):
    return {"a": 1} if isinstance(kind, sa.JSON) else SAMPLES[kind.python_type]


@pytest.mark.slow
@pytest.mark.parametrize("revision", REVISIONS)
def test_a_stored_database_of_each_version_opens_with_its_rows(tmp_path, revision):
    db.migrate(tmp_path / db.FILE_NAME, revision)
    rows = store_rows(tmp_path / db.FILE_NAME)
    app = create_app(Config(data=tmp_path))
    with app.extensions["hub"].db.engine.connect() as connection:
        assert MigrationContext.configure(connection).get_current_revision() == REVISIONS[0]
        for name, row in rows.items():
            [kept] = connection.execute(db.Base.metadata.tables[name].select()).mappings()
            assert all(kept[column] == row[column] for column in row.keys() & kept.keys())
    browser = app.test_client()
    browser.set_cookie("hopfield_device", SECRET)
    teacher = Teacher(app, code="CDFHJK", browser=browser)
    assert [student["name"] for student in teacher.first["students"]] == ["Ștefan"]


def test_the_migrations_make_the_tables_that_the_code_declares(hub):
    with hub.db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.Base.metadata) == []


def add_revision(tmp_path, monkeypatch, upgrade):
    folder = shutil.copytree(db.MIGRATIONS, tmp_path / "migrations")
    (folder / "versions" / "v_next.py").write_text(
        "import sqlalchemy as sa\nfrom alembic import op\n"
        f"revision, down_revision = 'next', {REVISIONS[0]!r}\ndef upgrade():\n{upgrade}"
    )
    monkeypatch.setattr(db, "MIGRATIONS", folder)


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return list(connection.iterdump())


def test_a_migration_that_fails_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / db.FILE_NAME
    db.migrate(path)
    store_rows(path)
    before = dump(path)
    add_revision(tmp_path, monkeypatch, "  op.drop_table('runs')\n  1 / 0")
    with pytest.raises(ZeroDivisionError):
        db.Database(Config(data=tmp_path))
    assert dump(path) == before


def test_rebuilding_a_table_does_not_cascade(tmp_path, monkeypatch):
    db.migrate(tmp_path / db.FILE_NAME)
    store_rows(tmp_path / db.FILE_NAME)
    rebuild = "  with op.batch_alter_table('classes', recreate='always') as table:\n"
    add_revision(tmp_path, monkeypatch, rebuild + "    table.add_column(sa.Column('x', sa.Text))")
    opened = db.Database(Config(data=tmp_path))
    assert opened.read(lambda session: session.scalar(sa.select(Student.name))) == "Ștefan"


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_newer_database_is_refused_untouched(tmp_path, journal):
    path = tmp_path / db.FILE_NAME
    db.migrate(path)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(f"PRAGMA journal_mode={journal}")
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer Hopfield Lab"):
        db.Database(Config(data=tmp_path))
    assert path.read_bytes() == before


def test_a_damaged_file_is_refused_untouched(tmp_path):
    (tmp_path / db.FILE_NAME).write_text("not a database " * 100)
    with pytest.raises(InputError, match="damaged"):
        db.Database(Config(data=tmp_path))
    assert (tmp_path / db.FILE_NAME).read_text() == "not a database " * 100


def codes(hub):
    return hub.db.read(lambda session: set(session.scalars(sa.select(Classroom.code))))


def test_writes_share_a_commit_fail_alone_and_stall_nobody(app, hub):
    commits, outcomes, release = [], {}, threading.Event()
    sa.event.listen(hub.db.engine, "commit", commits.append)

    def write(number):
        def work(session):
            release.wait(20)
            session.add(Classroom(code=str(number), name="x"))
            session.flush()
            if number == 5:
                raise InputError("Refused.")
            if number == 6:
                session.add(Student(class_id=12345, name="Of no class"))

        try:
            outcomes[number] = hub.db.write(work)
        except (InputError, sa.exc.IntegrityError) as error:
            outcomes[number] = error

    for number in range(20):
        event_loop.spawn(write, number)
    event_loop.sleep()
    # With the writer stuck, reading and the lab go on.
    assert codes(hub) == set()
    assert Tab(app).finish()[1]["verdict"]["kind"] == "recalled"
    assert outcomes == {}
    release.set()
    until(app, lambda: len(outcomes) == 20)
    assert codes(hub) == {str(number) for number in range(20)} - {"5", "6"}
    assert {number for number, error in outcomes.items() if error} == {5, 6}
    assert len(commits) == 2


@contextmanager
def no_room():
    """No file may be written to, as on a full disk."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_full_database_refuses_the_write_and_recovers(hub):
    def overfill(session):
        session.execute(sa.text("PRAGMA max_page_count = 100"))
        session.add(Classroom(code="BIG", name="x" * 1_000_000))

    with pytest.raises(InputError, match="disk is full") as refused:
        hub.db.write(overfill)
    assert refused.value.code == "storage"
    hub.db.write(lambda session: session.add(Classroom(code="SMALL", name="x")))
    assert codes(hub) == {"SMALL"}


def test_a_class_goes_on_while_the_disk_is_full(app):
    teacher = Teacher(app)
    ana = Pupil(app, teacher.code)
    with no_room():
        first = ana.tab.do("setup", start="3", pmax1=0.8)
        ana.tab.do("play", speed=1000)
        failure = ana.hears("class_saved")["error"]
        late = app.test_client().post(f"/c/{teacher.code}", data={"name": "Dan"})
    assert failure["code"] == "storage"
    assert late.status_code == 507
    assert "disk is full" in late.text
    ana.do("class_save", recipe={"setup": first["setup"], "time": ana.hears("settled")["time"]})
    assert ana.do("class_runs")["total"] == 1


def test_the_lab_starts_on_a_full_disk_and_classes_begin_once_there_is_room(tmp_path, caplog):
    (tmp_path / "signing.key").write_text("k" * 64)
    with no_room():
        app = create_app(Config(data=tmp_path))
        lab, classes = (app.test_client().get(path) for path in ("/", "/class/new"))
    assert (lab.status_code, classes.status_code) == (200, 507)
    assert "disk is full" in caplog.text
    assert Teacher(app).first["students"] == []
