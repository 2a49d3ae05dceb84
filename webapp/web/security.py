"""Headers and checks that apply to every request."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response, g, request
from sqlalchemy import Text, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.storage.data_folder import KEY_FILE
from hopfield_lab.webapp.storage.db import Base, Database
from hopfield_lab.webapp.web import cookies

POLICY = (
    "default-src 'self'; script-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


class StoredKey(Base):
    __tablename__ = "signing_key"

    key: Mapped[str] = mapped_column(Text, primary_key=True)


class ServerKey:
    """Tells this installation from any other. It is in the database, so a backup has it."""

    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._key = secrets.token_hex(32)
        self._is_stored = False
        with suppress(OSError):
            self._key = (folder / KEY_FILE).read_text() or self._key

    def value(self) -> str:
        # On a full disk the lab must still work, with a passing key.
        with suppress(InputError):
            if not self._is_stored:
                self._key = self._db.read(_stored_key) or self._db.write(self._store)
                self._is_stored = True
        return self._key

    def passphrase(self) -> str:
        """For a server that was given none. It is the same on every worker, and after a restart."""
        digits = hashlib.sha256(f"passphrase {self.value()}".encode()).hexdigest()
        return "-".join(digits[start : start + 4] for start in range(0, 16, 4))

    def _store(self, session: Session) -> str:
        if not (key := _stored_key(session)):
            session.add(StoredKey(key=(key := self._key)))
        return key


def _stored_key(session: Session) -> str | None:
    return session.scalar(select(StoredKey.key))


def is_own_origin(config: Config, origin: str | None, environ: WSGIEnvironment) -> bool:
    """Whether a request comes from one of our pages. Programs send no origin."""
    own = [f"{environ['wsgi.url_scheme']}://{environ.get('HTTP_HOST')}"]
    if config.public_url:
        own.append("{0.scheme}://{0.netloc}".format(urlsplit(config.public_url)))
    return origin is None or origin in own


def register(app: Flask, config: Config, db: Database) -> None:
    key = app.extensions["key"] = ServerKey(db, config.data)
    app.secret_key = key.value()
    # Flask calls these in reverse, so it also sends the cookies that later ones write.
    app.after_request(cookies.send)

    @app.before_request
    def refuse_other_sites() -> None:
        changes = request.method not in ("GET", "HEAD", "OPTIONS")
        if changes and not is_own_origin(config, request.origin, request.environ):
            raise InputError("This form was sent from another site.", code="forbidden")

    @app.template_global()
    def nonce() -> str:
        return str(g.setdefault("nonce", secrets.token_urlsafe(16)))

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Content-Security-Policy"] = POLICY.format(nonce=nonce())
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers.setdefault("Cache-Control", "no-store")
        return response
