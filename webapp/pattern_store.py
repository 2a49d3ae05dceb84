"""The sets that users make. Each is named after its content and never changes, so links last."""

import hashlib
import re
from functools import lru_cache

import msgspec
import numpy as np
from sqlalchemy import BigInteger, LargeBinary, String, Text, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.patterns import PatternSet, from_mask
from hopfield_lab.webapp import server
from hopfield_lab.webapp.db import Base, Database

SET_ID = re.compile(r"set-[0-9a-f]{20}")

QUOTA_BYTES = 4_000_000_000
"""Each edit is a new set. This is 200 students making 15,000 edits each to 26 letters of 12×10."""
LARGE_BYTES = 32_000
"""Larger sets may fill only half of the quota, so they never crowd out a class's small ones."""
ROW_BYTES = 150
CACHED_SETS = 32


class StoredSet(Base):
    __tablename__ = "pattern_sets"

    id: Mapped[str] = mapped_column(String(24), primary_key=True)
    rows: Mapped[int]
    cols: Mapped[int]
    names: Mapped[str] = mapped_column(Text)
    """A JSON list."""
    cells: Mapped[bytes] = mapped_column(LargeBinary)
    """Eight to a byte, in reading order."""


class Usage(Base):
    """One row with the size of all sets, which would be slow to add up at each edit."""

    __tablename__ = "pattern_usage"

    id: Mapped[int] = mapped_column(primary_key=True)
    used: Mapped[int] = mapped_column(BigInteger)


def store_set(db: Database, patterns: PatternSet) -> str:
    """Keep a set for good. Returns its id, which is what a Setup's `patterns` holds."""
    row = server.off_loop(_to_row, patterns)

    def exists(session: Session) -> bool:
        return session.get(StoredSet, row.id) is not None

    def insert(session: Session) -> None:
        use_room(session, len(row.names.encode()) + len(row.cells))
        session.add(row)

    if not db.read(exists):
        try:
            db.write(insert)
        except IntegrityError:
            # Two students who make the same edit at once store the same set.
            if not db.read(exists):
                raise
    return row.id


def use_room(session: Session, content_bytes: int) -> None:
    """Count a new row against the quota, or refuse it."""
    size = ROW_BYTES + content_bytes
    quota = QUOTA_BYTES // 2 if size > LARGE_BYTES else QUOTA_BYTES
    spend = update(Usage).where(Usage.used + size <= quota).values(used=Usage.used + size)
    if not session.connection().execute(spend).rowcount:
        raise InputError(
            "This server has no room left for a new set. Every saved set and link still works.",
            code="storage",
        )


class SetFinder:
    """Looks up a stored set by its id, and remembers the latest few."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cached = lru_cache(CACHED_SETS)(self._load)

    def __call__(self, set_id: str) -> PatternSet | None:
        try:
            return self._cached(set_id) if SET_ID.fullmatch(set_id) else None
        except KeyError:
            return None

    def _load(self, set_id: str) -> PatternSet:
        """A miss raises, which keeps it out of the cache: the set may be stored later."""

        def find(session: Session) -> PatternSet:
            if (row := session.get(StoredSet, set_id)) is None:
                raise KeyError(set_id)
            return _from_row(row)

        return self._db.read(find)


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
