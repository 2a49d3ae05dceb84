"""The browser behind a request or a connection.

It holds up to three secrets in cookies: as a student, as a teacher, and as a guest with no class.
Each can be ended without the others. The database holds only their hashes.
"""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import Literal

from flask import request

from hopfield_lab.webapp.web import cookies

Kind = Literal["student", "teacher", "guest"]
SECRET = re.compile(r"[\w-]{32}", re.ASCII)


@dataclass(frozen=True)
class Browser:
    """The hash of each secret, or "" for one that it does not hold."""

    student: str = ""
    teacher: str = ""
    guest: str = ""
    person: str | None = None
    """Whom the page was made for. A tab left open must never act for the next person."""
    tab: str = ""
    """The page's own id, which stays the same when it reconnects."""


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def request_browser() -> Browser:
    held = [cookies.read(kind) for kind in ("student", "teacher", "guest")]
    student, teacher, guest = (secret and digest(secret) for secret in held)
    person = request.headers.get("X-Person") or request.args.get("person")
    return Browser(student, teacher, guest, person, request.args.get("tab", "")[:40])


def keep_secret(kind: Kind) -> str:
    """Set the cookie afresh, with a new secret if it had none. Returns the secret's hash."""
    held = cookies.read(kind)
    return set_secret(kind, held if SECRET.fullmatch(held) else new_secret())


def set_secret(kind: Kind, secret: str) -> str:
    cookies.write(kind, secret)
    return digest(secret)
