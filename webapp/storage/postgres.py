"""PostgreSQL, for several workers. It behaves here as SQLite does, so features need not care."""

import logging

from sqlalchemy import Connection, Engine, create_engine, event, exc, make_url
from sqlalchemy.engine import ExceptionContext

from hopfield_lab.core.errors import InputError

WRITERS_LOCK = int.from_bytes(b"Hopfield")
DRIVER_OPTIONS = {"connect_timeout": 5, "tcp_user_timeout": 20_000}
# A worker that freezes in mid-write must not hold up the others for good.
TAKE_TURN = (
    "SET LOCAL lock_timeout = '30s'; SET LOCAL idle_in_transaction_session_timeout = '20s'; "
    f"SELECT pg_advisory_xact_lock({WRITERS_LOCK})"
)

log = logging.getLogger(__name__)


def open_engine(address: str) -> Engine:
    try:
        engine = create_engine(
            make_url(address).set(drivername="postgresql+psycopg"),
            connect_args=DRIVER_OPTIONS,
            hide_parameters=True,
            pool_pre_ping=True,
        )
    except ImportError as error:
        raise needs_extra("--database") from error
    except (ValueError, exc.ArgumentError):
        raise InputError(
            "--database must look like postgresql://user:password@host/name."
        ) from None
    last_failure = None

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        """Writers take turns, across all workers. A reader sees one moment throughout."""
        writes = connection.get_execution_options().get("writes")
        one_moment = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        connection.exec_driver_sql(TAKE_TURN if writes else one_moment)

    @event.listens_for(engine, "commit")
    def recovered(connection: Connection) -> None:
        nonlocal last_failure
        last_failure = None

    @event.listens_for(engine, "handle_error")
    def explain(context: ExceptionContext) -> None:
        nonlocal last_failure
        if isinstance(context.sqlalchemy_exception, exc.DataError):
            raise InputError("That holds a character or a number that cannot be stored.")
        if isinstance(context.sqlalchemy_exception, exc.OperationalError):
            # Only the first line, as later ones may quote a row.
            failure = str(context.original_exception).partition("\n")[0]
            if failure != last_failure:
                log.warning("PostgreSQL: %s", failure)
            last_failure = failure

    return engine


def needs_extra(option: str) -> InputError:
    return InputError(
        "{option} needs more libraries. Install Hopfield Lab with its [cluster] extra.",
        option=option,
    )
