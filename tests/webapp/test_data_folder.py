"""The data folder when people back it up, restore it, and move its files by hand."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import sqlalchemy as sa
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.cli import main
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.roster.tables import Classroom
from hopfield_lab.webapp.storage import data_folder, db_file
from hopfield_lab.webapp.storage.db import Database, migrate
from hopfield_lab.webapp.storage.default_folder import with_earlier_data
from tests.released import stored

not_on_windows = pytest.mark.skipif(os.name == "nt", reason="Windows guards its files otherwise")


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def db(data):
    """An open database with the class A in its file, and B only in its log."""
    with closing(Database(Config(data=data))) as opened:
        add(opened, "A")
        opened.scrub()
        add(opened, "B")
        yield opened


def add(db, code, name="x"):
    db.write(lambda session: session.add(Classroom(code=code, name=name)))


def codes_in(folder):
    with closing(Database(Config(data=folder))) as db:
        assert db.read(lambda session: session.scalar(sa.text("PRAGMA integrity_check"))) == "ok"
        return db.read(lambda session: sorted(session.scalars(sa.select(Classroom.code))))


def run(data, *words):
    return CliRunner().invoke(main, [*map(str, words), "--data", str(data)])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(action):
    with pytest.raises(InputError, match="deleted or replaced") as refused:
        action()
    return refused.value.code


def replace_with_a_copy(path):
    shutil.copy(path, path.with_name("copy")).replace(path)


LOSSES = {
    "deleted": Path.unlink,
    "replaced": replace_with_a_copy,
    "folder deleted": lambda path: shutil.rmtree(path.parent),
    "log deleted": lambda path: db_file.log_of(path).unlink(),
}


@not_on_windows
@pytest.mark.parametrize("loss", LOSSES)
def test_without_its_file_nothing_is_acknowledged_and_all_is_rescued(db, data, caplog, loss):
    LOSSES[loss](db.path)
    assert refusal(lambda: add(db, "C")) == refusal(lambda: db.read(print)) == "storage"
    db.close()
    [rescued] = data.glob("rescued-*")
    assert f'hopfield-lab restore "{rescued}" --data "{data}"' in caplog.text
    assert run(data, "restore", rescued).exit_code == 0
    assert codes_in(data) == ["A", "B"]


if os.name == "nt":

    @pytest.mark.parametrize("ending", ["", "-wal", "-shm"])
    @pytest.mark.parametrize("loss", ["deleted", "replaced", "moved"])
    def test_windows_keeps_the_open_files_in_place(db, loss, ending):
        lose = LOSSES.get(loss, lambda path: path.rename(path.with_name("moved")))
        with pytest.raises(PermissionError):
            lose(db.path.with_name(db.path.name + ending))


@not_on_windows
def test_a_file_that_goes_during_a_write_is_noticed_before_the_answer(db):
    def work(session):
        session.add(Classroom(code="C", name="x"))
        db.path.unlink()

    assert refusal(lambda: db.write(work)) == "storage"


@not_on_windows
def test_saving_goes_on_when_the_file_is_put_back(db, data, tmp_path):
    moved = db.path.rename(tmp_path / "bin")
    refusal(lambda: add(db, "C"))
    moved.rename(db.path)
    add(db, "D")
    db.close()
    assert codes_in(data) == ["A", "B", "D"]


@pytest.mark.parametrize("later_write", [False, True])
def test_an_older_copy_written_over_the_file_is_noticed_and_not_harmed(db, data, later_write):
    older = db.path.read_bytes()
    db.scrub()
    if later_write:
        add(db, "C")
    db.path.write_bytes(older)
    assert refusal(lambda: add(db, "D")) == "storage"
    db.close()
    assert db.path.read_bytes() == older
    assert db_file.has_foreign_log(db.path) == later_write


def test_a_command_is_not_alarmed_by_the_servers_checkpoints(db, data):
    with closing(Database(Config(data=data), is_server=False)) as command:
        for code in "CD":
            add(db, code)
            db.scrub()
        add(command, "E")
    db.scrub()
    add(db, "F")
    assert codes_in(data) == list("ABCDEF")


STEPS = ["write", "large write", "checkpoint", "restart", "command", "copy", "backup"]


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.sampled_from(STEPS), min_size=3, max_size=8))
def test_after_a_crash_a_log_is_applied_to_its_own_file_and_no_other(steps):
    """A large write makes SQLite checkpoint by itself. A command is a second process's write."""
    with TemporaryDirectory() as name:
        data, crashed, copies, written = Path(name, "data"), Path(name, "crashed"), [], []
        db = Database(Config(data=data))
        for code, step in zip("ABCDEFGHI", [*steps, "write"], strict=False):
            if step.endswith("write"):
                add(db, code, "x" * (5_000_000 if step == "large write" else 1))
                written.append(code)
            elif step == "command":
                with closing(Database(Config(data=data), is_server=False)) as other:
                    add(other, code)
                written.append(code)
            elif step == "checkpoint":
                db.scrub()
            elif step == "restart":
                db.close()
                db = Database(Config(data=data))
            elif step == "copy":
                copies.append(db.path.read_bytes())
            else:
                assert run(data, "backup", Path(name, code)).exit_code == 0
                codes_in(Path(name, code))  # serving it makes it a file that can have a log
                copies.append(Path(name, code, "lab.sqlite").read_bytes())
        shutil.copytree(data, crashed)
        db.close()
        file = crashed / "lab.sqlite"
        own = file.read_bytes()
        for copy in copies:
            file.write_bytes(copy)
            assert db_file.has_foreign_log(file) == (copy != own)
        file.write_bytes(own)
        assert codes_in(crashed) == written


def test_a_log_that_has_lost_its_file_is_not_thrown_away(tmp_path):
    data = stored.data_folder(tmp_path)
    (data / "lab.sqlite").unlink()
    before = contents(data)
    with pytest.raises(InputError, match="belongs to the earlier one"):
        Database(Config(data=data))
    assert contents(data) == before


def test_a_migration_that_is_still_in_the_log_keeps_that_log(data):
    data.mkdir()
    with closing(sqlite3.connect(data / "lab.sqlite")) as other:
        other.execute("PRAGMA user_version = 7")

        def hold_the_log_open(_):
            other.execute("PRAGMA user_version").fetchall()

        sa.event.listen(sa.Engine, "commit", hold_the_log_open)
        migrate(data / "lab.sqlite")
        sa.event.remove(sa.Engine, "commit", hold_the_log_open)
        assert (data / "lab.sqlite-wal").stat().st_size
        assert not db_file.has_foreign_log(data / "lab.sqlite")


@not_on_windows
@pytest.mark.parametrize("is_old", [False, True])
def test_the_files_are_private_in_a_folder_that_is_not(tmp_path, data, is_old):
    if is_old:
        for path in stored.data_folder(tmp_path).iterdir():
            path.chmod(0o644)
    data.mkdir(exist_ok=True)
    data.chmod(0o755)
    with closing(Database(Config(data=data))) as db:
        add(db, "A")
        run(data, "backup", tmp_path / "copy")
        files = [*data.iterdir(), *(tmp_path / "copy").iterdir()]
        assert len(files) == (6 if is_old else 4)
        assert {path.stat().st_mode & 0o777 for path in files} == {0o600}
    assert data.stat().st_mode & 0o777 == 0o755


def test_every_commit_is_flushed_fully(db):
    def pragma(name):
        return db.write(lambda session: session.scalar(sa.text(f"PRAGMA {name}")))

    assert (pragma("synchronous"), pragma("fullfsync")) == (2, 1)


@pytest.mark.parametrize("named", ["copy", "copy/lab.sqlite"])
def test_restoring_over_a_crashed_folder_can_be_undone(db, data, tmp_path, named):
    run(data, "backup", tmp_path / "copy")
    add(db, "C")
    crashed, backup = shutil.copytree(data, tmp_path / "crashed"), contents(tmp_path / "copy")
    said = run(crashed, "restore", tmp_path / named).stdout
    [kept] = crashed.glob("replaced-*")
    assert str(kept) in said
    assert [path.name for path in crashed.glob("lab.*")] == ["lab.sqlite"]
    assert contents(tmp_path / "copy") == backup
    assert codes_in(crashed) == ["A", "B"]
    assert run(crashed, "restore", kept).exit_code == 0
    assert codes_in(crashed) == ["A", "B", "C"]


def test_a_backup_by_release_0_1_is_restored_with_its_key(tmp_path):
    old, backup, data = stored.data_folder(tmp_path), tmp_path / "backup", tmp_path / "new"
    backup.mkdir()
    with closing(sqlite3.connect(old / "lab.sqlite")) as database:
        database.execute("VACUUM INTO ?", [str(backup / "lab.sqlite")])
    key = shutil.copy(old / "signing.key", backup / "signing.key").read_text()
    assert run(data, "restore", backup).stdout == f"Restored {backup} to {data}\n"
    assert (data / "signing.key").read_text() == key
    assert codes_in(data) == sorted(stored.SHOWN["classes"])
    migrate(tmp_path / "empty.sqlite")
    assert run(data, "restore", tmp_path / "empty.sqlite").exit_code == 0
    assert [(path.parent != data, path.read_text()) for path in data.rglob("*.key")] == [(1, key)]


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def spoil_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (Path.unlink, "There is no lab.sqlite"),
        (lambda path: path.write_bytes(b""), "not a Hopfield Lab database"),
        (lambda path: path.write_text("Dear class " * 100), "not a Hopfield Lab database"),
        (lambda path: change(path, "DROP TABLE alembic_version"), "not a Hopfield Lab database"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (spoil_last_page, "is damaged"),
        (lambda path: change(path, "UPDATE alembic_version SET version_num = '999'"), "newer"),
        (lambda path: db_file.log_of(path).write_bytes(b"a log"), "belongs to the earlier one"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_touched(db, data, tmp_path, spoil, message):
    run(data, "backup", tmp_path / "copy")
    db.close()
    spoil(tmp_path / "copy/lab.sqlite")
    before = contents(tmp_path)
    refused = run(data, "restore", tmp_path / "copy")
    assert (refused.exit_code, contents(tmp_path)) == (1, before)
    assert message in refused.stderr


def test_a_restore_that_finds_no_room_changes_nothing(db, data, tmp_path, monkeypatch):
    def half_a_copy(source, target):
        target.write_bytes(b"half")
        raise sqlite3.OperationalError("database or disk is full")

    run(data, "backup", tmp_path / "copy")
    db.close()
    monkeypatch.setattr(db_file, "copy_database", half_a_copy)
    assert "disk is full" in run(data, "restore", tmp_path / "copy").stderr
    assert not [path for path in data.iterdir() if path.is_dir()]
    assert codes_in(data) == ["A", "B"]


def test_files_are_set_aside_all_together_or_not_at_all(tmp_path, monkeypatch):
    def rename(file, target):
        if file.name == "signing.key":
            raise PermissionError
        file.replace(target)

    data = stored.data_folder(tmp_path)
    before = contents(data)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(PermissionError):
        data_folder.set_aside(data, data_folder.STORED_FILES)
    assert (contents(data), list(data.glob("replaced-*"))) == (before, [])


def test_a_folder_may_have_any_name(tmp_path):
    data, copy = tmp_path / "Ștefan #1 100%41", tmp_path / "copy & #2"
    with closing(Database(Config(data=data))) as db:
        add(db, "A")
    assert run(data, "backup", copy).exit_code == run(data, "restore", copy).exit_code == 0
    assert codes_in(data) == ["A"]


def test_network_paths_are_told_from_local_ones():
    remote = [r"\\school\staff\lab", r"\\?\UNC\school\staff", r"\\10.0.0.1\staff"]
    local = [r"C:\lab", r"\\?\C:\lab", r"\\.\C:\lab", "/home/ana"]
    assert list(filter(data_folder.NETWORK_PATH.match, remote + local)) == remote


STORE = "Packages/PythonSoftwareFoundation.Python.3.{}_qbz5n2kfra8p0/LocalCache/Local/hopfield-lab"


@pytest.mark.parametrize("latest", ["hopfield-lab", STORE.format(13)])
def test_the_latest_data_of_release_0_1_moves_out_of_app_data_once(tmp_path, latest):
    app_data, home = tmp_path / "Local", tmp_path / ".hopfield-lab"
    assert with_earlier_data(home, app_data / "hopfield-lab") == home
    older = app_data / STORE.format(11) / "lab.sqlite"
    older.parent.mkdir(parents=True)
    older.touch()
    os.utime(older, (0, 0))
    shutil.copytree(stored.data_folder(tmp_path), app_data / latest)
    for _ in range(2):
        assert with_earlier_data(home, app_data / "hopfield-lab") == home
        assert codes_in(home) == sorted(stored.SHOWN["classes"])
    assert (older.exists(), (app_data / latest).exists()) == (True, False)


def test_data_that_cannot_move_is_used_where_it_is(tmp_path, capsys):
    earlier = stored.data_folder(tmp_path)
    assert with_earlier_data(tmp_path / "missing/home", earlier) == earlier
    assert "Could not move" in capsys.readouterr().err


if os.name == "nt":

    def test_a_network_drive_takes_backups_but_not_the_live_data(db, data, tmp_path):
        share = Path(r"\\localhost\c$", *tmp_path.parts[1:])
        if not share.exists():
            pytest.skip("This account cannot use the drive's share")
        assert run(data, "backup", share / "copy").exit_code == 0
        db.close()
        assert run(data, "restore", share / "copy").exit_code == 0
        assert codes_in(data) == ["A", "B"]
        before = contents(tmp_path)
        for words in (["classes"], ["backup", data / "b"], ["restore", data]):
            assert "is on a network drive" in run(share / "copy", *words).stderr
        assert contents(tmp_path) == before

    def test_a_restore_changes_nothing_while_another_program_has_a_file_open(db, data, tmp_path):
        run(data, "backup", tmp_path / "copy")
        add(db, "C")
        crashed = shutil.copytree(data, tmp_path / "crashed", ignore=lambda *_: ["lab.sqlite-shm"])
        with (crashed / "lab.sqlite-wal").open("rb"):
            assert "Cannot restore" in run(crashed, "restore", tmp_path / "copy").stderr
        assert codes_in(crashed) == ["A", "B", "C"]
