"""Noticing that SQLite's file was deleted, replaced or copied over, as SQLite itself does not.

Commits go to a write-ahead log, the -wal file, which a checkpoint later copies into the database
file. Applied to any other file, even an older copy of the same one, the log corrupts it.

So the file has a random stamp in its header, as `user_version`. The first commit after each
checkpoint gives it a new stamp, and notes the old one as `application_id`. A log thus names the
only two stamps that its own file can have: the one before the next checkpoint, and the one after.
"""

import logging
import os
import secrets
import sqlite3
import threading
import weakref
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.commands.name import COMMAND
from hopfield_lab.webapp.storage.data_folder import FILE_NAME, PRIVATE_FILE, dated_folder

# Places in the header, from https://sqlite.org/fileformat.html
HEADER_BYTES = 100
JOURNAL_KIND, WRITE_AHEAD = slice(18, 19), b"\x02"
USER_VERSION = slice(60, 64)

log = logging.getLogger(__name__)


def uri_of(path: Path) -> str:
    """Path.as_uri() would make a network path's server the URI's host, which SQLite refuses."""
    return "file:" + quote(os.fsencode(path.resolve()))


def read_only(path: Path) -> sqlite3.Connection:
    """A connection that changes nothing, not even by a checkpoint when it closes."""
    return sqlite3.connect(uri_of(path) + "?mode=ro", uri=True, check_same_thread=False)


def log_of(path: Path) -> Path:
    return path.with_name(path.name + "-wal")


def stamp_on_disk(path: Path) -> int | None:
    """Only for a file that this process does not have open: closing it drops SQLite's locks."""
    if not path.exists():
        return None
    with path.open("rb") as file:
        return _stamp_in(file.read(HEADER_BYTES))


def _stamp_in(header: bytes) -> int | None:
    """None for a file that can have no log, such as a backup."""
    if header[JOURNAL_KIND] != WRITE_AHEAD:
        return None
    return int.from_bytes(header[USER_VERSION], signed=True)


def _new_stamp() -> int:
    return secrets.randbits(31)


def latest_stamp(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())


def restamp(connection: Connection, old: int) -> int:
    new = _new_stamp()
    connection.exec_driver_sql(f"PRAGMA application_id = {old}")
    connection.exec_driver_sql(f"PRAGMA user_version = {new}")
    return new


def _stamps_in_log(connection: sqlite3.Connection) -> list[int]:
    names = "application_id", "user_version"
    return [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in names]


def has_foreign_log(path: Path) -> bool:
    """Whether the log beside this file was written for another file."""
    if not (log_of(path).exists() and log_of(path).stat().st_size):
        return False
    if (before := stamp_on_disk(path)) is None:
        return True
    with closing(read_only(path)) as connection:
        stamps = _stamps_in_log(connection)
    # A running server may make a checkpoint meanwhile.
    return before not in stamps and stamp_on_disk(path) not in stamps


def refuse_foreign_log(path: Path) -> None:
    if has_foreign_log(path):
        raise InputError(
            "{file} was replaced, and {log} belongs to the earlier one. "
            "Start or restart the server on that folder, and it will put this right.",
            code="server",
            file=path,
            log=log_of(path).name,
        )


def copy_database(source: sqlite3.Connection, target: Path) -> None:
    """All that is committed, as one private file that needs no log and matches none."""
    target.touch(PRIVATE_FILE)
    source.execute("VACUUM INTO ?", [str(target)])
    with closing(sqlite3.connect(target)) as copy:
        copy.execute("PRAGMA fullfsync = ON")
        copy.execute(f"PRAGMA user_version = {_new_stamp()}")  # this commit also flushes the file


class FileWatch:
    """Checks that an open database's files are still the ones that were opened.

    A command beside the server only stamps its writes: it cannot follow the server's checkpoints.
    """

    def __init__(self, path: Path, is_server: bool) -> None:
        self._path = path
        self._is_server = is_server
        self._lock = threading.Lock()
        # The last connection to close makes a checkpoint, unless it is this one.
        self.connection = read_only(path)
        latest = _stamps_in_log(self.connection)[-1]
        files = path, log_of(path), path.with_name(path.name + "-shm")
        # Windows lets nobody delete or move an open file, so there is nothing to look for there.
        self._opened = {} if os.name == "nt" else {file: file.stat() for file in files}
        self._descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        weakref.finalize(self, os.close, self._descriptor)
        self._stamps = [self._stamp(), latest]
        """Those that the file may have, the older first."""
        self._is_reported = False

    def check(self) -> None:
        with self._lock:
            stamp = self._stamp()
            if not self._is_server:
                self._stamps = [stamp]
                return
            if stamp in self._stamps and self._is_in_place():
                self._stamps = self._stamps[self._stamps.index(stamp) :]
                self._is_reported = False
                return
            if not self._is_reported:
                self._is_reported = True
                self._report(is_whole=stamp in self._stamps)
        raise InputError(
            "The server’s database file was deleted or replaced, so nothing can be saved for now. "
            "The server’s log says what to do. The lab still works.",
            code="storage",
        )

    def begin_write(self, connection: Connection) -> None:
        """Call first in each transaction that writes."""
        self.check()
        on_disk, latest = self._stamps[0], latest_stamp(connection)
        if latest == on_disk:
            latest = restamp(connection, latest)
        with self._lock:
            self._stamps = [on_disk, latest]

    def is_overwritten(self) -> bool:
        """Whether another file's content was copied into the open one."""
        with self._lock:
            return self._stamp() not in self._stamps

    def _stamp(self) -> int | None:
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        return _stamp_in(os.read(self._descriptor, HEADER_BYTES))

    def _is_in_place(self) -> bool:
        try:
            return all(os.path.samestat(file.stat(), was) for file, was in self._opened.items())
        except OSError:
            return False

    def _report(self, is_whole: bool) -> None:
        """A deleted file can be read while it is open, so this is the last chance to keep it."""
        log.warning("%s was deleted or replaced. Saving is refused until a restart.", self._path)
        if is_whole:
            try:
                folder = dated_folder(self._path.parent, "rescued")
                copy_database(self.connection, folder / FILE_NAME)
                log.warning(
                    "All that it held was rescued. To bring it back, stop the server and run: "
                    '%s restore "%s" --data "%s"',
                    COMMAND,
                    folder,
                    folder.parent,
                )
            except (OSError, sqlite3.Error) as error:
                log.warning("What it held could not be rescued: %s", error)
