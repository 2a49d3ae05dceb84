"""The presets and the font."""

import hashlib
import itertools
import string

import numpy as np
import pytest

from hopfield_lab.core import InputError, preset, recall, train
from hopfield_lab.core.glyphs import glyph, glyphs
from hopfield_lab.core.presets import PRESETS
from hopfield_lab.core.stability import objections

PINNED = {
    "lab": "e9b85bfa2cd238c6",
    "prose": "64a3889fb11a84d6",
    "all": "1e04cbccdaa85ba1",
    "alphabet": "44732362998725c0",
    "pictures": "1908a3bc1fa0d583",
    "tiny": "15877066b7ee20aa",
    "orthogonal-64x64": "f174d7f1ef75625e",
}
ROMANIAN = "șțăâîȘȚĂÂÎ"


def fingerprint(patterns):
    content = repr((patterns.shape, patterns.names)).encode() + patterns.cells.tobytes()
    return hashlib.sha256(content).hexdigest()[:16]


def test_presets_never_change_since_links_name_them():
    assert {name: fingerprint(preset(name)) for name in PRESETS} == PINNED


@pytest.mark.parametrize("name", ["tiny", "pictures"])
def test_hebb_holds_the_set_without_help_from_ties(name):
    cells = preset(name).cells
    assert (train(cells).net_input(cells) * cells > 0).all()


def test_the_orthogonal_patterns_ink_a_cell_in_each_way_equally_often():
    cells = preset("orthogonal-64x64").cells.reshape(3, -1)
    assert np.unique(cells, axis=1, return_counts=True)[1].tolist() == [512] * 8


def test_the_alphabet_needs_a_better_rule():
    cells = preset("alphabet").cells
    assert objections(train(cells)).any(axis=1).all()
    assert not objections(train(cells, rule="projection")).any()


def test_tiny_has_ties_and_two_cycles():
    network = train(preset("tiny").cells)
    starts = list(itertools.product([1, -1], repeat=network.size))
    assert (network.net_input(starts) == 0).any()
    assert "cycle" in {recall(network, start, order="synchronous").stop for start in starts}


@pytest.mark.parametrize("shape", [(7, 5), (12, 10), (20, 14), (64, 64)])
def test_every_letter_has_a_glyph_of_its_own(shape):
    text = string.ascii_letters + string.digits + ROMANIAN
    found = glyphs(text, shape)
    assert found.names == list(text)
    assert len({cells.tobytes() for cells in found.cells}) == len(text)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (4, 2), (1, 64), (64, 1), (5, 3), (9, 64)])
def test_any_grid_gets_ink(shape):
    cells = glyphs("Ag.-" + ROMANIAN, shape).cells
    assert cells.shape[1:] == shape
    assert (cells > 0).any(axis=(1, 2)).all()


def test_a_comma_below_stands_apart_from_its_letter():
    inked_rows = np.flatnonzero((glyph("ș", (20, 14)) > 0).any(axis=1))
    assert inked_rows[1:][np.diff(inked_rows) > 1].tolist() == [16]


def test_typed_text_is_composed_and_spaces_and_repeats_are_skipped():
    assert glyphs("s\u0326 a ș", (12, 10)).names == ["ș", "a"]


@pytest.mark.parametrize("text", ["漢", "😀", "\u0326", "ệ"])
def test_a_missing_character_is_refused_and_never_a_box(text):
    with pytest.raises(InputError, match="font has no"):
        glyphs(text, (12, 10))
