"""The sets that users make. Each is named after its content and never changes, so links last.

A set is deleted only to make room, and only if no link was made to it and no row names it.
"""

import hashlib
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from sqlalchemy import (
    JSON,
    Double,
    LargeBinary,
    Select,
    String,
    Text,
    case,
    cast,
    delete,
    select,
    update,
)
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import PatternSet, from_mask
from hopfield_lab.webapp.roster.owners import guest_key, owner_of
from hopfield_lab.webapp.server import fair_share
from hopfield_lab.webapp.server.threads import in_turn
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Base, Database

SET_ID = re.compile(r"set-[0-9a-f]{20}")

CACHED_SETS = 8
NOTE_USE_SECONDS = 600
"""The use of a set is written down no more often than this."""
DELETED_AT_ONCE = 20
FOR_GOOD = float(2**53)


class StoredSet(quota.Counted, Base):
    __tablename__ = "pattern_sets"

    id: Mapped[str] = mapped_column(String(24), primary_key=True)
    rows: Mapped[int]
    cols: Mapped[int]
    names: Mapped[str] = mapped_column(Text)
    """A JSON list."""
    cells: Mapped[bytes] = mapped_column(LargeBinary)
    """Eight to a byte, in reading order."""
    maker: Mapped[str | None] = mapped_column(Text, index=True)
    """The owner whose room it takes. A set with none is never deleted."""
    last_used: Mapped[float | None] = mapped_column(Double)
    """Unix seconds, or FOR_GOOD once a link was made to it."""

    @classmethod
    def owners(cls) -> Select[Any]:
        return select(cls.maker)

    @classmethod
    def reclaim(cls, db: Database, account: str) -> None:
        _delete_unused(db, account)


def store_set(db: Database, patterns: PatternSet) -> str:
    """Keep a set. Returns its id, which is what a Setup's `patterns` holds."""
    row, browser = in_turn(_to_row, patterns), fair_share.current().browser

    def insert(session: Session) -> None:
        # Two students who make the same edit store the same set.
        if not _note_use(session, row.id, time.time()):
            try:
                row.maker = owner_of(session, browser).key
            except InputError:
                row.maker = guest_key(browser)  # those with no cookies share one quota
            row.last_used = time.time()
            quota.use_room(session, row.maker, len(row.names) + len(row.cells))
            session.merge(row)

    quota.write(db, insert)
    return row.id


def keep_linked_sets(db: Database, link: str) -> None:
    """Nobody can tell when a link is last used, so the sets that it names are kept for good."""
    note_sets(db, SET_ID.findall(link), FOR_GOOD)


def note_sets(db: Database, names: Iterable[str], used: float) -> None:
    if stored := set(filter(SET_ID.fullmatch, names)):
        db.write(lambda session: [_note_use(session, each, used) for each in stored])


def _note_use(session: Session, set_id: str, when: float) -> bool:
    """Returns whether there is such a set."""
    later = case((StoredSet.last_used < when, when), else_=StoredSet.last_used)
    noted = update(StoredSet).where(StoredSet.id == set_id).values(last_used=later)
    return bool(session.connection().execute(noted).rowcount)


def _delete_unused(db: Database, account: str) -> None:
    long_ago = StoredSet.last_used < time.time() - quota.UNUSED_SECONDS
    unused = quota.belongs_to(account, StoredSet.maker) & long_ago

    def find(session: Session) -> list[str]:
        found = set(session.scalars(select(StoredSet.id).where(unused)))
        return list(found and found - _named_anywhere(session))

    def remove(session: Session, some: list[str]) -> None:
        session.execute(delete(StoredSet).where(unused, StoredSet.id.in_(some)))

    needless = db.read(find)
    for first in range(0, len(needless), DELETED_AT_ONCE):
        db.write(remove, needless[first : first + DELETED_AT_ONCE])


def _named_anywhere(session: Session) -> set[str]:
    """Every text of every table is searched, so that a new feature's rows need no list."""
    named: set[str] = set()
    for table in Base.metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, (Text, JSON)):
                texts = select(cast(column, Text)).where(cast(column, Text).contains("set-"))
                for text in session.scalars(texts.execution_options(yield_per=100)):
                    named.update(SET_ID.findall(text))
    return named


class SetFinder:
    """Looks up a stored set by its id, and remembers the latest few for a while."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cached = lru_cache(CACHED_SETS)(self._load)

    def __call__(self, set_id: str) -> PatternSet | None:
        period = time.time() // NOTE_USE_SECONDS
        try:
            return self._cached(set_id, period) if SET_ID.fullmatch(set_id) else None
        except KeyError:
            return None

    def _load(self, set_id: str, period: float) -> PatternSet:
        """A miss raises, which keeps it out of the cache: the set may be stored later."""

        def find(session: Session) -> tuple[PatternSet, float]:
            if (row := session.get(StoredSet, set_id)) is None:
                raise KeyError(set_id)
            return _from_row(row), row.last_used or FOR_GOOD

        patterns, last_used = self._db.read(find)
        if last_used < time.time() - NOTE_USE_SECONDS:
            with suppress(InputError):  # a set must open on a full disk too
                self._db.write(_note_use, set_id, time.time())
        return patterns


def _to_row(patterns: PatternSet) -> StoredSet:
    rows, cols = patterns.shape
    names = msgspec.json.encode(patterns.names)
    cells = np.packbits(patterns.cells > 0).tobytes()
    digest = hashlib.sha256(bytes([rows, cols]) + names + cells).hexdigest()
    return StoredSet(
        id=f"set-{digest[:20]}", rows=rows, cols=cols, names=names.decode(), cells=cells
    )


def _from_row(row: StoredSet) -> PatternSet:
    names = msgspec.json.decode(row.names, type=list[str])
    ink = np.unpackbits(np.frombuffer(row.cells, np.uint8), count=len(names) * row.rows * row.cols)
    return PatternSet(from_mask(ink).reshape(-1, row.rows, row.cols), names)
