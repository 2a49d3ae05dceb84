"""What only this feature stores. Classes and students are in classes/tables.py."""

from typing import Any

from sqlalchemy import JSON, Double, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.classes.tables import ClassId, StudentId
from hopfield_lab.webapp.db import Base


class Invitation(Base):
    """A link that gives one more browser a pass, once. With no student, it is the teacher's."""

    __tablename__ = "invitations"

    token: Mapped[str] = mapped_column(Text, primary_key=True)
    """The hash of the secret in the link."""
    class_id: Mapped[ClassId]
    student_id: Mapped[StudentId | None]
    expires: Mapped[float] = mapped_column(Double)


class Desk(Base):
    """Where a student is in their work."""

    __tablename__ = "desks"

    student_id: Mapped[int] = mapped_column(
        ForeignKey("students.id", ondelete="CASCADE"), primary_key=True
    )
    place: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """The recipe of the run in their lab."""
    tile: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """What the wall last showed of them."""
    own_work: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """The recipe that an exercise replaced."""
    taken: Mapped[int] = mapped_column(default=0)
    """The number of the last exercise that they received."""
    taken_as: Mapped[str] = mapped_column(Text, default="")
    """That exercise's fingerprint, to tell whether they have worked on it."""


class SavedRun(Base):
    __tablename__ = "runs"
    __table_args__ = (UniqueConstraint("student_id", "fingerprint"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[ClassId]
    student_id: Mapped[StudentId]
    fingerprint: Mapped[str] = mapped_column(Text)
    finished: Mapped[float] = mapped_column(Double)
    network: Mapped[str] = mapped_column(Text)
    """The setup without its start, as JSON. Runs are pooled by it."""
    noise: Mapped[int | None]
    """In percent, to the nearest 5. None if the run says nothing about recall from noise."""
    kind: Mapped[str] = mapped_column(Text)
    verdict: Mapped[dict[str, Any]] = mapped_column(JSON)
    pictures: Mapped[dict[str, Any]] = mapped_column(JSON)
    recipe: Mapped[dict[str, Any]] = mapped_column(JSON)
