"""What only this feature stores. Classes and students are in roster/tables.py."""

from typing import Annotated, Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    Double,
    ForeignKey,
    Select,
    Text,
    UniqueConstraint,
    false,
    select,
)
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.roster.owners import STUDENT_OWNER
from hopfield_lab.webapp.roster.tables import FRESH_IDS, ClassId, Classroom, Student, StudentId
from hopfield_lab.webapp.storage import quota
from hopfield_lab.webapp.storage.db import Base

StudentKey = Annotated[
    int, mapped_column(ForeignKey("students.id", ondelete="CASCADE"), primary_key=True)
]


class Invitation(Base):
    """A link that signs one more browser in, once. With no student, it is the teacher's."""

    __tablename__ = "invitations"

    token: Mapped[str] = mapped_column(Text, primary_key=True)
    """The hash of the secret in the link."""
    class_id: Mapped[ClassId]
    student_id: Mapped[StudentId | None]
    expires: Mapped[float] = mapped_column(Double)
    """Once it is used, 0."""


class StudentState(Base):
    """How far a student has got."""

    __tablename__ = "desks"

    student_id: Mapped[StudentKey]
    tile: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """What the wall last showed of them."""
    taken: Mapped[int] = mapped_column(default=0)
    """The number of the last exercise that they received."""
    done: Mapped[int] = mapped_column(default=0)
    """The number of the last exercise on which they finished a run."""

    @classmethod
    def is_work(cls) -> ColumnElement[bool]:
        return false()


class Place(Base):
    """A run as a student left it in the lab. See places.py."""

    __tablename__ = "places"

    student_id: Mapped[StudentKey]
    fingerprint: Mapped[str] = mapped_column(Text, primary_key=True)
    recipe: Mapped[dict[str, Any]] = mapped_column(JSON)
    picture: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    exercise: Mapped[int | None]
    """The exercise that it began as, 0 for a presentation, or None for the student's own work."""
    tab: Mapped[str] = mapped_column(Text)
    at: Mapped[float] = mapped_column(Double)


class SavedRun(quota.Counted, Base):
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

    @classmethod
    def owners(cls) -> Select[Any]:
        return select(STUDENT_OWNER).join_from(cls, Student).join_from(Student, Classroom)


class Poll(Base):
    """A class's present question, “where will this end?”."""

    __tablename__ = "polls"
    __table_args__ = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[ClassId]
    presenter: Mapped[str] = mapped_column(Text)
    choices: Mapped[list[str]] = mapped_column(JSON)
    setup: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    outcome: Mapped[str | None] = mapped_column(Text)
    """The run that was asked about, and the choice that is right for it."""
    closed: Mapped[bool] = mapped_column(default=False)


class Vote(Base):
    __tablename__ = "votes"

    poll_id: Mapped[int] = mapped_column(
        ForeignKey("polls.id", ondelete="CASCADE"), primary_key=True
    )
    student_id: Mapped[StudentKey]
    choice: Mapped[str] = mapped_column(Text)
