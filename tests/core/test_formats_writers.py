import csv
import io

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image
from scipy.io import loadmat

from hopfield_lab.core import InputError, PatternSet, preset, train
from hopfield_lab.core.formats import (
    PATTERN_FORMATS,
    About,
    animation,
    readings,
    write_flips,
    write_gif,
    write_patterns,
    write_weights,
)
from hopfield_lab.core.formats.isolation import IS_ISOLATED
from hopfield_lab.core.run import Flips
from hopfield_lab.core.spreadsheet import as_text, from_text, spreadsheet

AWKWARD = ["0", "1", "-1", ".", "#", "=1+1", "'a", "[1, 0]", "a,b", '"', "# x", "ș", "😀", "name"]
AWKWARD += ["nan", "a;b|c", "// x", "r1c1", "a  b", "Columns 1 and 2", "x = [1 1]", "]", "%"]
NAMES = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=40).filter(
    lambda name: name.isprintable() and name == name.strip()
)
SIDES = st.sampled_from([1, 2, 3, 7, 64])


def rows_of(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.fixture(scope="module", autouse=True)
def read_in_this_process():
    """These files are undamaged, and a process for each MATLAB file would take minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(IS_ISOLATED, "1")
        yield


@pytest.mark.slow
@pytest.mark.parametrize("kind", PATTERN_FORMATS)
@given(names=st.lists(NAMES, min_size=1, max_size=5, unique=True), rows=SIDES, cols=SIDES)
@example(names=AWKWARD, rows=1, cols=1)
@example(names=AWKWARD[::-1], rows=2, cols=3)
def test_exported_patterns_import_back_identically(kind, names, rows, cols):
    patterns = PatternSet(preset(f"random-{rows}x{cols}-{len(names)}-{len(names[0])}").cells, names)
    best = readings([("file", write_patterns(patterns, kind))])[0]
    assert best.certain
    assert best.patterns.names == names
    assert np.array_equal(best.patterns.cells, patterns.cells)


def about_in(*contents, **options):
    files = [(f"file{at}", content) for at, content in enumerate(contents)]
    return readings(files, **options)[0].about


@pytest.mark.parametrize("kind", PATTERN_FORMATS)
@given(
    title=st.sampled_from([*AWKWARD, "", 'Șase, "mici"; =2', "a\nb", " a\u2028\\", "set_rule"])
    | st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=200),
    rule=st.sampled_from([None, "hebb", "dense"]),
    degree=st.sampled_from([None, 2, 5]),
    names=st.lists(NAMES, min_size=1, max_size=4, unique=True),
    cues=st.sets(st.integers(0, 3)),
    side=st.sampled_from([1, 2, 7]),
)
def test_a_sets_title_rule_and_cues_import_back(kind, title, rule, degree, names, cues, side):
    patterns = PatternSet(preset(f"random-{side}x{side}-{len(names)}-1").cells, names)
    about = About(title, rule, degree, tuple(sorted(cues & set(range(len(names))))))
    content = write_patterns(patterns, kind, about, decimal_comma=len(title) % 2 == 1)
    best = readings([("file", content)])[0]
    assert (best.certain, best.about, best.patterns.names) == (True, about, names)
    assert np.array_equal(best.patterns.cells, patterns.cells)


def test_each_format_keeps_them_where_its_own_tools_look():
    tiny, about = preset("tiny"), About("=Șase", "dense", 4, (1,))
    assert write_patterns(tiny, "text", about).decode("utf-8-sig").splitlines() == [
        *['; set_title = "=Șase"', '; set_rule = "dense"', "; set_degree = 4", ""],
        *["[A]", "###..", "", "; cue_only", "[B]", "#.#.#"],
    ]
    assert [row[6:] for row in rows_of(write_patterns(tiny, "csv", about))] == [
        ["set_title", "set_rule", "set_degree", "cue_only"],
        ["'=Șase", "dense", "4", "0"],
        ["'=Șase", "dense", "4", "1"],
    ]
    variables = loadmat(io.BytesIO(write_patterns(tiny, "mat", about)), simplify_cells=True)
    assert (variables["set_title"], variables["cue_only"].tolist()) == ("=Șase", [0, 1])


def test_a_set_with_nothing_more_is_written_bare():
    tiny = preset("tiny")
    assert write_patterns(tiny, "text").decode("utf-8-sig") == "[A]\n###..\n\n[B]\n#.#.#\n"
    assert rows_of(write_patterns(tiny, "csv"))[1] == ["A", "1", "1", "1", "-1", "-1"]
    assert write_patterns(tiny, "csv", decimal_comma=True).splitlines()[1] == b"A;1;1;1;-1;-1"
    variables = loadmat(io.BytesIO(write_patterns(tiny, "mat")))
    assert [name for name in variables if not name.startswith("_")] == ["patterns", "names"]
    note = Image.open(io.BytesIO(write_patterns(tiny, "png"))).info["hopfield-lab"]
    assert note == '{"rows": 1, "cols": 5, "names": ["A", "B"]}'


def test_cues_follow_their_patterns_through_edits_and_joins():
    table = "name;r1c1;r1c2;cue_only;set_degree;set_title\nC;1;1\nB;1;-1;TRUE;4,0;T\nA;-1;1;0;4;T\n"
    assert about_in(table) == about_in(table, invert=True) == About("T", None, 4, (1,))
    retyped = "Name, R1C1, R1C2, Set rule, Cue_only\nA, 1, 1, Dense, 1\nB, 1, -1, , 0\n"
    assert about_in(retyped) == About(rule="dense", off=(0,))
    text = '; set_title = a "b"\n[D]\n; cue_only\n#.\n\n[E]\n##\n'
    assert about_in(text) == About('a "b"', off=(0,))
    assert about_in(table, text) == About(off=(1, 3))
    assert about_in(table, table) == About("T", None, 4, (1, 4))


def test_a_rule_or_cue_that_cannot_be_is_named():
    with pytest.raises(InputError, match=r"set_rule must be one of hebb, .*not 'heb'"):
        about_in("; set_rule = heb\n[A]\n#.\n")
    with pytest.raises(InputError, match="set_degree must be a whole number"):
        about_in("name,r1c1,set_degree\nA,1,2.5\n")
    with pytest.raises(InputError, match="off must be a whole number from 0 to 1"):
        write_patterns(preset("tiny"), "csv", About(off=(2,)))


def test_weights_are_exact_in_both_formats():
    network = train(preset("lab").cells, rule="projection")
    text = io.BytesIO(write_weights(network, "csv"))
    assert np.array_equal(np.loadtxt(text, delimiter=","), network.weights)
    assert np.array_equal(loadmat(io.BytesIO(write_weights(network, "mat")))["W"], network.weights)
    with pytest.raises(InputError, match="no weight matrix"):
        write_weights(train(preset("lab").cells, rule="dense"), "csv")


def test_flips_give_each_cell_and_its_new_value():
    cue = np.array([[1, -1, 1], [1, 1, -1]], dtype=np.int8)
    content = write_flips(cue, Flips([5, 5], [-1.5, -0.5], [3, 3]), by_hand=[False, True])
    assert rows_of(content)[1:] == [
        ["1", "3", "6", "2", "3", "1", "-1.5", "update"],
        ["1", "3", "6", "2", "3", "-1", "-0.5", "edit"],
    ]


@pytest.mark.parametrize("changes", [[], [3], [[1, 2], [1, 2], 7], [*range(120)] * 9])
def test_a_gif_goes_from_the_cue_to_the_end_in_bounded_frames(changes):
    cue = preset("lab").cells[0]
    end = cue.flatten()
    for change in changes:
        end[change] *= -1
    gif = Image.open(io.BytesIO(write_gif(cue, changes)))
    assert gif.n_frames <= animation.MAX_FRAMES
    zoom = animation.SIDE // 12
    centres = slice(animation.MARGIN + zoom // 2, None, zoom)
    for frame, cells in (0, cue), (gif.n_frames - 1, end.reshape(12, 10)):
        gif.seek(frame)
        is_dark = np.asarray(gif.convert("L"))[centres, centres][:12, :10] < 128
        assert np.array_equal(is_dark, cells > 0)


def test_spreadsheets_keep_text_as_text_and_numbers_as_numbers():
    content = spreadsheet([["=1+1", " @x", "-2", "ș, ț", -2, 0.5, None]])
    assert content.startswith(b"\xef\xbb\xbf")
    assert rows_of(content) == [["'=1+1", "' @x", "'-2", "ș, ț", "-2", "0.5", ""]]


@given(st.text("'=+ a\t", max_size=4))
def test_guarding_text_can_be_undone(text):
    assert from_text(as_text(text)) == text


def test_an_export_survives_trailing_spaces_and_reversed_columns():
    lab = preset("lab")
    spaced = write_patterns(lab, "text").replace(b"\n", b"  \n")
    rows = write_patterns(lab, "csv").decode("utf-8-sig").splitlines()
    reversed_columns = "\n".join(",".join(row.split(",")[::-1]) for row in rows).encode()
    for content in (spaced, reversed_columns):
        found = readings([("file", content)])[0].patterns
        assert (found.names, found.cells.tolist()) == (lab.names, lab.cells.tolist())


@pytest.mark.parametrize(
    "added", [",-" * 123, "# Drawn in May", "," + ",".join(map(str, range(1, 121)))]
)
def test_a_line_under_an_exports_header_changes_nothing(added):
    lab, about = preset("lab"), About("Digits", "storkey", off=(2,))
    header, *rows = write_patterns(lab, "csv", about).decode().splitlines()
    found = readings("\n".join([header, added, *rows]))[0]
    assert (found.certain, found.about, found.patterns.names) == (True, about, lab.names)
    assert np.array_equal(found.patterns.cells, lab.cells)


def test_a_row_of_totals_under_an_export_is_reported():
    lab = preset("lab")
    totals = ",".join(map(str, ["Total", *lab.cells.sum(axis=0).ravel()]))
    with pytest.raises(InputError, match="line 10: found"):
        readings(write_patterns(lab, "csv").decode() + totals)


def test_an_export_that_lost_a_column_says_which():
    rows = write_patterns(preset("lab"), "csv").splitlines()
    with pytest.raises(ValueError, match="no column r12c10"):
        readings([("file", b"\n".join(row.rpartition(b",")[0] for row in rows))])


@given(st.text("a =+',;\"\t", max_size=8))
def test_text_made_safe_for_a_spreadsheet_reads_back_exactly(text):
    assert from_text(as_text(text)) == text


def test_flips_can_be_numbered_on_and_written_with_decimal_commas():
    content = write_flips(np.int8([[1, -1]]), Flips([1], [-1.5], [3]), first=41, decimal_comma=True)
    assert content.decode("utf-8-sig").splitlines()[1] == "41;3;2;1;2;1;-1,5;update"
