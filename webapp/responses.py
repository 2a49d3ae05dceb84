"""Answers that several features give over HTTP: cookies, files to save and links to share."""

from collections.abc import Iterator

from flask import Response, request
from werkzeug.wrappers import Response as AnyResponse

from hopfield_lab.webapp.addresses import link_base, qr_image, shared_urls
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.messages import Payload

LONGEST_COOKIE = 400 * 86_400
"""Seconds. Browsers keep no cookie for longer."""


def set_cookie(response: AnyResponse, name: str, value: str, seconds: int = LONGEST_COOKIE) -> None:
    """No script can read it, and behind a proxy no other site on the same host is sent it."""
    path, secure = request.script_root or "/", request.is_secure
    response.set_cookie(
        name, value, seconds, path=path, secure=secure, httponly=True, samesite="Lax"
    )


def download(content: bytes | Iterator[bytes], name: str, media_type: str) -> Response:
    response = Response(content, mimetype=media_type)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def share_link(config: Config, path: str) -> Payload:
    """`reachable` is whether other devices can open it."""
    url = link_base(config) + path
    return {"ok": True, "url": url, "qr": qr_image(url), "reachable": bool(shared_urls(config))}
