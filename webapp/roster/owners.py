"""Whose sets and trials these are: a student's, a teacher's, or with no class a browser's."""

from dataclasses import dataclass

from sqlalchemy import Text, cast, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.roster.access import roles_of
from hopfield_lab.webapp.roster.tables import Classroom, Student, StudentId
from hopfield_lab.webapp.storage.db import tables_of
from hopfield_lab.webapp.web.browser import Browser

GUEST = "guest"
"""The person of a page that is in no class."""
STUDENT_OWNER = Classroom.code + "-" + cast(Student.id, Text)
"""A student's key as an owner: Role.person, in SQL."""


class Owned:
    """A table with these columns holds things that people keep."""

    owner: Mapped[str] = mapped_column(Text, index=True)
    student_id: Mapped[StudentId | None]


@dataclass(frozen=True)
class Owner:
    key: str
    """What a new thing's `owner` is."""
    student_id: int | None
    keys: tuple[str, ...]
    """Their own key and the browser's: all users of a browser see what was made with no class."""


def guest_key(browser: Browser) -> str:
    return f"{GUEST}-{browser.guest}"


def owner_of(session: Session, browser: Browser) -> Owner:
    guest = (guest_key(browser),) if browser.guest else ()
    if browser.person in (None, GUEST):
        if not guest:
            raise InputError("This needs cookies. Allow them, then reload.", code="forbidden")
        return Owner(guest[0], None, guest)
    for role in roles_of(session, browser):
        if role.person == browser.person:
            return Owner(role.person, role.student_id, (role.person, *guest))
    raise InputError("You have signed out. Reload the page.", code="forbidden")


def hand_over(session: Session, old_key: str, new_key: str) -> None:
    for table in tables_of(Owned):
        session.execute(update(table).where(table.owner == old_key).values(owner=new_key))
