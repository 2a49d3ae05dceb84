"""What a browser remembers of its classes: its secret, and the way back to the last one."""

import re

from flask import Response, g, request

from hopfield_lab.webapp.classes.access import DEVICE_COOKIE, Access
from hopfield_lab.webapp.classroom.passes import new_secret
from hopfield_lab.webapp.hub import current_hub
from hopfield_lab.webapp.messages import Payload

LAST_CLASS_COOKIE = "hopfield_class"
HOME = re.compile(r"/c/([A-Z0-9]{1,12})(/teacher)?")
SECRET = re.compile(r"[\w-]{32}", re.ASCII)
SECRET_SECONDS = 400 * 86_400  # the longest that browsers keep a cookie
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
    public_url = current_hub().config.public_url or ""
    # A teacher may still open such a server as http://localhost.
    secure = request.is_secure or public_url.startswith(f"https://{request.host}")
    for key, name, seconds in (
        ("secret", DEVICE_COOKIE, SECRET_SECONDS),
        ("class_home", LAST_CLASS_COOKIE, LESSON_SECONDS),
    ):
        if (value := g.get(key)) is not None:
            age = seconds if value else 0
            path = request.script_root or "/"
            response.set_cookie(
                name, value, age, path=path, secure=secure, httponly=True, samesite="Lax"
            )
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
