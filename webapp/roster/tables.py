"""Classes, their students, and the browsers that may act for them. Times are Unix seconds."""

import secrets
import time
from typing import Annotated, Any

from sqlalchemy import JSON, ColumnElement, Double, ForeignKey, Text, false
from sqlalchemy.orm import Mapped, mapped_column

from hopfield_lab.webapp.storage.db import Base

ClassId = Annotated[int, mapped_column(ForeignKey("classes.id", ondelete="CASCADE"), index=True)]
StudentId = Annotated[int, mapped_column(ForeignKey("students.id", ondelete="CASCADE"), index=True)]
"""A row with one of these columns is deleted with its class or its student."""

# Rooms and open connections hold ids, so a deleted row's id must never be given out again.
FRESH_IDS = {"sqlite_autoincrement": True}

# No two of these look alike, and with no vowels a code spells no word.
CODE_LETTERS = "CDFHJKMNPRTWXY3479"
PERSONAL_LENGTH = 8


def new_code(length: int) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


class Classroom(Base):
    __tablename__ = "classes"
    __table_args__ = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    code: Mapped[str] = mapped_column(Text, unique=True)
    name: Mapped[str] = mapped_column(Text)
    created: Mapped[float] = mapped_column(Double, default=time.time)
    teacher: Mapped[str] = mapped_column(Text, default=lambda: secrets.token_hex(8))
    """The id of its teacher, who owns sets and trials under it. Their classes all share it."""
    form: Mapped[str | None] = mapped_column(Text)
    """Identifies the form that made it, so that a double click does not make two classes."""
    version: Mapped[int] = mapped_column(default=0)
    """Goes up with each change that open connections must notice."""
    paused: Mapped[bool] = mapped_column(default=False)
    locked: Mapped[bool] = mapped_column(default=False)
    """Nobody new may join."""
    anonymous: Mapped[bool] = mapped_column(default=False)
    """The teacher's pages show no names."""
    ended: Mapped[bool] = mapped_column(default=False)
    hidden: Mapped[list[str]] = mapped_column(JSON, default=list)
    """The lab's controls that students do not see."""
    exercise: Mapped[dict[str, Any] | None] = mapped_column(JSON)
    """The setup last sent to everyone: {number, recipe, own_noise}."""
    presenter: Mapped[str | None] = mapped_column(Text)
    """The id of the presentation under way, if there is one."""
    presenter_seen: Mapped[float] = mapped_column(Double, default=0.0)


class Student(Base):
    __tablename__ = "students"
    __table_args__ = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    class_id: Mapped[ClassId]
    name: Mapped[str] = mapped_column(Text)
    """No classmate has the same. A second Ana is "Ana (2)"."""
    personal_code: Mapped[str] = mapped_column(Text, default=lambda: new_code(PERSONAL_LENGTH))
    """They type it to sign in again on any device."""
    browser: Mapped[str | None] = mapped_column(Text)
    """The hash of the guest secret of the browser that they last signed in on."""
    joined_after: Mapped[int | None]
    """The classmate who had used the browser on which they joined. It may be the same person."""
    group: Mapped[str] = mapped_column(Text, default="")
    """A group or a student number."""
    partner: Mapped[str] = mapped_column(Text, default="")
    joined: Mapped[float] = mapped_column(Double, default=time.time)


class SignIn(Base):
    """Lets one browser act as a student or, with no student, as the teacher."""

    __tablename__ = "passes"
    __table_args__ = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    device: Mapped[str] = mapped_column(Text, index=True)
    """The hash of the browser's secret for that role."""
    class_id: Mapped[ClassId]
    student_id: Mapped[StudentId | None]

    @classmethod
    def is_work(cls) -> ColumnElement[bool]:
        return false()
