"""Who a request or a connection is, in a class. Every answer is read afresh from the database."""

import re
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta
from sqlalchemy import and_, bindparam, or_, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.roster import limits
from hopfield_lab.webapp.roster.tables import Classroom, SignIn, Student
from hopfield_lab.webapp.sockets.connection import Connection
from hopfield_lab.webapp.sockets.hub import Hub, current_hub
from hopfield_lab.webapp.web.browser import Browser, request_browser
from hopfield_lab.webapp.web.messages import Message

Code = Annotated[str, Meta(max_length=40)]
"""A class's code, as a field of a message."""
Id = Annotated[int, Meta(ge=1, lt=2**31)]

_IS_HELD = or_(
    and_(SignIn.device == bindparam("teacher"), SignIn.student_id.is_(None)),
    and_(SignIn.device == bindparam("student"), SignIn.student_id.is_not(None)),
)
_SIGN_INS = (
    select(Classroom, SignIn.id, Student)
    .outerjoin(SignIn, and_(SignIn.class_id == Classroom.id, _IS_HELD))
    .outerjoin(Student, Student.id == SignIn.student_id)
)
_IN_ONE_CLASS = _SIGN_INS.where(Classroom.code == bindparam("code"))
_NEWEST_FIRST = _SIGN_INS.where(_IS_HELD).order_by(SignIn.id.desc())


class InClass(Message, frozen=True, kw_only=True):
    """The base of every request about a class."""

    code: Code


@dataclass
class Role:
    """A student of a class or, with no student, its teacher."""

    classroom: Classroom
    student: Student | None = None

    @property
    def student_id(self) -> int | None:
        return self.student.id if self.student else None

    @property
    def name(self) -> str:
        return f"{self.classroom.code}-{self.student_id or 'teacher'}"

    @property
    def person(self) -> str:
        """A teacher is one person in all their classes."""
        return self.name if self.student else f"teacher-{self.classroom.teacher}"

    @property
    def home(self) -> str:
        return f"/c/{self.classroom.code}{'' if self.student else '/teacher'}"


@dataclass
class Access:
    """One browser can be both: a teacher may join their own class, to see what students see."""

    classroom: Classroom
    is_teacher: bool = False
    student: Student | None = None


def tidy_code(typed: str) -> str:
    return re.sub("[^A-Z0-9]", "", typed.upper())


def roles_of(session: Session, browser: Browser) -> list[Role]:
    """The roles that the browser is signed in to, in every class, the newest first."""
    rows = session.execute(_NEWEST_FIRST, {"teacher": browser.teacher, "student": browser.student})
    return [Role(classroom, student) for classroom, _, student in rows]


def teaches(session: Session, browser: Browser) -> bool:
    return any(role.student is None for role in roles_of(session, browser))


def find_access(session: Session, browser: Browser, code: str) -> Access | None:
    """None if there is no such class. A page acts only for the person that it was made for."""
    asked = {"teacher": browser.teacher, "student": browser.student, "code": tidy_code(code)}
    rows = session.execute(_IN_ONE_CLASS, asked).all()
    if not rows:
        return None
    held = [
        student
        for classroom, sign_in, student in rows
        if sign_in is not None and browser.person in (None, Role(classroom, student).person)
    ]
    return Access(rows[0][0], None in held, next(filter(None, held), None))


def as_teacher(access: Access | None) -> Classroom:
    # The refusal is the same for a wrong code, so that a socket cannot be used to guess codes.
    if not (access and access.is_teacher):
        raise InputError("Only the teacher of this class can do that.", code="forbidden")
    return access.classroom


def as_student(access: Access | None) -> tuple[Classroom, Student]:
    if not (access and access.student):
        raise InputError("Join the class first.", code="forbidden")
    return access.classroom, access.student


def student_in(session: Session, classroom: Classroom, student_id: int) -> Student:
    student = session.get(Student, student_id)
    if student is None or student.class_id != classroom.id:
        raise InputError("That student is not in this class.", code="missing")
    return student


def request_access(code: str) -> Access:
    """This HTTP request's roles in the class. A wrong code is counted and refused."""
    browser = request_browser()
    access = current_hub().db.read(find_access, browser, code)
    if access is None:
        limits.spend("wrong code")
        raise InputError(
            "No class has the code {typed}. Check it with your teacher.",
            code="missing",
            typed=code[:20].upper(),
        )
    if not (access.is_teacher or access.student):
        # Past the limit, a right guess must wait behind the wrong ones.
        limits.check("wrong code")
    return access


def connection_access(hub: Hub, connection: Connection, code: str) -> Access | None:
    return hub.db.read(find_access, connection.browser, code)


def class_taught(hub: Hub, connection: Connection, code: str) -> Classroom:
    """The class, if this tab's browser is its teacher."""
    return as_teacher(connection_access(hub, connection, code))
