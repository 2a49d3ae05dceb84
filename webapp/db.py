"""The database: SQLite in the data folder, migrated at start."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config as AlembicConfig
from sqlalchemy import URL, create_engine
from sqlalchemy.orm import DeclarativeBase, Session

from hopfield_lab.webapp import server
from hopfield_lab.webapp.config import Config

T = TypeVar("T")

MIGRATIONS = Path(__file__).parent / "migrations"


class Base(DeclarativeBase):
    """Each feature declares its tables on this, in its tables.py."""


class Database:
    def __init__(self, config: Config) -> None:
        config.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.engine = create_engine(URL.create("sqlite", database=str(config.data / "lab.sqlite")))
        settings = AlembicConfig()
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self.engine.begin() as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")

    def read(self, work: Callable[[Session], T]) -> T:
        """Run `work` off the loop."""
        return server.off_loop(lambda: self._transact(work))

    def write(self, work: Callable[[Session], T]) -> T:
        """Run `work` off the loop, in a transaction that is on disk when this returns."""
        return server.off_loop(lambda: self._transact(work))

    def _transact(self, work: Callable[[Session], T]) -> T:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            return work(session)
