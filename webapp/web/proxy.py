"""Serving behind a proxy: under a path prefix, over its TLS, with the visitor's own address."""

from collections.abc import Iterable
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix

from hopfield_lab.webapp.config import Config


def behind_proxy(app: WSGIApplication, config: Config) -> WSGIApplication:
    public = urlsplit(config.public_url or "")
    prefix = unquote(public.path, "latin-1").rstrip("/")  # as WSGI spells a path

    def at_public_url(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        if environ.get("HTTP_HOST") == public.netloc:
            environ["wsgi.url_scheme"] = public.scheme
        # The proxy may pass the prefix on or strip it.
        if f"{environ['PATH_INFO']}/".startswith(f"{prefix}/"):
            environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(prefix)
        environ["SCRIPT_NAME"] = prefix
        return app(environ, respond)

    served = at_public_url if config.public_url else app
    # Anyone can send these headers, so they count only if we were told that a proxy sets them.
    return ProxyFix(served, x_for=config.proxies, x_proto=1) if config.proxies else served
