"""Making classes and students, and giving a browser the right to act for them."""

import secrets
import time
import unicodedata

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.classes.access import digest, find_access, new_secret, student_in
from hopfield_lab.webapp.classes.tables import Classroom, Pass, Student
from hopfield_lab.webapp.classroom.tables import Desk, Invitation

# No two of these look alike, and with no vowels a code spells no word.
CODE_LETTERS = "CDFHJKMNPRTWXY3479"
CODE_LENGTH = 6
LONGEST_NAME = 60
MOST_STUDENTS = 2000
INVITATION_SECONDS = 24 * 3600
DIRECTION_MARKS = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def tidy_name(typed: str, *, required: bool = True) -> str:
    """One line, without the marks that would turn a neighbour's text around."""
    if len(typed.strip()) > LONGEST_NAME:
        raise InputError("A name can have at most {most} characters.", most=LONGEST_NAME)
    kept = (
        " " if unicodedata.category(letter) in ("Cc", "Cs") else letter
        for letter in unicodedata.normalize("NFC", typed)
        if unicodedata.bidirectional(letter) not in DIRECTION_MARKS
    )
    name = " ".join("".join(kept).split())
    if required and not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
        raise InputError("Type a name.")
    return name


def create_class(session: Session, name: str) -> Classroom:
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        if not session.scalar(select(Classroom.id).where(Classroom.code == code)):
            classroom = Classroom(code=code, name=name)
            session.add(classroom)
            session.flush()
            return classroom


def admit(session: Session, device: str, code: str, student: Student) -> Student:
    """Add a student. A browser that is in the class already stays who it is."""
    access = find_access(session, device, code)
    if access and access.student:
        return access.student
    if access is None or access.classroom.ended:
        raise InputError("This class has ended.", code="forbidden")
    if access.classroom.locked:
        raise InputError("Joining is locked. Ask your teacher to unlock it.", code="forbidden")
    student.class_id = access.classroom.id
    size = session.scalar(select(func.count()).where(Student.class_id == student.class_id))
    if (size or 0) >= MOST_STUDENTS:
        raise InputError("This class is full: it has {most} students.", most=MOST_STUDENTS)
    session.add(student)
    session.flush()
    session.add(Desk(student_id=student.id))
    session.add(Pass(device=device, class_id=student.class_id, student_id=student.id))
    return student


def grant(session: Session, secret: str, class_id: int, student_id: int | None) -> str:
    """Give the browser that holds `secret` a pass. Returns the secret that it must now hold."""
    device = digest(secret)
    teaches = select(Pass.id).where(Pass.device == device, Pass.student_id.is_(None)).limit(1)
    if student_id is None and not session.scalar(teaches):
        # Whoever used this computer before may have copied its secret.
        secret = new_secret()
        session.execute(update(Pass).where(Pass.device == device).values(device=digest(secret)))
    revoke(session, digest(secret), class_id, teacher=student_id is None)
    session.add(Pass(device=digest(secret), class_id=class_id, student_id=student_id))
    return secret


def revoke(session: Session, device: str, class_id: int, *, teacher: bool) -> None:
    role = Pass.student_id.is_(None) if teacher else Pass.student_id.is_not(None)
    session.execute(delete(Pass).where(Pass.device == device, Pass.class_id == class_id, role))
    count_change(session, class_id)


def count_change(session: Session, class_id: int) -> None:
    """Make every worker read the class, and its passes, again."""
    changed = update(Classroom).where(Classroom.id == class_id)
    session.execute(changed.values(version=Classroom.version + 1))


def invite(session: Session, classroom: Classroom, student_id: int | None) -> str:
    """The path of a new link. It cancels the earlier link for the same person."""
    if student_id is not None:
        student_in(session, classroom, student_id)
    same_person = Invitation.class_id == classroom.id, Invitation.student_id == student_id
    session.execute(delete(Invitation).where(*same_person))
    token, expires = new_secret(), time.time() + INVITATION_SECONDS
    session.add(
        Invitation(
            token=digest(token), class_id=classroom.id, student_id=student_id, expires=expires
        )
    )
    return f"/c/{classroom.code}/enter/{token}"


def redeem(session: Session, class_id: int, token: str) -> int | None:
    """Use up a link. Returns its student, or None for the teacher."""
    valid = delete(Invitation).where(
        Invitation.token == digest(token),
        Invitation.class_id == class_id,
        Invitation.expires > time.time(),
    )
    used = session.execute(valid.returning(Invitation.student_id)).first()
    if used is None:
        raise InputError("This link has been used, or is too old. Get a new one.", code="forbidden")
    return used.student_id  # type: ignore[no-any-return]
