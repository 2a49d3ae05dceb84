"""Grey arrays, large arrays, and the other things that lie beside patterns in a file."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.io import savemat

from hopfield_lab.core import InputError, preset, train
from hopfield_lab.core.formats import read_patterns, readings
from hopfield_lab.core.formats.reading import certain_reading, load_files

FILES = Path(__file__).parent / "files"
DIGITS = preset("lab").cells[:4]
SQUARE = np.pad(DIGITS, [(0, 0), (0, 0), (1, 1)], constant_values=-1)
CLASSES = [7, 0, 1, 3]
BY_ROWS = {"shape": (12, 12), "order": "rows"}


def greys(cells, seed=0):
    """From 0 to 255, with uneven ink and a few specks."""
    random = np.random.default_rng(seed)
    specks = random.integers(0, 40, cells.shape) * (random.random(cells.shape) < 0.2)
    return np.where(cells > 0, random.integers(170, 256, cells.shape), specks)


def enlarged(cells, times):
    return cells.repeat(times, axis=-2).repeat(times, axis=-1)


def saved(save, *args, **options):
    save(file := io.BytesIO(), *args, **options)
    return file.getvalue()


def table(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def certain(content, **options):
    return certain_reading([("file", content)], **options).patterns


def offered(name, **options):
    return readings(load_files([FILES / name]), **options)[0].patterns


def drawn(patterns):
    return [["".join(row) for row in np.where(cells > 0, "#", ".")] for cells in patterns.cells]


@pytest.mark.parametrize(("name", "count"), [("grey-0-255.csv", 4), ("grey-0-1-json.txt", 3)])
def test_grey_files(name, count):
    for found in offered(name), read_patterns(FILES / name, **BY_ROWS):
        assert found.names == list("0123")[:count]
        assert np.array_equal(found.cells, SQUARE[:count])


FLAT = greys(SQUARE).reshape(4, -1)
PIXELS = [f"pixel{at}" for at in range(144)]
LABELLED = {
    "first": table(np.column_stack([CLASSES, FLAT])),
    "last": table(np.column_stack([FLAT, CLASSES]), " "),
    "savetxt": saved(np.savetxt, np.column_stack([CLASSES, FLAT / 255])),
    "header": table([["label", *PIXELS], *np.column_stack([CLASSES, FLAT])], ";"),
    "header last": table([[*PIXELS, "target"], *np.column_stack([FLAT, CLASSES])]),
    "units": table([["label", *PIXELS], ["-"] * 145, *np.column_stack([CLASSES, FLAT])]),
    "empty notes": table([["label", *PIXELS, "notes"], *np.column_stack([CLASSES, FLAT])]),
    "sorted by name": table(
        [["label", *sorted(PIXELS)], *np.column_stack([CLASSES, FLAT[:, np.argsort(PIXELS)]])]
    ),
    "json as text": json.dumps({"x": (FLAT / 255).astype(str).tolist(), "y": CLASSES}),
    "pandas": table([["", "label", *PIXELS], *np.column_stack([range(4), CLASSES, FLAT])]),
    "npz": saved(np.savez, x=greys(SQUARE).astype(np.uint8), y=CLASSES),
    "one-hot": saved(savemat, {"X": FLAT.T / 255, "Y": np.eye(10)[CLASSES].T}),
    "json": json.dumps({"images": FLAT.tolist(), "labels": CLASSES}),
}


@pytest.mark.parametrize("form", LABELLED)
def test_a_data_sets_classes_name_its_pictures(form):
    found = certain(LABELLED[form], **BY_ROWS)
    assert found.names == list("7013")
    assert np.array_equal(found.cells, SQUARE)


@pytest.mark.parametrize("order", [None, "rows"])
@pytest.mark.parametrize("sides", [(4, 36, 36), (4, -1)])
def test_grey_pictures_of_any_size_are_fitted_to_the_shape(sides, order):
    pictures = greys(enlarged(SQUARE, 3)).reshape(sides)
    found = certain(saved(np.savez, x=pictures, y=CLASSES), shape=(12, 12), order=order)
    assert (found.names, found.cells.tolist()) == (list("7013"), SQUARE.tolist())
    lone = certain(table(greys(enlarged(SQUARE[2], 3))), shape=(12, 12))
    assert np.array_equal(lone.cells, SQUARE[2:3])


def test_classes_of_only_0_and_1_are_not_a_pattern():
    found = certain(saved(np.savez, x=greys(SQUARE), y=[1, 0, 0, 1]))
    assert (found.names, found.cells.tolist()) == (["1", "0", "0 (2)", "1 (2)"], SQUARE.tolist())


@given(
    st.sampled_from([(0, 255), (0, 1), (-1, 1), (0, 16), (-0.4, 2.8), (1000, 60_000)]),
    st.sampled_from(["lines", "columns", "named", "grids", "npy", "literal"]),
    st.integers(0, 99),
)
def test_high_is_ink_on_any_scale_and_no_row_or_column_is_lost(scale, form, seed):
    low, high = scale
    noise = np.random.default_rng(seed).uniform(0, 0.3, DIGITS.shape)
    values = (low + (high - low) * np.where(DIGITS > 0, 1 - noise, noise)).round(4)
    flat = values.reshape(4, -1)
    content = {
        "lines": table(flat),
        "columns": table(flat.T),
        "named": table([name, *row] for name, row in zip("ABCD", flat, strict=True)),
        "grids": "\n".join(table(each, " ") for each in values),
        "npy": saved(np.save, values),
        "literal": f"X = {values.tolist()}",
    }[form]
    assert np.array_equal(certain(content, shape=(12, 10), order="rows").cells, DIGITS)


@pytest.mark.parametrize("last", [10, 101, 0])
def test_a_row_of_greys_is_neither_a_header_nor_packed_bits(last):
    picture = [[200, 190, 210, 220, last], [3, 9, 250, 7, last], [1, 0, 240, 10, last]]
    assert drawn(certain(table(picture), shape=(3, 5), layout="picture", threshold=0.5)) == [
        ["####.", "..#..", "..#.."]
    ]


@pytest.mark.parametrize("cells", [DIGITS, DIGITS > 0])
def test_a_row_of_totals_is_reported_and_makes_no_greys(cells):
    flat = cells.reshape(4, -1).astype(int)
    with pytest.raises(InputError, match="line 5: found"):
        readings(table([*flat, flat.sum(axis=0)]))


def test_a_colour_picture_is_not_taken_for_a_stack_of_strips():
    colours = greys(enlarged(SQUARE[0], 2))[..., None].repeat(3, axis=2)
    with pytest.raises(InputError, match="Give shape"):
        certain(saved(np.save, colours))


def test_a_blank_or_symmetric_picture_is_one_of_the_greys():
    ring = np.zeros((5, 5), int)
    ring[[0, -1], 1:-1] = ring[1:-1, [0, -1]] = 255
    found = certain(saved(np.savez, ring=ring, blank=0 * ring))
    assert drawn(found) == [[".###.", *["#...#"] * 3, ".###."], ["....."] * 5]


def test_greys_beside_plain_patterns_are_read_only_by_name():
    content = saved(np.savez, x=DIGITS, blurred=greys(SQUARE[:2]))
    assert np.array_equal(certain(content).cells, DIGITS)
    assert np.array_equal(certain(content, variable="blurred").cells, SQUARE[:2])


def test_a_grey_file_joins_a_plain_one():
    files = [("a", saved(np.save, DIGITS[:3])), ("b", saved(np.save, greys(DIGITS[3])))]
    assert np.array_equal(certain_reading(files).patterns.cells, DIGITS)


def test_the_threshold_changes_the_cells_but_not_the_list_of_readings():
    automatic = readings(table(FLAT))
    for threshold in 0, 0.2, 1:
        moved = readings(table(FLAT), threshold=threshold)
        assert [each.values for each in moved] == [each.values for each in automatic]
        assert np.array_equal(moved[1].patterns.cells > 0, automatic[1].greys < threshold)
    assert np.array_equal(automatic[0].greys[0] < automatic[0].threshold, SQUARE[0] > 0)


def test_a_whole_data_set_is_refused_with_its_size():
    many = greys(SQUARE[np.random.default_rng(1).integers(4, size=2000)]).astype(np.uint8)
    for array in many, many.reshape(2000, -1):
        with pytest.raises(InputError, match="holds 2000 pictures of 12×12"):
            readings([("mnist", saved(np.save, array))], grid=(12, 10))


def test_a_file_of_large_flat_pictures():
    assert np.array_equal(offered("large-96x96.csv", grid=(12, 12)).cells, SQUARE[:2])
    assert np.array_equal(offered("large-96x96.csv").cells, enlarged(SQUARE[:2], 4))
    with pytest.raises(InputError, match="Give shape: the rows and columns of the grid"):
        read_patterns(FILES / "large-96x96.csv")
    fitted = read_patterns(FILES / "large-96x96.csv", shape=(12, 12))
    assert np.array_equal(fitted.cells, SQUARE[:2])
    turned = read_patterns(FILES / "large-96x96.csv", shape=(24, 24), order="columns")
    assert np.array_equal(turned.cells, enlarged(SQUARE[:2], 2).transpose(0, 2, 1))


LARGE = enlarged(SQUARE, 12)
LARGE_FORMS = {
    "first": (saved(np.save, LARGE), None),
    "last": (saved(savemat, {"X": LARGE.transpose(1, 2, 0) > 0}), None),
    "grey": (saved(np.save, greys(LARGE)), None),
    "matrices": ("\n".join(table(each, " ") for each in LARGE), None),
    "drawings": ("\n".join(table(np.where(each > 0, "#", "."), "") for each in LARGE), None),
    "stacked": (table(LARGE.reshape(-1, 144)), None),
    "columns": (saved(savemat, {"X": LARGE.transpose(2, 1, 0).reshape(-1, 4)}), "columns"),
    "one line": (table([LARGE.ravel()]), "rows"),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", LARGE_FORMS)
def test_large_arrays_are_fitted_to_the_shape(form):
    content, order = LARGE_FORMS[form]
    assert np.array_equal(certain(content, shape=(12, 12), order=order).cells, SQUARE)
    if form != "one line":  # whose habit is MATLAB's
        assert np.array_equal(certain(content, shape=(12, 12)).cells, SQUARE)
    assert len(readings([("file", content)], grid=(12, 10))[0].patterns) == 4


@pytest.mark.parametrize("fit", ["whole", "drawing", "stretch"])
@pytest.mark.parametrize(("side", "shape"), [(100, (10, 10)), (256, (16, 16)), (200, (9, 14))])
def test_a_large_array_gives_what_its_image_gives(side, shape, fit):
    image = Image.fromarray(SQUARE[2] < 0).resize((side, side))
    from_array = certain(table(1 - np.asarray(image, dtype=int)), shape=shape, fit=fit)
    from_image = certain(saved(image.save, "PNG"), shape=shape, fit=fit)
    assert np.array_equal(from_array.cells, from_image.cells)


def test_two_large_squares_may_be_one_tall_picture():
    content = table(LARGE[:2].reshape(-1, 144))
    with pytest.raises(InputError, match="Give layout: stacked, picture"):
        certain(content, shape=(12, 12))
    assert np.array_equal(certain(content, shape=(12, 12), layout="stacked").cells, SQUARE[:2])
    tall = certain(content, shape=(24, 12), layout="picture")
    assert np.array_equal(tall.cells[0], SQUARE[:2].reshape(24, 12))


@pytest.mark.parametrize("rows", [100, 1])
def test_a_table_of_similar_patterns_is_not_a_large_picture(rows):
    cells = DIGITS.repeat(25, axis=0)
    content = table(cells.reshape(rows, -1))
    assert np.array_equal(certain(content, shape=(12, 10), order="rows").cells, cells)
    with pytest.raises(InputError, match="do not make patterns of 11×7"):
        certain(content, shape=(11, 7), order="rows")


def test_weights_say_how_many_cells_a_pattern_has():
    assert drawn(offered("weights-and-columns.npz", grid=(5, 3)))[0] == [
        *["#####", "#....", "####.", "#....", "#####"]
    ]
    for rule in "hebb", "projection":
        weights, flat = train(DIGITS, rule=rule).weights, DIGITS.reshape(4, -1)
        content = saved(np.savez, W=weights, theta=np.zeros(120), X=flat.T)
        found = readings([("file", content)])
        assert {(each.variable, each.patterns.cells[0].size) for each in found} == {("X", 120)}


def test_weights_alone_are_called_weights():
    with pytest.raises(InputError, match="weights of a network of 4 neurons, but no patterns"):
        offered("given-weights.txt")
    for count in 1, 4:
        with pytest.raises(InputError, match="weights of a network of 120 neurons"):
            readings(table(train(DIGITS[:count]).weights))


def test_a_file_with_a_line_of_sizes():
    found = read_patterns(FILES / "size-line.dat")
    assert found.names == ["1", "2", "3"]
    assert [rows[0] for rows in drawn(found)] == ["#####", "#....", "#...#"]


@pytest.mark.parametrize(
    "line", ["12 10 4", "4,12,10", "12 10", "12x10", "4", "120 4", "My digits"]
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("form", ["drawn", "spaces", "commas", "flat"])
def test_a_line_of_sizes_or_a_title_names_no_pattern(line, gap, form):
    body = {
        "drawn": "\n".join(table(np.where(each > 0, "*", "."), "") for each in DIGITS),
        "spaces": "\n".join(table(each, " ") for each in DIGITS),
        "commas": "\n".join(table(each) for each in DIGITS),
        "flat": table(DIGITS.reshape(4, -1), " "),
    }[form]
    found = certain(line + gap + body, shape=(12, 10), order="rows")
    assert (found.names, found.cells.tolist()) == (list("1234"), DIGITS.tolist())


def test_sizes_may_be_as_wide_as_the_patterns():
    assert drawn(certain("2 3 2\n1 1 1\n0 1 0\n\n1 0 1\n0 1 0\n")) == [
        ["###", ".#."],
        ["#.#", ".#."],
    ]


@pytest.mark.parametrize(
    "program",
    [
        (FILES / "no-patterns.m").read_text(),
        "plot(f(x), y, 'Color', [1 0 0]);\naxis([0 1 -1 1]);",
        "states = [-1, 1]\nx = np.random.choice(states, size=(8, 120))",
        "sizes = [10, 20, 50]\nplt.figure(figsize=(10, 5))\nplt.ylim([0, 1])",
        f"noise = {(np.arange(20) / 20).tolist()}",
    ],
)
def test_the_numbers_in_a_program_are_not_patterns(program):
    with pytest.raises(InputError, match="holds no patterns"):
        readings(program)


def test_a_program_keeps_its_small_patterns():
    program = "a = np.array([1, -1, 1])\nb = [1, 1, -1]\nplt.plot(f(a), color=[1, 0, 0])"
    assert drawn(certain(program, shape=(1, 3))) == [["#.#"], ["##."]]
    assert drawn(certain("[1, -1]", shape=(1, 2))) == [["#."]]


def test_an_image_of_an_unknown_kind_is_not_called_damaged():
    whole = (FILES / "grey-alpha-16-bit.tiff").read_bytes()
    with pytest.raises(InputError, match=r"is whole, but Pillow.*Save it as PNG"):
        certain(whole)
    for length in len(whole) - 1, 100, 6:
        with pytest.raises(InputError, match="is damaged"):
            certain(whole[:length])


def test_patterns_on_one_line_are_offered_as_matlab_writes_them():
    def first(text):
        return readings(text)[0].patterns.cells.tolist()

    by_columns = SQUARE.transpose(0, 2, 1)
    assert first(table([by_columns.ravel()])) == SQUARE.tolist()
    assert first(table([DIGITS.ravel()])) == DIGITS.tolist()
    assert first(table([DIGITS.transpose(0, 2, 1).ravel()])) == DIGITS.tolist()
    assert first(table(SQUARE.reshape(-1, 1))) == first(str(SQUARE.ravel().tolist()))
    assert first(table(SQUARE.reshape(-1, 1))) == SQUARE.tolist()
    assert first(table([SQUARE[2].ravel()])) == SQUARE[2:3].tolist()
