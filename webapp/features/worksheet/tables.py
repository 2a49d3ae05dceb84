"""What a class was assigned, and each student's work. Times are Unix seconds."""

import secrets
import time
from typing import Any

from sqlalchemy import JSON, ColumnElement, Double, ForeignKey, Select, Text, delete, exists, select
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.roster.owners import GUEST
from hopfield_lab.webapp.roster.tables import FRESH_IDS
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Base, Database


def _key_of(table: str, column: str) -> Mapped[int]:
    return mapped_column(column, ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=True)


class Assignment(Base):
    """A class without one has the whole built-in sheet, open."""

    __tablename__ = "assignments"

    class_id: Mapped[int] = _key_of("classes", "class_id")
    source: Mapped[str | None] = mapped_column(Text, deferred=True)
    """The TOML that the teacher uploaded. None is the built-in sheet."""
    sheet: Mapped[str | None] = mapped_column(Text)
    """The same, checked, as JSON."""
    left_out: Mapped[list[str] | None] = mapped_column(JSON)
    open_up_to: Mapped[int | None]
    """The number of the last task that is open. None is all."""
    deadline: Mapped[float | None] = mapped_column(Double)


class StudentSheet(quota.Counted, Base):
    """One student's copy of the sheet, in a class or as a guest."""

    __tablename__ = "papers"
    __table_args__ = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    student_id: Mapped[int | None] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), unique=True
    )
    device: Mapped[str | None] = mapped_column(Text, unique=True)
    """With no class, the hash of the secret in the browser's cookie."""
    seed: Mapped[str] = mapped_column(Text, default=lambda: secrets.token_hex(16))
    """The student's numbers come from this. It never leaves the server."""
    task: Mapped[str | None] = mapped_column(Text)
    since: Mapped[float | None] = mapped_column(Double)
    """When the student opened `task`. Until a guest opens one, when their sheet was made."""

    @classmethod
    def owners(cls) -> Select[Any]:
        return select(f"{GUEST}-" + cls.device)

    @classmethod
    def is_work(cls) -> ColumnElement[bool]:
        return exists().where(Progress.sheet_id == cls.id)

    @classmethod
    def reclaim(cls, db: Database, account: str) -> None:
        long_ago = cls.since < time.time() - quota.UNUSED_SECONDS
        untouched = delete(cls).where(cls.device.is_not(None), ~cls.is_work(), long_ago)
        if account == "guests":
            db.write(lambda session: session.execute(untouched))


class Progress(quota.Counted, Base):
    """One student's work on one task."""

    __tablename__ = "progress"

    sheet_id: Mapped[int] = _key_of("papers", "paper_id")
    task: Mapped[str] = mapped_column(Text, primary_key=True)
    options: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """The task's, when the student began. Their numbers come from these."""
    draft: Mapped[dict[str, str]] = mapped_column(JSON)
    recipe: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """The run that they left in the task's lab."""
    attempts: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    """The latest ones, each {time, values, right, words, with, fingerprint}."""
    runs: Mapped[dict[str, Any]] = mapped_column(JSON)
    measured: Mapped[dict[str, float]] = mapped_column(JSON)
    wrong: Mapped[int]
    solved: Mapped[bool]
    share: Mapped[float] = mapped_column(Double)
    """How much of the task's points the checks have given."""
    mark: Mapped[float | None] = mapped_column(Double)
    """The teacher's points, which replace those."""
    out_of: Mapped[float | None] = mapped_column(Double)
    """What the task was worth when that mark was given."""
    comment: Mapped[str] = mapped_column(Text)

    @classmethod
    def owners(cls) -> Select[Any]:
        return StudentSheet.owners().join(cls)
