"""What release 0.1 stored and showed, when it was used in six browsers and then killed.

Never change the files in 0.1/. The script that wrote them is in the commit that added them.
"""

import json
import shutil
from pathlib import Path

FOLDER = Path(__file__).parent / "0.1"
BROWSERS = json.loads((FOLDER / "browsers.json").read_text("utf-8"))
"""Each one's cookies, localStorage and sessionStorage."""
SHOWN = json.loads((FOLDER / "shown.json").read_text("utf-8"))
BUILT_IN_CLASS, OWN_SHEET_CLASS = SHOWN["classes"]


def data_folder(parent):
    shutil.unpack_archive(FOLDER / "data.zip", parent / "data")
    return parent / "data"


def client_of(app, name):
    """A Flask test client with that browser's cookies."""
    client = app.test_client()
    for cookie, value in BROWSERS[name]["cookies"].items():
        client.set_cookie(cookie, value)
    return client


def page_of(visit, server, name):
    """A real browser's tab with that browser's cookies and storage. It shows no page yet."""
    page, stored = visit("/healthz", server, reduced_motion="reduce"), BROWSERS[name]
    cookies = stored["cookies"].items()
    page.context.add_cookies([{"name": n, "value": value, "url": page.url} for n, value in cookies])
    page.evaluate(
        """({ local, session }) => {
          Object.assign(localStorage, local);
          Object.assign(sessionStorage, session);
        }""",
        stored,
    )
    return page
