"""Headers and checks that apply to every request."""

import os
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
from hopfield_lab.webapp.db import Base, Database

KEY_FILE = "signing.key"
POLICY = (
    "default-src 'self'; script-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


class SharedKey(Base):
    """Workers on different machines have no folder in common, so their key is in the database."""

    __tablename__ = "signing_key"

    key: Mapped[str] = mapped_column(Text, primary_key=True)


def _shared_key(session: Session) -> str:
    if not (key := session.scalar(select(SharedKey.key))):
        session.add(SharedKey(key=(key := secrets.token_hex(32))))
    return key


def signing_key(folder: Path) -> str:
    """The data folder's own key, made on first use."""
    path, key = folder / KEY_FILE, secrets.token_hex(32)
    # If it exists, it stays. On a full disk the lab must still start, with a key for this run.
    with suppress(OSError):
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "w") as file:
            if not path.stat().st_size:
                file.write(key)
    with suppress(OSError):
        key = path.read_text() or key
    return key


def is_own_origin(config: Config, origin: str | None, environ: WSGIEnvironment) -> bool:
    """Whether a request comes from one of our pages. Programs send no origin."""
    own = [f"{environ['wsgi.url_scheme']}://{environ.get('HTTP_HOST')}"]
    if config.public_url:
        own.append("{0.scheme}://{0.netloc}".format(urlsplit(config.public_url)))
    return origin is None or origin in own


def register(app: Flask, config: Config, db: Database) -> None:
    app.secret_key = db.write(_shared_key) if db.is_shared else signing_key(config.data)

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
