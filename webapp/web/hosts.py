"""Which names this server answers to, and whether a request is from its own computer."""

import ipaddress
import socket
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import request
from werkzeug import Request, Response

from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.addresses import EVERY_INTERFACE, is_loopback

PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


def local_name() -> str:
    """What other devices on its network can call this computer."""
    return socket.gethostname().lower().partition(".")[0] + ".local"


def _plain(host: str) -> str:
    """One spelling for each name or address."""
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return str(address.ipv4_mapped or address)
    return host.lower().removesuffix(".")


def _asked_host(environ: WSGIEnvironment) -> str:
    with suppress(ValueError):
        return _plain(urlsplit(f"//{environ.get('HTTP_HOST', 'localhost')}").hostname or "")
    return ""


def only_own_names(app: WSGIApplication, config: Config) -> WSGIApplication:
    """Refuse other host names, or any site could reach the lab through the teacher's browser."""
    if config.proxies and not config.public_url:
        return app  # the proxy alone knows the names
    given = [config.host, urlsplit(config.public_url or "").hostname]
    own = [socket.gethostname(), local_name(), local_name().removesuffix(".local")]
    names = {_plain(name) for name in (*given, *own, *EVERY_INTERFACE) if name}

    def answer(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        host = _asked_host(environ)
        # SERVER_NAME is the address of ours at which this connection arrived.
        if host in names or is_loopback(host) or host == _plain(environ["SERVER_NAME"]):
            return app(environ, respond)
        text = i18n.translate(
            "This server does not answer to that name. Use the address that it shows, "
            "or start it with this one as its --public-url.",
            Request(environ).accept_languages.best_match(i18n.LANGUAGES, "en"),
        )
        return Response(text, 400)(environ, respond)

    return answer


def is_own_computer(config: Config) -> bool:
    """Whether the present request was made on the computer that serves it."""
    is_forwarded = any(name.lower().startswith(PROXY_HEADERS) for name, _ in request.headers)
    if is_forwarded or config.is_behind_proxy:
        return False
    sender = _plain(request.remote_addr or "")
    return is_loopback(sender) or sender == _plain(request.environ["SERVER_NAME"])
