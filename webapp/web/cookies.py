"""The cookies that belong to this server alone.

A browser sends one host's cookies to every port, so their names end in a tag of the server's key.
"""

import hashlib

from flask import Response, g, request

from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import services

LONGEST_COOKIE = 400 * 86_400
"""Seconds. Browsers keep no cookie for longer."""
UNTAGGED = {"student": "hopfield_device", "teacher": "hopfield_device", "guest": "hopfield_paper"}
"""Where browsers that were last used with release 0.1 hold these."""


def set_cookie(
    response: Response, name: str, value: str, seconds: int | None = LONGEST_COOKIE
) -> None:
    """No script can read it, and behind a proxy no other site on the same host is sent it."""
    path, secure = request.script_root or "/", request.is_secure
    response.set_cookie(
        name, value, seconds, path=path, secure=secure, httponly=True, samesite="Lax"
    )


def name_of(kind: str) -> str:
    key = services.get(ServerKey).value()
    return f"hopfield_{kind}_{hashlib.sha256(f'cookies {key}'.encode()).hexdigest()[:6]}"


def read(kind: str) -> str:
    """What the browser will hold once this request is answered."""
    if kind in g.get("cookies", {}):
        return str(g.cookies[kind][0])
    name = name_of(kind)
    return request.cookies.get(name) or request.cookies.get(UNTAGGED.get(kind, name), "")


def write(kind: str, value: str, seconds: int | None = LONGEST_COOKIE) -> None:
    """With None for `seconds`, it lasts until the browser is closed."""
    g.setdefault("cookies", {})[kind] = value, seconds


def send(response: Response) -> Response:
    for kind, (value, seconds) in g.get("cookies", {}).items():
        set_cookie(response, name_of(kind), value, seconds)
    return response
