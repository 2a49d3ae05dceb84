import csv
import io
import json

import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat

from hopfield_lab.core import preset, train
from hopfield_lab.core.formats import MAX_BYTES, PATTERN_FORMATS
from hopfield_lab.core.patterns import to_bits
from tests.webapp.tab import recipe_of

JSON = {"Accept": "application/json"}
DIGITS = preset("lab")


@pytest.fixture
def upload(app):
    def post(path, *contents, **fields):
        form = {name: json.dumps(value) for name, value in fields.items()}
        form["files"] = [(io.BytesIO(each), f"file{at}") for at, each in enumerate(contents)]
        return app.test_client().post(path, data=form, headers=JSON).json

    return post


@pytest.fixture
def export(app):
    def post(what, recipe):
        return app.test_client().post(f"/export/{what}", json=recipe, headers=JSON)

    return post


def by_columns(cells):
    return "\n".join(",".join(map(str, each.T.ravel())) for each in cells).encode()


def png(greys):
    file = io.BytesIO()
    Image.fromarray(greys.astype(np.uint8)).save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize("format", PATTERN_FORMATS)
def test_an_exported_set_comes_back_as_the_same_set(tab, export, upload, format):
    setup = tab.do("memory_add", name="=Ș, 1", state="110" * 40)["setup"]
    setup |= {"off": [2, 8], "rule": "dense", "degree": 4}
    response = export(f"patterns/{format}", {"setup": setup, "title": "=Ale Anei; ș"})
    assert response.headers["Content-Disposition"].startswith("attachment")
    assert upload("/import", response.data) == {"ok": True, "setup": setup, "title": "=Ale Anei; ș"}
    assert upload("/import", response.data, choice={"cues": []})["setup"]["off"] == []
    joined = upload("/import", response.data, choice={"into": "memories"})["setup"]
    assert (joined["off"], "rule" in joined) == ([10, 16], False)


def test_the_reading_that_was_previewed_is_the_one_kept(hub, upload):
    content = by_columns(DIGITS.cells)
    readings = upload("/import/readings", content)["readings"]
    assert len(readings) > 1
    assert not readings[0]["certain"]
    assert [to_bits(each) for each in DIGITS.cells] in [each["bits"] for each in readings]
    for index, reading in enumerate(readings):
        setup = upload("/import", content, choice={"reading": index})["setup"]
        kept = hub.networks.pattern_set(setup["patterns"])
        assert to_bits(kept.cells[0]) == reading["bits"][0]


@pytest.mark.parametrize(
    ("choice", "off", "count"),
    [
        ({"into": "new", "cues": [1], "off": [0]}, [1], 2),
        ({"into": "memories", "off": [0]}, [0], 10),
        ({"into": "cues", "off": [0]}, [0, 8, 9], 10),
    ],
)
def test_patterns_can_come_as_cues(hub, tab, upload, choice, off, count):
    content, options = by_columns(-DIGITS.cells[:2]), {"shape": "12x10"}
    setup = upload("/import", content, options=options, choice=choice)["setup"]
    assert (setup["off"], len(hub.networks.pattern_set(setup["patterns"]))) == (off, count)
    assert len(tab.do("setup", setup)["stable"]) == count - len(off)


@pytest.mark.parametrize("step", [0, 30, 71, 100])
def test_the_slider_previews_what_a_threshold_keeps(hub, upload, step):
    content = png(np.tile(np.linspace(0, 255, 200), (240, 1)))
    options = {"shape": "12x10", "fit": "whole"}
    [reading] = upload("/import/readings", content, options=options)["readings"]
    setup = upload("/import", content, options=options | {"threshold": step / 100})["setup"]
    kept = hub.networks.pattern_set(setup["patterns"]).cells[0]
    assert to_bits(kept) == to_bits(np.array(reading["ink_from"][0]) <= step)


def test_an_upload_may_be_larger_than_other_requests(upload):
    noise = np.random.default_rng(1).integers(0, 256, (1200, 1200))
    assert upload("/import/readings", png(noise), options={"grid": [12, 10]})["ok"]


def test_a_full_set_can_come_as_separate_files(upload):
    answer = upload("/import/readings", *[b"#.#\n.#.\n#.#\n"] * 1024)
    assert answer["readings"][0]["count"] == 1024


@pytest.mark.parametrize(
    ("contents", "fields", "cause"),
    [
        ([], {}, "Give 1 to 1024 files"),
        ([b"1,0,1,1\n1,0,7,1\n0,1,1,0\n"], {}, "line 2"),
        ([b"#.\n.#\n"], {"choice": {"into": "cues"}}, "another grid"),
        ([b"#.\n.#\n"], {"choice": {"cues": [0]}}, "stay stored"),
        ([b"#.\n.#\n"], {"choice": {"reading": 99}}, "reading must be"),
        ([b"#.\n.#\n"], {"options": {"shape": "big"}}, "such as 12x10"),
        ([b"#.\n.#\n"], {"options": []}, "not valid"),
    ],
)
def test_a_bad_upload_names_its_cause(upload, contents, fields, cause):
    assert cause in upload("/import", *contents, **fields)["error"]["message"]


def test_too_large_an_upload_is_refused_unread(app):
    length = {"CONTENT_LENGTH": str(2 * MAX_BYTES)}
    answer = app.test_client().post("/import", headers=JSON, environ_overrides=length).json
    assert "32 MB" in answer["error"]["message"]


def test_exported_weights_are_those_of_the_stored_patterns(export):
    recipe = {"setup": {"rule": "storkey", "off": [0]}}
    weights = train(DIGITS.cells[1:], "storkey").weights
    assert np.allclose(loadmat(io.BytesIO(export("weights/mat", recipe).data))["W"], weights)
    table = np.loadtxt(io.BytesIO(export("weights/csv", recipe).data), delimiter=",")
    assert np.allclose(table, weights)
    refusal = export("weights/csv", {"setup": {"rule": "dense"}})
    assert refusal.status_code == 400
    assert "no weight matrix" in refusal.json["error"]["message"]


def test_an_exported_run_has_every_flip_and_edit(tab, export):
    cue = tab.do("setup", start="3", pmax1=0.75, pmax2=0.75, seed=1)["cue"]
    tab.do("step")
    edited = tab.do("draw", state="".join("10"[int(bit)] for bit in cue[:2]) + cue[2:])
    recipe = recipe_of(edited)
    rows = list(csv.DictReader(io.StringIO(export("run/csv", recipe).data.decode("utf-8-sig"))))
    tab.heard()
    flips, settled = tab.finish()

    by_hand = [row for row in rows if row["cause"] == "edit"]
    assert float(by_hand[-1]["energy"]) == pytest.approx(edited["energy"])
    assert [int(row["neuron"]) - 1 for row in rows[1 + len(by_hand) :]] == flips
    state = list(cue)
    for row in rows:
        state[int(row["neuron"]) - 1] = "1" if row["value"] == "1" else "0"
    assert "".join(state) == settled["state"]
    # The cue, the first flip, the stroke, the other flips and the result.
    assert Image.open(io.BytesIO(export("run/gif", recipe).data)).n_frames == len(flips) + 4


def test_a_run_with_no_flips_can_be_exported(export):
    assert export("run/gif", {}).data.startswith(b"GIF")
    assert export("run/mp4", {}).status_code == 400


@pytest.mark.parametrize(
    ("choice", "separator", "point"), [("comma", ";", ","), ("point", ",", ".")]
)
def test_csv_files_follow_the_excel_setting_and_the_weights_stay_bare(
    app, upload, choice, separator, point
):
    browser, recipe = app.test_client(), {"setup": {"pmax1": 0.75, "seed": 1}}
    browser.set_cookie("decimal", choice)
    text = browser.post("/export/run/csv", json=recipe).data.decode("utf-8-sig")
    energies = [row["energy"] for row in csv.DictReader(io.StringIO(text), delimiter=separator)]
    assert all(point in energy for energy in energies) and energies
    content = browser.post("/export/patterns/csv", json=recipe).data
    assert content.decode("utf-8-sig").startswith(f"name{separator}r1c1")
    assert upload("/import", content)["setup"]["patterns"] == "lab"
    table = browser.post("/export/weights/csv", json=recipe).data
    assert np.allclose(np.loadtxt(io.BytesIO(table), delimiter=","), train(DIGITS.cells).weights)


def test_a_long_runs_csv_keeps_the_runs_own_numbers(tab, export):
    tab.do("setup", start="3", temperature=5, max_sweeps=500, seed=1)
    _, settled = tab.finish(speed=1_000_000)
    text = export("run/csv", recipe_of(tab.do("snapshot"))).data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert int(rows[-1]["flip"]) == settled["verdict"]["flips"] > len(rows)
    last_values = {int(row["neuron"]) - 1: row["value"] for row in rows}
    assert "".join(str(int(last_values[cell] == "1")) for cell in range(120)) == settled["state"]
