"""hopfield-lab backup and restore, for the SQLite database in a data folder."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import OPTIONS, Config
from hopfield_lab.webapp.storage import data_folder, db, db_file
from hopfield_lab.webapp.storage.data_folder import (
    FILE_NAME,
    KEY_FILE,
    PRIVATE_FILE,
    PRIVATE_FOLDER,
)

data_option = click.option("--data", type=OPTIONS["data"]["type"], help="The server's data folder.")


@click.command("backup")
@click.argument("folder", type=click.Path(path_type=Path))
@data_option
@click.pass_obj
def backup_command(config: Config, folder: Path, data: Path | None) -> None:
    """Copy all classes and pattern sets into a new FOLDER, even while the server runs."""
    source = (data or config.data) / FILE_NAME
    if config.database:
        raise InputError("With --database, make backups with PostgreSQL’s pg_dump.")
    data_folder.refuse_network(source.parent)
    if not source.exists():
        raise InputError("There is nothing to back up in {folder}.", folder=source.parent)
    if folder.exists():
        raise InputError("{folder} exists already. Name a new folder.", folder=folder)
    try:
        db_file.refuse_foreign_log(source)
        folder.mkdir(mode=PRIVATE_FOLDER, parents=True)
        with closing(sqlite3.connect(source)) as database:
            _copy(database, source.with_name(KEY_FILE), folder)
    except (OSError, sqlite3.Error) as error:
        shutil.rmtree(folder, ignore_errors=True)  # half a backup would pass for a whole one
        raise InputError("The backup failed: {cause}.", cause=str(error)) from error
    click.echo(f"Saved in {folder}")


@click.command("restore")
@click.argument("backup", type=click.Path(exists=True, path_type=Path))
@data_option
@click.pass_obj
def restore_command(config: Config, backup: Path, data: Path | None) -> None:
    """Put BACKUP, a folder or a lab.sqlite, in place of the present data, which is kept."""
    data = data or config.data
    source = backup / FILE_NAME if backup.is_dir() else backup
    if config.database:
        raise InputError("With --database, restore backups with PostgreSQL’s pg_restore.")
    if not source.is_file():
        raise InputError("There is no {file} in {folder}.", file=FILE_NAME, folder=backup)
    try:
        with closing(_open_backup(source)) as database:
            _check(database, source)
            with data_folder.locked(data):
                kept = _put_in_place(database, source.with_name(KEY_FILE), data)
    except data_folder.InUse:
        raise InputError(
            "Hopfield Lab is running on {folder}. Stop it with Ctrl-C, then restore.", folder=data
        ) from None
    except (OSError, sqlite3.Error) as error:
        raise InputError("Cannot restore {file}: {cause}.", file=source, cause=error) from error
    click.echo(f"Restored {backup} to {data}")
    if kept:
        click.echo(f"What was there before is in {kept}")


def _copy(database: sqlite3.Connection, key: Path, folder: Path) -> None:
    db_file.copy_database(database, folder / FILE_NAME)
    if key.exists():
        (folder / KEY_FILE).touch(PRIVATE_FILE)
        shutil.copyfile(key, folder / KEY_FILE)


def _open_backup(source: Path) -> sqlite3.Connection:
    """A copy of a running or crashed server's folder has its latest writes in the log."""
    if db_file.log_of(source).exists():
        db_file.refuse_foreign_log(source)
        return db_file.read_only(source)
    # This way SQLite makes no files beside it, so it can be on a read-only disk.
    return sqlite3.connect(db_file.uri_of(source) + "?immutable=1", uri=True)


def _check(database: sqlite3.Connection, source: Path) -> None:
    try:
        is_whole = database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
        is_ours = database.execute("PRAGMA table_info(alembic_version)").fetchall()
        version = is_ours and database.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.OperationalError:
        raise  # it could not be read, which says nothing of its content
    except sqlite3.DatabaseError:
        is_whole = False
    if not (is_whole and version):
        raise InputError(
            "{file} is damaged, or is not a Hopfield Lab database. Nothing was changed.",
            file=source,
        )
    if version[0] not in db.revisions():
        raise InputError(
            "{file} was written by a newer Hopfield Lab. Update Hopfield Lab, then restore it.",
            file=source,
        )


def _put_in_place(database: sqlite3.Connection, key: Path, data: Path) -> Path | None:
    """Copy first, so that a full disk changes nothing. Returns where the old files are."""
    with TemporaryDirectory(prefix="restoring-", dir=data) as copy:
        _copy(database, key, Path(copy))
        database.close()  # it may be the very file that is now moved
        kept = data_folder.set_aside(data, data_folder.STORED_FILES)
        for file in Path(copy).iterdir():
            file.rename(data / file.name)
    return kept
