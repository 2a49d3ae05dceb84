"""What a browser remembers of its classes: its secret, and the way back to the last one."""

import re

from flask import Response, g, request

from hopfield_lab.webapp.classes.access import DEVICE_COOKIE, Access, new_secret
from hopfield_lab.webapp.messages import Payload
from hopfield_lab.webapp.responses import LONGEST_COOKIE, set_cookie

LAST_CLASS_COOKIE = "hopfield_class"
HOME = re.compile(r"/c/([A-Z0-9]{1,12})(/teacher)?")
SECRET = re.compile(r"[\w-]{32}", re.ASCII)
LESSON_SECONDS = 4 * 3600


def secret() -> str:
    """The browser's secret, or a new one. Either way its cookie is set afresh."""
    held = request.cookies.get(DEVICE_COOKIE, "")
    return str(g.setdefault("secret", held if SECRET.fullmatch(held) else new_secret()))


def replace_secret(new: str) -> None:
    g.secret = new


def remember_class(home: str) -> None:
    """`home` is the path of the class's page, or "" to forget it."""
    g.class_home = home


def set_cookies(response: Response) -> Response:
    for key, name, seconds in (
        ("secret", DEVICE_COOKIE, LONGEST_COOKIE),
        ("class_home", LAST_CLASS_COOKIE, LESSON_SECONDS),
    ):
        if (value := g.get(key)) is not None:
            set_cookie(response, name, value, seconds if value else 0)
    return response


def navigation() -> Payload:
    """For base.html: where its links lead while this browser is in a class."""
    access: Access | None = g.get("access")
    home = request.cookies.get(LAST_CLASS_COOKIE, "")
    if access:
        teaching = access.is_teacher and "/teacher" in request.path
        home = f"/c/{access.classroom.code}{'/teacher' if teaching else ''}"
        if not (teaching or access.student):
            home = ""
    if not (found := HOME.fullmatch(home)):
        return {"in_class": None}
    paths = {"/": home, "/worksheet": f"{home}/worksheet"}
    return {"in_class": {"code": found[1], "home": home, "paths": paths, "away": access is None}}
