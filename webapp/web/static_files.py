"""Static files for poor Wi-Fi: compressed, cached for good, and fetched in one round."""

import gzip
import hashlib
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, request

from hopfield_lab.webapp.web import i18n

STATIC = Path(__file__).parents[2] / "static"
LIBRARIES = {"lit-html": "vendor/lit-html.js", "socket.io-client": "vendor/socket.io.js"}
IMPORT = re.compile(r'(?:\bfrom |^import )"([^"]+)";', re.MULTILINE)
LAZY_IMPORT = re.compile(r'\bimport\("([^"]+)"\)(?!\.[A-Z])')
BLOCK_COMMENT = re.compile(rb"^ */\*.*?\*/", re.MULTILINE | re.DOTALL)
ASSET_PATH = re.compile(r"/static/(?P<version>\w+)/(?P<path>.+)")
COMPRESSIBLE = ("text/html", "application/json", "image/svg+xml")
# Not from `mimetypes`, which believes Windows' registry. Browsers refuse a file of the wrong type.
CONTENT_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def _read(path: Path) -> bytes:
    """A file as it is served. Its lines keep their numbers."""
    content = path.read_bytes()
    if path.parent.name == "vendor":
        return content
    # Type annotations are an eighth of what a page would fetch.
    content = BLOCK_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), content)
    # Safari 15 has no import maps, so each library's name becomes its path.
    for name, library in LIBRARIES.items():
        relative = "../" * (len(path.relative_to(STATIC).parts) - 1) + library
        content = content.replace(f' from "{name}";'.encode(), f' from "{relative}";'.encode())
    return content


@cache
def files() -> dict[str, bytes]:
    paths = sorted(path for path in STATIC.rglob("*") if path.is_file())
    return {path.relative_to(STATIC).as_posix(): _read(path) for path in paths}


@cache
def version() -> str:
    """Part of every asset's URL, so that browsers may keep them until one changes."""
    return hashlib.sha256(b"".join(files().values())).hexdigest()[:10]


def asset(path: str) -> str:
    return f"{request.script_root}/static/{version()}/{path}"


@cache
def modules(entry: str, lazy: bool = False) -> list[str]:
    """`entry` and all that it imports. With `lazy`, also what it may import later."""
    found = [entry]
    for path in found:
        source = files()[path].decode()
        for target in IMPORT.findall(source) + (LAZY_IMPORT.findall(source) if lazy else []):
            module = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
            if module in files() and module not in found:
                found.append(module)
    return found


@cache
def strings(entry: str, language: str) -> i18n.Catalogue:
    """The translations that a page's scripts use."""
    source = "".join(files()[path].decode() for path in modules(entry, lazy=True))
    return {text: to for text, to in i18n.catalogue(language).items() if f'"{text}"' in source}


@cache
def _response(path: str, compressed: bool, current: bool) -> Response:
    body = gzip.compress(files()[path]) if compressed else files()[path]
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-store",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    } | ({"Content-Encoding": "gzip"} if compressed else {})
    return Response(body, 200, headers, CONTENT_TYPES.get(Path(path).suffix, "text/plain"))


def _files_first(pages: WSGIApplication) -> WSGIApplication:
    """A class fetches thousands of files at once, and a Flask route would double their cost.

    They are sent from memory. WhiteNoise would need the rewritten and compressed copies on disk.
    """

    def answer(environ: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        asked = ASSET_PATH.fullmatch(environ["PATH_INFO"])
        if not asked or asked["path"] not in files() or environ["REQUEST_METHOD"] != "GET":
            return pages(environ, respond)
        compressed = "gzip" in environ.get("HTTP_ACCEPT_ENCODING", "")
        return _response(asked["path"], compressed, asked["version"] == version())(environ, respond)

    return answer


def _compress_page(response: Response) -> Response:
    plain = not (response.is_streamed or response.content_encoding)
    if plain and response.mimetype in COMPRESSIBLE:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"] and 500 < len(response.data) < 200_000:
            response.data, response.content_encoding = gzip.compress(response.data, 4), "gzip"
    return response


def register(app: Flask) -> None:
    app.wsgi_app = _files_first(app.wsgi_app)  # type: ignore[method-assign,assignment]
    app.after_request(_compress_page)
    helpers: dict[str, Any] = {"asset": asset, "modules": modules, "strings": strings}
    app.jinja_env.globals.update(helpers)
