"""Who a request or a connection is, in a class. Every answer is read afresh from the database.

A browser holds one secret, in a cookie. The database holds its hash, in a pass for each role.
"""

import hashlib
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from flask import g, request
from msgspec import Meta
from sqlalchemy import and_, bindparam, select
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.classes import limits
from hopfield_lab.webapp.classes.tables import Classroom, Pass, Student
from hopfield_lab.webapp.connection import Connection
from hopfield_lab.webapp.hub import Hub, current_hub
from hopfield_lab.webapp.messages import Message

DEVICE_COOKIE = "hopfield_device"
Code = Annotated[str, Meta(max_length=40)]
"""A class's code, as a field of a message."""
Id = Annotated[int, Meta(ge=1, lt=2**31)]

_PASSES = (
    select(Classroom, Pass.id, Student)
    .outerjoin(Pass, and_(Pass.class_id == Classroom.id, Pass.device == bindparam("device")))
    .outerjoin(Student, Student.id == Pass.student_id)
    .where(Classroom.code == bindparam("code"))
)


class InClass(Message, frozen=True, kw_only=True):
    """The base of every request about a class."""

    code: Code


@dataclass
class Access:
    """One browser can be both: a teacher may join their own class, to see what students see."""

    classroom: Classroom
    is_teacher: bool = False
    student: Student | None = None


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def device_of(cookies: Mapping[str, str]) -> str:
    return digest(cookies.get(DEVICE_COOKIE, ""))


def connection_device(connection: Connection) -> str:
    return device_of(connection.notes.get("cookies", {}))


def tidy_code(typed: str) -> str:
    return re.sub("[^A-Z0-9]", "", typed.upper())


def find_access(session: Session, device: str, code: str) -> Access | None:
    """None if there is no such class."""
    rows = session.execute(_PASSES, {"device": device, "code": tidy_code(code)}).all()
    if not rows:
        return None
    roles = [student for _, pass_id, student in rows if pass_id is not None]
    return Access(rows[0][0], None in roles, next(filter(None, roles), None))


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
    """What this HTTP request's browser is in the class. A wrong code is counted and refused."""
    device = device_of(request.cookies)
    access = current_hub().db.read(lambda session: find_access(session, device, code))
    if access is None:
        limits.spend("wrong code")
        raise InputError(
            "No class has the code {typed}. Check it with your teacher.",
            code="missing",
            typed=code[:20].upper(),
        )
    if not (access.is_teacher or access.student):
        # Past the limit, a right guess must look like a wrong one.
        limits.check("wrong code")
    g.access = access
    return access


def connection_access(hub: Hub, connection: Connection, code: str) -> Access | None:
    device = connection_device(connection)
    return hub.db.read(lambda session: find_access(session, device, code))


def class_taught(hub: Hub, connection: Connection, code: str) -> Classroom:
    """The class, if this tab's browser is its teacher."""
    return as_teacher(connection_access(hub, connection, code))
