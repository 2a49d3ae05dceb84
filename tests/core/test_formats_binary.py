"""MATLAB, NumPy, Excel and image files, made from the lab's own patterns."""

import io
import pickle
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from scipy import io as scipy_io
from scipy import sparse

from hopfield_lab.core import InputError, preset
from hopfield_lab.core.formats import MAX_BYTES, isolation, read_patterns, readings
from hopfield_lab.core.formats.matlab import is_mat
from hopfield_lab.webapp.server import workers

DIGITS = preset("lab").cells
BY_COLUMNS = DIGITS.transpose(0, 2, 1).reshape(8, 120)
PICTURE = Image.fromarray(DIGITS[2] < 0).convert("L")


def saved(save, *args, **options):
    save(file := io.BytesIO(), *args, **options)
    return file.getvalue()


def mat(variables, **options):
    return saved(scipy_io.savemat, variables, **options)


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def cell_array(items):
    cells = np.empty(len(items), dtype=object)
    cells[:] = list(items)
    return cells


@pytest.fixture
def read(tmp_path):
    def read(*contents, **options):
        paths = [tmp_path / f"file{at}" for at in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return read_patterns(paths, **options)

    return read


NAMED = {f"d{at}": cells.astype(float) for at, cells in enumerate(DIGITS)}
SETTLED = {
    "named, and again in columns": mat({**NAMED, "P": BY_COLUMNS[::-1].T}),
    "compressed": mat({**NAMED, "n": 8, "note": "hello"}, do_compression=True),
    "version 4": mat(NAMED, format="4"),
    "pages": mat({"X": DIGITS.transpose(1, 2, 0) > 0}),
    "cells": mat({"X": cell_array(DIGITS)}),
    "structure": mat({"X": NAMED}),
    "sparse": mat({name: sparse.csc_array(cells) for name, cells in NAMED.items()}),
    "npy": saved(np.save, DIGITS),
    "fortran": saved(np.save, np.asfortranarray(DIGITS, dtype=">f4")),
    "channel": saved(np.save, DIGITS[..., None] > 0),
    "npz": saved(np.savez_compressed, x=DIGITS, w=np.eye(120) / 3, names=list("01234689")),
}


@pytest.mark.slow
@pytest.mark.parametrize("form", SETTLED)
def test_arrays_of_pictures_need_no_options(read, form):
    assert np.array_equal(read(SETTLED[form]).cells, DIGITS)


@pytest.mark.parametrize(
    "content",
    [
        mat({"P": BY_COLUMNS.T}),
        saved(np.savez, np.eye(120) / 9, BY_COLUMNS.T),
        ",".join(map(str, BY_COLUMNS.flat)).encode(),
    ],
    ids=["mat", "npz after weights", "one line"],
)
def test_flat_patterns_ask_for_shape_and_then_order(read, content):
    with pytest.raises(InputError, match="Give shape"):
        read(content)
    with pytest.raises(InputError, match="Give order"):
        read(content, shape=(12, 10))
    with pytest.raises(InputError, match="do not make patterns of 11×7"):
        read(content, shape=(11, 7), order="rows")
    assert np.array_equal(read(content, shape=(12, 10), order="columns").cells, DIGITS)
    offered = pickle.loads(pickle.dumps(readings([("file", content)], grid=(12, 10))))
    assert any(np.array_equal(each.patterns.cells, DIGITS) for each in offered[:3])


def test_pictures_along_an_unusual_axis_are_not_scrambled(read):
    content = saved(np.save, np.dstack(DIGITS))
    with pytest.raises(InputError, match="Give shape"):
        read(content)
    assert np.array_equal(read(content, shape=(12, 10)).cells, DIGITS)


def test_a_square_table_asks_for_its_layout(read):
    cells = preset("random-3x3-9-1").cells
    content = saved(np.save, cells.reshape(9, 9).T)
    with pytest.raises(InputError, match="Give layout"):
        read(content, shape=(3, 3), order="rows")
    assert np.array_equal(read(content, shape=(3, 3), order="rows", layout="columns").cells, cells)


def test_several_sets_ask_for_a_variable(read):
    content = saved(np.savez, stored=DIGITS[:5], cues=DIGITS[5:])
    with pytest.raises(InputError, match="Give variable: stored; cues"):
        read(content)
    assert np.array_equal(read(content, variable="cues").cells, DIGITS[5:])
    assert np.array_equal(read(content, variable="stored,cues").cells, DIGITS)


def test_several_files_make_one_set(read):
    files = saved(np.save, DIGITS[:2]), mat({"X": BY_COLUMNS[2:]})
    assert np.array_equal(read(*files, shape=(12, 10), order="columns").cells, DIGITS)
    with pytest.raises(InputError, match="different sizes"):
        read(files[0], b"#.\n.#")


def test_a_workbook(read):
    rows = '<row r="2"><c r="B2" t="s"><v>0</v></c></row>' + "".join(
        f'<row r="{line}">'
        + "".join(f'<c r="{"BCDEFGHIJK"[at]}{line}"><v>{v}</v></c>' for at, v in enumerate(row))
        + "</row>"
        for line, row in enumerate(DIGITS[0], 3)
    )
    members = {
        "xl/workbook.xml": "",
        "xl/sharedStrings.xml": '<sst xmlns="x"><si><t>zero</t></si></sst>',
        "xl/worksheets/sheet1.xml": f'<worksheet xmlns="x">{rows}</worksheet>',
    }
    found = read(zipped(members))
    assert np.array_equal(found.cells, DIGITS[:1])
    assert found.names == ["zero"]


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", "P"), ("PNG", "I;16"), ("BMP", "1"), ("GIF", "L"), ("JPEG", "CMYK"), ("WEBP", "RGB")],
)
def test_images_are_fitted_to_the_grid(read, kind, mode):
    content = saved(PICTURE.resize((200, 240), Image.Resampling.NEAREST).convert(mode).save, kind)
    with pytest.raises(InputError, match="Give shape"):
        read(content)
    assert np.array_equal(read(content, shape=(12, 10)).cells[0], DIGITS[2])


@pytest.mark.parametrize("colour", ["black", "white"])
def test_transparency_is_background(read, colour):
    image = Image.new("RGBA", PICTURE.size, colour)
    image.putalpha(ImageOps.invert(PICTURE))
    assert np.array_equal(read(saved(image.save, "PNG")).cells[0], DIGITS[2])


def test_a_phone_held_upright(read):
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = PICTURE.resize((1000, 1200), Image.Resampling.NEAREST).rotate(90, expand=True)
    content = saved(sideways.point(lambda v: 40 + v // 4).save, "JPEG", exif=exif)
    assert np.array_equal(read(content, shape=(12, 10)).cells[0], DIGITS[2])


def test_thin_strokes_survive_a_shadow(read):
    paper = np.tile(np.linspace(90, 240, 800), (800, 1))
    paper[300:500, 396:404] *= 0.3
    paper[396:404, 300:500] *= 0.3
    content = saved(Image.fromarray(paper.astype(np.uint8)).save, "PNG")
    cross = np.full((9, 9), -1)
    cross[4] = cross[:, 4] = 1
    assert np.array_equal(read(content, shape=(9, 9), fit="drawing").cells[0], cross)


def test_the_threshold_moves_and_several_images_keep_their_names(read):
    ramp = saved(Image.fromarray(np.arange(0, 250, 25, dtype=np.uint8)[None]).save, "PNG")
    found = read(ramp, ramp, threshold=0.25)
    assert found.names == ["file0", "file1"]
    assert (found.cells > 0).sum(axis=(1, 2)).tolist() == [3, 3]
    assert (read(ramp, threshold=0.25, invert=True).cells > 0).sum() == 7


def test_a_reading_carries_the_greys_that_it_was_cut_from():
    best = readings([("a.png", saved(PICTURE.save, "PNG"))], shape=(6, 5))[0]
    assert np.array_equal(best.greys < best.threshold, best.patterns.cells > 0)


def mat_that_crashes_scipy():
    """The numbers are of type 0, for which SciPy follows a null pointer."""
    return mat({"x": np.ones((2, 2))}).replace(struct.pack("<II", 9, 32), struct.pack("<II", 0, 32))


def mat_bomb():
    packed = zlib.compress(bytes(70 * 2**20), 1)
    return mat({}) + struct.pack("<II", 15, len(packed)) + packed


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: saved(np.save, cell_array([{}])), "pickled"),
        (lambda: pickle.dumps([1]), "pickled"),
        (lambda: b"MATLAB 7.3 MAT-file".ljust(600), "-v7"),
        (lambda: b"\0\0\0\x18ftypheic", "HEIC"),
        (lambda: bytes(range(256)), "is not text"),
        (lambda: SETTLED["npy"][:-9], "cut short"),
        (lambda: SETTLED["npy"].replace(b"10), }        ", b"1000000000), }"), "cut short"),
        (lambda: SETTLED["compressed"][:-9], "cut short"),
        (lambda: saved(np.save, np.ones((1025, 2, 2))), "1025"),
        (lambda: zipped({"x.npy": bytes(70 * 2**20)}), "unpacks to more than 64 MB"),
        (mat_that_crashes_scipy, "file0 is damaged"),
        (lambda: mat({"X": sparse.csc_array((10**5, 10**5))}), "unpacks to more than 64 MB"),
        (lambda: mat({"X": sparse.csc_array(([1], [99], [0, 1]), (2, 1))}), "damaged"),
        (mat_bomb, "unpacks to more than 64 MB"),
        (lambda: saved(Image.new("1", (7000, 7000)).save, "PNG"), "megapixels"),
        (lambda: b"1" * (MAX_BYTES + 1), "up to 32 MB"),
        (lambda: b"1\n" * 200_000, "more data than the largest set"),
    ],
)
def test_refusals_name_their_cause(read, make, message):
    with pytest.raises(InputError, match=message):
        read(make())


def test_a_reader_that_fills_the_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "MAX_MEMORY", 150 * 2**20)
    with pytest.raises(ChildProcessError):
        isolation.isolated(exec, "import time; held = b'x' * 200 * 2**20; time.sleep(60)")


@pytest.mark.slow
@given(st.sampled_from([*SETTLED.values(), saved(PICTURE.save, "PNG")]), st.data())
def test_damaged_bytes_give_patterns_or_an_input_error(content, data):
    damaged = bytearray(content)
    for at in data.draw(st.lists(st.integers(0, min(len(content), 300) - 1), max_size=4)):
        damaged[at] = data.draw(st.integers(0, 255))
    files = [("file", bytes(damaged))]
    try:
        # One worker reads all the MATLAB files, each of which would otherwise start a process.
        assert workers.run(readings, files) if is_mat(content) else readings(files)
    except InputError as error:
        assert str(error)


def test_heavy_libraries_load_only_when_needed():
    code = "import sys, hopfield_lab.core.formats; print({'PIL', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
