"""Which class a browser is in now, and whether the same student is still sitting at it.

A cookie lists the roles that the browser was recently used in, and the time of the last use. It
grants no access, and is gone when the browser closes. Open pages renew it every minute. After a
break, a student is "in doubt", and is asked whether it is still them.
"""

import time
from contextlib import suppress
from urllib.parse import urlencode

from flask import abort, g, redirect, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.roster.access import Role, as_teacher, request_access, roles_of
from hopfield_lab.webapp.roster.tables import Classroom, Student
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.web import cookies
from hopfield_lab.webapp.web.browser import request_browser

BREAK_SECONDS = 300
REDIRECT_SECONDS = 3
MOST_ROLES = 8


def _recent_roles(seconds: float) -> list[str]:
    """Their names, the latest first. None count if the browser was idle for over `seconds`."""
    then, *names = cookies.read("visit").split(".")
    with suppress(ValueError):
        return names if time.time() - int(then) <= seconds else []
    return []


def _write(names: list[str]) -> None:
    cookies.write("visit", ".".join([str(int(time.time())), *names[:MOST_ROLES]]), None)


def _without(role: Role) -> list[str]:
    return [name for name in _recent_roles(BREAK_SECONDS) if name != role.name]


def note(role: Role) -> None:
    """This person is at the browser now, and so any other student is in doubt."""
    g.role = role
    others = [name for name in _without(role) if not role.student or name.endswith("-teacher")]
    _write([role.name, *others])


def renew(role: Role) -> None:
    """A page of theirs is still open. If they are in doubt, they stay so."""
    if role.name in _recent_roles(float("inf")):
        note(role)


def doubt(role: Role) -> None:
    """Someone else may have sat down."""
    _write(_without(role))


def doubt_if_typed(role: Role) -> None:
    """Whoever types or scans the address may not be the student who was here before."""
    is_typed = not request.referrer and "text/html" in request.accept_mimetypes.values()
    # Some browsers send no referrer. Those must still get in just after answering the question.
    if is_typed and not request.query_string and not _recent_roles(REDIRECT_SECONDS):
        doubt(role)


def is_in_doubt(role: Role) -> bool:
    return role.student is not None and role.name not in _recent_roles(BREAK_SECONDS)


def present_role() -> Role | None:
    """The role last used, or else the newest in a class that is still open."""
    if "role" not in g:
        browser, roles = request_browser(), []
        if browser.student or browser.teacher:
            with suppress(InputError):  # the lab works without its database
                roles = current_hub().db.read(roles_of, browser)
        used = (role for name in _recent_roles(float("inf")) for role in roles if role.name == name)
        still_open = (role for role in roles if not role.classroom.ended)
        g.role = next(used, None) or next(still_open, None)
    role: Role | None = g.role
    return role


def request_teacher(code: str) -> Classroom:
    classroom = as_teacher(request_access(code))
    note(Role(classroom))
    return classroom


def request_student(code: str) -> tuple[Classroom, Student]:
    """Anyone else is sent to the class's first page, which asks who they are."""
    access = request_access(code)
    role, home = Role(access.classroom, access.student), f"/c/{access.classroom.code}"
    if access.student is None:
        abort(redirect(request.script_root + home))
    if is_in_doubt(role):
        abort(redirect(f"{request.script_root}{home}?{urlencode({'next': request.full_path})}"))
    note(role)
    return access.classroom, access.student
