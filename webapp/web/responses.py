"""Answers that several features give: refusals, files to save and links to share."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from babel.numbers import get_decimal_symbol
from flask import Response, request
from sqlalchemy.orm import Session

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.spreadsheet import spreadsheet
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.sockets.hub import current_hub
from hopfield_lab.webapp.storage.pattern_store import keep_linked_sets
from hopfield_lab.webapp.web import i18n
from hopfield_lab.webapp.web.addresses import link_base, qr_image
from hopfield_lab.webapp.web.i18n import request_language
from hopfield_lab.webapp.web.messages import Payload
from hopfield_lab.webapp.web.sharing import reach

STATUS_OF_CODE = {
    "forbidden": 403,
    "missing": 404,
    "namesake": 409,
    "rate": 429,
    "server": 500,
    "full": 503,
    "storage": 507,
}


def refusal(error: InputError, language: str) -> Payload:
    return {"ok": False, "error": {"code": error.code, "message": i18n.explain(error, language)}}


def download(content: bytes | Iterator[bytes], name: str, media_type: str) -> Response:
    response = Response(content, mimetype=media_type)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def decimal_comma() -> bool:
    """Whether a CSV is for an Excel that writes 0,75. The page keeps the choice in a cookie."""
    chosen = request.args.get("decimal") or request.cookies.get("decimal")
    return chosen == "comma" if chosen else get_decimal_symbol(request_language()) == ","


def download_csv(name: str, rows: Callable[[Session], Iterable[Sequence[object]]]) -> Response:
    """Both the rows and the file are made in the database's thread."""
    comma = decimal_comma()
    content = current_hub().db.read(lambda session: spreadsheet(rows(session), decimal_comma=comma))
    return download(content, f"{name}.csv", "text/csv")


def share_link(config: Config, path: str) -> Payload:
    keep_linked_sets(current_hub().db, path)
    url = link_base(config) + path
    return {"ok": True, "url": url, "qr": qr_image(url), **reach(config)}
