"""The database: SQLite or PostgreSQL, migrated at start, and used off the loop."""

import errno
import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    NullPool,
    create_engine,
    event,
    exc,
    true,
)
from sqlalchemy.orm import DeclarativeBase, Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import event_loop
from hopfield_lab.webapp.storage import data_folder, db_file, postgres

T = TypeVar("T")
P = ParamSpec("P")
Work = Callable[Concatenate[Session, P], T]

MIGRATIONS = Path(__file__).parent / "migrations"
FILE_NAME = data_folder.FILE_NAME
READERS = 4
LARGEST_BATCH = 100
LOCK_WAIT_SECONDS = 10
# FULL makes a commit outlast a power cut, on macOS only with fullfsync.
# secure_delete overwrites what a teacher deletes.
PRAGMAS = ("fullfsync=ON", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
NO_ACCESS = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY)
DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)

log = logging.getLogger(__name__)


class Base(DeclarativeBase):
    """Each feature declares its tables on this, in its tables.py."""

    @classmethod
    def is_work(cls) -> ColumnElement[bool]:
        """Whether a row with a student_id is that student's work, so that they are not idle."""
        return true()


def tables_of(kind: type[T]) -> list[type[T]]:
    """The tables that are subclasses of `kind`."""
    return [each.class_ for each in Base.registry.mappers if issubclass(each.class_, kind)]


@dataclass
class _Write:
    work: Callable[[Session], Any]
    done: bool = False
    result: Any = None
    error: Exception | None = None


class Database:
    """`work` runs in another thread, so it must use nothing but its session and plain values."""

    def __init__(self, config: Config, *, is_server: bool = True) -> None:
        self._is_server = is_server
        self.path = config.data / FILE_NAME
        self.is_shared = bool(config.database)
        if config.database:
            self.engine = postgres.open_engine(config.database)
        else:
            self.engine = _sqlite(self.path, "foreign_keys=ON")
        self._waiting: list[_Write] = []
        self._writer = event_loop.lock()
        self._readers = event_loop.lock(READERS)
        self._watch: db_file.FileWatch | None = None
        self._is_open = self._is_closed = False
        try:
            self._open()
        except InputError as error:
            if error.code != "storage" or self.is_shared:
                raise
            # The lab needs no database. Each later use tries again.
            log.warning("%s", error)

    def read(self, work: Work[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """Run `work(session, *args)` off the loop. Writers do not hold it up."""

        def run() -> T:
            self._check()
            with self._explained(), Session(self.engine) as session:
                return work(session, *args, **options)

        self._open_late()
        with self._readers:
            return event_loop.off_loop(run)

    def write(self, work: Work[P, T], /, *args: P.args, **options: P.kwargs) -> T:
        """Like `read`. All that `work` changed is on disk when this returns, or none if it raises.

        Writes take turns. Those that arrive during one commit share the next.
        """
        self._open_late()
        write = _Write(lambda session: work(session, *args, **options))
        self._waiting.append(write)
        with self._writer:
            while not write.done:
                batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
                event_loop.off_loop(self._commit, batch)
        if write.error:
            try:
                raise write.error
            finally:
                write.error = None  # or it would form a cycle with its traceback, and keep `work`
        result: T = write.result
        return result

    def scrub(self) -> None:
        """Empty the write-ahead log into the file. The log still holds copies of deleted rows."""

        def run() -> None:
            self._commit([])  # tells the watch of a stamp that another process has made
            self._check()
            with self._explained(), closing(self.engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
            self._check()  # from now on the stamp before the checkpoint is an old copy's

        if self._watch:
            with self._writer:
                event_loop.off_loop(run)

    def close(self) -> None:
        """Wait for the work under way, and refuse any more."""
        with self._writer, ExitStack() as readers:
            for _ in range(READERS):
                readers.enter_context(self._readers)
            self._is_closed = True
            watch, self._watch = self._watch, None
            # The last connection to close writes the log into the file, unless it is the watch's.
            if watch and not watch.is_overwritten():
                watch.connection.close()
            self.engine.dispose()
            if watch:
                watch.connection.close()

    def _check(self) -> None:
        if self._is_closed:
            raise InputError("The server is stopping.", code="storage")
        if self._watch:
            self._watch.check()

    def _commit(self, batch: list[_Write]) -> None:
        try:
            self._check()
            with self._explained(), _writing(self.engine) as connection:
                if self._watch:
                    self._watch.begin_write(connection)
                for write in batch:
                    _attempt(connection, write)
            self._check()  # a commit to a deleted file succeeds, but must not be acknowledged
        except Exception as error:
            for write in batch:
                write.error = error
        for write in batch:
            write.done = True

    def _open_late(self) -> None:
        if not self._is_open:
            with self._writer:
                event_loop.off_loop(self._open)

    def _open(self) -> None:
        if self._is_open or self._is_closed:
            return
        with self._explained():
            if self.is_shared:
                # Writers take turns, so of the workers that start together only one migrates.
                with _writing(self.engine) as connection:
                    if not _is_current(connection, "PostgreSQL"):
                        _upgrade(connection, "head")
                        log.info("Migrated the database")
            else:
                data_folder.refuse_network(self.path.parent)
                db_file.refuse_foreign_log(self.path)
                data_folder.make_private(self.path.parent)
                if not _file_is_current(self.path):
                    migrate(self.path)
                self.engine.connect().close()  # gives a restored backup its log
                self._watch = db_file.FileWatch(self.path, self._is_server)
        self._is_open = True

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the storage's failures into messages. A mistake in a query stays as it is."""
        full = InputError(
            "The server’s disk is full, so nothing can be saved for now. The lab still works.",
            code="storage",
        )
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise full from error
        except (exc.DatabaseError, sqlite3.DatabaseError) as error:
            if self.is_shared and isinstance(error, exc.OperationalError):
                raise InputError(
                    "The server cannot use its database for now. Its log says why.", code="storage"
                ) from error
            cause = _first_cause(error)
            code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
            if code in NO_ROOM:
                raise full from error
            if code in NO_ACCESS:
                raise InputError(
                    "The server cannot use its database for now ({cause}). The lab still works.",
                    code="storage",
                    cause=str(cause),
                ) from error
            if code in DAMAGED:
                raise InputError(
                    "{file} is damaged. Restore a backup, or choose another folder with --data.",
                    code="server",
                    file=FILE_NAME,
                ) from error
            raise


def migrate(path: Path, revision: str = "head") -> None:
    """Bring a database to a revision in one transaction, so that a crash changes nothing."""
    stamp = db_file.stamp_on_disk(path)
    # Alembic alters a table by dropping it, which would cascade if foreign keys were on.
    with _writing(_sqlite(path, "foreign_keys=OFF", poolclass=NullPool)) as connection:
        _upgrade(connection, revision)
        db_file.restamp(connection, db_file.latest_stamp(connection) if stamp is None else stamp)


def revisions() -> list[str]:
    """The versions of the tables that this release knows, the newest first."""
    return [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]


def _upgrade(connection: Connection, revision: str) -> None:
    settings = AlembicConfig(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, revision)


def _file_is_current(path: Path) -> bool:
    """It is opened read-only, as it may be a newer release's."""
    engine = create_engine("sqlite://", creator=lambda: db_file.read_only(path), poolclass=NullPool)
    with engine.connect() as connection:
        return _is_current(connection, path)


def _is_current(connection: Connection, name: object) -> bool:
    """Whether it needs no migration."""
    stored = MigrationContext.configure(connection).get_current_revision()
    known = revisions()
    if stored is not None and stored not in known:
        raise InputError(
            "{file} was written by a newer Hopfield Lab, and has been left as it is. "
            "Update Hopfield Lab, or choose another folder with --data.",
            file=name,
        )
    return stored == known[0]


def _sqlite(path: Path, pragma: str, **options: Any) -> Engine:
    # The driver's own transactions would leave out CREATE TABLE and SAVEPOINT.
    driver = {"isolation_level": None, "timeout": LOCK_WAIT_SECONDS}
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args=driver, hide_parameters=True, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for each in (*PRAGMAS, pragma):
            connection.execute(f"PRAGMA {each}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock first: one that had read already could not wait for it.
        writes = connection.get_execution_options().get("writes")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")

    return engine


@contextmanager
def _writing(engine: Engine) -> Iterator[Connection]:
    with engine.connect() as connection, connection.execution_options(writes=True).begin():
        yield connection


def _first_cause(error: BaseException) -> BaseException:
    """A full disk ends the transaction, so undoing the savepoint fails too and hides the cause."""
    while isinstance(error.__context__, (exc.DatabaseError, sqlite3.DatabaseError)):
        error = error.__context__
    return error


def _attempt(connection: Connection, write: _Write) -> None:
    """Run one write in a savepoint, so that its failure spares the rest of the batch."""
    session = Session(connection, expire_on_commit=False, join_transaction_mode="create_savepoint")
    try:
        write.result = write.work(session)
        session.commit()
    except exc.OperationalError:
        raise  # the storage itself failed, and may have ended the whole transaction
    except Exception as error:
        write.error = error
    finally:
        session.close()
