"""Headers and checks that apply to every request."""

import secrets
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Flask, Response, g, request

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.web import cookies

POLICY = (
    "default-src 'self'; script-src 'self' 'nonce-{nonce}'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


def is_own_origin(config: Config, origin: str | None, environ: WSGIEnvironment) -> bool:
    """Whether a request comes from one of our pages. Programs send no origin."""
    own = [f"{environ['wsgi.url_scheme']}://{environ.get('HTTP_HOST')}"]
    if config.public_url:
        own.append("{0.scheme}://{0.netloc}".format(urlsplit(config.public_url)))
    return origin is None or origin in own


def register(app: Flask, config: Config) -> None:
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
