import mimetypes
import re

import pytest

from hopfield_lab.webapp import assets


@pytest.mark.parametrize(
    "path, kind",
    [("css/lab.css", "text/css"), ("js/page.js", "text/javascript"), ("icon.svg", "image/svg+xml")],
)
def test_content_types_ignore_the_systems_table(app, monkeypatch, path, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, path[path.index(".") :], "application/x-wrong")
    # An old version in the address is an answer that no other test has prepared.
    assert app.test_client().get(f"/static/old/{path}").mimetype == kind


def test_every_import_is_served_as_a_path_to_a_file():
    for path in [each for each in assets.files() if each.startswith("js/")]:
        assert not re.search(r' from "[^.][^"]*";', assets.files()[path].decode()), path
    assert set(assets.LIBRARIES.values()) < set(assets.modules("js/lab/main.js"))


def test_comments_are_left_out_but_line_numbers_and_licences_stay():
    source = (assets.STATIC / "js/run/grid.js").read_text(encoding="utf-8").splitlines()
    served = assets.files()["js/run/grid.js"].decode().splitlines()
    assert served.index("export class Grid {") == source.index("export class Grid {")
    assert not any("@param" in line for line in served)
    assert b"@license" in assets.files()["vendor/lit-html.js"]
