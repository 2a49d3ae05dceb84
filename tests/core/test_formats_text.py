"""Text as people and programs write it. The samples are made from the lab's own digits."""

import io
import json
import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopfield_lab.core import InputError, preset
from hopfield_lab.core.formats import readings
from hopfield_lab.core.glyphs import glyphs

DIGITS = preset("lab").cells[:4]
FLAT = DIGITS.reshape(4, 120)
BITS = (DIGITS > 0).astype(int)
BY_ROWS = {"shape": (12, 10), "order": "rows"}


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def drawn(cells, ink="#", blank=".", separator=""):
    return lines(np.where(cells > 0, ink, blank), separator)


def saved(rows, **options):
    np.savetxt(text := io.StringIO(), rows, **options)
    return text.getvalue()


def named(form, pictures=DIGITS):
    return "".join(form(name, cells) for name, cells in zip("ABCD", pictures, strict=True))


def matlab(cells, row_end=";"):
    return "[" + row_end.join(" ".join(map(str, row)) for row in cells) + "]"


def octave(name, cells):
    head = f"# name: {name}\n# type: matrix\n# rows: {len(cells)}\n# columns: {cells.shape[1]}\n"
    return head + lines(cells, " ") + "\n\n"


def certain(content, **options):
    best = readings([("file", content)], **options)[0]
    assert best.certain
    return best.patterns


NAMED_PICTURES = {
    "headings": named(lambda name, x: f"[{name}]\n{drawn(x)}\n"),
    "names alone": named(lambda name, x: f"{name}:\n{drawn(x, 'X', '-')}"),
    "spaced out": named(lambda name, x: f"{name}\n{drawn(x, separator=' ')}\n"),
    "double spaced": named(lambda name, x: f"{name}\n{drawn(x)}".replace("\n", "\n\n")),
    "strings": named(lambda name, x: f"{name} = {json.dumps(drawn(x).split(), indent=2)}\n"),
    "packed bits": named(lambda name, x: f"{name}\n{lines(x, '')}\n", BITS),
    "signs": named(lambda name, x: f"# {name}\n{lines(x, ' ')}"),
    "spreadsheet": named(lambda name, x: f"{name},,,,,,,,,\n{lines(x)},,,,,,,,,\n"),
    "command window": named(lambda name, x: f"{name} =\n\n{lines(x, '    ')}\n"),
    "matlab": "% [1 2]\nN = 120;\n" + named(lambda name, x: f"{name} = {matlab(x)};\n"),
    "matlab lines": named(lambda name, x: f"{name} = {matlab(x, ' % row' + chr(10))};\n"),
    "matlab dots": named(lambda name, x: f"{name} = {matlab(x, '; ...' + chr(10))};\n"),
    "transposed": named(lambda name, x: f"{name} = {matlab(x.T)}';\n"),
    "transpose": named(lambda name, x: f"{name} = np.transpose({x.T.tolist()})\n"),
    "dot T": named(lambda name, x: f"{name} = np.array({x.T.tolist()}, dtype=int).T\n"),
    "negated": named(lambda name, x: f"{name} = -{matlab(-x)};\n"),
    "python": named(lambda name, x: f"{name} = {x.tolist()}\n") + "X = [A, B]\nprint(A[0][1])",
    "numpy": named(lambda name, x: f"{name} = np.{x!r}\n"),
    "numpy scalars": named(lambda name, x: f"{name} = {[list(row) for row in x]}\n"),
    "booleans": named(lambda name, x: f"{name} = {(x > 0).tolist()}\n"),
    "tuples": named(lambda name, x: f"{name} = {tuple(map(tuple, x.tolist()))}\n"),
    "json": json.dumps(dict(zip("ABCD", DIGITS.tolist(), strict=True)), indent=4),
    "c": named(
        lambda name, x: (
            f"int {name}[12][10] = {x.tolist()};\n".replace("[[", "{{")
            .replace("], [", "}, {")
            .replace("]]", "}}")
        )
    ),
    "octave": "# Created by Octave 9.2.0\n" + named(octave) + octave("W", np.eye(3) / 2),
}
COUNTING = ",".join(map(str, range(120)))
TABLES = {
    "commas": lines(FLAT),
    "bits": lines(BITS.reshape(4, -1), "\t"),
    "packed": lines(BITS.reshape(4, -1), ""),
    "drawn in lines": drawn(FLAT),
    "savetxt": saved(FLAT, header="my digits"),
    "decimal commas": saved(FLAT, fmt="%.2f", delimiter=";").replace(".", ","),
    "true minus": lines(FLAT, " ").replace("-", "−"),
    "quoted": saved(FLAT, fmt='"%d"', delimiter=","),
    "truth": lines(np.where(FLAT > 0, "TRUE", "FALSE")),
    "title and gaps": "Digits, 2026\n\n" + lines(FLAT[:1]) + "\n" + lines(FLAT[1:]) + "\nEnd\n",
    "units": lines([[f"x{at}" for at in range(120)], ["-"] * 120, *FLAT]),
    "excel's hint": "sep=;\n" + lines(FLAT, ";"),
    "offset": lines([["", "", *row, ""] for row in FLAT]),
    "pandas": f",{COUNTING}\n" + lines([[at, *row] for at, row in enumerate(FLAT)]),
    "pandas without index": f"{COUNTING}\n" + lines(FLAT),
    "pandas by columns": ",0,1,2,3\n" + lines([[at, *row] for at, row in enumerate(FLAT.T)]),
    "columns": lines(FLAT.T, " "),
    "one line": lines([FLAT.ravel()]),
    "one column": lines(FLAT.reshape(-1, 1)),
    "titled column": "x\n" + lines(FLAT.reshape(-1, 1)),
    "stacked": lines(DIGITS.reshape(-1, 10)),
    "stacked drawing": drawn(DIGITS.reshape(-1, 10)),
    "numbers as text": json.dumps(FLAT.astype(str).tolist()),
    "pandas series": ",0\n" + lines(enumerate(FLAT.ravel())),
    "list": str(FLAT.tolist()),
    "printed": str(FLAT),
    "printed vector": str(FLAT.ravel()),
    "vectors": named(lambda name, x: f"{name} = {matlab([x.ravel()])}';\n"),
}


@pytest.mark.parametrize("form", NAMED_PICTURES)
def test_named_pictures_need_no_options(form):
    found = certain(NAMED_PICTURES[form].encode())
    assert np.array_equal(found.cells, DIGITS)
    assert found.names == list("ABCD")


@pytest.mark.parametrize("form", TABLES)
def test_tables_read_with_shape_and_order(form):
    assert np.array_equal(certain(TABLES[form].encode(), **BY_ROWS).cells, DIGITS)


@pytest.mark.parametrize("form", sorted(TABLES.keys() - {"stacked drawing"}))
def test_tables_are_never_guessed_but_the_truth_is_offered(form):
    found = readings(TABLES[form])
    assert not found[0].certain
    assert any(np.array_equal(each.patterns.cells, DIGITS) for each in found)


@given(
    st.sampled_from([*NAMED_PICTURES.values(), *TABLES.values()]),
    st.sampled_from(["\n", "\r\n", "\r", " \n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "\n\n", "Temă: rețele\n"]),
)
def test_line_ends_encodings_and_titles_change_nothing(text, line_end, encoding, title):
    content = (title + text).replace("\n", line_end).encode(encoding)
    assert np.array_equal(certain(content, **BY_ROWS).cells, DIGITS)


@pytest.mark.parametrize(
    "text",
    [
        lines([[name, *row] for name, row in zip("ABCD", FLAT, strict=True)]),
        lines([[*row, name] for name, row in zip("ABCD", FLAT, strict=True)]),
        f",name,{COUNTING}\n" + lines([[at, "ABCD"[at], *row] for at, row in enumerate(FLAT)]),
        "A,B,C,D\n" + lines(FLAT.T),
        named(lambda name, x: f"{name} {lines([x.ravel()], '')}", BITS),
    ],
    ids=["first", "last", "after an index", "above", "packed"],
)
def test_tables_keep_their_names(text):
    found = certain(text, **BY_ROWS)
    assert np.array_equal(found.cells, DIGITS)
    assert found.names == list("ABCD")


@pytest.mark.parametrize("text", [drawn(DIGITS[0]), lines(BITS[0], ""), lines(DIGITS[0], " ")])
def test_a_lone_grid_is_a_picture(text):
    assert np.array_equal(certain(text).cells, DIGITS[:1])


@pytest.mark.parametrize(
    ("names", "encoding"),
    [(["ș", "菱镣"], "utf-8"), (["ă", "ţ"], "cp1250"), (["ș", "ț"], "utf-16")],
)
def test_an_exported_table_survives_a_spreadsheet(names, encoding):
    text = f"name;r1c2;r1c1;notes\r\n{names[0]};1;-1;good\r\n{names[1]};1;1;bad\r\n;;;\r\n"
    found = certain(text.encode(encoding))
    assert (found.names, found.cells.tolist()) == (names, [[[-1, 1]], [[1, 1]]])


@pytest.mark.parametrize("shape", [(5, 3), (5, 5), (6, 5), (7, 5)])
def test_a_squarish_table_is_not_taken_for_one_picture(shape):
    table = glyphs(string.ascii_uppercase, shape).cells.reshape(26, -1)
    assert not readings(lines(table))[0].certain


@pytest.mark.parametrize("heading", ["# nme: b\n# type: matrix", "# name: b\n# tpe: matrix"])
def test_a_damaged_octave_heading_is_named_and_not_skipped(heading):
    matrix = "# rows: 2\n# columns: 2\n 1 -1\n -1 1\n"
    text = f"# name: a\n# type: matrix\n{matrix}{heading}\n{matrix}"
    with pytest.raises(InputError, match="line 7: a variable needs"):
        readings([("saved.mat", text.encode())])


def test_octave_writes_three_axes_column_by_column():
    values = lines(DIGITS.transpose(0, 2, 1).reshape(-1, 1))
    text = f"# name: X\n# type: matrix\n# ndims: 3\n 12 10 4\n{values}"
    assert np.array_equal(certain(text).cells, DIGITS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#..#\n#.#\n#..#\n", "line 2: this row's length is 3"),
        ("#..#\n#.q#\n#..#\n", "line 2: 'q' is neither ink"),
        ("#.\n.#\n\n#.\n.#\n\n#.\n.#\n##\n", "line 7: this pattern is 3×2"),
        ("#q##\n#..#\n", "line 1: 'q' is neither ink"),
        ("#  #\n####\n", "line 1: draw the background with dots"),
        ("1,1,1,1\n1,1,l,1\n", "line 2: 'l' is not a number"),
        ("1,1,1,1\nl,1,1,1\n", "line 2: 'l' is not a number"),
        ("1,1,1,1\n1,,1,1\n", "line 2: a cell is empty"),
        ("1,1,1,1\n1,1,1,1\n1,2,1,1\n", "line 3: found 2"),
        ("1,-1,-1,1\n1,0,1,1\n", "line 2: found 0"),
        ("0.5,0.25,0.5\n0.5,0.25,0.5\n", "line 1: found 0.5"),
        ("a = [1 1; 1 1];\nb = [1 1;\n1 7];", "line 3: found 7"),
        ("\nx = [[1, -1],\n [1, -1]", "line 2: a bracket has no partner"),
        ("x = [[1, -1],\n [1, -1],\n [1]]", "line 3: this row's length is 1"),
        ("x = [[1, -1], 1, -1]", "mixes numbers and lists"),
        ("[ 1 -1  1 ...  1  1 -1]", "'...' is not a number"),
        ("x = [1, 1, 1, 1, exit()]", "'exit\\(\\)' is not a number"),
        ("a = ((1, 1), (1, 1))\nb = ((l, 1, 1), (1, 1, 1))", "line 2: 'l' is not a number"),
        ("0110\n01l0\n0110\n", "line 2: 'l' is not a number"),
        ("[" * 50 + "1, 1" + "]" * 50, "nested too deeply"),
        ("x =\n Columns 1 through 3\n1 1 1\n Column 4\n1", "line 2: MATLAB has wrapped"),
        ("Dear class,\nsee you soon", "holds no patterns"),
        ("", "holds no patterns"),
    ],
)
def test_a_bad_file_gets_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        readings(text)


@given(st.sampled_from([*NAMED_PICTURES.values(), *TABLES.values()]), st.data())
def test_a_slip_is_reported_or_harmless(text, data):
    """No pattern may vanish or change because one character became a letter."""
    at = data.draw(st.sampled_from([at for at, each in enumerate(text) if each in "1#XT"]))
    try:
        best = readings(text[:at] + "q" + text[at + 1 :], **BY_ROWS)[0]
    except InputError:
        return
    assert not best.certain or np.array_equal(best.patterns.cells, DIGITS)


@given(st.text("01-#.,; \n[](){}=%'\"xe", max_size=80))
def test_any_text_gives_patterns_or_an_input_error(text):
    try:
        assert readings(text)
    except InputError as error:
        assert str(error)
