import gzip
import mimetypes
import re

import pytest

from hopfield_lab.webapp.web import static_files


@pytest.mark.parametrize(
    "path, kind",
    [
        ("css/lab.css", "text/css"),
        ("js/shared/page.js", "text/javascript"),
        ("icon.svg", "image/svg+xml"),
    ],
)
def test_content_types_ignore_the_systems_table(app, monkeypatch, path, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, path[path.index(".") :], "application/x-wrong")
    # An old version in the address is an answer that no other test has prepared.
    assert app.test_client().get(f"/static/old/{path}").mimetype == kind


@pytest.mark.parametrize("accepted", ["gzip, br", ""])
def test_files_are_compressed_on_request_and_kept_only_under_their_own_version(app, accepted):
    for version, caching in [(static_files.version(), "immutable"), ("old", "no-store")] * 2:
        address = f"/static/{version}/css/lab.css"
        response = app.test_client().get(address, headers={"Accept-Encoding": accepted})
        body = gzip.decompress(response.data) if accepted else response.data
        assert body == static_files.files()["css/lab.css"]
        assert response.content_encoding == ("gzip" if accepted else None)
        assert response.content_length == len(response.data)
        assert caching in response.headers["Cache-Control"]


def test_every_import_is_served_as_a_path_to_a_file():
    for path in [each for each in static_files.files() if each.startswith("js/")]:
        assert not re.search(r' from "[^.][^"]*";', static_files.files()[path].decode()), path
    assert set(static_files.LIBRARIES.values()) < set(static_files.modules("js/lab/main.js"))


def test_comments_are_left_out_but_line_numbers_and_licences_stay():
    source = (
        (static_files.STATIC / "js/shared/run/grid.js").read_text(encoding="utf-8").splitlines()
    )
    served = static_files.files()["js/shared/run/grid.js"].decode().splitlines()
    assert served.index("export class Grid {") == source.index("export class Grid {")
    assert not any("@param" in line for line in served)
    assert b"@license" in static_files.files()["vendor/lit-html.js"]
