"""Making classes and students, and giving a browser the right to act for them."""

import time

from sqlalchemy import ColumnElement, delete, exists, select, update
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.features.classroom import names
from hopfield_lab.webapp.features.classroom.tables import Invitation, StudentState
from hopfield_lab.webapp.roster.access import Role, roles_of, student_in, tidy_code
from hopfield_lab.webapp.roster.tables import Classroom, SignIn, Student, new_code
from hopfield_lab.webapp.storage.db import Base, tables_of
from hopfield_lab.webapp.web.browser import Browser, digest, new_secret

CODE_LENGTH = 6
MOST_STUDENTS = 2000
INVITATION_SECONDS = 24 * 3600
DOUBLE_CLICK_SECONDS = 30


def create_class(session: Session, browser: Browser, name: str, form: str | None) -> Classroom:
    just_made = Classroom.created > time.time() - DOUBLE_CLICK_SECONDS
    same = select(Classroom).where(Classroom.form == form, Classroom.name == name, just_made)
    if form and (made := session.scalar(same)):
        return made
    code = new_code(CODE_LENGTH)
    while session.scalar(select(Classroom.id).where(Classroom.code == code)):
        code = new_code(CODE_LENGTH)
    classroom = Classroom(code=code, name=name, form=form)
    if taught := [role.classroom for role in roles_of(session, browser) if not role.student]:
        classroom.teacher = taught[-1].teacher
    session.add(classroom)
    session.flush()
    return classroom


def names_in(session: Session, class_id: int, but: int | None = None) -> list[str]:
    others = select(Student.name).where(Student.class_id == class_id, Student.id != but)
    return list(session.scalars(others.order_by(Student.id)))


def admit(
    session: Session, classroom: Classroom, student: Student, browser: Browser, *, is_new: bool
) -> Student:
    """Add a student. One with a namesake must first say that they are new."""
    others = names_in(session, classroom.id)
    if not is_new and (taken := names.namesake(student.name, others)):
        raise InputError("{name} is already in this class.", code="namesake", name=taken)
    if classroom.ended:
        raise InputError("This class has ended.", code="forbidden")
    if classroom.locked:
        raise InputError("Joining is locked. Ask your teacher to unlock it.", code="forbidden")
    if len(others) >= MOST_STUDENTS:
        raise InputError("This class is full: it has {most} students.", most=MOST_STUDENTS)
    student.class_id, student.name = classroom.id, names.told_apart(student.name, others)
    here = Student.class_id == classroom.id, Student.browser == browser.guest
    latest = select(Student.id).where(*here).order_by(Student.id.desc()).limit(1)
    student.joined_after = session.scalar(latest)
    session.add(student)
    session.flush()
    session.add(StudentState(student_id=student.id))
    return student


def without_work(session: Session, class_id: int) -> list[int]:
    """The students who have nothing but what joining and opening a page gave them."""
    idle = select(Student.id).where(Student.class_id == class_id).order_by(Student.id)
    for table in tables_of(Base):
        if (whose := table.__table__.columns.get("student_id")) is not None:
            idle = idle.where(~exists().where(whose == Student.id, table.is_work()))
    return list(session.scalars(idle))


def with_personal_code(session: Session, classroom: Classroom, typed: str) -> Student | None:
    theirs = Student.class_id == classroom.id, Student.personal_code == tidy_code(typed)
    return session.scalar(select(Student).where(*theirs))


def grant(session: Session, browser: Browser, role: Role, new_hash: str) -> bool:
    """Sign a browser in. Returns whether its secret is now the one whose hash is `new_hash`.

    Whoever used the computer before may have copied its secret. So a browser gets a new one when
    it first becomes a teacher's, and when one student takes another's place.
    """
    held = [each for each in roles_of(session, browser) if bool(each.student) == bool(role.student)]
    if role.name in [each.name for each in held]:
        return False
    if role.student:
        role.student.browser = browser.guest or None
        is_replaced = any(each.classroom.id == role.classroom.id for each in held)
        if is_replaced:
            revoke(session, of_students(browser))
    else:
        is_replaced = not held
    device = new_hash if is_replaced else browser.student if role.student else browser.teacher
    session.add(SignIn(device=device, class_id=role.classroom.id, student_id=role.student_id))
    return is_replaced


def of_students(browser: Browser) -> ColumnElement[bool]:
    return (SignIn.device == browser.student) & SignIn.student_id.is_not(None)


def of_anyone(browser: Browser) -> ColumnElement[bool]:
    return SignIn.device.in_([browser.student, browser.teacher])


def revoke(session: Session, which: ColumnElement[bool]) -> None:
    for class_id in set(session.scalars(delete(SignIn).where(which).returning(SignIn.class_id))):
        count_change(session, class_id)


def count_change(session: Session, class_id: int) -> None:
    """Make every worker read the class, and its sign-ins, again."""
    changed = update(Classroom).where(Classroom.id == class_id)
    session.execute(changed.values(version=Classroom.version + 1))


def invite(session: Session, classroom: Classroom, student_id: int | None) -> str:
    """The path of a new link. It cancels the earlier link for the same person."""
    if student_id is not None:
        student_in(session, classroom, student_id)
    cancel_link(session, classroom, student_id)
    token, expires = new_secret(), time.time() + INVITATION_SECONDS
    for_whom = {"class_id": classroom.id, "student_id": student_id}
    session.add(Invitation(token=digest(token), expires=expires, **for_whom))
    return f"/c/{classroom.code}/enter/{token}"


def cancel_link(session: Session, classroom: Classroom, student_id: int | None) -> None:
    same_person = Invitation.class_id == classroom.id, Invitation.student_id == student_id
    session.execute(delete(Invitation).where(*same_person))


def redeem(session: Session, browser: Browser, classroom: Classroom, token: str) -> Role:
    """Use up a link. A used one still works in the browser that is signed in with it."""
    link = session.get(Invitation, digest(token))
    if link and link.class_id == classroom.id:
        role = Role(classroom, session.get(Student, link.student_id) if link.student_id else None)
        held = [each.name for each in roles_of(session, browser)]
        if link.expires > time.time() or role.name in held:
            link.expires = 0
            return role
    raise InputError("This link has been used, or is too old. Get a new one.", code="forbidden")
